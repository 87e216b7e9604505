"""The biased factor model, r̂ = μ + b_u + b_i + p_u · q_i, which several trainers fit."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from mfplay.arrays import Floats, Ints, random_stream, row_dots
from mfplay.data.ratings import Ratings, StartFactors
from mfplay.kernels.sparse import product
from mfplay.models.base import Factors, Model, Objective
from mfplay.models.notation import BIASES, VECTORS, lines, penalty, plus
from mfplay.models.penalties import bias_penalty, factor_penalty
from mfplay.settings import Settings
from mfplay.steps import Steps

START_SETTINGS = ("start_from", "start_std", "start_min", "start_max")


def loss(
    R: Floats, mask: Floats, mu: float, b_u: Floats, b_i: Floats, P: Floats, Q: Floats, reg: float
) -> float:
    """What training makes small. mask is 1 where R has a rating."""
    E = mask * (R - (mu + b_u[:, None] + b_i + P @ Q.T))
    n_u, n_i = mask.sum(axis=1), mask.sum(axis=0)  # ratings in each
    users = n_u @ (b_u**2 + (P**2).sum(axis=1))
    items = n_i @ (b_i**2 + (Q**2).sum(axis=1))
    return float((E**2).sum() + reg * (users + items))


def gradient(
    R: Floats, mask: Floats, mu: float, b_u: Floats, b_i: Floats, P: Floats, Q: Floats, reg: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """The slope of `loss` in b_u, b_i, P and Q."""
    E = mask * (R - (mu + b_u[:, None] + b_i + P @ Q.T))
    n_u, n_i = mask.sum(axis=1), mask.sum(axis=0)
    return (
        -2 * E.sum(axis=1) + 2 * reg * n_u * b_u,
        -2 * E.sum(axis=0) + 2 * reg * n_i * b_i,
        -2 * E @ Q + 2 * reg * n_u[:, None] * P,
        -2 * E.T @ P + 2 * reg * n_i[:, None] * Q,
    )


class FactorModel(Model):
    """All that is learned is in one table, `rows`: the users, then the items.

        a user's row:   b_u   1    p_1 … p_k
        an item's row:   1   b_i   q_1 … q_k

    So the dot product of two rows is b_u + b_i + p·q, and a bias learns like any other factor.
    With `biases` off there are no such two columns, and no μ.

    A user or item with no training ratings keeps a zero vector, and so is predicted as μ plus
    whichever bias is known.
    """

    learned: ClassVar[tuple[str, ...]] = ("rows",)

    def __init__(self, train: Ratings, settings: Settings) -> None:
        super().__init__(train, settings)
        self.biased = settings.biases and "biases" in self.uses
        self.mean = train.mean if self.biased else 0.0
        ones = np.broadcast_to(1.0, len(train))  # which take no memory
        self.weight = ones if train.weight is None else train.weight  # c_ui
        self.first_factor = 2 if self.biased else 0
        self.rows = np.zeros((len(train.users) + len(train.items), self.first_factor + settings.k))
        if self.biased:
            self.user_rows[:, 1] = self.item_rows[:, 0] = 1
        start = self.given_start()
        p, q = self.user_rows[:, self.first_factor :], self.item_rows[:, self.first_factor :]
        self.draw_start(p, q)
        if start:
            _put_given(p, train.user_counts, train.users.ids, start.users)
            _put_given(q, train.item_counts, train.items.ids, start.items)

    def given_start(self) -> StartFactors | None:
        return self.train.source.start

    def draw_start(self, p: Floats, q: Floats) -> None:
        for side, vectors, counts in (0, p, self.train.user_counts), (1, q, self.train.item_counts):
            rated, random = np.flatnonzero(counts), random_stream(self.settings.seed, 0, side)
            vectors[rated] = self.random_vectors(random, len(rated))

    def random_vectors(self, random: np.random.RandomState, count: int) -> Floats:
        """Drawn a factor at a time, so raising k leaves the earlier factors' start alone."""
        settings, shape = self.settings, (self.settings.k, count)
        if settings.start_from == "uniform":
            return random.uniform(settings.start_min, settings.start_max, shape).T
        return random.normal(0, settings.start_std, shape).T

    @property
    def user_rows(self) -> Floats:
        return self.rows[: len(self.train.users)]

    @property
    def item_rows(self) -> Floats:
        return self.rows[len(self.train.users) :]

    def formulas(self) -> dict[str, str]:
        prediction = plus(BIASES * self.biased, r"p_u \cdot q_i")
        weight = "" if self.train.weight is None else "c_{ui} "
        return {
            "prediction": lines(rf"\hat r_{{ui}} = {prediction}", VECTORS),
            "objective": plus(
                rf"\sum_{{ui \in R}} {weight}(r_{{ui}} - \hat r_{{ui}})^2",
                penalty(self.settings, factors=True, biases=self.biased),
            ),
        }

    def predict(self, user: Ints, item: Ints, time: Floats | None = None) -> Floats:
        predictions = row_dots(self.user_rows, user, self.item_rows, item)
        predictions += self.mean
        if self.predicts_ratings and not self.biased:
            unknown = (self.train.user_counts == 0)[user] | (self.train.item_counts == 0)[item]
            predictions[unknown] = self.train.mean
        return predictions

    def penalties(self) -> Floats:
        """What multiplies the square of each entry of `rows` in the objective."""
        counts = np.concatenate([self.train.user_counts, self.train.item_counts])
        table = factor_penalty(self.settings, counts)[:, None].repeat(self.rows.shape[1], 1)
        table[:, : self.first_factor] = bias_penalty(self.settings, counts)[:, None]
        return self.without_ones(table)

    def without_ones(self, table: Floats) -> Floats:
        """Puts zeros, in a table like `rows`, where `rows` has its constant ones."""
        if self.biased:
            table[: len(self.train.users), 1] = table[len(self.train.users) :, 0] = 0
        return table

    def objective(self) -> Steps[Objective]:
        errors = yield from self.errors()
        sizes = np.vdot(self.penalties(), self.rows**2)
        return Objective(float(self.weight @ errors**2), float(sizes))

    def gradient(self) -> Steps[dict[str, Floats]]:
        by_score = -2 * self.weight * (yield from self.errors())
        return {"rows": (yield from self.chain(by_score)) + 2 * self.penalties() * self.rows}

    def chain(self, by_score: Floats) -> Steps[Floats]:
        """The chain rule: from a gradient in each training rating's r̂ to one in `rows`."""
        users = yield from product(self.train, "user", self.item_rows, by_score)
        items = yield from product(self.train, "item", self.user_rows, by_score)
        return self.without_ones(np.concatenate([users, items]))

    def scores(self, users: Ints) -> Floats:
        scores: Floats = self.user_rows[users] @ self.item_rows.T + self.mean
        if self.predicts_ratings and not self.biased:
            scores[self.train.user_counts[users] == 0] = self.train.mean
            scores[:, self.train.item_counts == 0] = self.train.mean
        return scores

    def score_factors(self) -> Factors | None:
        falls_back = self.predicts_ratings and not self.biased
        return None if falls_back or type(self).scores is not FactorModel.scores else self.factors()

    def factors(self) -> Factors:
        users, items, first = self.user_rows, self.item_rows, self.first_factor
        user_bias = users[:, 0] if self.biased else np.zeros(len(users))
        item_bias = items[:, 1] if self.biased else np.zeros(len(items))
        return Factors(self.mean, user_bias, item_bias, users[:, first:], items[:, first:])

    def take_factors(self, factors: Factors) -> bool:
        places = self.factors()
        predicting = set(self.learned) - {"memory"}  # an optimizer's only serves its next step
        if not predicting <= {"rows"} or places.p.shape != factors.p.shape:
            return False
        self.mean = factors.mean
        for place, values in zip(places[1:], factors[1:], strict=True):
            place[...] = values
        return True


def _put_given(vectors: Floats, counts: Ints, ids: Sequence[str], given: dict[str, Floats]) -> None:
    for row in np.flatnonzero(counts).tolist():
        if (vector := given.get(ids[row])) is not None:
            vectors[row, : len(vector)] = vector[: vectors.shape[1]]
