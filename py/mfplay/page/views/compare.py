"""Runs side by side. Each is trained and judged on the data and split that are on screen."""

from dataclasses import replace
from statistics import fmean, stdev
from typing import Literal, NotRequired, TypedDict

from mfplay.data.ratings import Ratings
from mfplay.data.splits import BY_DATE
from mfplay.evaluation.gaps import REPEATS, paired_gap
from mfplay.evaluation.handout import can_draw
from mfplay.evaluation.report import full_report
from mfplay.messages import Message, PlaygroundError
from mfplay.models import model_class
from mfplay.page.replies import Epoch, Levels, for_page, in_force
from mfplay.page.views import Scene
from mfplay.settings import Choices, Settings, Value, check, names_in, public, with_preset
from mfplay.settings.metrics import ERRORS, METRICS
from mfplay.settings.table import MODELS
from mfplay.steps import Partial, Progress, Steps, quietly, timed
from mfplay.training.defaults import default_metric, resolve
from mfplay.training.loop import prepared
from mfplay.training.run import Run

_OWN = names_in("preset", "model", "scoring")  # the settings in which compared runs may differ


class Sampled(TypedDict):
    users: int
    note: Message
    margins: dict[str, float]  # by metric
    popularMargins: dict[str, float]


class Result(TypedDict):
    """A run's full report. One that diverged has no scores."""

    settings: dict[str, Value]
    scores: Levels  # by metric, with `interval` and `seconds`
    popular: Levels
    basis: Message
    sample: NotRequired[Sampled]
    divergedAt: int | None
    canResplit: bool


class Tried(TypedDict):
    model: str
    choices: dict[str, str]
    curve: list[Epoch]
    result: Result


class Skipped(TypedDict):
    model: str
    skipped: Message


class Gap(TypedDict):
    size: float
    margin: float
    verdict: Literal["same", "noise", "better", "worse"]


class Repeated(TypedDict):
    scores: list[float | None]
    failed: int
    mean: float | None
    spread: float | None
    gap: NotRequired[Gap]  # from the first run


class Repeats(TypedDict):
    metric: str
    repeats: int
    resplit: bool
    rows: list[Repeated]


def current(scene: Scene) -> Steps[Result]:
    """The run on screen, up to the epoch on screen."""
    at_end = scene.epoch >= min(len(scene.run.curve), scene.settings.epochs)
    return _result(scene.settings, scene.run, scene.settings.epochs if at_end else scene.epoch)


def pinned(scene: Scene, choices: Choices) -> Steps[Result]:
    """The result of a pin that came without one, as those of a saved experiment do."""
    settings, run = yield from _trained(scene, _own(choices))
    return (yield from _result(settings, run, settings.epochs))


def every_model(scene: Scene) -> Steps[list[Tried | Skipped]]:
    """Each model at its defaults, or why it was skipped. Every report has `popular` already."""
    names = [name for name in MODELS if name != "popular"]
    found: list[Tried | Skipped] = []
    for number, name in enumerate(names):
        doing = Message("compare.progress.model", run=number + 1, runs=len(names))
        try:
            found.append((yield from _at_defaults(scene, name, doing, number, len(names))))
        except PlaygroundError as error:
            found.append({"model": name, "skipped": error.message})
        yield Partial(list(found))
    return found


def over_seeds(scene: Scene, runs: list[Choices], resplit: bool) -> Steps[Repeats]:
    """Trains each of `runs` with several seeds, and holds each against the first."""
    metric, train = scene.settings.metric, scene.split.train
    if metric == "objective":  # which says nothing of the held-out ratings
        metric = default_metric(train, scene.settings.model)
    resplit = resplit and _can_resplit(scene.settings, scene.run)
    scores: list[list[float | None]] = [[] for _ in runs]
    total = REPEATS * len(runs)
    overlap = len(scene.split.heldout) / len(train) if resplit else 0
    for seed in range(REPEATS):
        for number, given in enumerate(runs):
            # Defaults come from the training ratings, and must not change with the split.
            usual = yield from resolve(train, _own(given) | {"metric": metric})
            choices = {name: getattr(usual, name) for name in _OWN} | {"seed": seed}
            choices |= {"split_seed": seed} if resplit else {}
            done = seed * len(runs) + number
            doing = Message("progress.sweep", run=done + 1, runs=total)
            _, run = yield from _trained(scene, choices, doing, done, total)
            last = yield from run.reach(min(usual.epochs, run.stopped_at or usual.epochs))
            scores[number].append(last.heldout if last else None)
            rows = [_repeated(own, scores[0], metric, overlap) for own in scores]
            answer: Repeats = {
                "metric": metric,
                "repeats": REPEATS,
                "resplit": resplit,
                "rows": rows,
            }
            yield Partial(answer)
    return answer


