"""Data that was opened lately, so that moving a slider never reads or splits it again."""

from mfplay.data.ratings import Ratings
from mfplay.data.sources import open_ratings
from mfplay.data.splits import Split, edited, make_split
from mfplay.settings import Settings, Value, names_in, updated
from mfplay.steps import Recent, Steps


class Library:
    def __init__(self) -> None:
        self._ratings: Recent[Ratings] = Recent(size=3)

    def split(self, settings: Settings) -> Steps[Split]:
        files = tuple(getattr(settings, name) for name in names_in("data", "reading"))
        ratings = yield from self._ratings.get(files, open_ratings(settings))
        how = tuple(
            (name, getattr(settings, name)) for name in names_in("split") if name != "edits"
        )
        split = yield from ratings.derived(_split, how)
        if not settings.edits:
            return split
        # Edits start from the kept split, so its catalogs, and with them the selection, last.
        return (yield from split.train.derived(_edit, split.heldout, settings.edits))


def _split(ratings: Ratings, how: tuple[tuple[str, Value], ...]) -> Steps[Split]:
    yield None
    return make_split(ratings, updated(dict(how)))


def _edit(train: Ratings, heldout: Ratings, edits: str) -> Steps[Split]:
    yield None
    return edited(Split(train, heldout), edits)
