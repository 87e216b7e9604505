"""The costliest part of an SGD step: for each rating, a 2 × 2 matrix times its two rows.

    ⎡p⎤ ← ⎡kept   γe ⎤ ⎡p⎤
    ⎣q⎦   ⎣ γe   kept⎦ ⎣q⎦

NumPy has different strengths in the browser and outside it, so there are two ways to the same
product. Each lays out its arrays for batches of up to `most` ratings with rows of `width` numbers.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import add, multiply
from numpy.lib.stride_tricks import sliding_window_view

from mfplay.arrays import Floats

_WIDE = 64  # numbers in a row, from which a call of BLAS repays itself


class Mix(NamedTuple):
    """For batches of n ratings. Fill in the two arrays, and the product is ready to run."""

    kept: Floats  # copies × n × 2: 1 − γλ of each rating's user and item
    lr_error: Floats  # n
    into: Callable[[Floats], Callable[[], object]]  # given the 2 × n × d rows for the result


Mixer = Callable[[Floats], Mix]
"""Given the 2 × n × d old rows. Its mixes all share their memory, from the first rating on."""


def by_matmul(most: int, width: int) -> Mixer:
    """One call, which takes a tenth less time with the numbers in pairs, as complex ones."""
    number = np.float64 if width % 2 else np.complex128
    entries = np.zeros((3, most), number)
    matrices = sliding_window_view(entries.T, 2, axis=1)  # (a, b, c) seen as ((a, b), (b, c))

    def mix(old: Floats) -> Mix:
        n, rows = old.shape[1], old.view(number).swapaxes(0, 1)
        real, product = entries.real[:, :n], partial(np.matmul, matrices[:n], rows)
        return Mix(
            real[::2].T[None],
            real[1],
            lambda new: partial(product, new.view(number).swapaxes(0, 1)),
        )

    return mix


def by_passes(most: int, width: int) -> Mixer:
    """Several calls on arrays of one shape, which a processor's vector instructions speed up."""
    all_kept, all_spread = np.zeros((2, most, width)), np.zeros((most, width))
    lr_errors = np.zeros((most, 1))

    def mix(old: Floats) -> Mix:
        n = old.shape[1]
        (p, q), (p_kept, q_kept) = old, all_kept[:, :n]
        lr_error, spread = lr_errors[:n], all_spread[:n]

        def product(new_p: Floats, new_q: Floats) -> None:
            spread[...] = lr_error
            multiply(spread, q, new_p)
            multiply(spread, p, new_q)
            add(new_p, multiply(p_kept, p, spread), new_p)
            add(new_q, multiply(q_kept, q, spread), new_q)

        return Mix(all_kept[:, :n].T, lr_error[:, 0], lambda new: partial(product, new[0], new[1]))

    return mix


def mixer(most: int, width: int) -> Mixer:
    """The browser has no vector instructions. Outside it, `matmul` calls BLAS for each rating."""
    return (by_matmul if sys.platform == "emscripten" or width > _WIDE else by_passes)(most, width)
