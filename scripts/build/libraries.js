// The few files in which the page's Python and NumPy differ from their releases.
// Each spares the start-up some imports, and none changes a result.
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
  "numpy/_core/_add_newdocs.py": { text: "" },
  "numpy/_core/_add_newdocs_scalars.py": { text: "" },
});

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
