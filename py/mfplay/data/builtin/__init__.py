"""The data sets that need no file."""

from collections.abc import Callable

from mfplay.data.builtin.drift import drift
from mfplay.data.builtin.examples import miniature, worked
from mfplay.data.builtin.films import films, films_full
from mfplay.data.builtin.music import music
from mfplay.data.builtin.plays import plays
from mfplay.data.ratings import Ratings

BUILT_IN: dict[str, Callable[[], Ratings]] = {
    "films": films,
    "films-full": films_full,
    "music": music,
    "plays": plays,
    "drift": drift,
    "miniature": miniature,
    "worked": worked,
}
