"""How unlike each other the items of one list are."""

import numpy as np
from numpy.typing import NDArray

from mfplay.arrays import Ints, chunks, gather
from mfplay.data.ratings import Ratings
from mfplay.data.sets import genres, raters
from mfplay.steps import Steps

_TRAITS_AT_ONCE = 4096  # 512 bytes for each listed item
_STEP_WORDS = 100_000


def diversity(train: Ratings, lists: Ints) -> Steps[float | None]:
    """1 − the mean cosine of two items in one list: of their genres, or else of their raters.

    The cosine of two sets is |A ∩ B| / √(|A|·|B|). With each as a row of bits, one AND compares
    64 members. A short list is padded with −1, which finds a last row that is empty.
    """
    lists = lists[(lists >= 0).sum(1) > 1]
    if not len(lists):
        return None
    traits = yield from train.derived(genres if any(train.items.tags or ()) else raters)
    listed = np.flatnonzero(np.bincount(lists[lists >= 0]))
    rows = np.where(lists >= 0, listed.searchsorted(lists), -1)
    scale = np.append(1 / np.sqrt(traits.sizes[listed].clip(1)), 0)
    row, trait = traits.cells(listed)
    first, second = np.triu_indices(lists.shape[1], 1)
    cosines = np.zeros(len(lists))
    for start in range(0, traits.width, _TRAITS_AT_ONCE):
        width = min(_TRAITS_AT_ONCE, traits.width - start)
        inside = (start <= trait) & (trait < start + width)
        bits = _bits(row[inside], trait[inside] - start, len(scale), width)
        for part in chunks(len(lists), _STEP_WORDS // (len(first) * (bits.shape[1] + 4))):
            a, b = rows[part, first], rows[part, second]
            shared = np.bitwise_count(gather(bits, a) & gather(bits, b)).sum(2, np.uint16)
            cosines[part] += np.vecdot(shared * scale[a], scale[b])
            yield None
    length = (lists >= 0).sum(1)
    return float(np.clip(1 - np.mean(cosines / (length * (length - 1) / 2)), 0, 1))


def _bits(row: Ints, column: Ints, height: int, width: int) -> NDArray[np.uint64]:
    """A table of bits, with those cells set. No cell may be given twice."""
    words = -(-width // 64)
    bits = np.zeros(height * words, np.uint64)
    np.add.at(bits, row * words + column // 64, np.uint64(1) << (column % 64).astype(np.uint64))
    return bits.reshape(height, words)
