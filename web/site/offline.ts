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
  registration.active?.postMessage("tidy up");
  await registration.update();
}
