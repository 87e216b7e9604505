"""Whether the gap between two models' scores is more than chance: a paired t-test."""

import math
from collections.abc import Sequence
from statistics import fmean, variance
from typing import NamedTuple

REPEATS = 5
_T_95 = 2.776  # Student's t, two-sided, with REPEATS − 1 degrees of freedom
_ROUNDING = 1e-12


class Gap(NamedTuple):
    mean: float
    margin: float  # half the width of the mean's 95% interval

    @property
    def is_noise(self) -> bool:
        return abs(self.mean) <= self.margin + _ROUNDING


def paired_gap(first: Sequence[float], second: Sequence[float], overlap: float = 0) -> Gap:
    """`first` − `second`, over REPEATS repeats.

    Splits of the same ratings overlap, so their scores agree more than independent ones would.
    If each repeat drew a split, `overlap` is held-out ÷ training size (Nadeau and Bengio, 2003).
    """
    gaps = [a - b for a, b in zip(first, second, strict=True)]
    return Gap(fmean(gaps), _T_95 * math.sqrt(variance(gaps) * (1 / REPEATS + overlap)))
