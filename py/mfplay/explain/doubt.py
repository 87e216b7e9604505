"""How sure `bayes` is about a user who was folded in."""

from typing import TYPE_CHECKING, cast

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.models.base import Model
from mfplay.models.normal import quantile

if TYPE_CHECKING:
    from mfplay.models.bayes import Bayes


def newcomer_interval(
    model: Model, rated: Ints, listed: Ints, scores: Floats
) -> tuple[Floats, Floats] | None:
    """Like `Model.interval`, about the newcomer's `scores` of the listed items.

    The doubt about the user is the posterior variance of the regression in `Bayes.fold_in`.
    """
    if model.settings.model != "bayes":
        return None
    bayes = cast("Bayes", model)
    average, likelihood = bayes.average, bayes.likelihood
    weight = model.train.user_counts / len(model.train)
    prior_std = np.sqrt(weight @ np.square(np.column_stack([average.user_bias, average.p])))
    noise = weight @ average.noise or 1.0
    seen, new = (
        np.column_stack([np.ones(len(items)), average.q[items]]) * prior_std
        for items in (rated, listed)
    )
    precision = np.eye(len(prior_std)) + seen.T @ seen / noise
    doubt = np.vecdot(new, np.linalg.solve(precision, new.T).T) + average.item_doubt[listed]
    margin = quantile(np.array([0.95])) * np.sqrt(noise + doubt + average.mood_variances.sum())
    centre = (scores - likelihood.mean) / (likelihood.unit or 1.0)
    return likelihood.rating(centre - margin), likelihood.rating(centre + margin)
