// Starts Pyodide with NumPy and the engine.
import { unzipSync } from "fflate";
import { loadPyodide, type PyodideAPI } from "pyodide";
import { info } from "../../node_modules/pyodide/pyodide-lock.json";
import { downloadAll, downloadNow, gunzipped, urlOf } from "./downloads";
import type { Report } from "./protocol";

type Options = NonNullable<Parameters<typeof loadPyodide>[0]>;

const START = ["pyodide.wasm", "start-stdlib.pack", "start-numpy.pack", "start-engine.pack"] as const;

export async function startPython(
  cache: RequestCache,
  report: (news: Report) => void,
): Promise<PyodideAPI> {
  const glue = import(/* @vite-ignore */ urlOf("pyodide.js"));
  let [told, toldAt] = [0, 0];
  const files = downloadAll(START, cache, (share) => {
    if (told === 1 || (performance.now() - toldAt < 200 && share < 1)) return;
    [told, toldAt] = [share, performance.now()];
    report({ type: "loading", share });
  });
  const [pyodide, ...packs] = await Promise.all([
    boot(glue, WebAssembly.compileStreaming(files["pyodide.wasm"]), gunzipped(files["start-stdlib.pack"])),
    gunzipped(files["start-numpy.pack"]),
    gunzipped(files["start-engine.pack"]),
  ]);
  // Imports make many objects and no garbage, so collecting only wastes time.
  const folder = pyodide.runPython("import gc, site; gc.disable(); site.getsitepackages()[0]");
  for (const pack of packs) unpack(pyodide, pack, folder);
  pyodide.pyimport("mfplay.on_demand").install((pack: string) => {
    report({ type: "downloading" });
    pyodide.FS.writeFile(`/tmp/${pack}.zip`, downloadNow(`${pack}.zip`));
    return `/tmp/${pack}.zip`;
  });
  pyodide.runPython("import mfplay.dispatcher, numpy.random; gc.freeze(); gc.enable()");
  return pyodide;
}

function unpack({ FS }: PyodideAPI, zip: ArrayBuffer, folder: string): void {
  for (const [name, bytes] of Object.entries(unzipSync(new Uint8Array(zip)))) {
    const path = `${folder}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes, { canOwn: true } as object);
  }
}

/**
 * Pyodide fetches its own files, late and with no progress, and only logs a warning if one fails.
 * So it is handed ours, and the failures are watched here.
 */
function boot(
  glue: Promise<{ default: NonNullable<Options["createPyodideModule"]> }>,
  compiled: Promise<WebAssembly.Module>,
  stdlib: Promise<ArrayBuffer>,
): Promise<PyodideAPI> {
  return new Promise((resolve, reject) => {
    self.fetch = async (url) => new Response(String(url).endsWith(".zip") ? await stdlib : null);
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const module = await compiled;
      const instance = WebAssembly.instantiate(module, imports);
      instance.catch(reject);
      return { module, instance: await instance };
    };
    const options: Options = {
      indexURL: new URL(".", urlOf("pyodide.js")).href,
      lockFileContents: JSON.stringify({ info, packages: {} }),
      createPyodideModule: async (settings) => (await glue).default(settings),
    };
    Promise.all([glue, compiled, stdlib]).then(() => loadPyodide(options)).then(resolve, reject);
  });
}
