// Has the browser keep the site, once the first run is over and nothing waits for the network.
import type { Playground } from "../shell/playground";

export function keepOffline(playground: Playground): void {
  // Plain HTTP, a sandbox or a private window may refuse. The site then works online only.
  playground.addEventListener("mf-done", () => register().catch(() => {}), { once: true });
}

async function register(): Promise<void> {
  const script = new URL("mf-offline.js", location.href).href;
  const present = await navigator.serviceWorker.getRegistration();
  const other = present?.active ?? present?.waiting ?? present?.installing;
  // A folder has one service worker. If the host has put its own here, it stays.
  if (present?.scope === new URL(".", script).href && other && other.scriptURL !== script) return;
  const registration = await navigator.serviceWorker.register(script);
  // Offline, the update fails and the release in use stays.
  await registration.update().catch(() => {});
  const { installing } = registration;
  if (installing) await new Promise((ended) => installing.addEventListener("statechange", ended));
  // A new release waits to be asked. Chromium stalls the handover if the old worker gets a request
  // just then, which is likely while a page loads.
  if (registration.waiting) registration.waiting.postMessage("take over");
  else registration.active?.postMessage("tidy up");
}
