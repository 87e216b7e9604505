"""Memory over many retrainings, each with settings that no earlier run had."""

import json

from playwright.sync_api import Browser, CDPSession, Page

WARM_UP = 200
RETRAIN = """async ([first, count]) => {
  const playground = document.querySelector("mf-playground");
  for (let n = first; n < first + count; n++) {
    const done = new Promise((resolve) => addEventListener("mf-done", resolve, { once: true }));
    const model = n % 3 ? "sgd" : "als";
    playground.settings = { model, seed: n, k: 2 + (n % 20), epochs: 8, tab: "vectors" };
    await done;
    await new Promise(requestAnimationFrame);
  }
}"""
# Pyodide keeps its memory to itself, so this notes the size each time that it grows.
WATCH_WASM = """() => {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    const before = grow.call(this, pages);
    self.wasmBytes = this.buffer.byteLength;
    return before;
  };
}"""


def memory_growth(browser: Browser, url: str, runs: int) -> dict[str, tuple[float, float]]:
    """Megabytes after the warm-up, and at the end."""
    with browser.new_context() as context:
        page = context.new_page()
        with page.expect_worker() as started:
            page.goto(url)
        started.value.evaluate(WATCH_WASM)
        session = context.new_cdp_session(page)
        page.evaluate(RETRAIN, [1, WARM_UP])
        warm = _megabytes(page, session)
        page.evaluate(RETRAIN, [1 + WARM_UP, runs])
        last = _megabytes(page, session)
    return {where: (warm[where], last[where]) for where in warm}


def _megabytes(page: Page, session: CDPSession) -> dict[str, float]:
    session.send("HeapProfiler.collectGarbage")
    return {
        "JavaScript in the page": session.send("Runtime.getHeapUsage")["usedSize"] / 1e6,
        "JavaScript in the worker": _worker_heap(page, session) / 1e6,
        "WebAssembly": page.workers[0].evaluate("wasmBytes") / 1e6,
    }


def _worker_heap(page: Page, session: CDPSession) -> float:
    """Playwright has no DevTools session for a worker, so this one relays the commands."""
    targets = session.send("Target.getTargets")["targetInfos"]
    worker = next(target["targetId"] for target in targets if target["type"] == "worker")
    relay = session.send("Target.attachToTarget", {"targetId": worker, "flatten": False})
    replies: list[str] = []
    session.on("Target.receivedMessageFromTarget", lambda event: replies.append(event["message"]))
    for number, method in enumerate(["HeapProfiler.collectGarbage", "Runtime.getHeapUsage"], 1):
        message = json.dumps({"id": number, "method": method})
        session.send("Target.sendMessageToTarget", relay | {"message": message})
        while len(replies) < number:
            page.wait_for_timeout(20)
    return float(json.loads(replies[-1])["result"]["usedSize"])
