"""Targets 1 and 8–12, in the built site."""

import gzip
from statistics import median

from playwright.sync_api import Page, Request

from bench.datasets import Datasets, Files
from bench.engine_targets import SGD
from bench.rig import Rig, heading, peak_megabytes, speed_up, verdict
from mfplay.settings.table import PANELS

STOCK = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)


def measure(rig: Rig, data: Datasets) -> None:
    heading("The page")
    with rig.pyodide(data.main) as call:
        textbook = call("textbook_epoch", k=16)
    with rig.page(rig.link(data.main, **SGD, epochs=60)) as page:
        page.evaluate("probes.firstDone")
        epoch = median(page.evaluate(f"probes.epochToEpoch({seed})") for seed in range(1, 8))
    speed_up(1, "one mf-epoch to the next", epoch, "textbook loop", textbook, 65)
    _start_up(rig)
    for tab in (None, *PANELS[2:]):
        _sliders(rig, tab)
    _million(rig, data)


def _start_up(rig: Rig) -> None:
    wheel = next(rig.folder.glob("numpy-*.whl")).name
    blank = f"{rig.url}blank.html"
    starts = {
        "ours": (rig.link(), "probes.firstDrawn"),
        "stock import numpy": (blank, f"probes.stockStart('{rig.url}{wheel}')"),
    }
    seconds: dict[str, list[float]] = {name: [] for name in starts}
    for _ in range(7):
        for name, (url, probe) in starts.items():
            with rig.page(url) as page:
                seconds[name].append(page.evaluate(probe))
    ours = median(seconds.pop("ours"))
    for name, theirs in seconds.items():
        speed_up(8, "opened → first epoch drawn", ours, name, median(theirs), 2)

    requests: list[Request] = []
    with rig.page(f"{rig.url}blank.html") as page:
        page.context.on("request", lambda request: requests.append(request))
        page.goto(rig.link(), wait_until="commit")
        page.evaluate("probes.firstDrawn")
        paths = {r.url.removeprefix(rig.url).replace("site/#", "site/") for r in requests}

    def megabytes(names: list[str]) -> float:
        files = (rig.folder / (f"{n}index.html" if n.endswith("/") else n) for n in names)
        return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6

    size, peer = megabytes(list(paths)), megabytes(["numpy.whl", *(f"pyodide/{n}" for n in STOCK)])
    found = f"{size:.2f} MB; stock Pyodide and NumPy {peer:.2f} MB"
    verdict(9, "bytes before the first epoch, gzipped", found, "≤ 8.5 MB", size <= 8.5)


def _sliders(rig: Rig, tab: str | None) -> None:
    with rig.page(rig.link(tab=tab) if tab else rig.link()) as page:
        page.evaluate("probes.firstDone")
        times = page.evaluate("probes.sliderMoves()")
        first, whole, view = times["first"] * 1e3, times["whole"] * 1e3, f"{tab or 'no'} tab open"
        found = f"{first:.0f} ms; whole run {whole:.0f} ms"
        verdict(10, f"slider → picture, {view}", found, "≤ 50; ≤ 300", first <= 50 and whole <= 300)
        _longest_task(page, view)


def _longest_task(page: Page, view: str) -> None:
    longest = page.evaluate("probes.longestTaskInDrag()")
    found = f"{longest * 1e3:.0f} ms" if longest else "none reaches 50 ms"
    verdict(11, f"longest task in a drag, {view}", found, "≤ 50 ms", longest <= 0.05)


def choose_file(page: Page, files: Files) -> float:
    """Seconds from choosing the file to its first epoch on screen."""
    page.get_by_role("button", name="Your data", exact=True).click()
    chooser = page.locator("dialog input[type=file]").first
    chooser.evaluate(
        """input => input.addEventListener("change", () => {
          const began = probes.now();
          window.loaded = probes.drawn().then((end) => end - began);
        }, { capture: true })"""
    )
    chooser.set_input_files(files.train)
    seconds = float(page.evaluate("loaded"))
    page.keyboard.press("Escape")
    return seconds


def _million(rig: Rig, data: Datasets) -> None:
    epochs = {}
    for size in 100_000, 1_000_000:
        files = data.generated(size)
        with peak_megabytes("--type=renderer") as peak, rig.page(rig.link()) as page:
            page.evaluate("probes.firstDone")
            seconds = choose_file(page, files)
            page.evaluate("probes.change({ k: '16', epochs: '6' })")
            epochs[size] = median(
                page.evaluate(f"probes.epochToEpoch({seed})") for seed in (1, 2, 3)
            )
            if size == 1_000_000:
                found = f"{seconds:.2f} s; the tab's process peaks at {peak[0]:.0f} MB"
                met = seconds <= 5 and peak[0] <= 500
                verdict(12, "a million ratings chosen → first epoch", found, "≤ 5 s; ≤ 500 MB", met)
                _longest_task(page, "a million ratings")
    growth = epochs[1_000_000] / epochs[100_000]
    found = f"{epochs[1_000_000] * 1e3:.0f} ms, {growth:.1f}× that of 100,000"
    verdict(12, "an epoch of a million", found, "≤ 12×", growth <= 12)
