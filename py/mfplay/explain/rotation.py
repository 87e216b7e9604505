"""Factors are fixed only up to a rotation R, because (Rp)·(Rq) = p·q."""

import math
from typing import NamedTuple

import numpy as np

from mfplay.arrays import Floats


class Match(NamedTuple):
    """How closely one learned coordinate follows one planted axis."""

    values: Floats
    correlation: float


def turned(vectors: Floats, degrees: float) -> Floats:
    """The vectors, turned anticlockwise in the plane of their first two factors."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    result = vectors.copy()
    result[:, :2] = vectors[:, :2] @ np.array([(cos, sin), (-sin, cos)])
    return result


def correlations(vectors: Floats, axis: Floats) -> Floats:
    """Pearson's r between each column and the axis. A constant column has 0."""
    columns, axis = _centred(vectors), _centred(axis)
    lengths = np.sqrt((columns**2).sum(0) * (axis @ axis))
    return np.asarray(axis @ columns / np.where(lengths > 0, lengths, 1))


def best_factor(q: Floats, axis: Floats) -> tuple[int, Match]:
    """The one factor that follows the axis best, with its sign flipped if it runs against it."""
    found = correlations(q, axis)
    factor = int(np.abs(found).argmax())
    return factor, Match(q[:, factor] * math.copysign(1, found[factor]), abs(float(found[factor])))


def after_rotation(q: Floats, axes: Floats) -> list[Match]:
    """Each planted axis (a column), against q turned as close to all of them as it will go.

    That is an orthogonal Procrustes problem. It may mirror, but never stretches or shears.
    """
    left, _, right = np.linalg.svd(_centred(q).T @ _centred(axes), full_matrices=False)
    rotated = q @ left @ right
    return [
        Match(values, float(correlations(values[:, None], axis)[0]))
        for values, axis in zip(rotated.T, axes.T, strict=True)
    ]


def _centred(values: Floats) -> Floats:
    centred = values - values.mean(0)
    # A heavy λ leaves factors whose squares underflow.
    return np.asarray(centred / (np.abs(centred).max() or 1))
