"""From the data settings to ratings: a built-in name, or the files that the user named."""

from mfplay.data.builtin import BUILT_IN
from mfplay.data.ratings import Ratings
from mfplay.messages import PlaygroundError
from mfplay.settings import Settings
from mfplay.steps import Steps


def open_ratings(settings: Settings) -> Steps[Ratings]:
    """`data`, with `heldout` and `start` in its source, and `items` and `users` in its catalogs."""
    if settings.data not in BUILT_IN:
        raise PlaygroundError("error.data.unknown", name=settings.data, words=", ".join(BUILT_IN))
    yield None
    return BUILT_IN[settings.data]()
