"""The files beside the ratings: item titles and genres, user attributes, and start factors."""

from collections import defaultdict

import numpy as np

from mfplay.arrays import Floats
from mfplay.data.ratings import Catalog, Ratings, StartFactors
from mfplay.data.readers import tags
from mfplay.data.readers.column import Column
from mfplay.data.readers.ids import clean, clean_ids
from mfplay.data.readers.names import meaning_of
from mfplay.data.readers.numbers import NumberReader, looks_numeric
from mfplay.data.readers.opening import open_table
from mfplay.data.readers.outline import outline
from mfplay.data.readers.table import Table
from mfplay.messages import Message, PlaygroundError
from mfplay.settings import SPECS, Settings
from mfplay.steps import Steps

# The columns of MovieLens files that have no header.
_GENRES_100K = """unknown Action Adventure Animation Children's Comedy Crime Documentary Drama
    Fantasy Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"""
_U_ITEM = ["item", "title", "released", "video", "url", *_GENRES_100K.split()]
_U_USER = ["user", "age", "gender", "occupation", "zip"]
_USERS_DAT = ["user", "gender", "age", "occupation", "zip"]


def with_catalog(
    catalog: Catalog, file: object, settings: Settings, side: str, bare: bool, notes: list[Message]
) -> Steps[Catalog]:
    """The catalog with titles and tags. Items that nobody rated join it at the end.

    In a `bare` grid, the ids are only the numbers that reading gave it, from 1.
    """
    table = yield from open_table(file, settings, side)
    # Where spaces separate, a number further on is part of a title.
    reach = 1 if table.found.get("separator") == "space" else 8
    with_id = [any(map(looks_numeric, row.cells[:reach])) for row in table.head()]
    if all(map(str.isdecimal, catalog.ids)) and 2 * sum(with_id) < len(with_id):
        table = yield from open_table(file, settings, "title")
        columns = yield from _numbered_lines(table, catalog)
    else:
        columns = yield from _whole_columns(table, catalog, side)
    keys = [column for column in columns if column.meaning in (side, "id")] + columns
    # The ratings may name an item by its id or by its title.
    key = max(keys[:8], key=lambda c: len(catalog.position.keys() & clean_ids(c.cells)))
    ids = _aligned(clean_ids(key.cells), catalog, table, bare)
    rows_of = defaultdict(list)
    for row, name in enumerate(ids):
        rows_of[name].append(row)
    rows_of.pop("", None)
    lacking = sum(name not in rows_of for name in catalog.ids)
    if lacking == len(catalog):
        raise PlaygroundError(f"error.read.no-match.{side}", file=table.name, value=catalog.ids[0])
    counts = {f"unlisted-{side}s": lacking}
    if side == "item":
        counts["unrated-items"] = len(rows_of) + lacking - len(catalog)
        catalog = catalog.including(list(rows_of))
    yield None

    others = [c for c in columns if c is not key and c.meaning != "id" and any(c.cells)]
    others = [Column(c.place, c.name, tuple(map(clean, c.cells)), c.label) for c in others]
    named = [c for c in others if c.meaning in ("title", "name", side) and not c.whole]
    words = [c for c in others[:1] if side == "item" and not c.numeric and c.meaning != "genres"]
    title = next(iter(named + words), None)
    others = [column for column in others if column is not title]
    if side == "item":
        tagged = tags.genres(others)
    else:
        found = {column.label: tags.attribute(column) for column in others}
        tagged = [attribute for attribute in found.values() if attribute]
        table.list_note("unused", [label for label, attribute in found.items() if not attribute])
    # An item may have a row for each of its genres. Of anything else, the last row stands.
    if side == "user" or not tagged:
        counts["listed-twice"] = sum(len(rows) - 1 for rows in rows_of.values())
    table.count_notes(counts)
    notes += table.notes

    titles = list(catalog.labels)
    tags_of = list(catalog.tags or [()] * len(catalog))
    for position, name in enumerate(catalog.ids):
        if rows := rows_of.get(name):
            titles[position] = (title and title.cells[rows[-1]]) or titles[position]
            if tagged:
                tags_of[position] = tags.gathered(tagged, rows if side == "item" else rows[-1:])
    return Catalog(
        catalog.ids, titles if title else catalog.titles, tags_of if tagged else catalog.tags
    )


