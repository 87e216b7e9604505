"""The SVD of a matrix whose blanks were filled in: what people tried before Funk."""

from typing import NamedTuple

import numpy as np

from mfplay.arrays import Floats, Ints, totals
from mfplay.data.ratings import Ratings
from mfplay.kernels.lanczos import top_eigenvectors
from mfplay.models.base import Newcomer, Objective
from mfplay.models.baselines.row_means import row_means
from mfplay.models.factors.factor_model import FactorModel
from mfplay.models.notation import SQUARED_ERROR, lines
from mfplay.settings import Choices
from mfplay.steps import Steps, at_once

_RANKS = (16, 40, 100)  # one decomposition serves every k up to its rank


def svd_imputed(R: Floats, mask: Floats, k: int, fill: str) -> tuple[Floats, Floats]:
    """Fills R where mask is 0, and keeps the k strongest patterns."""
    filling = {
        "mean": (mask * R).sum() / mask.sum(),
        "item-mean": (mask * R).sum(axis=0) / mask.sum(axis=0),
        "zero": 0,
    }[fill]
    F = np.where(mask, R, filling)
    U, S, Vt = np.linalg.svd(F, full_matrices=False)
    P, Q = U[:, :k] * np.sqrt(S[:k]), Vt[:k].T * np.sqrt(S[:k])
    return P, Q  # the predictions are P @ Q.T


class Filled(NamedTuple):
    """A matrix that is never written out: the outer product `left × right`, plus a few cells."""

    left: Floats
    right: Floats
    row: Ints
    column: Ints
    extra: Floats

    def times(self, vector: Floats) -> Floats:
        sparse = totals(self.row, self.extra * vector[self.column], len(self.left))
        return sparse + self.left * float(self.right @ vector)

    def transposed(self) -> "Filled":
        return Filled(self.right, self.left, self.column, self.row, self.extra)


class SvdImputed(FactorModel):
    """r̂ = p_u · q_i, where PQᵀ = UΣVᵀ is the best rank-k copy of the filled matrix F.

    It minimizes Σ (f − r̂)² over *every* cell, so it works as hard to fit the filling as to fit the
    ratings. P = U√Σ is users × k, and Q = V√Σ is items × k. A user or item with no training rating
    is no part of F, and is predicted as μ: this model has no biases.
    """

    plain = (svd_imputed,)
    uses = ("k", "fill")
    learned = ()

    @classmethod
    def defaults(cls, train: Ratings, chosen: Choices) -> Steps[Choices]:
        # At full rank the copy is exact, and predicts the filling for every blank.
        shorter_side = min(np.count_nonzero(train.user_counts), np.count_nonzero(train.item_counts))
        return at_once({"k": int(np.clip(shorter_side // 4, 1, 10)), "fill": "item-mean"})

    def formulas(self) -> dict[str, str]:
        filling = {"mean": r"\mu", "item-mean": r"\bar r_i", "zero": "0"}[self.settings.fill]
        return {
            "prediction": lines(
                r"\hat r_{ui} = p_u \cdot q_i", r"P Q^\top = U_k \Sigma_k V_k^\top"
            ),
            "objective": rf"{SQUARED_ERROR} + \sum_{{ui \notin R}} ({filling} - \hat r_{{ui}})^2",
        }

    def prepare(self) -> Steps[None]:
        k = self.settings.k
        rank = next((rank for rank in _RANKS if rank >= k), k)
        p, q = yield from self.train.derived(_decompose, self.settings.fill, rank)
        self.user_rows[:], self.item_rows[:] = p[:k].T, q[:k].T

    def objective(self) -> Steps[Objective]:
        """The blanks' part is what every cell would cost if filled, less what the rated would."""
        train, filling = self.train, _filling(self.train, self.settings.fill)
        p, q, errors = self.user_rows, self.item_rows, (yield from self.errors())
        if_filled = np.count_nonzero(train.user_counts) * filling @ filling
        if_filled += np.vdot(p.T @ p, q.T @ q) - 2 * p.sum(axis=0) @ (filling @ q)
        rated = filling[train.item] - (train.value - errors)
        return Objective(float(errors @ errors) + max(float(if_filled - rated @ rated), 0), 0.0)

    def gradient(self) -> Steps[dict[str, Floats]]:
        return at_once({})  # it is solved outright

    def fold_in(self, items: Ints, values: Floats) -> Newcomer:
        """Fills in the newcomer's blanks too, and projects that row on the items' vectors."""
        row, q = _filling(self.train, self.settings.fill), self.item_rows
        row[items] = values
        singular_values = np.square(q).sum(axis=0)
        p = row @ q / np.where(singular_values > 0, singular_values, 1)
        return Newcomer(np.where(self.train.item_counts > 0, q @ p, self.train.mean), 0.0, p)


def _filling(train: Ratings, fill: str) -> Floats:
    """What goes in each item's blanks."""
    level = row_means(train, "item") if fill == "item-mean" else train.mean * (fill == "mean")
    return np.where(train.item_counts > 0, level, 0.0)


def _decompose(train: Ratings, fill: str, rank: int) -> Steps[tuple[Floats, Floats]]:
    """Pᵀ and Qᵀ. Factors past the matrix's own rank are zero."""
    filling, raters = _filling(train, fill), (train.user_counts > 0).astype(np.float64)
    matrix = Filled(raters, filling, train.user, train.item, train.value - filling[train.item])
    wide = len(raters) < len(filling)
    tall = matrix.transposed() if wide else matrix
    across = tall.transposed()
    # The right singular vectors of F are the eigenvectors of FᵀF.
    vectors = yield from top_eigenvectors(
        lambda vector: across.times(tall.times(vector)), len(tall.right), rank
    )
    left, right = np.zeros((rank, len(tall.left))), np.zeros((rank, len(tall.right)))
    in_matrix, largest = np.bincount(tall.column, minlength=len(tall.right)) > 0, 0.0
    for n, vector in enumerate(vectors * in_matrix):
        # A singular vector's sign is arbitrary. Fix it, so that every machine draws one map.
        vector *= np.sign(vector[np.abs(vector).round(9).argmax()])
        image = tall.times(vector)
        singular_value = float(np.linalg.norm(image))
        largest = max(largest, singular_value)
        if singular_value > 1e-7 * largest:
            left[n], right[n] = image / singular_value**0.5, vector * singular_value**0.5
        yield None
    return (right, left) if wide else (left, right)


MODEL = SvdImputed
