// The few places in which the page's Pyodide and NumPy differ from their releases.
// Each spares the start-up some work, and none changes a result.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";

const LAZY_COLORIZE = `
def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(__import__("_colorize_whole"), name)
`;

/** A file's new text, and where its real text moves to if something may still need it. */
const CHANGES = /** @type {Record<string, { text: string, moved?: string }>} */ ({
  // The engine has no coroutines, and so no use for an event loop.
  "asyncio/__init__.py": { text: "" },
  "pyodide/webloop.py": { text: "def _initialize_event_loop(): pass" },
  // Only a traceback needs these colours.
  "_colorize.py": { text: LAZY_COLORIZE, moved: "_colorize_whole.py" },
  "numpy/random/__init__.py": {
    text: readFileSync("scripts/build/lazy_random.py", "utf8"),
    moved: "numpy/random/_everything.py",
  },
  // These only attach docstrings, which the packs leave out anyway.
  "_pyodide/docstring.py": { text: 'def get_cmeth_docstring(function): return ""' },
  "numpy/_core/_add_newdocs.py": { text: "" },
  "numpy/_core/_add_newdocs_scalars.py": { text: "" },
});

/**
 * After each compiled module that it loads, Pyodide looks through every symbol for the unresolved
 * ones. With these edits it keeps a list of them.
 * @param {string} glue the text of pyodide.asm.mjs
 */
export function withQuickerLinking(glue) {
  const edits = {
    "var GOTHandler={": "var unresolved=[];$&",
    'rtn=GOT[symName]=new WebAssembly.Global({value:"i32",mutable:true},-1)':
      "$&;unresolved.push([symName,rtn])",
    "of Object.entries(GOT))": "of unresolved=unresolved.filter(([,entry])=>entry.value==-1))",
  };
  for (const [before, after] of Object.entries(edits)) {
    if (glue.split(before).length !== 2) throw new Error(`Pyodide has changed around ${before}`);
    glue = glue.replace(before, after);
  }
  return glue;
}

/**
 * Writes the standard library and each wheel, with those changes, as `folder`/NAME.zip.
 * @param {string} stdlib
 * @param {string} wheels
 * @param {string} folder
 */
export function writeLibraries(stdlib, wheels, folder) {
  mkdirSync(folder, { recursive: true });
  const archives = readdirSync(wheels).map((name) => [name.split("-")[0], `${wheels}/${name}`]);
  for (const [library, archive = ""] of [["stdlib", stdlib], ...archives]) {
    const files = unzipSync(readFileSync(archive));
    for (const [path, { text, moved }] of Object.entries(CHANGES)) {
      if (!files[path]) continue;
      if (moved) files[moved] = files[path];
      files[path] = strToU8(text);
    }
    writeFileSync(`${folder}/${library}.zip`, zipSync(files, { level: 0 }));
  }
}