def _whole_columns(table: Table, catalog: Catalog, side: str) -> Steps[list[Column]]:
    head = table.head()
    first = clean_ids(head[0].cells[:1])[0] if head else ""
    listed = first in catalog.position or first.isdecimal()
    shape = outline(table, Settings(), header=False if listed else None)
    names = [column.name for column in shape.columns]
    if not shape.header and side == "item":
        worded = [column.place for column in shape.columns[1:] if not column.numeric]
        for place, name in zip([0, *worded], ["item", "title", "genres"], strict=False):
            names[place] = name
        names = _U_ITEM if len(names) == len(_U_ITEM) and len(worded) > 1 else names
    elif not shape.header and len(names) == len(_U_USER):
        names = _U_USER if shape.columns[1].numeric else _USERS_DAT
    cells: list[list[str]] = [[] for _ in names]
    for block in table.body(shape.first_line, len(names)):
        for column, part in zip(cells, block.cells.T.tolist(), strict=True):
            column += map(str.strip, part)
        yield table.progress(block)
    return [Column(n, name, tuple(cells[n]), name or str(n + 1)) for n, name in enumerate(names)]


def _numbered_lines(table: Table, catalog: Catalog) -> Steps[list[Column]]:
    """With no ids in the file, line n has the title of id n, commas and all."""
    titles: dict[int, str] = {}
    for block in table.blocks:
        rows = zip(block.lines.tolist(), block.cells.tolist(), strict=True)
        titles |= {line: cells[0].strip() for line, cells in rows if any(cells)}
        yield table.progress(block)
    above = int(meaning_of(titles.get(1, "")) in ("title", "name", "item", "user"))
    first = 0 if "0" in catalog.position else 1
    ids = {str(line - 1 - above + first): title for line, title in titles.items() if line > above}
    if not ids.keys() >= set(catalog.ids):
        ids = {}
    table.notes.append(Message("note.read.by-line", file=table.name, value=str(first)))
    return [Column(0, "id", tuple(ids)), Column(1, "title", tuple(ids.values()))]


def _aligned(ids: list[str], catalog: Catalog, table: Table, bare: bool) -> list[str]:
    """One file may count from 0 and the other from 1."""
    ours, theirs = set(catalog.ids), set(ids)
    if ours <= theirs or ("0" in ours) == ("0" in theirs) or not all(map(str.isdecimal, ids)):
        return ids
    shifted = [str(int(name[:18]) + (1 if "0" in theirs else -1)) for name in ids]
    if not ours <= set(shifted):
        return ids
    key = "note.read.from-zero" if bare else "note.read.off-by-one"
    table.notes.append(Message(key, file=table.name))
    return shifted if bare else ids


def read_start(table: Table, ratings: Ratings, settings: Settings) -> Steps[StartFactors]:
    """Rows of side, id and factors. Columns of text, or of biases, are passed over."""
    head = table.head()
    sided = bool(head) and meaning_of(head[0].cells[0]) in ("user", "item")
    shape = outline(table, Settings(skip_lines=0 if sided else None), header=not sided)
    columns = sorted(shape.columns, key=lambda c: (c.name.lower() != "side", c.meaning != "id"))
    keys, factors, unused = [column.place for column in columns[:2]], [], []
    for column in columns[2:]:
        if (
            column.numeric
            and column.filled
            and column.name.lower() not in ("bias", "title", "label")
        ):
            factors.append(column.place)
        else:
            unused += [column.label] * bool(column.name or column.filled)
    table.list_note("unused", unused)
    if not 0 < len(factors) <= SPECS["k"].high:
        raise PlaygroundError("error.read.start", file=table.name, limit=SPECS["k"].high)
    numbers = NumberReader(table, settings)
    found: dict[str | None, list[tuple[str, Floats]]] = {"user": [], "item": []}
    for block in table.body(shape.first_line, len(shape.columns)):
        vectors = numbers(block.cells[:, factors], block.lines)
        for (side, name), vector, line in zip(
            block.cells[:, keys], vectors, block.lines, strict=True
        ):
            if not (side + name).strip():
                continue
            if (role := meaning_of(side)) not in found or np.isnan(vector).any():
                raise table.fault("start-row", line)
            found[role].append((name, vector))
        yield table.progress(block)
    users, items = (
        dict(zip(clean_ids([name for name, _ in rows]), (v for _, v in rows), strict=True))
        for rows in found.values()
    )
    matched = len(users.keys() & ratings.users.ids) + len(items.keys() & ratings.items.ids)
    if not matched:
        raise PlaygroundError("error.read.strangers", file=table.name)
    counts = {
        "listed-twice": sum(map(len, found.values())) - len(users) - len(items),
        "start-unused": len(users) + len(items) - matched,
        "start-random": len(ratings.users) + len(ratings.items) - matched,
    }
    table.count_notes(counts)
    return StartFactors(users, items)
