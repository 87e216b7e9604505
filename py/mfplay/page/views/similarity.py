"""What a k-NN model has in place of vectors: every two users' similarity, or every two items'."""

from typing import TypedDict

import numpy as np

from mfplay.kernels.row_groups import Side
from mfplay.page.views import Scene
from mfplay.page.views.names import Entry, counts_of, entries, most_rated
from mfplay.recommend.similar import similarity_matrix
from mfplay.steps import Steps

_SHOWN = 25


class Corner(TypedDict):
    side: Side
    total: int
    rows: list[Entry]
    values: list[list[float | None]]
    own: int  # the selected row's place in `rows`
    nearest: list[int]  # the places of its neighbours, the most similar first


def corner(scene: Scene, user: int | None, item: int | None) -> Steps[Corner | None]:
    """All of a small matrix. Of a large one, the selected row and those most like it."""
    model, train = scene.model, scene.split.train
    if (side := model.compares) is None:
        return None
    rated, own = np.flatnonzero(counts_of(train, side)), user if side == "user" else item
    if own is None or own not in rated:
        own = int((yield from most_rated(train, side))[0])
    [line] = yield from model.similarities(np.array([own]), rated)
    order = np.argsort(-line.astype(np.float32), kind="stable")  # as the model breaks ties
    order = order[rated[order] != own]
    shown = rated if len(rated) <= _SHOWN else np.append(own, rated[order[: _SHOWN - 1]])
    place = {row: n for n, row in enumerate(shown.tolist())}
    nearest = rated[order[line[order] > 0]][: scene.settings.neighbours].tolist()
    return {
        "side": side,
        "total": len(rated),
        "rows": entries(train, side, shown),
        "values": (yield from model.similarities(shown, shown)).tolist(),
        "own": place[own],
        "nearest": [place[row] for row in nearest if row in place],
    }


def whole(scene: Scene) -> Steps[bytes]:
    from mfplay.export.spreadsheet import csv_steps  # loads on demand

    ids, values = yield from similarity_matrix(scene.model)
    rows = ([name, *row.tolist()] for name, row in zip(ids, values, strict=True))
    return (yield from csv_steps([scene.model.compares, *ids], rows, len(ids)))
