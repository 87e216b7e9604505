"""What the page hears while a run trains: `started`, each `epoch`, and at the end its outcome."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from mfplay.data.splits import Unseen
from mfplay.evaluation import metrics
from mfplay.messages import Message
from mfplay.settings import Settings, Value, public

Levels = dict[str, float | None]


class DataSummary(TypedDict):
    id: int  # changes when positions in the catalogs come to mean other users and items
    name: str
    kind: Literal["ratings", "counts", "pairs"]
    train: int
    heldout: int
    users: int
    items: int
    scale: tuple[float, float]
    unseen: Unseen
    notes: Sequence[Message]
    noise: float | None  # the RMSE of the true model, for synthetic data
    hasDates: bool
    hasGenres: bool


class Started(TypedDict):
    settings: dict[str, Value]  # every one, chosen or default
    preset: dict[str, Value]  # what it sets, even where a choice overrides that
    refused: list[Message]
    formulas: dict[str, str]
    hasFactors: bool
    baselines: Levels  # the simple models' held-out RMSE
    levels: Levels  # their scores in the chosen metric
    startObjective: float | None  # at epoch 0, if that is the chosen metric
    data: DataSummary


class Epoch(TypedDict):
    """`train` and `heldout` are in the chosen metric."""

    epoch: int
    trainRmse: float | None
    heldoutRmse: float | None
    train: float | None
    heldout: float | None


class Outcome(TypedDict):
    bestEpoch: int | None
    divergedAt: int | None
    stoppedAt: int | None  # by `stop-below`
    diagnosis: Message
    advice: Literal["quick", "slow"] | None  # what it takes to look for some, if there can be any
    seconds: float


def for_page(scores: metrics.Epoch) -> Epoch:
    return {
        "epoch": scores.epoch,
        "trainRmse": scores.train_rmse,
        "heldoutRmse": scores.heldout_rmse,
        "train": scores.train,
        "heldout": scores.heldout,
    }


def from_page(sent: Epoch) -> metrics.Epoch:
    return metrics.Epoch(
        sent["epoch"], sent["trainRmse"], sent["heldoutRmse"], sent["train"], sent["heldout"]
    )


def in_force(settings: Settings) -> dict[str, Value]:
    return {public(name): value for name, value in vars(settings).items()}
