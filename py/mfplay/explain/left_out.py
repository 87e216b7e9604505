"""A newcomer's vector without each of their ratings in turn, from one solve."""

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.models.base import FOLD_IN_CHARGES, Model
from mfplay.models.penalties import bias_penalty, factor_penalty

_LEAST_SLACK = 1e-6  # of 1 − h. Below it, the division would magnify rounding errors.


def vectors_without_each(model: Model, items: Ints, values: Floats) -> Floats | None:
    """n × k. None unless the model folds in by the ridge regression of `Model.fold_in`, with λ > 0.

    Leaving out a rating with row v and residual e takes vvᵀ from A = VᵀV + Λ. By the
    Sherman–Morrison formula, that moves the solution by −A⁻¹v·e / (1 − h), where h = vᵀA⁻¹v.
    """
    factors = model.factors()
    if factors is None or type(model).fold_in is not Model.fold_in:
        return None
    biased = model.settings.biases or "biases" not in model.uses
    counts = np.array([max(len(items) - 1, FOLD_IN_CHARGES * biased)])
    design = np.column_stack([np.ones((len(items), int(biased))), factors.q[items]])
    penalty = factor_penalty(model.settings, counts).repeat(design.shape[1])
    penalty[:biased] = bias_penalty(model.settings, counts)
    target = values - factors.mean - factors.item_bias[items]
    gram = design.T @ design
    if penalty.min() <= 1e-9 * gram.trace():
        return None
    moves = np.linalg.solve(gram + np.diag(penalty), design.T).T
    x, slack = target @ moves, 1 - np.vecdot(design, moves)
    if slack.min() < _LEAST_SLACK:
        return None
    return np.asarray(x - moves * ((target - design @ x) / slack)[:, None])[:, int(biased) :]
