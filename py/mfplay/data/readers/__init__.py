"""From files to ratings."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np

from mfplay.data.ratings import Catalog, Ratings, Source, StartFactors
from mfplay.messages import PlaygroundError


def _rows(path: str) -> list[list[str]]:
    if not Path(path).is_file():
        raise PlaygroundError("error.data.unknown", name=Path(path).name, words="films")
    lines = Path(path).read_text("utf-8").replace("::", "\t").splitlines()
    return list(csv.reader(lines, delimiter="\t" if "\t" in lines[0] else ","))


def read_ratings(path: str) -> Ratings:
    rows = _rows(path)
    rows = rows[rows[0][2].isalpha() :]
    users: dict[str, int] = {}
    items: dict[str, int] = {}
    return Ratings(
        np.array([users.setdefault(row[0], len(users)) for row in rows], np.intp),
        np.array([items.setdefault(row[1], len(items)) for row in rows], np.intp),
        np.array([float(row[2]) for row in rows]),
        Catalog(list(users)),
        Catalog(list(items)),
        np.array([float(row[3]) for row in rows]) if len(rows[0]) > 3 else None,
        source=Source(Path(path).name),
    )


def with_items(items: Catalog, path: str) -> Catalog:
    rows = {row[0]: row for row in _rows(path)}
    found = [rows.get(name, [name, name, ""]) for name in items.ids]
    tags = [tuple(filter(None, row[2].split("|"))) for row in found]
    return Catalog(items.ids, [row[1] for row in found], tags)


def with_users(users: Catalog, path: str) -> Catalog:
    header, *rows = _rows(path)
    tags = {r[0]: tuple(map(": ".join, zip(header[1:], r[1:], strict=True))) for r in rows}
    return replace(users, tags=[tags.get(name, ()) for name in users.ids])


def read_start(path: str) -> StartFactors:
    rows = _rows(path)
    users, items = (
        {row[1]: np.array(row[2:], float) for row in rows if row[0] == side}
        for side in ("user", "item")
    )
    return StartFactors(users, items)
