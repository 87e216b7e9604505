"""One sentence on what a run shows. It only describes: advice.py finds remedies by trying them."""

import math
from collections.abc import Sequence

import numpy as np

from mfplay.arrays import Floats, two_digits
from mfplay.data.splits import Split
from mfplay.evaluation.errors import measured_count
from mfplay.evaluation.handout import weights
from mfplay.evaluation.metrics import Epoch, baseline_levels
from mfplay.evaluation.ranking import basis_of, curve_sample, judged_users
from mfplay.evaluation.sample import in_curve
from mfplay.messages import Message
from mfplay.models.base import Model
from mfplay.settings import Settings
from mfplay.settings.metrics import ERRORS, METRICS
from mfplay.steps import Steps
from mfplay.training.trained import Trained

FEWEST_HELDOUT = 20  # ratings, to judge a model by
_NOTICEABLE = 0.004  # as a share of a score
_LUCK = 0.6  # two models' errors on n ratings differ by chance by up to this share, over √n


def best_epoch(curve: Sequence[Epoch], metric: str) -> Epoch | None:
    sign = METRICS[metric].sign
    scored = [epoch for epoch in curve if epoch.heldout is not None]
    return min(scored, key=lambda epoch: sign * (epoch.heldout or 0), default=None)


def noise(split: Split, settings: Settings, score: float) -> Steps[float]:
    """About how far from this held-out score an equally good model's could be."""
    kind, unit, _ = METRICS[settings.metric]
    if kind in ("error", "order"):
        power = 2 if unit == "squared" else 1  # Squaring doubles a small relative change.
        count = measured_count(split, settings) if kind == "error" else len(split.heldout)
        return power * score * max(_NOTICEABLE, _LUCK / math.sqrt(count))
    users = yield from judged_users(split, settings, in_curve(split.train, settings))
    variance = score * (1 - score) if unit == "share" else score  # the most that a share can have
    return max(score * _NOTICEABLE, math.sqrt(variance / len(users)))


def diagnose(run: Trained) -> Steps[Message]:
    settings, model, split, curve = run.settings, run.model, run.split, run.curve
    if diverged_at := run.diverged_at:
        if run.rule:
            return Message("rule.diverged", epoch=diverged_at)
        # Each step multiplies a vector by 1 − γλ, which makes it grow once γλ passes 2.
        decay = settings.lr * settings.reg > 2
        cause = ".reg" if "lr" not in model.uses else ".decay" * decay
        return Message("diagnosis.diverged" + cause, epoch=diverged_at)
    cut_short = "stop_below" in model.uses and 0 < len(curve) < settings.epochs
    if cut_short and settings.stop_below is not None:
        return Message("diagnosis.stopped", epoch=len(curve), share=settings.stop_below)
    if curve and _was_crushed(model):
        return Message("diagnosis.crushed")
    if curve and settings.metric == "objective":
        return _objective_trend([epoch.train or 0 for epoch in curve], weights(settings))
    score = curve[-1].heldout if curve else None
    if score is None:
        return (yield from _why_unscored(split, settings))
    levels = yield from baseline_levels(split, settings, settings.metric)
    is_error = settings.metric in ERRORS
    level, mean = levels.get("biases" if is_error else "popular"), levels.get("mean")
    if level is None:
        return Message("diagnosis.implicit")
    if mean == 0 and settings.errors_on == "all":
        return Message("diagnosis.constant")
    for name, other in levels.items():
        # Other lists than the most-rated items can have the very same score.
        if "epochs" not in model.uses and score == other and (is_error or name == settings.model):
            return Message(f"diagnosis.{name}")

    margin = yield from noise(split, settings, level)
    gain = level - score if is_error else score - level
    standing = "ahead" if gain > margin else "behind" if gain < -margin else "level"
    figures = {"score": round(score, 4), "level": round(level, 4), "gap": two_digits(abs(gain))}
    if not is_error:
        if settings.metric == "auc" or settings.candidates == "heldout":
            return Message(f"diagnosis.ranking.{standing}.heldout", **figures)
        if sample := (yield from curve_sample(split, settings)):  # A report's figures may differ.
            return Message(f"diagnosis.ranking.{standing}.sampled", users=sample.users)
        return Message(f"diagnosis.ranking.{standing}", **figures)
    count = measured_count(split, settings)
    if count < len(split.heldout):  # Part of a curve says too little about how training went.
        return Message("diagnosis.selected", count=count, **figures)
    if count < FEWEST_HELDOUT:
        return Message("diagnosis.few", count=count, train=two_digits(curve[-1].train or 0))
    if METRICS[settings.metric].unit == "squared":  # Shapes are judged in rating points.
        level = (yield from baseline_levels(split, settings, "rmse"))["biases"] or 0
    errors = _in_points(curve, settings.metric)
    if shape := _shape(curve, errors, level, standing):
        return shape
    if mean is not None and score > mean + margin:
        return Message("diagnosis.behind.mean", gap=two_digits(score - mean))
    if standing == "level" and model.is_faint():
        return Message("diagnosis.faint")
    return Message(f"diagnosis.{standing}" + ".falling" * _is_falling(errors[1], level), **figures)


