"""Just enough of the DevTools protocol to hide a tab. Playwright keeps every page visible."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from driver import RECORDER
from firefox import HELPERS


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self.faults = []
        self._other = self._send("Target.createTarget", url="about:blank")["targetId"]
        self._own = self._send("Target.createTarget", url="about:blank")["targetId"]
        attached = self._send("Target.attachToTarget", targetId=self._own, flatten=True)
        self._page, self._worker = attached["sessionId"], None
        workers = {"autoAttach": True, "filter": [{"type": "worker"}], "flatten": True}
        self._send("Target.setAutoAttach", self._page, waitForDebuggerOnStart=False, **workers)
        self._send("Page.enable", self._page)
        self._send("Runtime.enable", self._page)
        self._send("Page.addScriptToEvaluateOnNewDocument", self._page, source=RECORDER + HELPERS)

    def goto(self, url):
        self._send("Page.navigate", self._page, url=url)
        self.evaluate("customElements.whenDefined('mf-playground').then(() => {})")

    def hide(self):
        self._bring_to_front(self._other)

    def show(self):
        self._bring_to_front(self._own)

    def evaluate(self, expression, session=None):
        options = {"expression": expression, "awaitPromise": True, "returnByValue": True}
        found = self._send("Runtime.evaluate", session or self._page, **options)
        assert "exceptionDetails" not in found, found
        return found["result"].get("value")

    def evaluate_in_worker(self, expression):
        return self.evaluate(expression, self._worker)

    def _bring_to_front(self, target):
        self._send("Target.activateTarget", targetId=target)
        there = f"document.hidden === {json.dumps(target != self._own)}"
        self.evaluate(f"{there} || new Promise(go => document.onvisibilitychange = () => go())")

    def _send(self, method, session=None, **params):
        request = {"id": next(self._ids), "method": method, "params": params}
        self._socket.send(json.dumps(request | ({"sessionId": session} if session else {})))
        while (reply := json.loads(self._socket.recv(60))).get("id") != request["id"]:
            if reply["method"] == "Runtime.exceptionThrown":
                self.faults.append(reply["params"])
            if reply["method"] == "Target.attachedToTarget":
                self._worker = reply["params"]["sessionId"]
        assert "result" in reply, reply
        return reply["result"]


@contextmanager
def start_chromium(program, profile):
    command = [program, "--headless", "--no-sandbox", "--no-first-run", "--lang=en"]
    command += ["--disable-background-networking", "--disable-component-update"]
    command += ["--remote-debugging-port=0", f"--user-data-dir={profile}", "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[-1] for line in process.stderr if "ws://" in line)
            with connect(url, proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
