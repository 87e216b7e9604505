"""Every model, reader, sweep, export and panel, through each interface, worst gap first.

The gap is the time for each rating, against the best that the same work achieved on any data
set through any interface. It finds work that suffers on some shape or size of data.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from playwright.sync_api import Error

import mfplay
from bench.datasets import Datasets, Files
from bench.rig import Rig, heading, peak_megabytes, verdict
from mfplay.models import model_class
from mfplay.settings.table import MODELS, PANELS

EPOCHS = 3
LARGE, LARGEST = 1_000_000, 10_000_000
_IN_PYTHON = """
import json, sys, time, mfplay
files, settings = map(json.loads, sys.argv[1:])
parts = mfplay.split(**files)
began = time.perf_counter()
mfplay.fit(*parts, **settings)
print(time.perf_counter() - began)
"""


class Timing(NamedTuple):
    work: str
    interface: str
    data: str
    ratings: int
    seconds: float
    megabytes: float


def measure(rig: Rig, data: Datasets) -> None:
    heading(f"Survey ({EPOCHS} epochs of each model, preparation included)")
    films = Files("films", Path("films"))
    sets = [films, data.main, *data.others, data.generated(LARGE), data.generated(LARGEST)]
    timings = []
    for files in sets:
        size = len(mfplay.load(files.settings.get("data", files.name)))
        in_page = _in_page(rig, files) if size <= LARGE else ()
        for work, how, seconds, megabytes in chain(_natively(files, rig.folder), in_page):
            timings.append(Timing(work, how, files.name, size, seconds, megabytes))
            print(
                f"{files.name}, {work}, {how}: {seconds:.2f} s, {megabytes:.0f} MB", file=sys.stderr
            )

    best = {
        t.work: min(o.seconds / o.ratings for o in timings if o.work == t.work) for t in timings
    }
    # Anything under a second feels quick, however much of it is fixed cost.
    gaps = {t: t.seconds / max(best[t.work] * t.ratings, 1) for t in timings}
    print(f"{'gap':>6} {'seconds':>8} {'peak MB':>8}  work, interface, data")
    for t in sorted(timings, key=gaps.__getitem__, reverse=True):
        print(
            f"{gaps[t]:6.1f} {t.seconds:8.2f} {t.megabytes:8.0f}  {t.work}, {t.interface}, {t.data}"
        )

    heading("Ten times the ratings")
    large = {(t.work, t.interface): t for t in timings if t.ratings == LARGE}
    for t in timings:
        if t.ratings == LARGEST and t.seconds > 0.5:
            growth = t.seconds / large[t.work, t.interface].seconds
            verdict("", f"{t.work}, {t.interface}", f"{growth:.1f}×", "≤ 12×", growth <= 12)


def _model_settings(model: str) -> dict[str, str]:
    return {"model": model} | (
        {"epochs": str(EPOCHS)} if "epochs" in model_class(model).uses else {}
    )


def _natively(files: Files, scratch: Path) -> Iterator[tuple[str, str, float, float]]:
    given = files.settings or {"data": files.name}
    flags = [given["data"], *(f"--{name}={path}" for name, path in given.items() if name != "data")]
    short = [*flags, f"--epochs={EPOCHS}"]
    out = scratch / "exported"
    commands = {
        "read": ["inspect", *flags],
        "fit and report": ["fit", *short, "--report"],
        "recommend": ["recommend", *short, "--user=2"],
        "export tables": ["fit", *short, f"--out={out}", "--only=curves,predictions,factors,split"],
        "save": ["fit", *short, f"--save={scratch / 'saved.mfplay'}"],
        "sweep": ["tune", *short, "--over=k=2,4,8"],
    }
    jobs = [(work, "command", ["-m", "mfplay", *args]) for work, args in commands.items()]
    for model in MODELS:
        args = ["-c", _IN_PYTHON, json.dumps(given), json.dumps(_model_settings(model))]
        jobs.append((model, "Python", args))

    for work, interface, args in jobs:
        began = perf_counter()
        with peak_megabytes("mfplay") as peak:
            env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            ended = subprocess.run([sys.executable, *args], capture_output=True, text=True, env=env)
        shutil.rmtree(out, ignore_errors=True)
        if ended.returncode:
            print(f"refused: {work}, {files.name}: {ended.stderr.splitlines()[-1]}")
        else:
            seconds = float(ended.stdout) if interface == "Python" else perf_counter() - began
            yield work, interface, seconds, peak[0]


def _in_page(rig: Rig, files: Files) -> Iterator[tuple[str, str, float, float]]:
    with rig.page(rig.link(model="mean", data="worked")) as page:
        page.evaluate("probes.firstDone")
        urls = {name: rig.url_of(path) for name, path in files.settings.items()}
        changes = {"read": urls or {"data": files.name}}
        changes |= {model: _model_settings(model) for model in MODELS}
        changes |= {f"{tab} panel": {"model": "sgd", "tab": tab} for tab in PANELS[2:]}
        for seed, (work, settings) in enumerate(changes.items()):
            try:
                with peak_megabytes("--type=renderer") as peak:
                    times = page.evaluate("s => probes.change(s)", settings | {"seed": str(seed)})
                    page.wait_for_timeout(100)
                yield work, "page", times["whole"], peak[0]
            except Error as refusal:
                print(f"refused: {work}, {files.name}: {refusal.message.splitlines()[0]}")
