"""Default settings for `gd`: those of ALS, which minimizes the same objective, in other units.

A rate and a decay mean something else with each optimizer, loss, output and batch size. So both
are worked out for one rating's error in the score, and then converted.
"""

import math
from typing import NamedTuple

from mfplay.data.ratings import Ratings
from mfplay.models.factors.defaults import als_defaults, noise_share, tidy, weights
from mfplay.models.factors.gd_parts import batch_size, loss_share
from mfplay.models.survey import survey
from mfplay.settings import Choices, Settings, updated
from mfplay.steps import Steps

_BATCHES = 64  # about this many an epoch
_ROWS_PER_RATING = 8  # a step moves every row, so many rows call for larger batches
_FEWEST_EPOCHS, _MOST_EPOCHS = 15, 300
_MOST_STEPS = 200_000  # each passes over the whole table
_LIKELY_NOISE, _SURELY_NOISE = 100, 10_000  # ratings in which the survey finds no pattern


class Task(NamedTuple):
    """The training ratings as one step meets them, in units of the score."""

    spread: float  # of the residuals
    level: float  # the μ that has to be learned, if the score has none
    pull: float  # a rating's gradient in the batch's loss, for each unit of its error
    share: float  # of the ratings that a batch has
    per_row: float  # the ratings of a typical user or item
    patience: float  # cleaner ratings take longer to fit


def gd_defaults(train: Ratings, chosen: Choices) -> Steps[Choices]:
    rows = len(train.users) + len(train.items)
    least = max(min(rows / _ROWS_PER_RATING, len(train) / 8), 8)
    shape: Choices = {
        "batch_size": 2 ** round(math.log2(max(len(train) / _BATCHES, least))),
        "offset": "none" if chosen.get("output") == "sigmoid" else "mean",
    }
    settings, found = updated(shape | chosen), (yield from survey(train))
    same_objective: Choices = {"reg_scale": "vector", "biases": settings.biases}
    als = updated((yield from als_defaults(train, same_objective)))

    low, high = settings.rating_scale(train.scale)
    sigmoid = settings.output == "sigmoid" and high > low
    slope = (high - low) / 5 if sigmoid else 1.0  # of the rating against the score, typically
    has_mean = settings.biases and settings.offset != "none"
    size = batch_size(settings, len(train))
    weight = weights(train)[0]
    task = Task(
        spread=found.spread / slope,
        level=0 if has_mean else abs(train.mean - sigmoid * (low + high) / 2) / slope,
        pull=2 * loss_share(settings, size) * slope**2 * weight,
        share=size / len(train),
        per_row=(found.edge["vector"] / 2) ** 2,
        patience=noise_share(found) ** -0.5,
    )
    per_step = task.pull * task.share / weight  # from a λ that is charged once for each vector
    reg, reg_bias = per_step * 0.8 * als.reg / slope, per_step * float(als.reg_bias)
    k, start_std = als.k, als.start_std / math.sqrt(slope)
    if settings.biases and not found.structure and len(train) >= _LIKELY_NOISE:
        reg = max(reg, reg_bias)  # Only the biases can learn, and they may have to share it.

    if settings.optimizer in ("plain", "momentum"):
        lr, epochs = _following_the_gradient(train, settings, task)
    else:
        lr, epochs = _adaptive(task)
    if settings.optimizer == "adamw":
        # Its decay stands against a gradient that is divided by its own noise, and no weight can
        # grow past 1/λ.
        noise = task.pull * task.spread * math.sqrt(task.per_row * task.share)
        reg *= 2.5 / (noise * math.sqrt(task.spread + 8 * task.level))
        reg, reg_bias = min(reg, 0.9 / (task.spread + task.level)), reg_bias / noise
    if settings.optimizer == "adamw" and task.level <= 2 * task.spread:
        # Such a decay hardly restrains a rarely rated row, so start small and stop early.
        k, start_std = max(found.rank + 1, 2), start_std / 100
        lr, epochs = 0.7 * lr, 0.7 * epochs

    # One λ for everything is PyTorch's way. It flattens the biases on another scale than stars,
    # and where it has to silence factors that would only fit noise.
    shared = 0.2 < found.spread < 2.5 and (found.structure or len(train) < _SURELY_NOISE)
    shared = shared or bool(train.source.start)  # which is given in order to match another program
    epochs = min(max(epochs, _FEWEST_EPOCHS), _MOST_EPOCHS, _MOST_STEPS * task.share)
    return shape | tidy(
        k=k,
        reg=reg,
        reg_bias="same" if shared else reg_bias,
        lr=lr,
        epochs=math.ceil(epochs),
        start_std=start_std,
    )


def _following_the_gradient(train: Ratings, settings: Settings, task: Task) -> tuple[float, float]:
    """The rate that `sgd` would take, unless the busiest row's summed steps would overshoot."""
    gain, room = (10, 8) if settings.optimizer == "momentum" else (1, 1)
    busiest = max(train.user_counts.max(), train.item_counts.max()) * task.share + 1
    curvature = busiest * (settings.biases + task.spread + task.level)
    rate = min(0.015 / (task.spread + task.level / 8), room / curvature)
    if settings.biases:  # whose step does not scale with the ratings
        rate = min(rate, 0.02)
    epochs = 5 * task.patience / (math.sqrt(task.per_row) * rate * task.spread)
    return rate / (gain * task.pull), max(epochs, 10 * gain * task.share)


def _adaptive(task: Task) -> tuple[float, float]:
    """Adam moves a weight by about γ, so γ is a share of a factor's size, whatever the loss."""
    lr = 0.05 * math.sqrt((task.spread + task.level / 2) * task.share)
    epochs = max(20, 100 * math.sqrt(task.share)) * task.patience
    if task.level > 2 * task.spread:  # tastes then emerge only once the level is learned
        epochs *= min(task.patience**2, 3)
    return lr, epochs * max(task.spread, 1) ** 0.25  # biases grow with the scale faster than γ
