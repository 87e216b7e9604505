"""Implicit-feedback ALS (Hu, Koren and Volinsky, 2008): a blank is a weak no."""

from typing import NamedTuple

import numpy as np

from mfplay.arrays import Floats, Ints, chunks, gather, two_digits
from mfplay.data.ratings import Ratings
from mfplay.kernels.ridge import gram, solve_shifted
from mfplay.kernels.row_groups import Side, build_row_groups, padded
from mfplay.kernels.sparse import inner
from mfplay.models.base import Newcomer, Objective
from mfplay.models.factors.factor_model import START_SETTINGS, FactorModel
from mfplay.models.implicit.choices import choice_shift
from mfplay.models.notation import VECTORS, lines
from mfplay.models.trial import FEWEST_RATINGS, Trial
from mfplay.settings import SPECS, Choices, Settings, updated
from mfplay.steps import Steps, at_once

EXACT_UP_TO = 8  # factors. Past that, an exact answer costs more than the steps below.
CG_STEPS = 2
_CONFIDENT = 4  # A mean c − 1 above this makes the equations harder, and earns one more step.
_STEP_NUMBERS = 400_000  # gathered in one step: about a millisecond in the browser


def ials_user(y: Floats, c: Floats, Q: Floats, reg: float) -> np.ndarray:
    """The p that minimizes Σ c·(y − p·q)² + λ‖p‖², over ALL items."""
    C, k = np.diag(c), Q.shape[1]
    return np.linalg.solve(Q.T @ C @ Q + reg * np.eye(k), Q.T @ C @ y)


def ials_sweep(R: Floats, P: Floats, Q: Floats, alpha: float, reg: float, log: bool = True) -> None:
    """Solves every user, then every item. R counts plays, or is 0."""
    Y = np.where(R > 0, 1.0, 0.0)  # preference: played at all?
    C = 1 + alpha * (np.log(1 + abs(R)) if log else abs(R))  # confidence
    for u in range(len(P)):
        P[u] = ials_user(Y[u], C[u], Q, reg)
    for i in range(len(Q)):  # an item is solved just as a user is
        Q[i] = ials_user(Y[:, i], C[:, i], P, reg)


def extra_confidence(values: Floats, settings: Settings) -> Floats:
    """c − 1. A negative value is a confident no."""
    size = np.abs(values)
    return settings.alpha * (np.log1p(size) if settings.confidence == "log" else size)


class _Piece(NamedTuple):
    """g rows with about L ratings each, which are solved in one short step."""

    rows: Ints  # g
    others: Ints  # g × L
    extra: Floats  # g × L: c − 1
    target: Floats  # g × L: c·y


