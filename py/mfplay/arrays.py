"""Array types, and the few array routines that the whole engine shares."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


def stable_order(keys: Ints) -> Ints:
    """A stable argsort of keys in 0 … 2³²−1. NumPy radix-sorts 16-bit keys, 15 times faster."""
    order = keys.astype(np.uint16).argsort(kind="stable")
    if keys.max(initial=0) >> 16:
        order = order[(keys[order] >> 16).astype(np.uint16).argsort(kind="stable")]
    return order


def order_by(first: Ints, second: Ints) -> Ints:
    """The stable order by `first`, and within it by `second`."""
    order = stable_order(second)
    return order.take(stable_order(first.take(order)))


def starts_of(counts: Ints) -> Ints:
    """Where each run of these lengths starts, and last where they all end."""
    return np.append(0, counts.cumsum()).astype(np.intp)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each, end to end."""
    places = (starts - starts_of(lengths)[:-1]).repeat(lengths)
    places += np.arange(len(places))
    return places


def totals(index: Ints, values: Floats, size: int) -> Floats:
    """The sum of the values at each index."""
    return np.bincount(index, values, size).astype(np.float64, copy=False)


def chunks(total: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, start + size) for start in range(0, total, size))


def row_dots(left: Floats, left_rows: Ints, right: Floats, right_rows: Ints) -> Floats:
    """left[u] · right[i] for each pair, in pieces that fit the processor's cache."""
    dots = np.empty(len(left_rows))
    for part in chunks(len(dots), 32_768 // max(left.shape[1], 1)):
        np.vecdot(left.take(left_rows[part], 0), right.take(right_rows[part], 0), dots[part])
    return dots


def eigen(matrix: Floats) -> tuple[Floats, Floats]:
    """`eigh`, whose signs differ from one LAPACK to the next, with signs that do not."""
    values, vectors = np.linalg.eigh(matrix)
    return values, vectors * np.where(np.cos(np.arange(len(vectors))) @ vectors < 0, -1.0, 1.0)


def random_stream(seed: int, *purpose: int) -> np.random.RandomState:
    """NumPy freezes RandomState, so the page and every CPython draw the same numbers."""
    return np.random.RandomState([seed, *purpose])
