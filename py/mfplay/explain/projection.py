"""Flattening k factors to two, in a way that holds still from one epoch or run to the next."""

from typing import NamedTuple

import numpy as np

from mfplay.arrays import Bools, Floats, Ints, random_stream, totals
from mfplay.data.ratings import Ratings
from mfplay.models.baselines.biases import baseline
from mfplay.steps import Steps

_SKETCH_RATINGS = 100_000
_SKETCH_ROUNDS = 8
_TILTS = 4
_SURE = 2.5  # standard errors


class Plane(NamedTuple):
    centre: Floats  # k
    axes: Floats  # k × 2, at right angles
    share: float  # of the vectors' variance that the plane keeps

    def project(self, vectors: Floats) -> Floats:
        return (vectors - self.centre) @ self.axes


def steady_plane(vectors: Floats, sketch: Floats) -> Plane:
    """A plane of high variance, turned so that the points land close to their `sketch`.

    Principal axes have no fixed sign, and swap when two variances cross, so a map on them would
    flip. This starts from the plane that best matches the sketch (a Procrustes problem), and tilts
    it towards the principal plane by a few power iterations. It moves smoothly with the vectors.
    """
    centre = vectors.mean(axis=0)
    centred = vectors - centre
    centred /= np.abs(centred).max() or 1  # a heavy λ leaves factors whose squares underflow
    axes = _nearest_orthonormal(centred.T @ sketch)
    for _ in range(_TILTS):
        axes = _nearest_orthonormal(centred.T @ (centred @ axes) + 1e-9 * axes)
    kept, whole = np.square(centred @ axes).sum(), np.square(centred).sum()
    return Plane(centre, axes, float(kept / (whole or 1)))


def sketch_items(train: Ratings, by_value: bool) -> Steps[Floats]:
    """A rough place for each item, from the ratings alone, so it is the same for every run.

    These are the top two singular vectors of what the biases leave of the ratings or, for a model
    that ranks, of who rated what.
    """
    some = train.select(slice(None, None, -(-len(train) // _SKETCH_RATINGS)))
    cells = np.ones(len(some))
    if by_value:
        cells = some.value - (yield from baseline(train)).predict(some.user, some.item)
    cells /= np.sqrt(some.user_counts[some.user] * (5.0 + some.item_counts[some.item]))
    # The first vector of who-rated-what is only popularity.
    places = random_stream(0).normal(size=(len(train.items), 2 if by_value else 3))
    for _ in range(_SKETCH_ROUNDS):
        for column in places.T:
            users = totals(some.user, cells * column[some.item], len(train.users))
            column[:] = totals(some.item, cells * users[some.user], len(train.items))
        places = np.linalg.qr(places).Q if len(places) > 2 else places
        yield None
    return places[:, -2:]


def leanings(places: Floats, has: Bools) -> list[Ints]:
    """For the low and the high end of each axis, the traits that grow commoner towards it.

    A trait is a column of `has`. It goes to the end that it is most correlated with, the strongest
    first. Chance alone gives n points a correlation of about 1 / √n, so it must be well past that.
    """
    ends = np.kron(places - places.mean(axis=0), [-1, 1])
    traits = has - has.mean(axis=0)
    spread = np.outer(np.linalg.norm(ends, axis=0), np.linalg.norm(traits, axis=0))
    correlation = ends.T @ traits / np.where(spread > 0, spread, 1)
    least = correlation.max(axis=0, initial=_SURE / np.sqrt(len(places)))
    orders = np.argsort(-correlation, kind="stable")
    return [order[(row >= least)[order]] for row, order in zip(correlation, orders, strict=True)]


def _nearest_orthonormal(axes: Floats) -> Floats:
    left, _, right = np.linalg.svd(axes, full_matrices=False)
    return np.asarray(left @ right)


def in_their_plane(vectors: Floats) -> Floats:
    """n × 2 coordinates for n × k vectors that all lie in the plane of the first two.

    Lengths and angles are kept. SGD only mixes p and q, so its step never leaves their plane.
    """
    if vectors.shape[1] <= 2:
        return np.column_stack([vectors, np.zeros((len(vectors), 2 - vectors.shape[1]))])
    axes, triangle = np.linalg.qr(vectors[:2].T)
    return np.asarray(vectors @ (axes * np.where(triangle.diagonal() < 0, -1, 1)), np.float64)
