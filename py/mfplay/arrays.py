"""Array types, and the few array routines that the whole engine shares."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
T = TypeVar("T", bound=np.generic)


def stable_order(keys: Ints) -> Ints:
    """A stable argsort of keys in 0 … 2³²−1. NumPy radix-sorts 16-bit keys, 15 times faster."""
    order = keys.astype(np.uint16).argsort(kind="stable")
    if keys.max(initial=0) >> 16:
        order = order[(keys[order] >> 16).astype(np.uint16).argsort(kind="stable")]
    return order


def order_by(first: Ints, second: Ints) -> Ints:
    """The stable order by `first`, and within it by `second`."""
    order = stable_order(second)
    return order[stable_order(first[order])]


def starts_of(counts: Ints) -> Ints:
    """Where each run of these lengths starts, and last where they all end."""
    return np.append(0, counts.cumsum()).astype(np.intp)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each, end to end."""
    return _runs(starts.astype(np.intp, copy=False), lengths, step=1)


def repeated(values: NDArray[T], lengths: Ints) -> NDArray[T]:
    """`values.repeat(lengths)`, in a third of the time in the browser. Their bits add exactly."""
    return _runs(values.view(f"i{values.itemsize}"), lengths, step=0).view(values.dtype)


def _runs(first: Ints, lengths: Ints, step: int) -> Ints:
    """Runs that go up by `step`, as a running sum that jumps where each one starts."""
    first, lengths = first[lengths > 0], lengths[lengths > 0]
    first[1:] -= first[:-1] + step * (lengths[:-1] - 1)
    starts = starts_of(lengths)
    steps = np.full(starts[-1], step, first.dtype)
    steps[starts[:-1]] = first
    return steps.cumsum(dtype=steps.dtype, out=steps)


def gather(table: NDArray[T], rows: Ints) -> NDArray[T]:
    """`table[rows]`, five times as fast in the browser. A row past either end wraps round.

    So positions from outside are checked where they come in: see `api.load`.
    """
    return table.take(rows, 0, mode="wrap")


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
        np.vecdot(gather(left, left_rows[part]), gather(right, right_rows[part]), dots[part])
    return dots


def eigen(matrix: Floats) -> tuple[Floats, Floats]:
    """`eigh`, whose signs differ from one LAPACK to the next, with signs that do not."""
    values, vectors = np.linalg.eigh(matrix)
    return values, vectors * np.where(np.cos(np.arange(len(vectors))) @ vectors < 0, -1.0, 1.0)


def two_digits(number: float) -> float:
    """Significant ones, as someone would type a setting."""
    return float(f"{number:.2g}")


def random_stream(seed: int, *purpose: int) -> np.random.RandomState:
    """NumPy freezes RandomState, so the page and every CPython draw the same numbers."""
    return np.random.RandomState([seed, *purpose])
