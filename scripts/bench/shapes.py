"""How every model's time depends on the shape of the ratings, and on their number."""

from time import perf_counter

from playwright.sync_api import Error, Page

import mfplay
from bench.datasets import Datasets, Files
from bench.interfaces import EPOCHS, short_run
from bench.rig import Rig
from bench.tables import duration, row, span, table
from mfplay.settings.table import MODELS

SIZE = 100_000
ODD = ("heavy-user", "three-items", "dense", "sparse")
MIRRORED = ("heavy-user", "three-items")
MOST_FOR_SHAPE, MOST_FOR_GROWTH = 5, 15  # past these, a ratio is in bold
_AFTER_SGD = {
    "The ranking report": ("compare.current", {}),
    "`recommendations.csv`": ("export.table", {"name": "recommendations.csv"}),
}

Times = dict[str, float | None]  # by work. None if it was refused.


def measure(rig: Rig, data: Datasets) -> None:
    odd = [data.generated(SIZE, shape) for shape in ODD]
    odd += [data.generated(SIZE, shape, mirrored=True) for shape in MIRRORED]
    usual, *others = (_in_page(rig, files, short=False) for files in (data.main, *odd))
    title = "Default runs in the page, by the shape of 100,000 ratings"
    table(title, "Work", data.main.name, *(files.name.split(", ", 1)[1] for files in odd))
    for work, seconds in usual.items():
        ratios = (_ratio(times[work], seconds, MOST_FOR_SHAPE) for times in others)
        row(work, _time(seconds), *ratios)

    small, large = (_in_page(rig, data.generated(n), short=True) for n in (SIZE, 10 * SIZE))
    _growth(f"Ten times the ratings, in the page: {EPOCHS} epochs", small, large, SIZE)
    small, large = (_in_cpython(data.generated(n)) for n in (10 * SIZE, 100 * SIZE))
    _growth(f"Ten times the ratings, in CPython: {EPOCHS} epochs", small, large, 10 * SIZE)


def _in_page(rig: Rig, files: Files, short: bool) -> Times:
    """From the choice to `mf-done`. The baselines, which all models share, are ready by then."""
    runs = {name: short_run(name) if short else {"model": name} for name in MODELS}
    times: Times = {}
    with rig.page(rig.link(model="mean", data="worked")) as page:
        page.evaluate("probes.firstDone")
        for settings in runs.values():
            _timed(page, "change", settings)  # so that every model's code has been fetched
        urls = {name: rig.url_of(path) for name, path in files.settings.items()}
        _timed(page, "change", urls | {"model": "mean", "top-n": "9"})  # not the run to be timed
        runs["sgd"] |= {"top-n": "10"}
        for name, settings in runs.items():
            times[f"`{name}`"] = _timed(page, "change", settings)
            if name == "sgd":
                times |= {work: _timed(page, "ask", [ask]) for work, ask in _AFTER_SGD.items()}
        # Genres come only now, since some other models would use them too.
        if (items := files.train.with_name("items.csv")).exists():
            _timed(page, "change", {"items": rig.url_of(items), "model": "mean"})
            times["`content`"] = _timed(page, "change", runs["content"])
    return times


def _timed(page: Page, probe: str, argument: object) -> float | None:
    try:
        return float(page.evaluate(f"given => probes.{probe}(given)", argument))
    except Error:
        return None


def _in_cpython(files: Files) -> Times:
    began = perf_counter()
    parts = mfplay.split(**files.given)
    read = perf_counter()
    fitted = mfplay.fit(*parts, epochs=EPOCHS)
    trained = perf_counter()
    fitted.evaluate()
    report = perf_counter() - trained
    return {"Reading": read - began, "`sgd`": trained - read, "The ranking report": report}


def _growth(title: str, small: Times, large: Times, size: int) -> None:
    table(title, "Work", f"{size:,}", f"{10 * size:,}", "Grows")
    for work, seconds in small.items():
        row(work, _time(seconds), _time(large[work]), _ratio(large[work], seconds, MOST_FOR_GROWTH))


def _time(seconds: float | None) -> str:
    return "refused" if seconds is None else duration(seconds)


def _ratio(seconds: float | None, against: float | None, most: float) -> str:
    if seconds is None or not against:
        return _time(seconds)
    text = f"{span(seconds / against)}×"
    return f"**{text}**" if seconds > most * against else text
