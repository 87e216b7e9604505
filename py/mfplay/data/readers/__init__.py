"""From files, URLs and arrays to ratings. Imported only when there is something to read.

bytes (fetch, opening) → cells (text, sheets, memory) → what the columns mean (layout, columns)
→ one entry a rating (entries) → counted, checked ratings (tidy, repeats).
"""

import os
from dataclasses import replace

from mfplay.data.ratings import Ratings
from mfplay.data.readers.columns import plan_columns
from mfplay.data.readers.entries import read_entries
from mfplay.data.readers.fetch import fetch
from mfplay.data.readers.opening import companions, open_table
from mfplay.data.readers.sides import read_start, with_catalog
from mfplay.data.readers.tidy import tidy
from mfplay.data.splits import pair
from mfplay.messages import PlaygroundError
from mfplay.settings import Settings, updated
from mfplay.steps import Steps


def read_all(built: Ratings | None, given: dict[str, object], settings: Settings) -> Steps[Ratings]:
    """`given` has the file or object for `data`, unless that is `built`, and for each side file."""
    files = {role: fetch(source, role) for role, source in given.items()}
    if built is None:
        files = (yield from companions(files["data"])) | files
        built = yield from _read_ratings(files.pop("data"), settings)
    ratings, source = built, built.source
    heldout = source.heldout
    if "heldout" in files:
        # What the training file settled, such as day before month, holds for its partner.
        found = source.understood.options if source.understood else {}
        order = found.get("date_order") or settings.date_order
        like_training = updated({"date_order": order, "kind": source.kind}, settings)
        heldout = yield from _read_ratings(files["heldout"], like_training)
        if ratings.users.position.keys().isdisjoint(heldout.users.ids) and (
            ratings.items.position.keys().isdisjoint(heldout.items.ids)
        ):
            raise PlaygroundError("error.read.strangers", file=heldout.source.name)
        source = replace(source, notes=source.notes + heldout.source.notes)
    if heldout is not None:
        ratings, heldout = pair(ratings, heldout)

    notes = list(source.notes)
    users, items = ratings.users, ratings.items
    # The other options describe the ratings, not the files beside them.
    plain = Settings(encoding=settings.encoding, decimal=settings.decimal)
    if "users" in files:
        table = yield from open_table(files["users"], plain, "user")
        users = yield from with_catalog(users, table, "user", notes)
    if "items" in files:
        table = yield from open_table(files["items"], plain, "item")
        items = yield from with_catalog(items, table, "item", notes)
    if "start" in files:
        table = yield from open_table(files["start"], plain, "start")
        source = replace(source, start=(yield from read_start(table, ratings, notes)))
    if heldout is not None:
        heldout = replace(heldout, users=users, items=items)
    named = (where for where in given.values() if isinstance(where, str | os.PathLike))
    paths = (*source.paths, *(os.path.realpath(os.path.expanduser(where)) for where in named))  # noqa: PTH111
    source = replace(source, heldout=heldout, notes=tuple(notes), paths=paths)
    return replace(ratings, users=users, items=items, source=source)


def _read_ratings(file: object, settings: Settings) -> Steps[Ratings]:
    if isinstance(file, Ratings):
        return file
    table = yield from open_table(file, settings, "rating")
    del file  # so that its bytes are freed once they are read
    plan = plan_columns(table, settings)
    # The entries get no name here, so that `tidy` can free them.
    steps = tidy((yield from read_entries(table, plan, settings)), table, plan, settings)
    return (yield from steps)
