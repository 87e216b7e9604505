"""Trying a grid of settings. A sweep sets some training ratings aside to judge by. It is given the
held-out ratings only if someone asks that they judge instead.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from statistics import fmean, stdev
from typing import NamedTuple

from mfplay.arrays import random_stream
from mfplay.data.ratings import Ratings
from mfplay.data.splits import Split, hold_out
from mfplay.evaluation.handout import can_draw
from mfplay.evaluation.metrics import baseline_levels, heldout_score
from mfplay.evaluation.ranking import curve_sample
from mfplay.evaluation.sample import Sample
from mfplay.messages import Message, PlaygroundError
from mfplay.models import model_class
from mfplay.settings import Choices, Settings, Value, public, updated
from mfplay.settings.metrics import ERRORS, METRICS
from mfplay.settings.own_model import OwnModel
from mfplay.settings.table import overruled
from mfplay.steps import Partial, Progress, Steps, at_once, quietly
from mfplay.training.defaults import default_metric, resolve
from mfplay.training.grids import Grid, Wanted, cells, coarse_first, make_grid, unswept
from mfplay.training.loop import Trainer, prepared_together, scored
from mfplay.training.spread import Spares, Spread, Task

VALIDATION_SHARE = 0.2
MOST_FOLDS = 10
MOST_CURVES = 20
JUDGES = ("validation", "heldout")
_STACK_WIDTH = 100  # numbers in a row: a wider table would fall out of the processor's cache
_STACKED_RATINGS = 600_000  # in all of a stack's runs: about 60 MB
_TRAINING = Message("progress.sweep", run=1, runs=1)


class Scores(NamedTuple):
    train: float | None
    validation: float | None
    objective: float | None  # with metric=objective


_Result = tuple[Choices, Scores | None, list[Scores]]  # of a point, on one fold


class Point(NamedTuple):
    """Scores are means over the folds so far: None before the first, or if any diverged."""

    values: Choices  # of the swept settings
    validation: float | None = None  # on the held-out ratings, if those are the judge
    train: float | None = None
    spread: float | None = None  # the standard deviation of `validation` between folds
    folds: int = 0
    diverged: bool = False
    objective: float | None = None
    curve: Sequence[Scores] = ()  # by epoch, if asked for


class Sweep(NamedTuple):
    grid: Grid
    metric: str
    folds: int
    points: list[Point]  # the whole grid, with the last setting changing fastest
    best: Point | None  # chosen whenever a fold ends, so that all points have had the same test
    baselines: dict[str, float]  # the simple models' scores on the same ratings
    judge: str = "validation"  # or "heldout"
    candidates: str | None = None  # what lists were chosen from, if the metric is of lists
    sample: Sample | None = None  # of the users, in the last fold, if not all were judged

    @property
    def sample_note(self) -> Message | None:
        return self.sample and self.sample.note(
            self.metric, self.best.validation if self.best else None
        )

    @property
    def over_seeds(self) -> tuple[float, float] | None:
        """The scores' mean and standard deviation, if only the seed differs and none failed."""
        scores = [point.validation for point in self.points if point.validation is not None]
        whole = list(self.grid) == ["seed"] and 1 < len(scores) == len(self.points)
        return (fmean(scores), stdev(scores)) if whole else None

    def table(self) -> tuple[list[str], list[list[Value]]]:
        """A heading, and a row for each point."""
        scores = [f"train_{self.metric}", f"{self.judge}_{self.metric}"]
        more = ["spread", "folds", "diverged"]
        more += ["objective"] * any(point.objective is not None for point in self.points)
        rows = [
            [*p.values.values(), p.train, p.validation, *(getattr(p, name) for name in more)]
            for p in self.points
        ]
        if self.candidates:
            more, rows = [*more, "candidates"], [[*row, self.candidates] for row in rows]
        if self.sample:
            more += ["sampled_users", "margin"]
            for row, point in zip(rows, self.points, strict=True):
                row += [self.sample.users, self.sample.margin(self.metric, point.validation)]
        return [*map(public, self.grid), *scores, *more], rows


