// Keeps one release of the site for use offline. It answers for the site's own files and no others.

/** The build puts these first: a name for the release, and each file's path and hash. */
declare const RELEASE: string;
declare const FILES: Record<string, string>;

// TypeScript cannot load its worker types beside the DOM's.
interface WorkerEvent {
  request: Request;
  data: unknown;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
const worker = self as unknown as {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void>; matchAll(options: object): Promise<{ url: string }[]> };
};

const FOLDER = new URL(".", location.href).href;
/** Caches belong to the whole origin, which may hold other sites and other copies of this one. */
const OURS = `mf-playground ${FOLDER} `;
const PATIENCE_MS = 4000;

worker.addEventListener("install", (event) => event.waitUntil(keepAll()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
// A page that has just loaded asks for one or the other: see offline.ts.
worker.addEventListener("message", (event) =>
  event.waitUntil(event.data === "take over" ? worker.skipWaiting() : mend().then(dropOld)),
);
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/, "");
  if (request.method !== "GET" || !url.startsWith(FOLDER)) return;
  const path = url.slice(FOLDER.length) || "index.html";
  // An asset's name changes with its content, so a kept copy is right, whichever release kept it.
  if (isAsset(path)) event.respondWith(kept(path).then((copy) => copy ?? fetch(request)));
  else if (Object.hasOwn(FILES, path)) event.respondWith(newest(request, path));
});

function isAsset(path: string): boolean {
  return /^assets\/[\w-]+-[\w-]{8}\.\w+$/.test(path);
}

/** If any file fails, so does the installation, and the release before stays in use. */
async function keepAll(): Promise<void> {
  const cache = await caches.open(OURS + RELEASE);
  // One at a time, so that whatever the student opens meanwhile does not wait.
  for (const [path, integrity] of Object.entries(FILES)) {
    const response = (isAsset(path) && (await kept(path))) || (await download(path, integrity));
    // A browser refuses a redirected response for a page, so this is a plain copy.
    await cache.put(FOLDER + path, new Response(response.body, response));
  }
}

/** Another app on this origin may have cleared every cache. */
async function mend(): Promise<void> {
  const cache = await caches.open(OURS + RELEASE);
  if ((await cache.keys()).length < Object.keys(FILES).length) await keepAll();
}

async function download(path: string, hash: string): Promise<Response> {
  // A teacher may have edited the pages and their styles.
  const integrity = /\.(html|css|svg)$/.test(path) ? "" : hash;
  const get = (cache: RequestCache) => fetch(FOLDER + path, { integrity, cache });
  const response = await get(isAsset(path) ? "force-cache" : "no-cache").catch(() => get("reload"));
  if (!response.ok) throw new Error(`${path}: HTTP ${response.status}`);
  return response;
}

async function kept(path: string): Promise<Response | undefined> {
  for (const cacheName of [OURS + RELEASE, ...(await oldCaches())]) {
    const copy = await caches.match(FOLDER + path, { cacheName, ignoreVary: true });
    if (copy) return copy;
  }
}

/** Pages and the scripts that they name come from the server if it answers, so a release shows at once. */
async function newest(request: Request, path: string): Promise<Response> {
  const fresh = fetch(new Request(request, { cache: "no-cache" }));
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([fresh, late]).catch(() => undefined);
  return answer && answer.status < 500 ? answer : ((await kept(path)) ?? fresh);
}

async function oldCaches(): Promise<string[]> {
  const names = await caches.keys();
  // Caches are listed as they were made. One after ours belongs to a release being installed.
  return names.slice(0, names.indexOf(OURS + RELEASE)).filter((name) => name.startsWith(OURS));
}

/** Another tab may still run an old release, and need its files for a panel. */
async function dropOld(): Promise<void> {
  // A tab that loaded during the change of workers belongs to neither, and counts too.
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  if (tabs.filter((tab) => tab.url.startsWith(FOLDER)).length > 1) return;
  await Promise.all((await oldCaches()).map((name) => caches.delete(name)));
}
