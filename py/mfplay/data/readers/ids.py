"""Ids are text. Each gets a position when it is first seen, so nothing is sorted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from mfplay.arrays import Ints
from mfplay.data.escaping import unescape

Codes = NDArray[np.int32]
_WHOLE = re.compile(r"-?\d{1,18}([.,]0+|(\.\d+)?[eE]\+[01]?\d)?", re.ASCII)


class Numbering:
    """Numbers the distinct texts of a column."""

    def __init__(self) -> None:
        self.seen: dict[str, int] = defaultdict(count().__next__)

    def __call__(self, texts: Sequence[str]) -> Codes:
        return np.fromiter(map(self.seen.__getitem__, texts), np.int32, len(texts))


def clean(cell: str) -> str:
    return unicodedata.normalize("NFC", unescape(cell.strip()))


def clean_ids(cells: Sequence[str]) -> list[str]:
    """pandas, NumPy and R write the id 100000 as 100000.0, 1.000e+05 and 1e+05."""
    ids = [cell.strip() for cell in cells]
    if all(map(_WHOLE.fullmatch, filter(None, ids))):
        whole = [name if name.isdigit() or not name else _without_point(name) for name in ids]
        if len(set(whole)) == len(set(ids)):
            return whole
    return list(map(clean, ids))


def renumber(codes: Codes, names: Sequence[str]) -> tuple[Ints, list[str]]:
    """Positions among the names that are in use. Equal names share one."""
    used = np.flatnonzero(np.bincount(codes, minlength=len(names)))
    numbering = Numbering()
    position = np.zeros(len(names), np.intp)
    position[used] = numbering([names[code] for code in used.tolist()])
    return position[codes], list(numbering.seen)


def _without_point(name: str) -> str:
    if "e" not in name.lower():
        return str(int(re.split("[.,]", name)[0]))  # with more digits than a float may hold
    return f"{float(name):.0f}" if float(name).is_integer() else name
