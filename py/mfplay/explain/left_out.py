"""A newcomer's vector without each of their ratings in turn, from one solve."""

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.models.base import Model

_LEAST_SLACK = 1e-6  # of 1 − h. Below it, the division would magnify rounding errors.


def vectors_without_each(model: Model, items: Ints, values: Floats) -> Floats | None:
    """n × k. None unless the model folds in by the ridge regression of `Model.fold_in`, with λ > 0.

    Leaving out a rating with row v and residual e takes vvᵀ from A = VᵀV + Λ. By the
    Sherman–Morrison formula, that moves the solution by −A⁻¹v·e / (1 − h), where h = vᵀA⁻¹v.
    """
    factors = model.factors()
    if factors is None or type(model).fold_in is not Model.fold_in:
        return None
    design, target, penalty = model.fold_in_problem(factors, items, values, len(items) - 1)
    gram = design.T @ design
    if penalty.min() <= 1e-9 * gram.trace():
        return None
    moves = np.linalg.solve(gram + np.diag(penalty), design.T).T
    x, slack = target @ moves, 1 - np.vecdot(design, moves)
    if slack.min() < _LEAST_SLACK:
        return None
    return np.asarray(x - moves * ((target - design @ x) / slack)[:, None])[:, 1:]
