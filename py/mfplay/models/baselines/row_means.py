"""What `user-mean` and `item-mean` share."""

from typing import ClassVar

import numpy as np

from mfplay.arrays import Floats, Ints, totals
from mfplay.data.ratings import Ratings
from mfplay.kernels.row_groups import Side
from mfplay.models.base import Factors, Model, Objective
from mfplay.models.terms import Term
from mfplay.settings import Settings
from mfplay.steps import Steps


def row_means(train: Ratings, side: Side) -> Floats:
    """Each user's or each item's mean rating, and μ for one with no ratings."""
    rows, n = (train.user, train.user_counts) if side == "user" else (train.item, train.item_counts)
    return np.where(n > 0, totals(rows, train.value, len(n)) / n.clip(1), train.mean)


class RowMean(Model):
    """As `Factors`, a mean is μ plus a bias, and the other side's biases are 0."""

    side: ClassVar[Side]

    def __init__(self, train: Ratings, settings: Settings) -> None:
        super().__init__(train, settings)
        self.means = row_means(train, self.side)

    def predict(self, user: Ints, item: Ints, time: Floats | None = None) -> Floats:
        return self.means[user if self.side == "user" else item]

    def terms(self, user: int, item: int, prediction: float) -> list[Term]:
        counts = (
            self.train.user_counts[user] if self.side == "user" else self.train.item_counts[item]
        )
        return [Term(f"{self.side}-mean" if counts else "unknown", prediction)]

    def objective(self) -> Steps[Objective]:
        errors = yield from self.errors()
        return Objective(float(errors @ errors), 0.0)

    def factors(self) -> Factors:
        b_u, b_i = np.zeros(len(self.train.users)), np.zeros(len(self.train.items))
        (b_u if self.side == "user" else b_i)[:] = self.means - self.train.mean
        return Factors(self.train.mean, b_u, b_i, np.empty((len(b_u), 0)), np.empty((len(b_i), 0)))
