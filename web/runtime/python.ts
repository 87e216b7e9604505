// Starts Pyodide with NumPy and the engine.
import { loadPyodide, type PyodideAPI } from "pyodide";
import { info } from "../../node_modules/pyodide/pyodide-lock.json";
import { downloadAll, downloadNow, urlOf } from "./downloads";
import type { Report } from "./protocol";

const START = ["pyodide.wasm", "start-stdlib.zip", "start-numpy.zip", "start-engine.zip"] as const;

export async function startPython(
  cache: RequestCache,
  report: (news: Report) => void,
): Promise<PyodideAPI> {
  let told = 0;
  const files = downloadAll(START, cache, (share) => {
    if (share - told < 0.02 && share < 1) return;
    told = share;
    report({ type: "loading", share });
  });
  const [stdlib, numpy, engine] = [START[1], START[2], START[3]].map(async (name) =>
    (await files[name]).arrayBuffer(),
  ) as [Promise<ArrayBuffer>, Promise<ArrayBuffer>, Promise<ArrayBuffer>];

  const [pyodide, ...packs] = await Promise.all([
    boot(files["pyodide.wasm"], stdlib),
    numpy,
    engine,
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const pack of packs) pyodide.unpackArchive(pack, "zip", { extractDir });
  pyodide.pyimport("mfplay.on_demand").install((pack: string) => {
    report({ type: "downloading" });
    pyodide.FS.writeFile(`/tmp/${pack}.zip`, downloadNow(`${pack}.zip`));
    return `/tmp/${pack}.zip`;
  });
  return pyodide;
}

/**
 * Pyodide fetches its own files, with no progress, and only logs a warning if one fails. So it is
 * handed our downloads, and watched for failure.
 */
function boot(wasm: Promise<Response>, stdlib: Promise<ArrayBuffer>): Promise<PyodideAPI> {
  return new Promise((resolve, reject) => {
    Promise.all([wasm, stdlib]).catch(reject);
    self.fetch = async (url) => (String(url).endsWith(".wasm") ? wasm : new Response(await stdlib));
    const { instantiateStreaming } = WebAssembly;
    WebAssembly.instantiateStreaming = (...args) => {
      const instance = instantiateStreaming(...args);
      instance.catch(reject);
      return instance;
    };
    const glue = import(/* @vite-ignore */ urlOf("pyodide.js"));
    const noPackages = { info, packages: {} };
    loadPyodide({
      indexURL: new URL(".", urlOf("pyodide.js")).href,
      lockFileContents: JSON.stringify(noPackages),
      createPyodideModule: async (settings) => (await glue).default(settings),
    }).then(resolve, reject);
  });
}
