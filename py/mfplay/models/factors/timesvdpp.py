"""timeSVD++ (Koren 2009): items go in and out of fashion, and people change."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from mfplay.arrays import Floats, Ints, chunks, gather, row_dots, totals
from mfplay.data.ratings import Ratings
from mfplay.kernels.batches import Batch
from mfplay.kernels.ridge import solve_ridge
from mfplay.kernels.row_groups import build_row_groups, padded
from mfplay.kernels.sparse import product
from mfplay.messages import PlaygroundError
from mfplay.models.base import Factors, Objective
from mfplay.models.dates import BINS, Calendar
from mfplay.models.factors.sgd_trainer import update
from mfplay.models.factors.svdpp import Svdpp, svdpp_step
from mfplay.models.notation import BIASES, lines, plus
from mfplay.models.penalties import factor_penalty
from mfplay.settings import Settings
from mfplay.steps import Steps

# Each penalty weighs as much as this many typical ratings that show no change with time, so
# they suit any rating scale and any span of dates.
BIN_REG = 50.0
BIAS_DRIFT_REG = 40.0
TASTE_DRIFT_REG = 10.0
TASTE_DRIFT_TIMES = 3.0  # a_u·dev also pays this many times what p_u would


def dev(t: float, t_u: float) -> float:
    """How far day t is from the user's mean day t_u, damped."""
    return float(np.sign(t - t_u) * abs(t - t_u) ** 0.4)


def time_bin(t: float, first: float, last: float) -> int:
    """Which of 30 equal stretches of the training days t is in."""
    return min(int(30 * (t - first) / (last - first)), 29)


def timesvdpp_predict(
    d: float,
    mu: float,
    b_u: float,
    alpha: float,
    b_i: float,
    b_bin: float,
    z: Floats,
    a: Floats,
    q: Floats,
) -> float:
    """SVD++ on a day with d = dev(t, t_u). z is the SVD++ vector.

    The user's bias drifts by alpha, and their vector by a. The item
    has one more bias, b_bin, in each stretch of time.
    """
    return float(mu + b_u + alpha * d + b_i + b_bin + (z + a * d) @ q)


def best_drift(
    left: Floats, d: Floats, Q: Floats, reg_alpha: float, reg_a: float
) -> tuple[float, Floats]:
    """After each SVD++ epoch, a user's alpha and a are solved exactly.

    left is their errors with no drift, and Q the rated items' rows.
    """
    V = d[:, None] * np.column_stack([np.ones(len(d)), Q])
    penalty = np.diag([reg_alpha] + [reg_a] * Q.shape[1])
    x = np.linalg.solve(V.T @ V + penalty, V.T @ left)
    return x[0], x[1:]


def best_bin_bias(left: Floats, reg_bin: float) -> float:
    """Then so is each b_bin, from its ratings' errors without it."""
    return float(left.sum() / (len(left) + reg_bin))


