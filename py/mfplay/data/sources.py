"""From the data settings to ratings: a built-in name, or the files that the user named."""

from dataclasses import replace

from mfplay.data.builtin import BUILT_IN
from mfplay.data.ratings import Ratings
from mfplay.settings import Settings
from mfplay.steps import Steps


def open_ratings(settings: Settings) -> Steps[Ratings]:
    """`data`, with `heldout` and `start` in its source, and `items` and `users` in its catalogs."""
    yield None
    built_in = BUILT_IN.get(settings.data.lower())
    if built_in and not (settings.heldout or settings.items or settings.users or settings.start):
        return built_in()
    from mfplay.data import readers

    ratings = built_in() if built_in else readers.read_ratings(settings.data)
    source = ratings.source
    if settings.items:
        ratings = replace(ratings, items=readers.with_items(ratings.items, settings.items))
    if settings.users:
        ratings = replace(ratings, users=readers.with_users(ratings.users, settings.users))
    if settings.heldout:
        source = replace(source, heldout=readers.read_ratings(settings.heldout))
    if settings.start:
        source = replace(source, start=readers.read_start(settings.start))
    return replace(ratings, source=source)
