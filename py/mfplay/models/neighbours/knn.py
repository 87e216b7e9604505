"""What `knn-user` and `knn-item` share. Each is the other with the matrix turned on its side."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.data.ratings import Ratings
from mfplay.kernels.row_groups import Side, build_row_groups
from mfplay.messages import Message
from mfplay.models.base import Model, Newcomer
from mfplay.models.baselines.biases import baseline
from mfplay.models.baselines.newcomers import newcomer_bias
from mfplay.models.baselines.row_means import row_means
from mfplay.models.factors.defaults import BY_HAND
from mfplay.models.neighbours.neighbour_lists import build_lists
from mfplay.models.neighbours.similarity import Measure
from mfplay.models.neighbours.votes import Raters, Votes
from mfplay.models.notation import BIASES, lines, number, plus
from mfplay.models.survey import survey
from mfplay.models.terms import MOST_TERMS, Term, lumped
from mfplay.settings import Choices, updated
from mfplay.steps import Progress, Steps, at_once, finish, when_slow


class Neighbours(NamedTuple):
    """Most similar first."""

    rows: Ints  # users in `knn-user`, items in `knn-item`
    similarity: Floats


class Explanation(NamedTuple):
    """prediction = start + Σ similarity × deviation / (damping + Σ similarity)"""

    prediction: float
    start: float
    rows: Ints  # the neighbours, most similar first
    similarity: Floats
    rating: Floats  # theirs of the item in `knn-user`; the user's of them in `knn-item`
    deviation: Floats  # that rating, less its centre


class Knn(Model):
    """r̂ = centre + Σ s·(r − its centre) / Σ s, over the k most similar rows that rated the column.

    Rows are what is compared (see similarity.py), and only a positive similarity s counts. The
    centre is nothing, the row's mean, or μ + b_u + b_i. With no neighbour, the prediction is the
    centre (μ if that is nothing). An unknown user or item gets μ plus whichever bias is known.

    With `neighbourhood=fixed`, a row's k most similar are chosen once, whatever they rated. Those
    of them that rated the column vote.

    Dividing by Σ s lets one barely similar row count as much as forty close ones. On sparse, noisy
    ratings that is worse than no neighbours, so `damping` is added to Σ s.

    Nothing is minimized. A rating is never its own neighbour, so the training error is not zero.
    It is still too hopeful, as each rating has had a say in the similarities.
    """

    uses = ("neighbours", "similarity", "shrinkage", "damping", "centre", "neighbourhood")
    quick_lists = False
    side: ClassVar[Side]  # what the rows are

    @classmethod
    def defaults(cls, train: Ratings, chosen: Choices) -> Steps[Choices]:
        """Damping where noise prevails. It is in the units of the default similarity."""
        variant = updated(chosen)
        if len(train) < BY_HAND or (variant.similarity, variant.centre) != ("pearson", "biases"):
            return {}
        found = yield from survey(train)
        return {"damping": round(0.25 * max(1 - 2 * found.structure, 0.0), 2)}

    def formulas(self) -> dict[str, str]:
        by_user, centre = self.side == "user", self.settings.centre
        row, other, cell = ("u", "v", "vi") if by_user else ("i", "j", "uj")
        start, theirs = {
            "none": ("", f"r_{{{cell}}}"),
            "mean": (rf"\bar r_{row}", rf"(r_{{{cell}}} - \bar r_{other})"),
            "biases": ("b_{ui}", f"(r_{{{cell}}} - b_{{{cell}}})"),
        }[centre]
        voters = rf"N_k({row}) \cap N({'i' if by_user else 'u'})" if self.fixed else "N_k"
        total = rf"\sum\limits_{{{other} \in {voters}}} s_{{{row}{other}}}"
        divisor = plus(number(self.damping) * bool(self.damping), total)
        return {
            "prediction": lines(
                r"\hat r_{ui} = " + plus(start, rf"\frac{{{total} {theirs}}}{{{divisor}}}"),
                f"b_{{ui}} = {BIASES}" * (centre == "biases"),
            ),
            "similarity": self.measure.formula(by_user),
        }

    @property
    def damping(self) -> float:
        """It pulls a prediction towards its centre, and so needs one."""
        return 0.0 if self.settings.centre == "none" else self.settings.damping

    @property
    def fixed(self) -> bool:
        return self.settings.neighbourhood == "fixed"

    @property
    def compares(self) -> Side:
        return self.side

    @property
    def measure(self) -> Measure:
        name, centre = self.settings.similarity, self.settings.centre
        return Measure(name, self.settings.shrinkage, name == "pearson" and centre == "biases")

    def prepare(self) -> Steps[None]:
        train, centre = self.train, self.settings.centre
        self.lists = yield from train.derived(build_lists, self.side, self.measure)
        self.baseline = yield from baseline(train)
        # A rating's centre is user_centre[u] + item_centre[i].
        self.user_centre, self.item_centre = np.zeros(len(train.users)), np.zeros(len(train.items))
        if centre == "biases":
            self.user_centre = self.baseline.user_bias
            self.item_centre = train.mean + self.baseline.item_bias
        elif centre == "mean":
            counts, _ = self.turned(train.user_counts, train.item_counts)
            means = self.user_centre if self.side == "user" else self.item_centre
            means += row_means(train, self.side) * (counts > 0)
        self.deviations = train.value - self.centres(train.user, train.item)
        groups = yield from train.derived(
            build_row_groups, "item" if self.side == "user" else "user"
        )
        self._predicted: dict[Ratings, Floats] = {}  # which its snapshots share
        self._raters = Raters(self.lists, groups, self.deviations)

    def turned(self, user: Ints, item: Ints) -> tuple[Ints, Ints]:
        """The two as (row, column)."""
        return (user, item) if self.side == "user" else (item, user)

    def centres(self, user: Ints, item: Ints) -> Floats:
        return self.user_centre[user] + self.item_centre[item]

    def predict(self, user: Ints, item: Ints, time: Floats | None = None) -> Floats:
        return finish(self._predict(user, item))

    def predict_steps(self, ratings: Ratings) -> Steps[Floats]:
        if ratings in self._predicted:  # A report asks several times.
            return at_once(self._predicted[ratings].copy())
        return self._predict(ratings.user, ratings.item)

    def predict_both(self, heldout: Ratings) -> Steps[tuple[Floats, Floats]]:
        """In one pass, since similarities that were too many to keep are worked out in each."""
        train = self.train
        if heldout not in self._predicted:
            pairs = np.append(train.user, heldout.user), np.append(train.item, heldout.item)
            predictions = yield from self._predict(*pairs)
            self._predicted.clear()
            self._predicted[train], self._predicted[heldout] = np.split(predictions, [len(train)])
        return self._predicted[train].copy(), self._predicted[heldout].copy()

    def _predict(self, user: Ints, item: Ints) -> Steps[Floats]:
        row, column = self.turned(user, item)
        k = self.settings.neighbours
        votes = yield from when_slow(self._raters.votes(row, column, k, self.fixed))
        known = (self.train.user_counts[user] > 0) & (self.train.item_counts[item] > 0)
        voted = self._verdict(self.centres(user, item), votes)
        return np.where(known, voted, self.baseline.predict(user, item))

    def predict_unseen(self, user: Ints, item: Ints) -> Floats:
        return self.baseline.predict_unseen(user, item)

    def is_personal(self) -> bool:
        return True

    def _verdict(self, centres: Floats, votes: Votes) -> Floats:
        heard = votes.weight > 0
        alone = self.train.mean if self.settings.centre == "none" else 0.0
        divisor = np.where(heard, votes.weight + self.damping, 1)
        return centres + np.where(heard, votes.weighted / divisor, alone)

    @abstractmethod
    def votes_of_user(self, user: int) -> Steps[Votes]:
        """For every item."""

    @abstractmethod
    def votes_of_newcomer(self, items: Ints, values: Floats, deviations: Floats) -> Steps[Votes]:
        """For every item. `items` is in rising order."""

    def scores(self, users: Ints) -> Floats:
        return finish(self.score_steps(users))

    def score_steps(self, users: Ints) -> Steps[Floats]:
        scores = self.train.mean + self.baseline.user_bias[users, None] + self.baseline.item_bias
        for line, user in zip(scores, users.tolist(), strict=True):
            if self.train.user_counts[user]:
                self._fill(line, self.user_centre[user], (yield from self.votes_of_user(user)))
        return scores

    def fold_in(self, items: Ints, values: Floats) -> Newcomer:
        order = items.argsort(kind="stable")
        items, values = items[order], values[order]
        bias = newcomer_bias(self.baseline, items, values)
        mean = float(values.mean()) if self.side == "user" else 0.0
        centre = {"none": 0.0, "mean": mean, "biases": bias}[self.settings.centre]
        deviations = values - centre - self.item_centre[items]
        votes = finish(self.votes_of_newcomer(items, values, deviations))
        scores = self.train.mean + bias + self.baseline.item_bias
        self._fill(scores, centre, votes)
        return Newcomer(scores, bias)

    def _fill(self, scores: Floats, user_centre: float, votes: Votes) -> None:
        """Overwrites one user's scores, except of the items that nobody rated."""
        voted = self._verdict(user_centre + self.item_centre, votes)
        np.copyto(scores, voted, where=self.train.item_counts > 0)

    def nearest(self, row: int, count: int = 10) -> Neighbours:
        """The users most like a user, or in `knn-item` the items most like an item."""
        rows, similarity = self.lists.of(row)
        return Neighbours(rows[:count], similarity[:count].astype(np.float64))

    def similarities(self, rows: Ints, others: Ints) -> Steps[Floats]:
        table = np.empty((len(rows), len(others)))
        for n, row in enumerate(rows.tolist()):
            table[n] = self.lists.signed(row)[others]
            yield Progress(Message("progress.similarities"), n / len(rows))
        return table

    def explain(self, user: int, item: int) -> Explanation:
        """The neighbours behind one unclipped prediction."""
        pair = np.array([user]), np.array([item])
        [row], [column] = self.turned(*pair)
        by_column, line = self.lists.by_column, self.lists.by_column.line(column)
        rating_of = np.full(self.lists.size, -1)
        rating_of[by_column.others[line]] = by_column.ratings[line]
        k = self.settings.neighbours
        rows, similarity = self.nearest(int(row), k if self.fixed else self.lists.size)
        voters = np.flatnonzero(rating_of[rows] >= 0)[:k]
        ratings = rating_of[rows[voters]]
        prediction = float(self.predict(*pair)[0])
        start = float(self.centres(*pair)[0]) if len(voters) else prediction
        theirs = self.train.value[ratings], self.deviations[ratings]
        return Explanation(prediction, start, rows[voters], similarity[voters], *theirs)

    def terms(self, user: int, item: int, prediction: float) -> list[Term]:
        _, start, rows, similarity, rating, deviation = self.explain(user, item)
        if not len(rows):
            return [Term("alone", start)]
        weight = similarity / (self.damping + similarity.sum())
        votes, nearest = weight * deviation, np.arange(len(rows))[:MOST_TERMS]
        names = (self.train.users if self.side == "user" else self.train.items).labels
        centre = self.settings.centre
        terms = [] if centre == "none" else [Term(f"centre-{centre}", start)]
        for n, row in enumerate(rows[nearest].tolist()):
            operands = (weight[n], deviation[n], similarity[n], rating[n])
            terms.append(Term("neighbour", float(votes[n]), row, operands, names[row], self.side))
        return terms + lumped("neighbours", votes, nearest)
