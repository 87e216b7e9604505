"""How often the listeners of `music` played each track: implicit feedback, with no ratings."""

import numpy as np

from mfplay.arrays import random_stream
from mfplay.data.builtin.music import world
from mfplay.data.ratings import Ratings, Source


def plays() -> Ratings:
    """People try what is famous or to their taste, and play a few favourites again and again."""
    listeners, tracks, planted, liking = world()
    random = random_stream(3)
    fame = random.normal(0, 0.6, len(tracks))
    appetite = random.lognormal(3.2, 0.4, (len(listeners), 1))
    pull = np.exp(2.2 * liking + fame)
    expected_tries = appetite * pull / pull.sum(1, keepdims=True)
    user, item = np.nonzero(random.random_sample(pull.shape) < 1 - np.exp(-expected_tries))
    count = np.ceil(random.lognormal(0.3 + liking[user, item], 1.2))
    source = Source("plays", kind="counts", planted=planted)
    return Ratings(user, item, count, listeners, tracks, source=source)
