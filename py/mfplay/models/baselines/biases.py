"""Some users rate high and some items are liked: much of any model's gain is just that."""

import numpy as np

from mfplay.arrays import Floats, Ints, totals
from mfplay.data.ratings import Ratings
from mfplay.models.base import Factors, Model, Objective
from mfplay.models.notation import BIASES, SQUARED_ERROR, penalty, plus
from mfplay.models.penalties import bias_penalty
from mfplay.settings import Choices, Settings
from mfplay.steps import Steps, at_once

# Biases are linear in the ratings, so one λ suits every rating scale.
BASELINE_REG = 5.0


def biases(R: Floats, mask: Floats, reg: float, turns: int = 1000) -> tuple[float, Floats, Floats]:
    """Minimizes Σ (r − μ − b_u − b_i)² + λ Σ b², where mask is 1."""
    mu = (mask * R).sum() / mask.sum()
    n_u, n_i = mask.sum(axis=1), mask.sum(axis=0)  # ratings in each
    b_u, b_i = np.zeros(len(n_u)), np.zeros(len(n_i))
    for _ in range(turns):  # the best of each side, given the other
        b_u = (mask * (R - mu - b_i)).sum(axis=1) / (n_u + reg)
        b_i = (mask * (R - mu - b_u[:, None])).sum(axis=0) / (n_i + reg)
    return mu, b_u, b_i


class Biases(Model):
    """r̂ = μ + b_u + b_i, at the minimum of Σ (r − r̂)² plus the penalty on b².

    With the item biases fixed, the best b_u is the user's summed residual over n_u + λ. The two
    sides take turns until neither moves. An unknown user or item has a bias of 0.
    """

    plain = (biases,)
    uses = ("reg", "reg_scale", "reg_bias")

    @classmethod
    def defaults(cls, train: Ratings, chosen: Choices) -> Steps[Choices]:
        per_rating = chosen.get("reg_scale") == "rating"
        return at_once({"reg_scale": "vector", "reg": 0.05 if per_rating else BASELINE_REG})

    def formulas(self) -> dict[str, str]:
        return {
            "prediction": rf"\hat r_{{ui}} = {BIASES}",
            "objective": plus(SQUARED_ERROR, penalty(self.settings, factors=False, biases=True)),
        }

    def prepare(self) -> Steps[None]:
        train = self.train
        n_u, n_i = train.user_counts, train.item_counts
        reg_u, reg_i = (bias_penalty(self.settings, n) * (n > 0) for n in (n_u, n_i))
        centred = train.value - train.mean
        sum_u, sum_i = totals(train.user, centred, len(n_u)), totals(train.item, centred, len(n_i))
        tolerance = 1e-7 * centred.std()
        b_u, b_i = np.zeros(len(n_u)), np.zeros(len(n_i))
        for _ in range(1000):
            before = b_i
            b_u = (sum_u - totals(train.user, b_i[train.item], len(n_u))) / (n_u + reg_u).clip(1)
            yield None
            b_i = (sum_i - totals(train.item, b_u[train.user], len(n_i))) / (n_i + reg_i).clip(1)
            yield None
            # Moving a constant from one side to the other changes only the penalty. Taking turns
            # would find the best such move very slowly.
            if total := reg_u.sum() + reg_i.sum():
                shift = (reg_i @ b_i - reg_u @ b_u) / total
                b_u, b_i = b_u + shift * (n_u > 0), b_i - shift * (n_i > 0)
            if np.abs(b_i - before).max() <= tolerance:
                break
        self.user_bias, self.item_bias = b_u, b_i

    def predict(self, user: Ints, item: Ints, time: Floats | None = None) -> Floats:
        return self.train.mean + self.user_bias[user] + self.item_bias[item]

    def objective(self) -> Steps[Objective]:
        train = self.train
        errors = yield from self.errors()
        users = bias_penalty(self.settings, train.user_counts) @ self.user_bias**2
        items = bias_penalty(self.settings, train.item_counts) @ self.item_bias**2
        return Objective(float(errors @ errors), float(users + items))

    def score_factors(self) -> Factors:
        return self.factors()

    def factors(self) -> Factors:
        p, q = np.empty((len(self.user_bias), 0)), np.empty((len(self.item_bias), 0))
        return Factors(self.train.mean, self.user_bias, self.item_bias, p, q)


def baseline(train: Ratings) -> Steps[Biases]:
    """The biases that other models are held against. No slider moves them."""
    return train.derived(_fit_baseline)


def _fit_baseline(train: Ratings) -> Steps[Biases]:
    model = Biases(train, Settings(model="biases", reg_bias=BASELINE_REG))
    yield from model.prepare()
    return model


MODEL = Biases
