"""How many users' lists are judged where judging everyone would take too long, and how well."""

import math
from typing import NamedTuple

from mfplay.arrays import two_digits
from mfplay.data.ratings import Ratings
from mfplay.messages import Message
from mfplay.models.base import Model
from mfplay.settings import Settings

FEWEST_USERS = 1000
FEWEST_PRUNED = 10_000  # in a report, where most items need no score: see best_items.py
# Beyond those, as many as fill this many cells of a users × items table.
CURVE_CELLS, REPORT_CELLS = 1_000_000, 100_000_000
WHOLE_REPORT = 250_000  # training ratings, up to which a report judges everyone
MEANS = ("ndcg", "precision", "recall", "hit-rate", "map", "mrr")  # of a share for each user


class Sample(NamedTuple):
    """Drawn at random from the users who could be judged."""

    users: int
    out_of: int

    def margin(self, metric: str, score: float | None) -> float | None:
        """Everyone's score is this near, at least 19 times in 20.

        A mean of shares varies most if each is 0 or 1, so Agresti and Coull's interval bounds it.
        """
        if metric not in MEANS or score is None:
            return None
        n = self.users + 4
        share = (score * self.users + 2) / n
        return 1.96 * math.sqrt(share * (1 - share) / n * (1 - self.users / self.out_of))

    def note(self, metric: str = "", score: float | None = None) -> Message:
        if (margin := self.margin(metric, score)) is None:
            return Message("sample.note", users=self.users, total=self.out_of)
        shown = two_digits(margin)
        return Message("sample.note.margin", users=self.users, total=self.out_of, margin=shown)

    def after_basis(self) -> Message:
        return Message("sample.report", total=self.out_of)


def in_curve(train: Ratings, settings: Settings) -> int:
    """The most users to judge after each epoch."""
    return settings.judged_users or max(FEWEST_USERS, CURVE_CELLS // len(train.items))


def in_report(model: Model) -> int:
    train = model.train
    if model.settings.judged_users or len(train) <= WHOLE_REPORT:
        return model.settings.judged_users or len(train.users)
    fewest = FEWEST_PRUNED if model.score_factors() else FEWEST_USERS
    return max(fewest, REPORT_CELLS // len(train.items) * model.quick_lists)
