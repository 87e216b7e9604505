"""Dated ratings of the tracks of `music`, by listeners who change over two years."""

import numpy as np

from mfplay.arrays import random_stream
from mfplay.data.builtin.music import NOISE, world
from mfplay.data.ratings import Ratings, Source

_START = 1_577_836_800  # 1 January 2020
_SPAN = 730 * 86_400


def drift() -> Ratings:
    """Each listener's strictness and taste for both axes move steadily, in their own direction."""
    listeners, tracks, planted, liking = world()
    random = random_stream(7)
    user, item = np.nonzero(random.random_sample(liking.shape) < 0.25)
    when = random.random_sample(len(user))
    traits = np.column_stack([np.ones(len(tracks)), *planted.values()])
    change = random.normal(0, (0.4, 0.5, 0.5), (len(listeners), 3))
    moved = (2 * when - 1) * np.vecdot(change[user], traits[item])
    value = 3 + liking[user, item] + moved + random.normal(0, NOISE, len(user))
    return Ratings(
        user,
        item,
        value.clip(1, 5).round(1),
        listeners,
        tracks,
        time=(_START + when * _SPAN).round(),
        source=Source("drift", planted=planted, noise=NOISE),
    )