def _why_unscored(split: Split, settings: Settings) -> Steps[Message]:
    kind = METRICS[settings.metric].kind
    if kind == "list":
        users = yield from judged_users(split, settings)
        if not len(users):
            return basis_of(settings.candidates, settings.top_n, 0, None)
    if kind == "error" and measured_count(split, settings) < len(split.heldout):
        return Message("diagnosis.unscored.selected")
    return Message("diagnosis.unscored" + ".auc" * (kind == "order"))


def _was_crushed(model: Model) -> bool:
    """Its vectors are faint, and far smaller than they began. Only the penalty does that."""
    factors, settings = model.factors(), model.settings
    if not (factors and "reg" in model.uses and settings.reg and model.is_faint()):
        return False
    squares = model.train.item_counts @ np.square(factors.q).mean(axis=1)
    return math.sqrt(squares / len(model.train)) < _start_size(model) / 4


def _start_size(model: Model) -> float:
    """The root mean square of the items' factors before training."""
    settings, start = model.settings, model.train.source.start
    if start and start.items:
        return math.sqrt(np.square(np.concatenate(list(start.items.values()))).mean())
    low, high = settings.start_min, settings.start_max
    uniform = math.sqrt((low**2 + low * high + high**2) / 3)
    return uniform if settings.start_from == "uniform" else settings.start_std


def _objective_trend(totals: Sequence[float], weighted: tuple[float, float] | None) -> Message:
    """What the last quarter of the epochs did to the objective. A weighted one may rightly rise."""
    lately = totals[-2 - len(totals) // 4 :]
    margin = _NOTICEABLE * abs(totals[-1])
    if len(totals) == 1:
        trend = "once"
    elif lately[-1] - min(lately) > margin:
        trend = "rising"
    else:
        trend = "falling" if lately[0] - lately[-1] > margin else "settled"
    if weighted and weighted[0] < 0 and trend in ("rising", "falling"):
        trend += ".negative"
    kind = "weighted" if weighted else "objective"
    return Message(f"diagnosis.{kind}.{trend}", value=float(f"{totals[-1]:.6g}"))


def _shape(curve: Sequence[Epoch], errors: Floats, level: float, standing: str) -> Message | None:
    """What is wrong with the two curves, if anything is."""
    train, heldout = errors
    least = _NOTICEABLE * level
    late = np.diff(train[len(train) // 2 :])
    if late.max(initial=0) > least and late.min() < 0:
        return Message("diagnosis.bouncing")
    # Overfitting needs both: the held-out error climbs while the training error falls.
    best = int(heldout.argmin())
    smooth = _smoothed(heldout)
    rise = min(smooth[-1] - smooth.min(), heldout[-1] - heldout[best])
    if rise > max(least, 2 * _wobble(heldout)) and train[-1] < train[best]:
        risen = two_digits((curve[-1].heldout or 0) - (curve[best].heldout or 0))
        return Message("diagnosis.overfitting", epoch=curve[best].epoch, rise=risen)
    if standing != "ahead" and train[-1] < 0.75 * min(heldout[-1], level):
        return Message("diagnosis.memorizing", train=two_digits(curve[-1].train or 0))
    return None


def _is_falling(heldout: Floats, level: float) -> bool:
    """Over the last quarter of the run."""
    lately = heldout[-1 - max(1, len(heldout) // 4) :]
    return bool(lately[0] - lately[-1] > max(_NOTICEABLE * level, 3 * _wobble(heldout)))


def _in_points(curve: Sequence[Epoch], metric: str) -> Floats:
    """The training and the held-out errors. Two SSEs, of sets of two sizes, cannot be compared."""
    if METRICS[metric].unit == "squared":
        return np.array([(epoch.train_rmse, epoch.heldout_rmse) for epoch in curve], np.float64).T
    return np.array([(epoch.train, epoch.heldout) for epoch in curve], np.float64).T


def _smoothed(errors: Floats) -> Floats:
    """Running means, so that one lucky epoch is no turning point."""
    width = min(1 + len(errors) // 5, 5)
    return np.convolve(errors, np.full(width, 1 / width), "valid")


def _wobble(errors: Floats) -> float:
    """How far a late epoch typically lies from halfway between its neighbours."""
    bends = np.abs(np.diff(errors[len(errors) // 2 :], 2)) / 2
    return float(bends.mean()) if len(bends) else 0.0
