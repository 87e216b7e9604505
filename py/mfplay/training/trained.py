"""What a run leaves behind: all that a notebook is given, and all that an export holds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from mfplay.data.splits import Split
from mfplay.evaluation.metrics import Epoch
from mfplay.messages import PlaygroundError
from mfplay.models.base import Factors, Model, Objective
from mfplay.settings import Settings
from mfplay.settings.own_model import OwnModel
from mfplay.steps import finish
from mfplay.training.run import Run


@dataclass(frozen=True, repr=False)
class Trained:
    settings: Settings
    split: Split
    model: Model  # as the last epoch of the curve left it
    curve: list[Epoch]
    diverged_at: int | None
    seconds: float
    rule: Callable[..., object] | None = None  # the user's own update, if one was used
    watched: tuple[Objective, ...] = ()  # from the start on, if the run worked them out
    from_memory: bool = False  # Some of its data was an object, for which a script has no name.

    @classmethod
    def of(cls, run: Run, settings: Settings, epoch: int | None = None) -> Self:
        """The run at that epoch, or as far as it has come."""
        epoch = len(run.curve) if epoch is None else epoch
        model = finish(run.history.model_at(epoch))
        stopped = run.diverged_at if epoch == len(run.curve) < settings.epochs else None
        curve, watched = run.curve[:epoch], tuple(run.objectives[: epoch + 1])
        return cls(
            settings, run.split, model, curve, stopped, sum(run.seconds[:epoch]), None, watched
        )

    @property
    def own_code(self) -> Callable[..., object] | None:
        """What the user wrote, without which the run cannot be had again."""
        model = self.settings.model
        return model.kind if isinstance(model, OwnModel) else self.rule

    @property
    def factors(self) -> Factors:
        """Rows are in the order of `split.train.users.ids` and `split.train.items.ids`."""
        factors = self.model.factors()
        if factors is None:
            raise PlaygroundError("error.no-factors", model=self.settings.model)
        return factors

    def check_not_diverged(self) -> None:
        """The model is then that of the epoch before: finite, and worthless."""
        if self.diverged_at:
            raise PlaygroundError("error.recommend.diverged", epoch=self.diverged_at)
