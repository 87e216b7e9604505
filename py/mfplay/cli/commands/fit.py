"""Train a model and report its errors."""

import argparse
import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mfplay.cli.notes import note_idle_selection
from mfplay.cli.options import add_settings, chosen
from mfplay.cli.training import fail_if_diverged, train
from mfplay.data.builtin import BUILT_IN
from mfplay.data.sources import is_experiment
from mfplay.evaluation.errors import measured_count
from mfplay.evaluation.ranking import curve_sample
from mfplay.evaluation.report import Report
from mfplay.export.folder import check_names, check_suffix
from mfplay.fitted import Fitted
from mfplay.messages import Message, PlaygroundError
from mfplay.models import model_class
from mfplay.settings import Choices, names_in, public, spelled
from mfplay.settings.metrics import ERRORS
from mfplay.settings.table import overruled
from mfplay.steps import finish
from mfplay.training.advice import advise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    parser.add_argument("--report", action="store_true", help=str(Message("report.help")))
    parser.add_argument("--advise", action="store_true", help=str(Message("advice.help")))
    parser.add_argument("--results", metavar="FILE", help=str(Message("own.results.help")))
    flags = parser.add_argument_group("export")
    for name, shape in (("save", "FILE"), ("out", "DIR"), ("only", "NAMES")):
        flags.add_argument(f"--{name}", metavar=shape, help=str(Message(f"export.help.{name}")))


def run(args: argparse.Namespace) -> None:
    only = [name.strip() for name in args.only.split(",")] if args.only else []
    if only and not args.out:
        raise PlaygroundError("error.export.only")
    check_names(only)  # A slip should show before the training, not after it.
    if args.save:
        check_suffix(args.save)
    as_saved = is_experiment(args.data) and chosen(args).keys() == {"data"} and not args.results
    fitted = _opened(args.data) if as_saved else train(args, watch_objective=args.json)
    note_idle_selection(chosen(args))
    wanted = args.report or fitted.settings.metric not in ("rmse", "objective")
    wanted &= not fitted.diverged_at
    with suppress(BrokenPipeError):  # The files are wanted even if nobody reads this.
        if args.json:
            report = fitted.evaluate() if wanted else None
            print(json.dumps(_as_json(fitted, report) | _advice_json(fitted, args.advise)))
        else:
            for line in _as_text(fitted, wanted):
                print(line, flush=True)
            if args.advise:
                print(_advice_text(fitted))
    if args.save:
        fitted.save(args.save)
    if args.out:
        with _warnings_as_notes():
            fitted.export(args.out, only, **_full_paths(chosen(args)))
    fail_if_diverged(fitted)


def _opened(path: str) -> Fitted:
    with _warnings_as_notes():
        return Fitted.open(path)


@contextmanager
def _warnings_as_notes() -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always") as notes:
        yield
    for note in notes:
        print(note.message, file=sys.stderr)


def _full_paths(given: Choices) -> dict[str, str]:
    """So that a script finds its files from any folder."""
    files = {name: str(given[name]) for name in names_in("data") if given.get(name)}
    return {
        name: file
        if "://" in file or (name == "data" and file.lower() in BUILT_IN)
        else str(Path(file).expanduser().absolute())
        for name, file in files.items()
    }


def _used_settings(fitted: Fitted) -> dict[str, object]:
    names = ("model", *model_class(fitted.settings.model).uses)
    values = {name: getattr(fitted.settings, name) for name in names}
    idle = overruled(vars(fitted.settings))
    return {public(n): value for n, value in values.items() if value is not None and n not in idle}


def _as_json(fitted: Fitted, report: Report | None) -> dict[str, object]:
    objective, start = fitted.objective, fitted.start_objective
    sample, metric = finish(curve_sample(fitted.split, fitted.settings)), fitted.settings.metric
    margins = sample and [sample.margin(metric, epoch.heldout) for epoch in fitted.curve]
    return {
        "train_rmse": fitted.train_rmse,
        "heldout_rmse": fitted.heldout_rmse,
        "metric": fitted.settings.metric,
        "heldout": [epoch.heldout for epoch in fitted.curve],
        "sample": sample and sample._asdict() | {"margins": margins},
        "objective": objective and [each.total for each in objective],
        "start_objective": start.total if start else None,
        "report": report and report._asdict() | {"margins": report.margins()},
        "baselines": fitted.baselines,
        "seconds": fitted.seconds,
        "settings": _used_settings(fitted),
        "unseen": fitted.split.unseen(),
        "diverged_at": fitted.diverged_at,
        "diagnosis": str(fitted.diagnosis),
    }


def _advice_json(fitted: Fitted, wanted: bool) -> dict[str, object]:
    advice = finish(advise(fitted)).advice if wanted else None
    if advice is None:
        return {"advice": None} if wanted else {}
    settings = {public(name): value for name, value in advice.settings.items()}
    return {"advice": {"settings": settings, "heldout": advice.heldout}}


def _advice_text(fitted: Fitted) -> Message:
    advice, tried = finish(advise(fitted))
    if advice is None:
        return Message("advice.none" if tried else "advice.impossible", count=tried)
    change = spelled(advice.settings, "  ")
    return Message("advice.gives", change=change, score=f"{advice.heldout:.4f}")


def _as_text(fitted: Fitted, with_report: bool) -> Iterator[object]:
    """Each line as soon as it is known."""
    train, heldout = fitted.split
    yield spelled(_used_settings(fitted), "  ")
    yield f"{len(train):,} training and {len(heldout):,} held-out ratings, {fitted.seconds:.2f} s"
    if unseen := fitted.split.unseen()["ratings"]:
        yield Message("note.unseen", count=unseen)
    if (count := measured_count(fitted.split, fitted.settings)) < len(heldout):
        yield Message("measure.selected.count", count=count)
    scores = {f"held-out RMSE, {name} baseline": rmse for name, rmse in fitted.baselines.items()}
    if fitted.curve:
        metric, last = fitted.settings.metric, fitted.curve[-1]
        scores |= {"training RMSE": last.train_rmse, "held-out RMSE": last.heldout_rmse}
        if metric == "objective":
            scores["objective"] = last.train
        elif with_report and metric in ERRORS and metric != "rmse":
            name = Message(f"setting.metric.{metric}")
            scores |= {f"training {name}": last.train, f"held-out {name}": last.heldout}
    yield from _score_lines(scores)
    if with_report:
        report = fitted.evaluate()
        more = {"held-out MAE": report.mae, "inside the 90% interval": report.interval_coverage}
        more["held-out AUC"] = report.auc
        yield from _score_lines({name: more[name] for name in more if name not in scores})
        yield from _ranking_lines(report, fitted.settings.model)
    if not fitted.diverged_at:
        yield fitted.diagnosis


def _score_lines(scores: dict[str, float | None]) -> list[str]:
    return [f"{name:32}{score:.4f}" for name, score in scores.items() if score is not None]


def _ranking_lines(report: Report, model: str) -> list[object]:
    def cell(score: float | None, margin: float | None) -> str:
        return f"{score:12.4f}" + (f" ±{margin:.4f}" if margin else gap)

    gap, own, popular = " " * 8 * bool(report.sample), report.margins(), report.margins(True)
    rows = [
        f"{Message(f'setting.metric.{name}')!s:12}{cell(score, own.get(name))}"
        + cell(report.popular[name], popular.get(name)).rstrip()
        for name, score in report.ranking.items()
        if score is not None
    ]
    basis = [report.basis, *([report.sample.after_basis()] if report.sample else [])]
    return [*basis, *([f"{model:>24}{gap}{'popular':>12}", *rows] if rows else [])]
