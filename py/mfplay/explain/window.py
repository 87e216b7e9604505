"""Some rows and columns of the rating matrix, without ever building the rest."""

from dataclasses import replace

import numpy as np

from mfplay.arrays import Floats, Ints, ranges, stable_order, starts_of
from mfplay.data.ratings import Ratings
from mfplay.models.base import Model
from mfplay.steps import Steps


def ratings_within(ratings: Ratings, users: Ints, items: Ints) -> Steps[tuple[Ratings, Ints]]:
    """The ratings by these users of these items, and each one's cell, counted row by row."""
    by_user, starts = yield from ratings.derived(_by_user)
    counts = ratings.user_counts[users]
    theirs = by_user[ranges(starts[users], counts)]
    column_of = np.full(len(ratings.items), -1)
    column_of[items] = np.arange(len(items))
    row, column = np.arange(len(users)).repeat(counts), column_of[ratings.item[theirs]]
    inside = np.flatnonzero(column >= 0)
    return ratings.select(theirs[inside]), row[inside] * len(items) + column[inside]


def _by_user(ratings: Ratings) -> Steps[tuple[Ints, Ints]]:
    yield None
    return stable_order(ratings.user), starts_of(ratings.user_counts)


def predictions_within(model: Model, users: Ints, items: Ints) -> Steps[Floats]:
    """Unclipped and undated, row by row. `Model.scores` would score every item."""
    user, item = users.repeat(len(items)), np.tile(items, len(users))
    blank = np.zeros(len(user))
    cells = replace(model.train, user=user, item=item, value=blank, time=None, weight=None)
    return model.predict_steps(cells)