def _repeated(
    own: list[float | None], first: list[float | None], metric: str, overlap: float
) -> Repeated:
    """A run that failed with any seed has no mean: leaving those out would flatter it."""
    scores, firsts = ([score for score in each if score is not None] for each in (own, first))
    failed = len(own) - len(scores)
    row: Repeated = {"scores": list(own), "failed": failed, "mean": None, "spread": None}
    if scores and not failed:
        row |= {"mean": fmean(scores), "spread": stdev(scores) if len(scores) > 1 else None}
    if own is not first and len(scores) == len(firsts) == REPEATS:
        gap = paired_gap(scores, firsts, overlap)
        better = gap.mean * METRICS[metric].sign < 0
        row["gap"] = {
            "size": abs(gap.mean),
            "margin": gap.margin,
            "verdict": "noise" if gap.is_noise else "better" if better else "worse",
        }
        if scores == firsts:
            row["gap"]["verdict"] = "same"
    return row


def _at_defaults(scene: Scene, name: str, doing: Message, done: int, total: int) -> Steps[Tried]:
    predicts_ratings = model_class(name).predicts_ratings
    if predicts_ratings and scene.split.train.source.kind != "ratings":
        raise PlaygroundError("compare.skipped.implicit")
    kept = [*names_in("preset", "scoring"), "seed"]
    choices = {n: v for n, v in with_preset(scene.choices).items() if n in kept} | {"model": name}
    choices.pop("metric", None)
    has = dict.fromkeys(ERRORS, predicts_ratings)
    has["objective"] = can_draw(model_class(name), scene.settings)
    if (scene.settings.metric != "rmse" or "preset" in choices) and has.get(
        scene.settings.metric, True
    ):
        choices["metric"] = scene.settings.metric  # so that the curves share an axis
    settings, run = yield from _trained(scene, choices, doing, done, total)
    return {
        "model": name,
        "choices": {public(n): str(value).lower() for n, value in choices.items()},
        "curve": [for_page(epoch) for epoch in run.curve[: settings.epochs]],
        "result": (yield from quietly(_result(settings, run, settings.epochs))),
    }


def _own(given: Choices) -> Choices:
    return check({name: value for name, value in given.items() if name.replace("-", "_") in _OWN})


def _trained(
    scene: Scene, own: Choices, doing: Message | None = None, done: int = 0, total: int = 1
) -> Steps[tuple[Settings, Run]]:
    """That run, on the scene's data. It is number `done` of `total` in the progress."""
    doing = doing or Message("progress.sweep", run=done + 1, runs=total)
    yield Progress(doing, done / total)
    shared = {n: value for n, value in with_preset(scene.choices).items() if n not in _OWN}
    settings, run = yield from quietly(scene.other_run(shared | own))
    for epoch in range(1, settings.epochs + 1):
        if (yield from quietly(run.reach(epoch))) is None:
            break
        yield Progress(doing, (done + epoch / settings.epochs) / total)
    return settings, run


def _result(settings: Settings, run: Run, epoch: int) -> Steps[Result]:
    """A run that diverged before that epoch has no scores."""
    epoch = min(epoch, run.stopped_at or epoch)
    diverged = epoch > len(run.curve)
    model = yield from quietly(run.history.model_at(0 if diverged else epoch))
    report = yield from full_report(model, run.split)
    scores = report.ranking | {"auc": report.auc, "interval": report.interval_coverage}
    if run.split.train.source.kind == "ratings":
        scores |= report.errors
    seconds = sum(run.seconds[:epoch])
    if "epochs" not in model.uses:
        seconds += yield from quietly(run.split.train.derived(_fitting_time, settings))
    result: Result = {
        "settings": in_force(settings) | {"epochs": epoch},
        "scores": {} if diverged else scores | {"seconds": seconds},
        "popular": report.popular | {"auc": report.popular_auc},
        "basis": report.basis,
        "divergedAt": run.diverged_at if diverged else None,
        "canResplit": _can_resplit(settings, run),
    }
    if sample := report.sample:
        result["sample"] = {
            "users": sample.users,
            "note": sample.after_basis(),
            "margins": report.margins(),
            "popularMargins": report.margins(popular=True),
        }
    return result


def _fitting_time(train: Ratings, settings: Settings) -> Steps[float]:
    """A model with no epochs fits as it prepares. On a copy, it can reuse no earlier run's work."""
    _, seconds = yield from timed(prepared(replace(train), settings))
    return seconds


def _can_resplit(settings: Settings, run: Run) -> bool:
    return run.split.train.source.heldout is None and settings.split not in BY_DATE
