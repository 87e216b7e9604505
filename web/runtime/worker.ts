// Runs the engine in slices, and looks at new requests between them.
import type { PyodideAPI } from "pyodide";
import type { PyProxy } from "pyodide/ffi";
import type { Attachment, Delivery, Helped, Reply, Report, Request } from "./protocol";
import { startPython } from "./python";

const SLICE_SECONDS = 0.008;
const ARRAYS = { f8: Float64Array, i4: Int32Array, u1: Uint8Array };

function report(news: Report, transfer: Transferable[] = []): void {
  self.postMessage(news, { transfer });
}

function crash(key: string, error: unknown): void {
  report({ type: "crashed", key, cause: String(error) });
}

class Loop {
  private readonly dispatcher: PyProxy;
  // A message to ourselves lets requests in, without the delay of a timer.
  private readonly turns = new MessageChannel();
  private waiting = false;
  private readonly written = new Map<number, { path: string; owners: Set<number> }>();

  constructor(private readonly pyodide: PyodideAPI) {
    // What is imported stays for good, so the collector need not look through it in every drag.
    this.dispatcher = pyodide.runPython(
      "import gc; from mfplay.page.dispatcher import Dispatcher; gc.freeze(); Dispatcher()",
    );
    this.turns.port1.onmessage = () => this.work();
  }

  async receive(request: Request | Helped): Promise<void> {
    if (request.type === "train") {
      const choices = { ...request.choices };
      for (const [setting, file] of Object.entries(request.files)) {
        choices[setting] = await this.pathOf(file, request.owner);
      }
      this.keepOnly(Object.values(request.files), request.owner);
      request = { ...request, choices, files: {} };
    }
    if (request.type === "close") this.keepOnly([], request.owner);
    const bytes = "bytes" in request ? this.pyodide.toPy(request.bytes) : undefined;
    this.dispatcher.receive(JSON.stringify({ ...request, bytes: undefined }), bytes);
    bytes?.destroy();
    this.wake();
  }

  private async pathOf({ id, name, blob }: Attachment, owner: number): Promise<string> {
    let file = this.written.get(id);
    if (!file) {
      file = { path: `/files/${id}/${name.replace(/[/\0]|^\.*$/g, "_")}`, owners: new Set() };
      this.pyodide.FS.mkdirTree(`/files/${id}`);
      const bytes = new Uint8Array(await blob.arrayBuffer());
      this.pyodide.FS.writeFile(file.path, bytes, { canOwn: true } as object);
      this.written.set(id, file);
    }
    file.owners.add(owner);
    return file.path;
  }

  private keepOnly(files: Attachment[], owner: number): void {
    for (const [id, { path, owners }] of this.written) {
      if (!files.some((file) => file.id === id)) owners.delete(owner);
      if (owners.size) continue;
      this.pyodide.FS.unlink(path);
      this.written.delete(id);
    }
  }

  private wake(): void {
    if (!this.waiting) this.turns.port2.postMessage(null);
    this.waiting = true;
  }

  private work(): void {
    this.waiting = false;
    const result = this.slice();
    if (!result) return;
    const [json, arrays, busy]: [string, Uint8Array<ArrayBuffer>[], boolean] = result.toJs();
    result.destroy();
    const buffers = arrays.map((array) => array.buffer);
    const revive = (_: string, value: { $array?: number; dtype: keyof typeof ARRAYS } | null) =>
      value?.$array === undefined
        ? value
        : new ARRAYS[value.dtype](buffers[value.$array] as ArrayBuffer);
    const replies: Reply[] = JSON.parse(json, buffers.length ? revive : undefined);
    report({ type: "replies", replies }, buffers);
    if (busy) this.wake();
  }

  /** A job that missed a pack fails, whatever Python made of that. The page then sends both again. */
  private slice(): PyProxy | undefined {
    let result: PyProxy | undefined;
    try {
      result = this.dispatcher.work(SLICE_SECONDS);
    } catch (error) {
      if (!missed.length) throw error;
    }
    const [name] = missed.splice(0);
    if (!name) return result;
    result?.destroy();
    const job: number = this.dispatcher.working_on;
    this.dispatcher.receive(JSON.stringify({ type: "cancel", job }));
    const body = { key: "error.download", args: { name } };
    report({ type: "replies", replies: [{ job, type: "failed", body }] });
    this.wake();
    return undefined;
  }
}

const deliveries = new EventTarget();
const packs = new Map<string, ArrayBuffer>();

async function takePack(name: string): Promise<ArrayBuffer> {
  while (!packs.has(name))
    await new Promise((wake) => deliveries.addEventListener("pack", wake, { once: true }));
  const zip = packs.get(name) as ArrayBuffer;
  packs.delete(name);
  return zip;
}

const missed: string[] = [];

/** Python's `import` cannot wait, and a worker that waited for the network would hear nothing. */
function packIfHere(name: string): ArrayBuffer {
  const zip = packs.get(name);
  if (zip && packs.delete(name)) return zip;
  missed.push(name);
  throw new Error(`${name} has yet to arrive`);
}

// The page names the worker "retry" after a failure, when a cached file may be to blame.
const loop = startPython(
  self.name === "retry" ? "reload" : "default",
  takePack,
  report,
  packIfHere,
).then((pyodide) => new Loop(pyodide));
loop.catch((error) => crash("error.start", error));

let inOrder: Promise<unknown> = loop;
self.onmessage = ({ data }: MessageEvent<Request | Helped | Delivery>) => {
  if (data.type === "pack") {
    packs.set(data.name, data.zip);
    deliveries.dispatchEvent(new Event("pack"));
    return;
  }
  inOrder = inOrder.then(async () => (await loop).receive(data));
  inOrder.catch((error) => crash("error.crash", error));
};