def sweep(
    train: Ratings,
    choices: Choices,
    wanted: Wanted,
    folds: int = 1,
    heldout: Ratings | None = None,
    curves: bool = False,
    spares: Spares | None = None,
) -> Steps[Sweep]:
    """One fold is a single validation split. Yields the Sweep so far after every score."""
    if folds not in range(1, MOST_FOLDS + 1):
        raise PlaygroundError("error.sweep.folds", most=MOST_FOLDS, value=str(folds)[:40])
    folds = int(folds)  # It may be 5.0.
    if heldout is not None and (folds > 1 or not len(heldout)):
        raise PlaygroundError("error.sweep.heldout" + ".folds" * (folds > 1))
    fixed = unswept(choices, wanted)
    usual = yield from resolve(train, fixed)
    grid = make_grid(wanted, usual)
    for name, other in overruled(vars(usual)).items():
        if name in grid and not {other, "model"} & grid.keys():  # Its runs would all be alike.
            raise PlaygroundError("error.sweep.overruled", name=public(name), other=public(other))
    if curves and (count := len(cells(grid))) > MOST_CURVES:
        raise PlaygroundError("error.sweep.curves", count=count, most=MOST_CURVES)
    metric = _judged_by(train, usual, grid, asked="metric" in choices)
    tally = _Tally(grid, metric, folds, "validation" if heldout is None else "heldout")
    # One run passes through every number of epochs.
    runs = coarse_first({name: values for name, values in grid.items() if name != "epochs"})

    tries = []
    for values in runs:
        model = model_class(str(values.get("model", usual.model)))
        watched = usual.metric == "objective" and can_draw(model, usual)
        drawn = "objective" if watched else metric
        tries.append(_Try(values, (yield from resolve(train, fixed | values | {"metric": drawn}))))
    # Small enough that each worker gets two, and that some results come early.
    most = folds * len(tries) // (2 + 2 * (spares.most if spares else 0))
    stacks = _stacks(tries, min(most, _STACKED_RATINGS // len(train)))
    trial = _Trial(train, heldout, usual, grid, metric, folds, curves)
    # Fold by fold, so that they need not all stay in memory.
    tasks: list[Task] = [partial(trial.run, fold, each) for fold in range(folds) for each in stacks]
    nbytes = max(_bytes_for(train, stack) for stack in stacks)
    results = Spread[_Result](tasks, folds * len(tries), spares, nbytes)
    for fold in range(folds):
        split = yield from trial.split(fold)
        tally.sample = yield from curve_sample(split, updated({"metric": metric}, usual))
        tally.add_levels((yield from baseline_levels(split, usual, metric)))
        for _ in cells(grid):
            tally.add(*(yield from results.next()))
            yield Partial(tally.result())
        tally.choose()
        yield Partial(tally.result())
    of_lists = METRICS[metric].kind == "list"
    return tally.result()._replace(candidates=usual.candidates if of_lists else None)


def _judged_by(train: Ratings, usual: Settings, grid: Grid, asked: bool) -> str:
    """One metric for all the models. An objective says nothing of the ratings set aside."""
    models = [str(model) for model in grid.get("model", [usual.model])]
    ranker = next((name for name in models if not model_class(name).predicts_ratings), None)
    if ranker and asked and usual.metric in ERRORS:
        name = str(Message(f"setting.metric.{usual.metric}"))
        raise PlaygroundError("error.metric.ranking", model=ranker, metric=name)
    if usual.metric == "objective" or (ranker and usual.metric in ERRORS):
        return default_metric(train, ranker or models[0])
    return usual.metric


def _fold(train: Ratings, how: str, seed: int, fold: int, folds: int) -> Steps[Split]:
    yield None
    if folds == 1:
        # Divided as the held-out ratings were, so that it asks the same question.
        parts = hold_out(
            train, Settings(split=how, split_seed=seed, heldout_share=VALIDATION_SHARE)
        )
    else:
        aside = random_stream(seed, 2).permutation(len(train)) % folds == fold
        parts = Split(train.select(~aside), train.select(aside))
    if len(train) < folds or not len(parts.heldout):
        raise PlaygroundError("error.sweep.few")
    return parts


class _Try(NamedTuple):
    values: Choices
    settings: Settings


def _stacks(tries: list[_Try], most: int) -> list[list[_Try]]:
    """Groups of at most that many runs, which can train as one."""
    alike: dict[object, list[_Try]] = {}
    for number, (_, settings) in enumerate(tries):
        # Someone's own model may have a parent's `may_differ`, and not its epoch.
        free = (
            () if isinstance(settings.model, OwnModel) else model_class(settings.model).may_differ
        )
        key = (
            updated({name: getattr(Settings, name) for name in free}, settings) if free else number
        )
        alike.setdefault(key, []).append(tries[number])
    stacks = []
    for group in alike.values():
        count = -(-len(group) // max(min(most, _STACK_WIDTH // (group[0].settings.k + 2)), 1))
        stacks += [group[n::count] for n in range(count)]
    return sorted(stacks, key=lambda stack: tries.index(stack[0]))


def _bytes_for(train: Ratings, stack: list[_Try]) -> int:
    """Roughly, what a worker needs. A model with no vectors may have a number for each pair."""
    sides, settings = (len(train.users), len(train.items)), stack[0].settings
    has_vectors = "k" in model_class(settings.model).uses
    numbers = 8 * sum(sides) * (settings.k + 2) if has_vectors else 2 * min(sides) ** 2
    return 200 * len(train) + len(stack) * (100 * len(train) + 8 * numbers)


class _Trial(NamedTuple):
    """What all of a sweep's runs have in common."""

    train: Ratings
    heldout: Ratings | None
    usual: Settings
    grid: Grid
    metric: str
    folds: int
    curves: bool

    def split(self, fold: int) -> Steps[Split]:
        if self.heldout is not None:
            return at_once(Split(self.train, self.heldout))
        return self.train.derived(_fold, self.usual.split, self.usual.split_seed, fold, self.folds)

    def run(self, fold: int, stack: list[_Try]) -> Steps[None]:
        """Unless their curves are wanted, the models are scored only at the grid's epochs."""
        stops = [int(str(n)) for n in self.grid.get("epochs", [stack[0].settings.epochs])]
        yield Progress(_TRAINING, 0)
        split = yield from self.split(fold)
        models = yield from quietly(prepared_together(split.train, [s for _, s in stack]))
        runs = [(Trainer(model), list[Scores]()) for model in models]
        for epoch in range(1, stops[-1] + 1):
            for (values, _), (trainer, curve) in zip(stack, runs, strict=True):
                yield from quietly(trainer.train_to(epoch))
                yield Progress(_TRAINING, epoch / stops[-1])
                drawn = self.curves and trainer.epoch == epoch  # not once it has stopped
                if drawn or epoch in stops:
                    scores = yield from quietly(_scores(trainer, split, self.metric))
                    curve += [scores] if drawn and scores else []
                if epoch in stops:
                    yield Partial((values | {"epochs": epoch}, scores, list(curve)))


def _scores(trainer: Trainer, split: Split, metric: str) -> Steps[Scores | None]:
    if (now := (yield from scored(trainer, trainer.epoch, split))) is None:
        return None
    if trainer.model.settings.metric != "objective":
        return Scores(now.train, now.heldout, None)
    if metric == "rmse":
        return Scores(now.train_rmse, now.heldout_rmse, now.train)
    return Scores(None, (yield from heldout_score(trainer.model, split, metric)), now.train)


def _mean(folds: Iterable[Scores]) -> Scores:
    known = ([s for s in column if s is not None] for column in zip(*folds, strict=True))
    return Scores(*(fmean(column) if column else None for column in known))


class _Tally:
    """The scores so far."""

    def __init__(self, grid: Grid, metric: str, folds: int, judge: str) -> None:
        self.grid, self.metric = grid, metric
        self._folds, self._judge = folds, judge
        self._points = {tuple(cell.values()): Point(cell) for cell in cells(grid)}
        self._runs: dict[tuple[Value, ...], list[tuple[Scores, list[Scores]]]] = {}
        self._levels: dict[str, list[float]] = {}
        self._best: Point | None = None
        self.sample: Sample | None = None

    def add_levels(self, levels: dict[str, float | None]) -> None:
        for name, level in levels.items():
            if level is not None:
                self._levels.setdefault(name, []).append(level)

    def add(self, values: Choices, scores: Scores | None, curve: list[Scores]) -> None:
        """One fold's result for one point. None means that it diverged."""
        key = tuple(values[name] for name in self.grid)
        point = self._points[key]
        if scores is None or point.diverged:
            failed = point if point.diverged else Point(point.values, diverged=True, curve=curve)
            self._points[key] = failed._replace(folds=point.folds + 1)
            return
        self._runs.setdefault(key, []).append((scores, curve))
        ends, curves = zip(*self._runs[key], strict=True)
        judged = [end.validation for end in ends if end.validation is not None]
        self._points[key] = point._replace(
            **_mean(ends)._asdict(),
            spread=stdev(judged) if len(judged) > 1 else None,
            folds=point.folds + 1,
            curve=[_mean(epoch) for epoch in zip(*curves, strict=False)],  # while every fold ran
        )

    def choose(self) -> None:
        sign = METRICS[self.metric].sign
        scored = [point for point in self._points.values() if point.validation is not None]
        self._best = min(scored, key=lambda point: sign * (point.validation or 0), default=None)

    def result(self) -> Sweep:
        levels = {name: fmean(each) for name, each in self._levels.items()}
        points = list(self._points.values())
        return Sweep(
            self.grid,
            self.metric,
            self._folds,
            points,
            self._best,
            levels,
            self._judge,
            sample=self.sample,
        )
