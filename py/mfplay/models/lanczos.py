"""The largest eigenvectors of a matrix that is too big to write down, but easy to multiply by."""

from collections.abc import Callable

import numpy as np

from mfplay.arrays import Floats, eigen, random_stream
from mfplay.steps import Steps

_TOLERANCE = 1e-8  # on each ‖Av − λv‖, against its λ
_ROUNDING = 1e-14  # against the largest λ


def top_eigenvectors(times: Callable[[Floats], Floats], size: int, count: int) -> Steps[Floats]:
    """count × size, largest first, for the positive semi-definite A with times(v) = Av.

    Lanczos' method: v, Av, A²v … soon span the top eigenvectors. In an orthonormal basis of that
    span A is small and tridiagonal, and NumPy solves it. The basis grows until they are exact.
    """
    random = random_stream(0)
    basis, diagonal, beside = np.empty((0, size)), [], []
    vector, _ = _across(random.normal(size=size), basis)
    goal = min(size, 3 * count + 32)
    while True:
        done = len(basis)
        basis = np.concatenate([basis, np.empty((goal - done, size))])
        for n in range(done, goal):
            basis[n] = vector
            product = times(vector)
            diagonal.append(float(vector @ product))
            vector, length = _across(product, basis[: n + 1])
            if length <= _ROUNDING * max(diagonal):  # the span is closed: start on what is left
                vector, length = _across(random.normal(size=size), basis[: n + 1])[0], 0.0
            beside.append(length)
            yield None
        values, small = eigen(np.diag(diagonal) + np.diag(beside[:-1], -1))
        values, small = values[::-1][:count], small.T[::-1][:count]
        errors = beside[-1] * np.abs(small[:, -1])
        if goal == size or (errors <= _TOLERANCE * np.abs(values) + _ROUNDING * values[0]).all():
            break
        goal = min(size, goal * 3 // 2)
    vectors = np.empty((len(small), size))
    for n, weights in enumerate(small):
        vectors[n] = weights @ basis
        yield None
    return vectors


def _across(vector: Floats, basis: Floats) -> tuple[Floats, float]:
    """The direction and length of the part of `vector` at right angles to the basis."""
    for _ in range(2):  # the second pass removes the rounding error of the first
        vector = vector - (basis @ vector) @ basis
    length = float(np.linalg.norm(vector))
    return vector / (length or 1), length
