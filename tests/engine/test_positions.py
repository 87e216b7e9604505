"""`arrays.gather` checks no index, so Ratings that were made by hand are checked on the way in."""

from dataclasses import replace

import numpy as np
import pytest

import mfplay
from samples import random_ratings

GOOD = random_ratings()


@pytest.mark.parametrize(
    "change",
    [
        {"user": np.append(GOOD.user[1:], len(GOOD.users))},
        {"item": np.append(GOOD.item[1:], len(GOOD.items))},
        {"item": np.append(GOOD.item[1:], -1)},
        {"user": GOOD.user[1:]},
        {"user": GOOD.user.astype(float)},
        {"user": GOOD.user.tolist()},
    ],
)
def test_positions_that_are_not_in_the_catalogs_are_refused(change):
    bad = replace(GOOD, **change)
    for attempt in (
        lambda: mfplay.fit(bad),
        lambda: mfplay.fit(GOOD, bad),
        lambda: mfplay.load(GOOD, heldout=bad),
    ):
        with pytest.raises(mfplay.PlaygroundError, match="positions in their catalogs"):
            attempt()