class Ials(FactorModel):
    """The score p_u·q_i is fitted to *every* cell, and only ranks:

        minimize  Σ c_ui (y_ui − p_u·q_i)² + λ (Σ ‖p_u‖² + Σ ‖q_i‖²)

    The preference y is 1 where the value r is above 0, and 0 elsewhere. The confidence c is
    1 + α·r or 1 + α·log(1 + r), so it is 1 in a blank. With the items held still, a user solves

        (QᵀQ + λI + Qᵀ(C − I)Q) p = QᵀC y

    QᵀQ + λI is the same for everyone, and the rest involves only the user's own items. Above 8
    factors, a few conjugate-gradient steps from the last sweep's p stand in for the exact answer.
    Either way the objective never rises. An unknown user or item keeps a zero vector.
    """

    plain = (ials_user, ials_sweep)
    uses = ("k", "reg", "epochs", "stop_below", "alpha", "confidence", *START_SETTINGS, "seed")
    predicts_ratings = False
    reads_choices = True

    @classmethod
    def defaults(cls, train: Ratings, chosen: Choices) -> Steps[Choices]:
        yield None
        # A user with few ratings cannot pin down many factors, and each rating says more.
        k, extra = (16, 8) if _per_user(train) < 32 else (32, 2)
        if len(train) < FEWEST_RATINGS:
            k, extra = 4, 2
        # α gives the average observed cell that extra confidence, whatever the values' unit.
        values = train.value + choice_shift(train)
        typical = extra_confidence(values, updated(chosen | {"alpha": 1.0})).mean()
        alpha = float(np.clip(extra / max(typical, 1e-3), 0.01, 1000))
        # λ wipes out patterns weaker than itself, and chance alone makes them about this strong.
        counts = (train.user_counts, train.item_counts)
        chance = sum(np.sqrt(len(train) / np.count_nonzero(n)) for n in counts)
        reg = min(0.9 * chance * np.sqrt(1 + alpha * typical), SPECS["reg"].high)
        rounded: Choices = {"alpha": two_digits(alpha), "reg": two_digits(reg)}
        return rounded | {"k": min(k, _most_k(train)), "epochs": 8, "reg_scale": "vector"}

    @classmethod
    def trial(cls, train: Ratings, usual: Settings) -> Steps[Trial | None]:
        # A higher confidence needs a higher λ.
        moves: list[dict[str, float]]
        moves = [{"k": 2}, {"reg": 1.4}, {"reg": 1 / 1.4}, {"alpha": 4, "reg": 2}]
        if _per_user(train) < 32:  # More factors may pay only with more of both.
            moves.append({"k": 4, "alpha": 4, "reg": 2.8})
        if _per_user(train) < 10:  # The best λ can be far above the rule's.
            moves.insert(0, {"reg": 1.4**3})
        return at_once(Trial(moves, items=4000, epochs=5, most={"k": _most_k(train)}))

    def formulas(self) -> dict[str, str]:
        growth = r"\ln(1 + |r_{ui}|)" if self.settings.confidence == "log" else "|r_{ui}|"
        becomes = r"\leftarrow" if self.settings.k <= EXACT_UP_TO else r"\approx"
        return {
            "prediction": lines(r"s_{ui} = p_u \cdot q_i", VECTORS),
            "objective": lines(
                r"\sum_u \sum_i c_{ui} (y_{ui} - s_{ui})^2"
                r" + \lambda \sum_u \|p_u\|^2 + \lambda \sum_i \|q_i\|^2",
                "y_{ui} = [r_{ui} > 0]",
                rf"c_{{ui}} = 1 + \alpha {growth}",
            ),
            "update": lines(
                rf"p_u {becomes} (Q^\top C_u Q + \lambda I)^{{-1}} Q^\top C_u y_u",
                r"C_u = \operatorname{diag}(c_u)",
            ),
        }

    def objective(self) -> Steps[Objective]:
        """As if every cell were blank, which costs Σ s², and then the rated cells put right."""
        p, q, values = self.user_rows, self.item_rows, self.train.value + choice_shift(self.train)
        s = yield from self.predict_steps(self.train)
        c = 1 + extra_confidence(values, self.settings)
        all_blank = np.vdot((yield from inner(p, p)), (yield from inner(q, q)))
        error = all_blank + c @ ((values > 0) - s) ** 2 - s @ s
        return Objective(float(error), self.settings.reg * float(np.vdot(self.rows, self.rows)))

    def gradient(self) -> Steps[dict[str, Floats]]:
        p, q, values = self.user_rows, self.item_rows, self.train.value + choice_shift(self.train)
        s = yield from self.predict_steps(self.train)
        c = 1 + extra_confidence(values, self.settings)
        all_blank = np.concatenate([p @ (yield from inner(q, q)), q @ (yield from inner(p, p))])
        rated = yield from self.chain(c * (s - (values > 0)) - s)
        return {"rows": 2 * (all_blank + rated + self.settings.reg * self.rows)}

    def prepare(self) -> Steps[None]:
        self._pieces = {
            "user": (yield from self._cut("user")),
            "item": (yield from self._cut("item")),
        }
        extra = sum(piece.extra.sum() for piece in self._pieces["user"]) / len(self.train)
        self._cg_steps = CG_STEPS + bool(extra > _CONFIDENT)

    def _cut(self, side: Side) -> Steps[list[_Piece]]:
        k, pieces = max(self.settings.k, 1), []
        for group in (yield from self.train.derived(build_row_groups, side)):
            for part in chunks(len(group.rows), _STEP_NUMBERS // (k * (group.values.shape[1] + k))):
                values = group.values[part] + choice_shift(self.train)
                extra = extra_confidence(values, self.settings)
                target = (1 + extra) * (values > 0)
                pieces.append(_Piece(group.rows[part], group.others[part], extra, target))
                yield None
        return pieces

    def train_epoch(self, epoch: int) -> Steps[None]:
        if self.settings.k:
            yield from self.half_sweep("user", self.user_rows, self.item_rows)
            yield from self.half_sweep("item", self.item_rows, self.user_rows)

    def half_sweep(self, side: Side, own: Floats, other: Floats) -> Steps[None]:
        # In these coordinates QᵀQ + λI is just I, which also makes each CG step count for more.
        axes, lengths = self._shared_axes((yield from inner(other, other)))
        inward = axes / lengths
        vectors = padded((yield from _product_steps(other, inward)))
        solved = yield from _product_steps(own, axes * lengths)
        for rows, others, extra, target in self._pieces[side]:
            design = gather(vectors, others)
            if self.settings.k <= EXACT_UP_TO:
                solved[rows] = _solve(design, extra, target)
            else:
                solved[rows] = _improve(gather(solved, rows), design, extra, target, self._cg_steps)
            yield None
        own[...] = yield from _product_steps(solved, inward.T)

    def _shared_axes(self, shared: Floats) -> tuple[Floats, Floats]:
        """QᵀQ + λI = axes · lengths² · axesᵀ. At λ = 0, leaving out null axes keeps p shortest."""
        squares, axes = np.linalg.eigh(shared)
        squares = squares + self.settings.reg
        real = squares > max(1e-12 * squares.max(initial=0), 1e-100)
        return axes * real, np.sqrt(np.where(real, squares, 1))

    def fold_in(self, items: Ints, values: Floats) -> Newcomer:
        values = values + choice_shift(self.train)
        q, extra = self.item_rows, extra_confidence(values, self.settings)
        axes, lengths = self._shared_axes(gram(q))
        inward, target = axes / lengths, (1 + extra) * (values > 0)
        p = inward @ _solve((q[items] @ inward)[None], extra[None], target[None])[0]
        return Newcomer(q @ p, vector=p)


def _per_user(train: Ratings) -> float:
    return len(train) / int(np.count_nonzero(train.user_counts))


def _most_k(train: Ratings) -> int:
    """What the matrix has room for, and a quick sweep: each row costs k²."""
    users, items = np.count_nonzero(train.user_counts), np.count_nonzero(train.item_counts)
    affordable = np.sqrt(1000 * max(len(train), 100_000) / (users + items))
    return int(np.clip(min(affordable, users / 2, items / 2), 4, SPECS["k"].high))


def _solve(design: Floats, extra: Floats, target: Floats) -> Floats:
    """For each row, the x with (I + Vᵀ·extra·V) x = Vᵀ·target. V is rows × ratings × k."""
    matrix = (design.mT * extra[:, None]) @ design
    return solve_shifted(matrix, 1.0, (target[:, None] @ design)[:, 0])


def _improve(x: Floats, design: Floats, extra: Floats, target: Floats, steps: int) -> Floats:
    """Conjugate-gradient steps from x towards `_solve`'s answer. They need no k × k matrix."""
    # Each row's vectors are 1 × k or 1 × ratings matrices, and its numbers 1 × 1.
    x, extra, target, across = x[:, None], extra[:, None], target[:, None], design.mT
    tiny = 1e-300  # for a row that has already arrived
    direction = residual = (target - extra * (x @ across)) @ design - x
    length = size = residual @ residual.mT + tiny
    for remaining in reversed(range(steps)):
        seen = direction @ across
        weighted = extra * seen
        step = size / (length + weighted @ seen.mT)
        x += step * direction
        if remaining:
            residual = residual - step * (direction + weighted @ design)
            size, before = residual @ residual.mT + tiny, size
            turn = size / before
            direction = residual + turn * direction
            length = size + turn * turn * length  # ‖direction‖², as its two parts are orthogonal
    return x[:, 0]


def _product_steps(table: Floats, square: Floats) -> Steps[Floats]:
    product = np.empty_like(table)
    for part in chunks(len(table), 15 * _STEP_NUMBERS // square.size):
        product[part] = table[part] @ square
        yield None
    return product


MODEL = Ials
