"""What to change next, found by trying a few changes. A curve's shape is too easily misread."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mfplay.arrays import two_digits
from mfplay.evaluation.metrics import heldout_score
from mfplay.messages import Message
from mfplay.settings import SPECS, Choices, Settings, conventions, names_in, updated
from mfplay.settings.metrics import ERRORS, METRICS
from mfplay.steps import Progress, Steps, quietly
from mfplay.training.defaults import resolve
from mfplay.training.diagnosis import FEWEST_HELDOUT, best_epoch, noise
from mfplay.training.loop import Trainer, prepared
from mfplay.training.trained import Trained

_FURTHER = 2  # more steps in the best direction, while they help
_NEARLY = 0.8  # of the best gain: with that, one change is better advice than several


class Advice(NamedTuple):
    settings: Choices  # the change
    heldout: float  # the score that a run with that change got


class Search(NamedTuple):
    advice: Advice | None  # None if no change did clearly better
    tried: int


def can_advise(run: Trained) -> bool:
    """There must be a slider to move, and a held-out score that means something."""
    train, heldout = run.split
    scored = run.diverged_at or (run.curve and run.curve[-1].heldout is not None)
    metric = run.settings.metric
    fair = metric != "objective" and (train.source.kind == "ratings" or metric not in ERRORS)
    movable = any(SPECS[name].slider for name in run.model.uses) and not run.rule
    return bool(scored and fair and movable and len(heldout) >= FEWEST_HELDOUT)


def advise(run: Trained, allowed: Collection[str] = SPECS) -> Steps[Search]:
    """Each slider up, down and at its default, and then all the defaults together."""
    if not can_advise(run):
        return Search(None, 0)
    trials, now = _Trials(run, "epochs" in allowed), run.settings
    sliders = [name for name in run.model.uses if SPECS[name].slider and name in allowed]
    changes = [change for name in sliders for change in _neighbours(now, name)]
    changes += yield from quietly(_back_to_defaults(run, sliders))
    changes = [change for change in changes if change and all(name in allowed for name in change)]
    for number, change in enumerate(changes):
        yield Progress(Message("progress.advice"), number / (len(changes) + 1))
        yield from trials.add(change)
    for _ in range(_FURTHER):
        if (best := trials.best(single=True)) and (name := next(iter(best.settings))) in sliders:
            for change in _neighbours(updated(best.settings, now), name):
                yield from trials.add(change)
    return Search((yield from trials.advice()), len(trials.scores))


def _neighbours(settings: Settings, name: str) -> Iterator[Choices]:
    spec, value = SPECS[name], getattr(settings, name)
    for moved in value / 2, value * 2:
        moved = two_digits(moved)
        moved = math.ceil(moved) if spec.type == "int" else moved
        if spec.low <= moved <= spec.high and moved != value:
            yield {name: moved}


def _back_to_defaults(run: Trained, sliders: list[str]) -> Steps[list[Choices]]:
    """A default can follow from a switch, so a change names every setting that differs."""
    now, uses = vars(run.settings), run.model.uses
    kept = ["model", "seed", "preset", *names_in("scoring")]
    switches = [name for name in uses if not SPECS[name].slider]
    usual = yield from resolve(run.split.train, {name: now[name] for name in kept + switches})
    fresh = yield from resolve(run.split.train, {name: now[name] for name in kept})
    groups = [*((usual, [name]) for name in sliders), (usual, sliders), (fresh, list(uses))]
    return [
        {name: vars(target)[name] for name in names if vars(target)[name] != now[name]}
        for target, names in groups
    ]


def _following(now: Settings, change: Choices) -> Choices:
    """The preset's values that would move with this change, as a start may with k."""
    given: Choices = {"preset": now.preset, "model": now.model, "k": now.k}
    before, after = conventions(given), conventions(given | change)
    return {name: after[name] for name in before if getattr(now, name) == before[name]}


class _Trials:
    """The held-out score of each change so far. A run that diverged has none."""

    def __init__(self, run: Trained, may_stop_early: bool) -> None:
        self._run, self._sign = run, METRICS[run.settings.metric].sign
        self._peak = best_epoch(run.curve, run.settings.metric) if may_stop_early else None
        self.scores: dict[frozenset[tuple[str, object]], Advice | None] = {}

    def add(self, change: Choices) -> Steps[None]:
        run, key = self._run, frozenset(change.items())
        settings = updated(_following(run.settings, change) | change, run.settings)
        if key in self.scores or settings == run.settings:
            return
        trainer = Trainer((yield from quietly(prepared(run.split.train, settings))))
        yield from quietly(trainer.train_to(settings.epochs))
        score = None
        if not trainer.diverged:
            score = yield from quietly(heldout_score(trainer.model, run.split, settings.metric))
        self.scores[key] = None if score is None or math.isinf(score) else Advice(change, score)

    def best(self, single: bool = False) -> Advice | None:
        found = [a for a in self.scores.values() if a and not (single and len(a.settings) > 1)]
        peak = self._peak
        if peak and peak.heldout is not None and peak.epoch < self._run.settings.epochs:
            found.append(Advice({"epochs": peak.epoch}, peak.heldout))  # the run has tried this
        return min(found, key=lambda each: self._sign * each.heldout, default=None)

    def advice(self) -> Steps[Advice | None]:
        run, best, single = self._run, self.best(), self.best(single=True)
        now = None if run.diverged_at else run.curve[-1].heldout
        if best is None:
            return None
        least = (yield from noise(run.split, run.settings, best.heldout)) / 2
        gain = least if now is None else self._sign * (now - best.heldout)
        if gain < least:
            return None
        loss = self._sign * (single.heldout - best.heldout) if single else math.inf
        return single if loss <= (1 - _NEARLY) * gain else best
