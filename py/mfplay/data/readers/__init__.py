"""From files, URLs and arrays to ratings. Imported only when there is something to read.

bytes (opening) → cells (text, sheets, formats, memory, shapes)
→ a plan that gives each column and row its role (outline, layout, planning)
→ one entry a rating (entries) → is that plausible? (check) → counted ratings (tidy, repeats).
"""

import json
from dataclasses import replace

from mfplay.data.fetch import File, fetch, paths_of
from mfplay.data.ratings import Ratings
from mfplay.data.readers.check import Check
from mfplay.data.readers.entries import read_entries
from mfplay.data.readers.opening import companions, open_table
from mfplay.data.readers.outline import outline
from mfplay.data.readers.plan import Plan
from mfplay.data.readers.planning import fill_plan
from mfplay.data.readers.preview import preview, understood
from mfplay.data.readers.shapes import unfolded
from mfplay.data.readers.sides import read_start, with_catalog
from mfplay.data.readers.stated import stated
from mfplay.data.readers.table import Table
from mfplay.data.readers.tidy import tidy
from mfplay.data.splits import held_apart, pair
from mfplay.messages import Message, PlaygroundError
from mfplay.settings import Settings, updated
from mfplay.steps import Steps


def read_all(built: Ratings | None, given: dict[str, object], settings: Settings) -> Steps[Ratings]:
    """`given` has the file or object for `data`, unless that is `built`, and for each side file."""
    files = {role: fetch(source, role) for role, source in given.items()}
    if built is None:
        files = (yield from companions(files["data"])) | files
        built = yield from _read_ratings(files.pop("data"), settings)
    ratings, source = built, built.source
    heldout, notes = source.heldout, list(source.notes)
    found = source.understood.options if source.understood else {}
    if "heldout" in files:
        # What the training file settled, such as day before month, holds for its partner.
        order = found.get("date_order") or settings.date_order
        alike = updated({"date_order": order, "kind": source.kind, "rows": None}, settings)
        heldout = yield from _read_ratings(files["heldout"], alike, partner=True)
        if ratings.users.position.keys().isdisjoint(heldout.users.ids) and (
            ratings.items.position.keys().isdisjoint(heldout.items.ids)
        ):
            raise PlaygroundError("error.read.strangers", file=heldout.source.name)
        notes += heldout.source.notes
        (ratings, heldout), overlap = held_apart(ratings, heldout)
        notes += overlap
    elif heldout is not None:
        ratings, heldout = pair(ratings, heldout)

    catalogs = {"user": ratings.users, "item": ratings.items}
    # The other options describe the ratings, not the files beside them.
    plain = Settings(encoding=settings.encoding, decimal=settings.decimal)
    for side, catalog in catalogs.items():
        if (file := files.get(f"{side}s")) is not None:
            bare = found.get("layout") == "grid" and not found["header"]
            catalogs[side] = yield from with_catalog(catalog, file, plain, side, bare, notes)
    users, items = catalogs.values()
    if "start" in files:
        table = yield from open_table(files["start"], plain, "start")
        source = replace(source, start=(yield from read_start(table, ratings, plain)))
        notes += table.notes
    if heldout is not None:
        heldout = replace(heldout, users=users, items=items)
    paths = source.paths + paths_of(*given.values())
    source = replace(source, heldout=heldout, notes=tuple(notes), paths=paths)
    return replace(ratings, users=users, items=items, source=source)


def _read_ratings(file: object, settings: Settings, partner: bool = False) -> Steps[Ratings]:
    """A `partner` is held out beside the file that the options were chosen for."""
    if isinstance(file, Ratings):
        return file
    table = unfolded((yield from open_table(file, settings, "rating")), settings)
    in_memory = not isinstance(file, File)
    del file  # so that its bytes are freed once they are read
    if table.shape:  # These two described the file before it was unfolded.
        settings = updated({"header": None, "layout": None}, settings)
    rows = {int(line): role for line, role in stated(settings, "rows")}
    plan = Plan(outline(table, settings, roles=rows), rows, settings.swap)
    try:
        fill_plan(plan, table, settings, lenient=partner)
        entries = yield from read_entries(table, plan, settings)
        kind = Check(entries, table, plan, settings).kind(rows_too=not partner)
        plain = not (table.shape or rows or plan.shape.titles or entries.reader.translated)
        steps = tidy(entries, table, plan, kind)
        del entries  # so that `tidy` can free them
        ratings = yield from steps
    except PlaygroundError as error:
        if not partner:  # The page shows the table, so that the user can put the roles right.
            error.message.args["preview"] = json.dumps(preview(table, plan))
        raise

    if kind != "ratings" and not settings.kind:
        table.notes.append(Message(f"note.read.{kind}", file=table.name))
    if not (partner or settings.swap or in_memory):
        table.notes += _assumed_side(table, plan)
    seen = understood(ratings, table, plan, settings, plain)
    source = replace(ratings.source, notes=tuple(table.notes), understood=seen)
    return replace(ratings, source=source)


def _assumed_side(table: Table, plan: Plan) -> list[Message]:
    """Which side is the users cannot be known, unless the header or the format says it."""
    user = plan.column("user")
    if plan.grid:
        in_form = any(column.name not in ("", item) for column, item in plan.headings.items())
        said = in_form or plan.swap or user in plan.stated or (user and user.meaning)
        return [] if said else [Message("note.read.side.grid", file=table.name)]
    if user and plan.guessed("user") and plan.guessed("item") and not table.shape:
        return [Message("note.read.side.list", file=table.name, name=user.label)]
    return []
