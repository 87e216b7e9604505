"""Synthetic listeners and tracks. The truth is known, so a model can be held against it."""

from itertools import product
from typing import NamedTuple

import numpy as np

from mfplay.arrays import Floats, random_stream
from mfplay.data.ratings import Catalog, Ratings, Source

LISTENERS = 400
NOISE = 0.4
_MOODS = "Amber Blue Broken Distant Electric Golden Hollow Late Neon Paper Quiet Silver Slow Wild"
_THINGS = "Avenue Bloom Circuit Echo Garden Harbour Lantern Mirror Orbit River Signal Summer Tide"
_GENRES = {
    (False, True): "Folk",  # (fast, acoustic)
    (True, True): "Bluegrass",
    (False, False): "Ambient",
    (True, False): "Techno",
}


class World(NamedTuple):
    listeners: Catalog
    tracks: Catalog
    planted: dict[str, Floats]
    liking: Floats  # listeners × tracks, around 0 and free of noise


def world() -> World:
    random = random_stream(1)
    names = [" ".join(words) for words in product(_MOODS.split(), _THINGS.split())]
    tempo, acoustic = axes = random.uniform(-1, 1, (2, len(names)))
    tastes = random.normal(0, 0.75, (LISTENERS, 2))
    biases = random.normal(0, 0.3, (LISTENERS, 1)) + random.normal(0, 0.3, len(names))
    genres = [(_GENRES[fast, soft],) for fast, soft in (axes.T > 0).tolist()]
    return World(
        Catalog([f"L{n + 1}" for n in range(LISTENERS)]),
        Catalog([f"T{n + 1}" for n in range(len(names))], names, genres),
        {"tempo": tempo, "acoustic": acoustic},
        biases + tastes @ axes,
    )


def music() -> Ratings:
    """About 20 ratings a listener: enough for two factors, and too few for twenty."""
    listeners, tracks, planted, liking = world()
    random = random_stream(2)
    user, item = np.nonzero(random.random_sample(liking.shape) < 0.11)
    value = (3 + liking[user, item] + random.normal(0, NOISE, len(user))).clip(1, 5).round(1)
    source = Source("music", planted=planted, noise=NOISE)
    return Ratings(user, item, value, listeners, tracks, source=source)
