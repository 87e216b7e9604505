// The runtime's files, all from this site.
import sizes from "../../build/runtime/sizes.json";

const urls = import.meta.glob<string>("../../build/runtime/*.{zip,pack,wasm,js}", {
  query: "?url",
  import: "default",
  eager: true,
});

export function urlOf(name: string): string {
  return urls[`../../build/runtime/${name}`] ?? name;
}

function sizeOf(name: string): number {
  return (sizes as Record<string, number>)[name] ?? 0;
}

/** Starts every download at once. A body that comes up short fails as it is read. */
export function downloadAll<Name extends string>(
  names: readonly Name[],
  cache: RequestCache,
  onProgress: (share: number) => void,
): Record<Name, Promise<Response>> {
  const total = names.reduce((sum, name) => sum + sizeOf(name), 0);
  let received = 0;
  const download = async (name: Name) => {
    const response = await fetch(urlOf(name), { cache });
    if (!response.ok || !response.body) throw new Error(`${name}: HTTP ${response.status}`);
    let missing = sizeOf(name);
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        missing -= chunk.length;
        received += chunk.length;
        onProgress(received / total);
        stream.enqueue(chunk);
      },
      flush(stream) {
        if (missing) stream.error(new Error(`${name} arrived damaged`));
      },
    });
    // Streaming compilation insists on this type, which some servers don't know.
    const headers = { "Content-Type": "application/wasm" };
    return new Response(response.body.pipeThrough(counter), { headers });
  };
  return Object.fromEntries(names.map((name) => [name, download(name)])) as Record<
    Name,
    Promise<Response>
  >;
}

export async function gunzipped(download: Promise<Response>): Promise<ArrayBuffer> {
  const { body } = await download;
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const asked = new Set<string>();

/** Python's `import` cannot wait for a promise, so this blocks the worker. */
export function downloadNow(name: string): Uint8Array {
  const request = new XMLHttpRequest();
  // A second request means that the first copy was bad, so it must not come from a cache.
  request.open("GET", urlOf(name) + (asked.has(name) ? `?again=${Date.now()}` : ""), false);
  request.responseType = "arraybuffer";
  asked.add(name);
  request.send();
  return new Uint8Array(request.response);
}
