"""The table of items, and one item's neighbours."""

from dataclasses import replace
from typing import TypedDict

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.data.sets import tag_names
from mfplay.messages import Message
from mfplay.page.views import Scene, Selection
from mfplay.page.views.names import Entry, Near, entries, most_rated, near_entries
from mfplay.recommend.item_table import item_table
from mfplay.recommend.shortlist import enough_ratings
from mfplay.recommend.similar import is_measurable, like_item
from mfplay.selection import column, in_order, item_stats, learned_columns, picked
from mfplay.settings import Settings
from mfplay.steps import Steps

_MOST_DOTS = 2000
_MOST_GENRES = 200


class Row(Entry):
    values: list[float | None]  # one for each of the table's columns


class Table(TypedDict):
    columns: list[str]  # as values of `sort`
    sorts: list[str]  # all that it can be sorted by
    sort: str
    rows: list[Row]
    first: int
    listed: int
    selected: int
    picked: list[Entry]


class Cloud(TypedDict):
    column: str
    total: int  # of which a sample may be drawn
    index: Ints
    ratings: Ints
    value: Floats
    chosen: list[bool]


class Neighbours(TypedDict):
    item: Entry
    route: Message
    by: str | None  # None if the model has no vectors to measure
    least: int
    items: list[Near]


def genres(scene: Scene) -> list[str]:
    return sorted(tag_names(scene.split.train.items)[:_MOST_GENRES])


def table(scene: Scene, selection: Selection, picking: bool, first: int, size: int) -> Table:
    """One page. While `picking`, the items that are not picked are listed too."""
    train, settings = scene.split.train, _settings(scene, selection)
    chosen = listed = in_order(scene.split, settings, scene.model)
    if picking and settings.select_items:
        listed = in_order(scene.split, replace(settings, select_items=None), scene.model)
    first = min(first, max(len(listed) - 1, 0) // size * size)
    page = listed[first : first + size]
    columns = item_stats(scene.split)._asdict() | learned_columns(scene.model)
    shown = [name for name in columns if isinstance(name, str) or name == settings.sort]
    values = np.column_stack([columns[name][page] for name in shown]).tolist()
    return {
        "columns": list(map(str, shown)),
        "sorts": ["title", *map(str, columns)],
        "sort": str(settings.sort),
        "rows": [
            {**entry, "values": row}
            for entry, row in zip(entries(train, "item", page), values, strict=True)
        ],
        "first": first,
        "listed": len(listed),
        "selected": len(chosen),
        "picked": entries(train, "item", picked(train.items, settings.select_items)),
    }


def whole(scene: Scene, selection: Selection) -> Steps[bytes]:
    """Every selected row, as CSV."""
    from mfplay.export.spreadsheet import csv_steps  # loads on demand

    order = in_order(scene.split, _settings(scene, selection), scene.model)
    columns = item_table(scene.split, scene.model, order)
    return csv_steps(list(columns), zip(*columns.values(), strict=True), len(order))


def cloud(scene: Scene, selection: Selection) -> Cloud:
    """The sorted column against the number of ratings."""
    settings, count = _settings(scene, selection), item_stats(scene.split).count
    name = "mean" if settings.sort in ("count", "title") else settings.sort
    values = column(scene.split, name, scene.model)
    chosen = np.isin(np.arange(len(count)), in_order(scene.split, settings, scene.model))
    known = np.isfinite(values)
    # The selected come last, to be drawn on top, and are sampled apart, in case they are few.
    groups = np.flatnonzero(known & ~chosen), np.flatnonzero(known & chosen)
    drawn = np.concatenate([each[:: len(each) // _MOST_DOTS + 1] for each in groups])
    return {
        "column": str(name),
        "total": int(known.sum()),
        "index": drawn,
        "ratings": count[drawn],
        "value": values[drawn],
        "chosen": chosen[drawn].tolist(),
    }


def neighbours(scene: Scene, selection: Selection, item: int | None) -> Steps[Neighbours]:
    """With no item chosen, of the most rated."""
    train, settings = scene.split.train, scene.selecting(selection)
    model = yield from scene.usable_model()
    if item is None:
        item = int((yield from most_rated(train, "item"))[0])
    # Faint vectors mean little, and are measured only on request.
    measurable = is_measurable(model, item) and (settings.near_by or not model.is_faint())
    by = (settings.near_by or "cosine") if measurable else None
    n, least = settings.near_count or settings.top_n, settings.min_ratings
    route, near, _ = yield from like_item(model, item, n, least, by)
    return {
        "item": entries(train, "item", [item])[0],
        "route": route,
        "by": by,
        "least": enough_ratings(train) if least is None else least,
        "items": near_entries(train, [(n.item, n.similarity) for n in near]),
    }


def _settings(scene: Scene, selection: Selection) -> Settings:
    """Another model may lack the sorted column. That matters only if the order selects."""
    settings = scene.selecting(selection)
    known = "title", *item_stats(scene.split)._fields, *learned_columns(scene.model)
    if settings.sort in known or settings.select_first:
        return settings
    return replace(settings, sort="count")
