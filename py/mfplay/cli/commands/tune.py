"""Try a grid of one or two settings, and choose the best on validation ratings."""

import argparse
import json
import re
import sys
from collections import deque
from contextlib import suppress
from typing import Any

from mfplay.api import split
from mfplay.cli.notes import note_idle_selection, print_notes
from mfplay.cli.options import add_settings, chosen
from mfplay.cli.tables import right_aligned
from mfplay.cli.training import fail_if_diverged
from mfplay.data.splits import Split
from mfplay.evaluation.errors import with_items_named
from mfplay.evaluation.metrics import metric_name
from mfplay.evaluation.ranking import curve_sample
from mfplay.evaluation.sample import Sample
from mfplay.export.files import check_not_input, replacing
from mfplay.export.spreadsheet import csv_file
from mfplay.fitted import Fitted
from mfplay.messages import Message, PlaygroundError
from mfplay.settings import Choices, public, spelled, updated, with_preset
from mfplay.steps import Steps, finish
from mfplay.training.defaults import model_name, resolve
from mfplay.training.grids import wanted_from
from mfplay.training.processes import Processes
from mfplay.training.run import whole_run
from mfplay.training.sweep import JUDGES, Point, Sweep, sweep


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add(name: str, **how: Any) -> None:
        parser.add_argument(f"--{name}", help=str(Message(f"tune.help.{name}")), **how)

    add("over", action="append", metavar="NAME[=A,B,…]")
    add("folds", type=int, default=1)
    add("judge", choices=JUDGES, default=JUDGES[0])
    add("curves", action="store_true")
    add("workers", type=int)
    add("csv", metavar="FILE")
    add_settings(parser)


def run(args: argparse.Namespace) -> None:
    settings = chosen(args)
    train, heldout = parts = split(str(settings.pop("data")), **settings)
    settings.pop("heldout", None)
    if args.csv:
        check_not_input(args.csv, train.source.paths)
    axes = [text.partition("=") for text in args.over or []]
    over = {name: values.split(",") if equals else None for name, equals, values in axes}
    if len(over) < len(axes):
        raise PlaygroundError("error.sweep.count")
    for _, _, values in axes:  # 0,05,0,1 would otherwise be 0, 5 and 1.
        if re.search(r"\d,0\d|^0,\d+,0,\d", values):
            raise PlaygroundError("error.sweep.commas", value=values[:40])

    model = model_name(train, settings)
    judge = heldout if args.judge == "heldout" else None
    wanted = wanted_from(over or None, model)
    choices = with_items_named(parts, settings)
    with Processes(args.workers) as spares:
        result = _swept(sweep(train, choices, wanted, args.folds, judge, args.curves, spares))
    # Unless they were the judge, the held-out ratings are used only now, on the winner.
    best = result.best and settings | result.best.values | {"metric": result.metric}
    final = _fitted(parts, best) if best and judge is None else None
    score = final.curve[-1].heldout if final and not final.diverged_at else None
    print_notes(train, final.settings.model if final else model, settings, result.grid)
    note_idle_selection(settings)
    if judge is not None:
        print(Message("tune.cost"), file=sys.stderr)
    name = metric_name(updated(with_preset(settings)), result.metric)
    sample = finish(curve_sample(parts, final.settings)) if final and score is not None else None
    with suppress(BrokenPipeError):  # The file is wanted even if nobody reads this.
        if args.json:
            print(json.dumps(_as_json(result, score, sample)))
        else:
            print(_as_text(result, score, sample, name))
    if args.csv:
        with replacing(args.csv) as file:
            file.write(csv_file(*result.table()))
    if result.best is None:
        raise PlaygroundError("error.sweep.no-winner")
    if final:
        fail_if_diverged(final)


def _swept(steps: Steps[Sweep]) -> Sweep:
    """After Ctrl-C, the scores so far go to standard error: they are no result to rely on."""
    latest = deque[Sweep](maxlen=1)
    try:
        return finish(steps, on_partial=latest.append)
    except KeyboardInterrupt:
        if latest:
            print(Message("tune.interrupted"), file=sys.stderr)
            print("\n".join(_table(latest[0], whole=False)), file=sys.stderr)
        raise


def _fitted(parts: Split, choices: Choices) -> Fitted:
    """Unlike `fit`, it leaves the split as it is."""
    settings = finish(resolve(parts.train, choices))
    return Fitted.of(finish(whole_run(parts, settings)), settings)


def _as_json(result: Sweep, heldout: float | None, sample: Sample | None) -> dict[str, object]:
    def plain(point: Point) -> dict[str, object]:
        curve = [epoch._asdict() for epoch in point.curve]
        values = {public(name): value for name, value in point.values.items()}
        return point._asdict() | {"values": values, "curve": curve}

    margin = sample and sample.margin(result.metric, heldout)
    return {
        "metric": result.metric,
        "candidates": result.candidates,
        "sample": result.sample and result.sample._asdict(),
        "judge": result.judge,
        "folds": result.folds,
        "points": [plain(point) for point in result.points],
        "baselines": result.baselines,
        "best": result.best and plain(result.best),
        "over_seeds": result.over_seeds,
        "heldout": heldout,
        "heldout_sample": sample and sample._asdict() | {"margin": margin},
    }


def _table(result: Sweep, whole: bool = True) -> list[str]:
    watched = any(point.objective is not None for point in result.points)
    extras = ["spread"] * (result.folds > 1) + ["objective"] * watched
    rows = [[*map(public, result.grid), "train", result.judge, *extras, ""]]
    for point in result.points:
        scores = (point.train, point.validation, *(getattr(point, name) for name in extras))
        mark = "diverged" if point.diverged else "best" if point == result.best else ""
        if not (whole or point.diverged):
            mark = f"{point.folds}/{result.folds}"
        values = (str(value).lower() for value in point.values.values())
        rows.append([*values, *("-" if s is None else f"{s:.4f}" for s in scores), mark])
    return right_aligned(rows)


def _as_text(result: Sweep, heldout: float | None, sample: Sample | None, metric: str) -> str:
    ending, said = ".heldout" * (result.judge == "heldout"), []
    for name, level in result.baselines.items():
        said.append(
            Message(f"tune.baseline{ending}", name=name, metric=metric, score=f"{level:.4f}")
        )
    if seeds := result.over_seeds:
        mean, spread = (f"{figure:.4f}" for figure in seeds)
        count = len(result.points)
        said.append(Message("tune.seeds", count=count, metric=metric, mean=mean, spread=spread))
    if result.best:
        said.append(Message(f"tune.best{ending}", settings=spelled(result.best.values)))
    if note := result.sample_note:
        said.append(note)
    if heldout is not None:
        said.append(Message("tune.heldout", metric=metric, score=f"{heldout:.4f}"))
    if sample:
        said.append(sample.note(result.metric, heldout))
    return "\n".join([*_table(result), *map(str, said)])
