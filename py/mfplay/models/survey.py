"""A quick look at the training ratings: how much is left after the biases, and is it only noise?"""

import math
from typing import NamedTuple

import numpy as np

from mfplay.arrays import Floats, Ints, chunks, random_stream, totals
from mfplay.data.ratings import Ratings
from mfplay.models.baselines.biases import baseline
from mfplay.steps import Steps

MOST_FACTORS = 8
_MOST_WORK = 14_000_000  # ratings × sweeps: about a third of a second in the browser
_MOST_BIAS_REG = 25.0
_SWEEPS = 8  # for a new factor
_TRIES = 3  # factors that may fail before the residuals count as noise
_WORTHWHILE = 0.015  # the share of the variance that one more factor must add


class Survey(NamedTuple):
    spread: float  # the RMS of the residuals that the biases baseline leaves
    largest: float  # the largest of those residuals
    structure: float  # the share of their variance that a few factors can predict, 0 to 1
    rank: int  # how many factors that took; the most that are tried, if more might have helped
    bias_reg: float  # the λ that suits biases
    # The λ at which factors stop fitting noise of spread 1, by `reg_scale`: see `_noise_edge`.
    edge: dict[str, float]


def survey(train: Ratings) -> Steps[Survey]:
    return train.derived(take_survey)


def take_survey(train: Ratings) -> Steps[Survey]:
    biases = yield from baseline(train)
    residual = yield from biases.errors()
    spread, largest = math.sqrt(residual @ residual / len(train)), float(np.abs(residual).max())
    edge = {"rating": _noise_edge(train, -0.5), "vector": _noise_edge(train, 0.5)}
    structure, rank = 0.0, 0
    if spread > 1e-9 * abs(train.mean):
        # Clipped, so that a few huge play counts do not hide what the rest have in common.
        standard = (residual / spread).clip(-3, 3)
        structure, rank = yield from _probe(train, standard, 0.65 * edge["vector"])
    else:  # all ratings are equal, so any unit will do
        spread = largest = 1.0
    return Survey(spread, largest, structure, rank, _bias_reg(train), edge)


def _bias_reg(train: Ratings) -> float:
    """The noise's variance over a bias's, which is the covariance of two ratings of one row."""
    centred = train.value - train.mean
    variance, shared, pairs = centred @ centred / len(train), 0.0, 0
    for rows, n in (train.user, train.user_counts), (train.item, train.item_counts):
        sums, squares = totals(rows, centred, len(n)), totals(rows, centred**2, len(n))
        shared += ((sums**2 - squares) / n.clip(1)).sum()
        pairs += len(train) - int(np.count_nonzero(n))
    bias_variance = shared / max(pairs, 1)
    if bias_variance <= 0:
        return _MOST_BIAS_REG
    return float(np.clip(variance / bias_variance - 2, 1, _MOST_BIAS_REG))


def _noise_edge(train: Ratings, power: float) -> float:
    """A factor survives only if its singular value exceeds λ, and the largest that pure noise has
    is about √n_u + √n_i. Where λ is charged for each rating, that becomes 1/√n_u + 1/√n_i.
    """
    counts = np.concatenate([train.user_counts, train.item_counts])
    return float((counts ** (1 + power)).sum() / len(train))  # the mean over the ratings


def _probe(train: Ratings, residual: Floats, reg: float) -> Steps[tuple[float, int]]:
    """Fits one factor after another to most residuals, while that helps to predict the rest."""
    random = random_stream(0, 0, 2)
    aside = random.random_sample(len(train)) < 0.15
    fit, check = np.flatnonzero(~aside), np.flatnonzero(aside)
    user, item, left = train.user[fit], train.item[fit], residual[fit]
    check_user, check_item = train.user[check], train.item[check]
    factors: list[tuple[Floats, Floats]] = []
    structure, rank, work = 0.0, 0, 0
    while len(factors) < MOST_FACTORS and work < _MOST_WORK - _SWEEPS * len(fit) * bool(factors):
        factors.append((np.zeros(len(train.users)), random.normal(0, 0.3, len(train.items))))
        # The new factor settles first, and then the earlier ones make room for it.
        for age, (p, q) in enumerate(reversed(factors)):
            left += p[user] * q[item]
            for _ in range(1 if age else _SWEEPS):
                yield from _solve(p, user, q, item, left, reg * (1 - structure) ** 2)
                yield from _solve(q, item, p, user, left, reg * (1 - structure) ** 2)
                work += len(fit)
            left -= p[user] * q[item]
        guess = np.sum([p[check_user] * q[check_item] for p, q in factors], axis=0)
        share = _share_explained(guess, residual[check])
        if share < structure + _WORTHWHILE and (structure or len(factors) >= _TRIES):
            return max(structure, share), rank
        structure, rank = share, len(factors) if share else 0
    return structure, MOST_FACTORS if structure else 0


def _solve(
    x: Floats, own: Ints, fixed: Floats, other: Ints, target: Floats, reg: float
) -> Steps[None]:
    """Half an ALS sweep with one factor, where each row's regression is one division."""
    above, below = np.zeros(len(x)), np.full(len(x), reg)
    for part in chunks(len(own), 250_000):
        v = fixed[other[part]]
        above += totals(own[part], v * target[part], len(x))
        below += totals(own[part], v * v, len(x))
        yield None
    x[:] = above / below


def _share_explained(guess: Floats, truth: Floats) -> float:
    """The squared correlation, or 0 where chance could have produced it."""
    agreement = guess * truth
    if agreement.sum() <= 2.5 * math.sqrt(agreement @ agreement):
        return 0.0
    return float(agreement.sum() ** 2 / ((guess @ guess) * (truth @ truth)))
