"""The numbers that a run records after each epoch, and the levels that they are held against."""

from typing import NamedTuple

from mfplay.data.splits import Split
from mfplay.evaluation.errors import error_of
from mfplay.models.base import Model
from mfplay.models.biases import baseline
from mfplay.models.mean import Mean
from mfplay.settings import Settings
from mfplay.steps import Steps


class Epoch(NamedTuple):
    """None stands for a number that does not apply."""

    epoch: int
    train_rmse: float | None
    heldout_rmse: float | None
    train: float | None  # these two are the chosen `metric`
    heldout: float | None


def score_epoch(epoch: int, model: Model, split: Split) -> Steps[Epoch]:
    train = train_rmse = yield from error_of(model, split.train)
    heldout = heldout_rmse = yield from error_of(model, split.heldout)
    if model.settings.metric == "mae":
        train = yield from error_of(model, split.train, "mae")
        heldout = yield from error_of(model, split.heldout, "mae")
    return Epoch(epoch, train_rmse, heldout_rmse, train, heldout)


def baseline_levels(
    split: Split, settings: Settings, metric: str
) -> Steps[dict[str, float | None]]:
    """The held-out score of each simple model that `metric` is held against."""
    biases = (yield from baseline(split.train)).snapshot()
    biases.settings = settings  # so that it clips as the run does
    return {
        "mean": (yield from error_of(Mean(split.train, settings), split.heldout, metric)),
        "biases": (yield from error_of(biases, split.heldout, metric)),
    }
