"""Flattening k factors to two, in a way that holds still from one epoch or run to the next."""

from typing import NamedTuple

import numpy as np

from mfplay.arrays import Floats


class Plane(NamedTuple):
    centre: Floats  # k
    axes: Floats  # k × 2
    share: float  # of the vectors' variance that the plane keeps

    def project(self, vectors: Floats) -> Floats:
        return (vectors - self.centre) @ self.axes


def principal_plane(vectors: Floats, previous: Floats) -> Plane:
    """The plane of greatest variance, turned so that the points land closest to `previous`.

    Principal axes have no fixed sign or order, so without the turn (an orthogonal Procrustes
    problem) the picture would flip at random.
    """
    centre = vectors.mean(axis=0)
    centred = vectors - centre
    centred /= np.abs(centred).max() or 1  # a heavy λ leaves factors whose squares underflow
    variances, directions = np.linalg.eigh(centred.T @ centred)
    axes = directions[:, :-3:-1]
    if previous.any():
        left, _, right = np.linalg.svd((centred @ axes).T @ previous)
        axes = axes @ left @ right
    return Plane(centre, axes, float(variances[-2:].sum() / (variances.sum() or 1)))
