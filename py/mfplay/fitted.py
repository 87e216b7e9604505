"""A trained model, as a notebook sees it: ids in, numbers out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mfplay.arrays import Floats
from mfplay.data.splits import Split
from mfplay.evaluation.metrics import Epoch
from mfplay.messages import Message, PlaygroundError
from mfplay.models.base import Factors, Model
from mfplay.models.biases import baseline
from mfplay.settings import Settings
from mfplay.steps import finish

Id = str | int


@dataclass(frozen=True, repr=False)
class Fitted:
    settings: Settings
    split: Split
    model: Model
    curve: list[Epoch]
    baselines: dict[str, float | None]  # held-out RMSE of the `mean` and `biases` models
    diagnosis: Message
    diverged_at: int | None
    seconds: float

    def __repr__(self) -> str:
        return f"<{self.settings.model} after {len(self.curve)} epochs. {self.diagnosis}>"

    @property
    def train_rmse(self) -> list[float | None]:
        return [epoch.train_rmse for epoch in self.curve]

    @property
    def heldout_rmse(self) -> list[float | None]:
        return [epoch.heldout_rmse for epoch in self.curve]

    @property
    def factors(self) -> Factors:
        """Rows are in the order of `split.train.users.ids` and `split.train.items.ids`."""
        factors = self.model.factors()
        if factors is None:
            raise PlaygroundError("error.no-factors", model=self.settings.model)
        return factors

    def predict(self, user: Id | Sequence[Id], item: Id | Sequence[Id]) -> float | Floats:
        """Ratings for pairs of ids. An id never seen gets μ plus whichever bias is known."""
        train = self.split.train
        user_ids, item_ids = np.broadcast_arrays(np.asarray(user, str), np.asarray(item, str))
        u = train.users.find(user_ids.ravel().tolist())
        i = train.items.find(item_ids.ravel().tolist())
        known = (u >= 0) & (i >= 0)
        predictions: Floats = np.zeros(len(u))
        if self.model.predicts_ratings and not known.all():
            biases = self.model.factors() or finish(baseline(train)).factors()
            if self.settings.model == "mean":
                predictions += train.mean
            else:
                predictions += train.mean + biases.user_bias[u] * (u >= 0)
                predictions += biases.item_bias[i] * (i >= 0)
        predictions[known] = self.model.predict(u[known], i[known])
        predictions = self.model.clipped(predictions)
        return predictions if user_ids.ndim else float(predictions[0])
