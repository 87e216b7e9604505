"""The files beside the ratings: item titles and genres, user attributes, and start factors."""

import re

import numpy as np

from mfplay.arrays import Floats
from mfplay.data.ratings import Catalog, Ratings, StartFactors
from mfplay.data.readers.ids import clean, clean_ids
from mfplay.data.readers.layout import Column, Outline, outline
from mfplay.data.readers.names import role_of
from mfplay.data.readers.notes import count_notes, unused_note
from mfplay.data.readers.numbers import NumberReader, is_blank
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
_MOST_VALUES = 50  # An attribute with more, such as a postcode, says nothing that users share.


def with_catalog(catalog: Catalog, table: Table, side: str, notes: list[Message]) -> Steps[Catalog]:
    """The catalog with titles and tags. Items that nobody rated join it at the end."""
    head = table.head()
    known = bool(head) and clean_ids(head[0].cells[:1])[0] in catalog.position
    shape = outline(table, Settings(), header=False if known else None)
    columns = yield from _whole_columns(table, shape, side)
    keys = [column for column in columns if column.role in (side, "id")] + columns
    # The ratings may name an item by its id or by its title.
    key = max(keys[:8], key=lambda c: len(catalog.position.keys() & clean_ids(c.cells)))
    ids = clean_ids(key.cells)
    row_of = {name: row for row, name in enumerate(ids) if name}
    lacking = sum(name not in row_of for name in catalog.ids)
    if lacking == len(catalog):
        raise PlaygroundError(f"error.read.no-match.{side}", file=table.name, value=catalog.ids[0])
    counts = {f"unlisted-{side}s": lacking, "listed-twice": sum(map(bool, ids)) - len(row_of)}
    if side == "item":
        counts["unrated-items"] = len(row_of) + lacking - len(catalog)
        catalog = catalog.including(list(row_of))
    yield None

    others = [c for c in columns if c is not key and c.role != "id" and c.filled]
    others = [Column(c.place, c.name, tuple(map(clean, c.cells))) for c in others]
    named = [c for c in others if c.role in ("title", "name", side) and not c.whole]
    words = [c for c in others[:1] if side == "item" and not c.numeric and c.role != "genres"]
    title = next(iter(named + words), None)
    others = [column for column in others if column is not title]
    tagged = _genres(others) if side == "item" else _attributes(others, table, notes)
    notes += count_notes(table, counts)

    titles = list(catalog.labels)
    tags = list(catalog.tags or [()] * len(catalog))
    for position, name in enumerate(catalog.ids):
        if (row := row_of.get(name)) is not None:
            titles[position] = (title and title.cells[row]) or titles[position]
            if tagged:
                tags[position] = tuple(dict.fromkeys(tag for part in tagged for tag in part[row]))
    return Catalog(
        catalog.ids, titles if title else catalog.titles, tags if tagged else catalog.tags
    )


def _whole_columns(table: Table, shape: Outline, side: str) -> Steps[list[Column]]:
    names = [column.name for column in shape.columns]
    if not shape.header and side == "item":
        names[:3] = ["item", "title", "genres"][: len(names)]
        names = _U_ITEM if len(names) == len(_U_ITEM) else names
    elif not shape.header and len(names) == len(_U_USER):
        names = _U_USER if shape.columns[1].numeric else _USERS_DAT
    cells: list[list[str]] = [[] for _ in names]
    for block in table.body(shape.first_line, len(names)):
        for column, part in zip(cells, block.cells.T.tolist(), strict=True):
            column += map(str.strip, part)
        yield table.progress(block)
    return [Column(n, name, tuple(cells[n])) for n, name in enumerate(names)]


def _genres(columns: list[Column]) -> list[list[list[str]]]:
    """Each column's tags for each row: from lists such as Comedy|Drama, or columns of 0 and 1."""
    if listed := [column for column in columns if column.role == "genres"]:
        return [[_listed(cell) for cell in column.cells] for column in listed]
    flags = [c for c in columns if c.name not in ("", "unknown") and set(c.filled) <= {"0", "1"}]
    return [[[column.name] if cell == "1" else [] for cell in column.cells] for column in flags]


def _listed(cell: str) -> list[str]:
    tags = (tag.strip(" '\"") for tag in re.split(r"[|;,]", cell.strip("[]")))
    return [tag for tag in tags if not is_blank(tag) and tag != "(no genres listed)"]


def _attributes(columns: list[Column], table: Table, notes: list[Message]) -> list[list[list[str]]]:
    tagged, unused = [], []
    for column in columns:
        name, cells = column.name or str(column.place + 1), column.cells
        if column.role == "age" and len(set(cells)) > 10:
            cells = tuple(re.sub(r"^(\d?)\d(\.0)?$", r"\g<1>0–\g<1>9", cell) for cell in cells)
        if len(set(cells)) > _MOST_VALUES:
            unused.append(column)
        else:
            tagged.append([[] if is_blank(cell) else [f"{name}: {cell}"] for cell in cells])
    notes += unused_note(table, unused)
    return tagged


def read_start(table: Table, ratings: Ratings, notes: list[Message]) -> Steps[StartFactors]:
    """Rows of side, id and factors. Columns of text, or of biases, are passed over."""
    head = table.head()
    sided = bool(head) and role_of(head[0].cells[0]) in ("user", "item")
    shape = outline(table, Settings(skip_lines=0 if sided else None), header=not sided)
    columns = sorted(shape.columns, key=lambda c: (c.name.lower() != "side", c.role != "id"))
    keys, factors, unused = [column.place for column in columns[:2]], [], []
    for column in columns[2:]:
        if column.numeric and column.name.lower() not in ("bias", "title", "label"):
            factors.append(column.place)
        else:
            unused.append(column)
    notes += unused_note(table, unused)
    if not 0 < len(factors) <= SPECS["k"].high:
        raise PlaygroundError("error.read.start", file=table.name, limit=SPECS["k"].high)
    numbers = NumberReader(table, Settings())
    found: dict[str | None, list[tuple[str, Floats]]] = {"user": [], "item": []}
    for block in table.body(shape.first_line, len(shape.columns)):
        vectors = numbers(block.cells[:, factors], block.lines)
        for (side, name), vector, line in zip(
            block.cells[:, keys], vectors, block.lines, strict=True
        ):
            if not (side + name).strip():
                continue
            if (role := role_of(side)) not in found or np.isnan(vector).any():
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
    notes += count_notes(table, counts)
    return StartFactors(users, items)