class TimeSvdpp(Svdpp):
    """r̂(t) = μ + b_u + α_u·dev_u(t) + b_i + b_{i,bin(t)} + q_i · (z_u + a_u·dev_u(t))

    z_u is the user's SVD++ vector, and dates.py defines dev and bin. The objective is that of
    SVD++, plus a penalty on each α_u, a_u and b_{i,bin}. An epoch is that of SVD++ with those
    three held still. Then each is solved exactly, as in ALS.

    `drift` has a row (α_u, 0, a_u) for each user, laid out like `user_rows`. `bin_bias` is
    items × 30, flattened. With no date given, the time is the end of training: `factors`,
    `scores` and `fold_in` are as of then. Unknown users and items have no drift and no bins.
    """

    plain = (dev, time_bin, timesvdpp_predict, best_drift, best_bin_bias, svdpp_step)
    learned: ClassVar[tuple[str, ...]] = (*Svdpp.learned, "drift", "bin_bias")
    remainder = "time"

    def __init__(self, train: Ratings, settings: Settings) -> None:
        if train.time is None:
            raise PlaygroundError("error.timesvdpp.dates")
        super().__init__(train, settings)
        self.calendar = calendar = Calendar(train.user, train.time, len(train.users))
        self.drift = np.zeros_like(self.user_rows)
        self.bin_bias = np.zeros(len(train.items) * BINS)
        self._dev_now = calendar.dev(np.arange(len(train.users)), calendar.last)[:, None]

    def formulas(self) -> dict[str, str]:
        formulas = super().formulas()
        dev = r"\operatorname{sign}(t - t_u) |t - t_u|^{0.4}"
        biases = r"\lambda_\alpha \sum_u \alpha_u^2 + \lambda_t \sum_i \sum_m b_{im}^2"
        return formulas | {
            "prediction": lines(formulas["prediction"], rf"\operatorname{{dev}}_u(t) = {dev}"),
            "objective": plus(
                formulas["objective"], r"\sum_u \lambda_u \|a_u\|^2", biases * self.biased
            ),
        }

    def own_terms(self) -> tuple[str, str]:
        dev = r"\operatorname{dev}_u(t)"
        biases = rf"{BIASES} + \alpha_u {dev} + b_{{i,\operatorname{{bin}}(t)}}"
        return biases * self.biased, f"p_u + a_u {dev}"

    def prepare(self) -> Steps[None]:
        yield from super().prepare()
        train = self.train
        self._dev, self._cell = self._when(train.user, train.item, train.time)
        yield None
        typical = float(self._dev @ self._dev) / len(train) or 1.0
        # A busy user's drift must not come cheaper than their p, or it would take p's place.
        own = totals(train.user, self._dev**2, len(train.users)) / train.user_counts.clip(1)
        taste = TASTE_DRIFT_REG * typical * (float(train.value.std()) or 1.0)
        taste_penalty = taste + TASTE_DRIFT_TIMES * own * factor_penalty(
            self.settings, train.user_counts
        )
        self.drift_penalty = taste_penalty[:, None].repeat(self.rows.shape[1], 1)
        self.drift_penalty[:, : self.first_factor] = BIAS_DRIFT_REG * typical
        schedule = self.trainer.schedule
        dev = self._dev[schedule.ratings, None]
        self._batch_dev = [dev[part] for part in schedule.batches]

    def _when(self, user: Ints, item: Ints, time: Floats | None) -> tuple[Floats, Ints]:
        """Each rating's dev, and its place in `bin_bias`."""
        if time is None:
            time = np.full(len(user), self.calendar.end)
        return self.calendar.dev(user, time), item * BINS + self.calendar.bin(time)

    def step(self) -> Callable[[Batch, Floats | float], None]:
        """The usual step, from the user's vector as it was on the day."""
        train, schedule, drift = self.train, self.trainer.schedule, self.drift.copy()
        r = train.value - self.mean - self.bin_bias[self._cell]
        if self.biased:
            r -= drift[:, 0][train.user] * self._dev
            drift[:, 0] = 0
        r = r[schedule.ratings]

        def step(batch: Batch, held: Floats | float) -> None:
            number, p, new = batch.number, batch.p, batch.new[:, 0]
            batch.r[...] = r[schedule.batches[number]]
            shift = gather(drift, self._batch_users[number]) * self._batch_dev[number]
            p += shift
            update(batch, held + shift if batch.chain else held)
            new -= batch.kept[:, :1] * shift

        return step

    def train_epoch(self, epoch: int) -> Steps[None]:
        yield from super().train_epoch(epoch)
        if self.rows.size and np.abs(self.rows).max() < 1e50:  # or else it has diverged
            yield from self.solve_drift()
        if self.biased:
            yield from self.solve_bins()

    def solve_drift(self) -> Steps[None]:
        train = self.train
        self.drift[:] = 0
        root = np.sqrt(self.weight)
        target, stretch = padded(root * (yield from self.errors())), padded(root * self._dev)
        vectors = padded(self.item_rows)
        vectors[:, 1 : self.first_factor] = 0  # b_i is not the user's to scale
        for group in (yield from train.derived(build_row_groups, "user")):
            for rows, others, ratings, _ in group.pieces(vectors.shape[1]):
                design = gather(vectors, others) * stretch[ratings][..., None]
                penalty = gather(self.drift_penalty, rows)
                self.drift[rows] = solve_ridge(design, target[ratings], penalty)
                yield None

    def solve_bins(self) -> Steps[None]:
        left = (yield from self.errors()) + self.bin_bias[self._cell]
        size = len(self.bin_bias)
        support = totals(self._cell, self.weight, size) + BIN_REG
        self.bin_bias = totals(self._cell, self.weight * left, size) / support

    def objective(self) -> Steps[Objective]:
        error, penalty = yield from super().objective()
        dated = np.vdot(self.drift_penalty, self.drift**2) + BIN_REG * self.bin_bias @ self.bin_bias
        return Objective(error, penalty + float(dated))

    def gradient(self) -> Steps[dict[str, Floats]]:
        train, gradient = self.train, (yield from super().gradient())
        by_score = -2 * self.weight * (yield from self.errors())
        drift = yield from product(train, "user", self.item_rows, by_score * self._dev)
        drift[:, 1 : self.first_factor] = 0
        items = yield from product(train, "item", self.drift, by_score * self._dev)
        gradient["rows"][len(train.users) :] += items
        self.without_ones(gradient["rows"])
        gradient["drift"] = drift + 2 * self.drift_penalty * self.drift
        if self.biased:
            bins = totals(self._cell, by_score, len(self.bin_bias))
            gradient["bin_bias"] = bins + 2 * BIN_REG * self.bin_bias
        return gradient

    def predict_steps(self, ratings: Ratings) -> Steps[Floats]:
        if ratings is not self.train:
            return (yield from super().predict_steps(ratings))
        predictions = np.empty(len(ratings))
        for part in chunks(len(ratings), 50_000):  # their dates have been worked out before
            pairs = ratings.user[part], ratings.item[part]
            predictions[part] = self._predict(*pairs, self._dev[part], self._cell[part])
            yield None
        return predictions

    def predict(self, user: Ints, item: Ints, time: Floats | None = None) -> Floats:
        return self._predict(user, item, *self._when(user, item, time))

    def _predict(self, user: Ints, item: Ints, dev: Floats, cell: Ints) -> Floats:
        drift = dev * row_dots(self.drift, user, self.item_rows, item)
        return super().predict(user, item) + drift + self.bin_bias[cell]

    def scores(self, users: Ints) -> Floats:
        drift: Floats = (self._dev_now[users] * self.drift[users]) @ self.item_rows.T
        return super().scores(users) + drift + self.bin_bias[BINS - 1 :: BINS]

    def factors(self) -> Factors:
        mean, user_bias, item_bias, z, q = super().factors()
        drift = self._dev_now * self.drift
        user_bias = user_bias + drift[:, 0] if self.biased else user_bias
        item_bias = item_bias + self.bin_bias[BINS - 1 :: BINS]
        return Factors(mean, user_bias, item_bias, z + drift[:, self.first_factor :], q)


MODEL = TimeSvdpp
