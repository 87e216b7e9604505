"""Non-negative matrix factorization, by Lee and Seung's multiplicative updates."""

import numpy as np

from mfplay.arrays import Floats, Ints, gather, random_stream
from mfplay.data.ratings import Ratings, StartFactors
from mfplay.kernels.row_groups import Side, build_row_groups, padded
from mfplay.messages import PlaygroundError
from mfplay.models.base import Newcomer
from mfplay.models.factors.candidates import nmf_candidates
from mfplay.models.factors.defaults import nmf_defaults
from mfplay.models.factors.factor_model import FactorModel
from mfplay.models.notation import SQUARED_ERROR, lines, penalty, plus, whole_reg
from mfplay.models.penalties import factor_penalty
from mfplay.settings import Choices, Settings
from mfplay.steps import Steps

_FOLD_IN_UPDATES = 50


def nmf_users(R: Floats, mask: Floats, P: Floats, Q: Floats, reg: float | Floats) -> Floats:
    """Scales each entry of P by a ratio that cannot be negative."""
    n = mask.sum(axis=1, keepdims=True)  # each user's ratings
    wanted = (mask * R) @ Q
    predicted = (mask * (P @ Q.T)) @ Q + reg * n * P
    ratio: Floats = wanted / predicted.clip(1e-100)  # never 0/0
    return P * ratio


def nmf_epoch(R: Floats, mask: Floats, P: Floats, Q: Floats, reg: float) -> tuple[Floats, Floats]:
    """R ≈ PQᵀ where mask is 1. No entry of R, P or Q is below 0."""
    P = nmf_users(R, mask, P, Q, reg)
    Q = nmf_users(R.T, mask.T, Q, P, reg)  # items are scaled alike
    return P, Q


class Nmf(FactorModel):
    """r̂ = p_u · q_i with no negative entry, so factors add up and never cancel out.

    It minimizes Σ (r − r̂)² + λ·n·‖p‖² + λ·n·‖q‖², with P users × k and Q items × k. An epoch
    scales each entry of every user, and then of every item, by a ratio that cannot be negative:

        p ← p · Σ r·q / (Σ r̂·q + λ·n·p)

    The objective never rises. On a scale that goes below zero, ratings are measured from the lowest
    one. There are no biases: a user or item with no training ratings is predicted as μ.
    """

    plain = (nmf_users, nmf_epoch)
    uses = (
        "k",
        "reg",
        "epochs",
        "stop_below",
        "reg_scale",
        "start_from",
        "start_min",
        "start_max",
        "seed",
    )

    def __init__(self, train: Ratings, settings: Settings) -> None:
        super().__init__(train, settings)
        self.mean = min(train.scale[0], 0.0)  # what `Factors` adds to p·q
        self.weight = np.ones(len(train))  # every rating counts alike

    @property
    def _typical(self) -> float:
        """An entry that starts at zero stays there. With this one, predictions start near μ."""
        above = self.train.mean - min(self.train.scale[0], 0.0)
        return float(np.sqrt(max(above, 0) / max(self.settings.k, 1)))

    def given_start(self) -> StartFactors | None:
        """One with negative numbers is meant for the other models."""
        start = self.train.source.start
        vectors = [*start.users.values(), *start.items.values()] if start else []
        return start if all(vector.min() >= 0 for vector in vectors) else None

    def draw_start(self, p: Floats, q: Floats) -> None:
        train, settings = self.train, self.settings
        if settings.start_from != "uniform":
            rated = np.append(train.user_counts, train.item_counts) > 0
            draws = random_stream(settings.seed, 0).uniform(0.5, 1.5, (settings.k, rated.sum()))
            self.rows[rated] = self._typical * draws.T
        elif settings.start_min < 0:
            raise PlaygroundError("error.nmf.start", low=settings.start_min)
        else:
            super().draw_start(p, q)

    @classmethod
    def defaults(cls, train: Ratings, chosen: Choices) -> Steps[Choices]:
        return {"start_min": 0.0, "start_max": 1.0} | (yield from nmf_defaults(train, chosen))

    @classmethod
    def candidates(cls, train: Ratings, usual: Settings) -> Steps[list[Choices]]:
        return nmf_candidates(train, usual)

    def formulas(self) -> dict[str, str]:
        prediction = plus(r"r_{\min}" * bool(self.mean), r"p_u \cdot q_i")
        r, r_hat = ("y_{ui}", r"\hat y_{ui}") if self.mean else ("r_{ui}", r"\hat r_{ui}")
        rated, reg = r"\sum\limits_{i \in N(u)}", whole_reg(self.settings)
        ratio = rf"\frac{{{rated} {r} q_{{if}}}}{{{rated} {r_hat} q_{{if}} + {reg} p_{{uf}}}}"
        shifted = lines(r"y_{ui} = r_{ui} - r_{\min}", r"\hat y_{ui} = p_u \cdot q_i")
        return {
            "prediction": lines(rf"\hat r_{{ui}} = {prediction}", r"p_u, q_i \in \mathbb{R}_+^k"),
            "objective": plus(SQUARED_ERROR, penalty(self.settings, factors=True, biases=False)),
            "update": lines(rf"p_{{uf}} \leftarrow p_{{uf}} {ratio}", shifted * bool(self.mean)),
        }

    def train_epoch(self, epoch: int) -> Steps[None]:
        yield from self._half_epoch("user", self.user_rows, self.item_rows, self.train.user_counts)
        yield from self._half_epoch("item", self.item_rows, self.user_rows, self.train.item_counts)

    def _half_epoch(self, side: Side, own: Floats, other: Floats, counts: Ints) -> Steps[None]:
        groups = yield from self.train.derived(build_row_groups, side)
        vectors, wanted, predicted = padded(other), np.zeros_like(own), np.zeros_like(own)
        for group in groups:
            for rows, others, _, values in group.pieces(self.settings.k):
                design, target = (
                    gather(vectors, others),
                    values - self.mean if self.mean else values,
                )
                wanted[rows] = (target[:, None] @ design)[:, 0]
                predicted[rows] = ((design @ gather(own, rows)[..., None]).mT @ design)[:, 0]
                yield None
        _scale(own, wanted, predicted, factor_penalty(self.settings, counts))

    def fold_in(self, items: Ints, values: Floats) -> Newcomer:
        q, target = self.item_rows, (values - self.mean).clip(0)
        penalty = factor_penalty(self.settings, np.array([len(items)]))
        p = np.full((1, self.settings.k), self._typical)
        rated = q[items]
        for _ in range(_FOLD_IN_UPDATES):
            _scale(p, target @ rated, p @ rated.T @ rated, penalty)
        scores = np.where(self.train.item_counts > 0, self.mean + q @ p[0], self.train.mean)
        return Newcomer(scores, 0.0, p[0])


def _scale(x: Floats, wanted: Floats, predicted: Floats, penalty: Floats) -> None:
    """One update of each row of x, from its Σ r·q, its Σ r̂·q and its λ."""
    below = predicted + penalty[:, None] * x
    x *= wanted
    x /= np.where(below > 0, below, 1)


MODEL = Nmf
