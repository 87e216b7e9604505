"""The pass over a whole table, which leaves one entry for each rating."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mfplay.arrays import Floats
from mfplay.data.readers import limits
from mfplay.data.readers.columns import Plan
from mfplay.data.readers.dates import DateReader
from mfplay.data.readers.ids import Codes, Numbering
from mfplay.data.readers.names import role_of
from mfplay.data.readers.numbers import NumberReader, looks_numeric
from mfplay.data.readers.table import Table, question
from mfplay.messages import PlaygroundError
from mfplay.settings import Settings
from mfplay.steps import Steps


@dataclass
class Entries:
    user: Codes
    item: Codes
    value: Floats  # NaN for a blank
    users: list[str]  # as the file spells them
    items: list[str]
    time: Floats | None = None
    weight: Floats | None = None
    dropped: dict[str, int] = field(default_factory=dict)  # by the key of their note


def read_entries(table: Table, plan: Plan, settings: Settings) -> Steps[Entries]:
    numbers = NumberReader(table, settings, "rating")
    entries = yield from (_grid if plan.grid else _list)(table, plan, settings, numbers)
    table.found["decimal"] = numbers.decimal
    return entries


def missing_number(settings: Settings) -> float:
    """The number that means "not rated", or NaN, which equals nothing."""
    try:
        text = (settings.missing or "").strip()
        return float(text.replace(",", ".")) if looks_numeric(text) else np.nan
    except ValueError:
        return np.nan


def _list(table: Table, plan: Plan, settings: Settings, numbers: NumberReader) -> Steps[Entries]:
    place = {role: column.place for role, column in plan.roles.items()}
    if "rating" not in place and settings.kind in ("ratings", "counts"):
        raise PlaygroundError("error.read.no-rating-column", file=table.name)
    users, items = Numbering(), Numbering()
    dates, weights = DateReader(table, settings.date_order), NumberReader(table, settings)
    user, item, value, weight = [], [], [], []
    for block in table.body(plan.shape.first_line, len(plan.shape.columns)):
        cells, lines, _ = block
        user.append(users(cells[:, place["user"]].tolist()))
        item.append(items(cells[:, place["item"]].tolist()))
        rated = "rating" in place
        value.append(numbers(cells[:, place["rating"]], lines) if rated else np.ones(len(cells)))
        if "date" in place:
            dates.add(cells[:, place["date"]].tolist(), lines)
        if "weight" in place:
            weight.append(weights(cells[:, place["weight"]], lines))
            if (negative := weight[-1] < 0).any():
                raise table.fault("weight", lines[negative.argmax()])
        yield table.progress(block)
    entries = Entries(
        _joined(user),
        _joined(item),
        _joined(value),
        list(users.seen),
        list(items.seen),
        dates.finish() if "date" in place else None,
        _joined(weight) if weight else None,
    )
    table.found["date_order"] = dates.order
    if (promised := table.found.pop("rows", None)) not in (None, len(entries.value)):
        found = len(entries.value)
        raise PlaygroundError(
            "error.read.short", file=table.name, stated=str(promised), found=found
        )
    return entries


def _grid(table: Table, plan: Plan, settings: Settings, numbers: NumberReader) -> Steps[Entries]:
    places, missing = list(plan.grid), missing_number(settings)
    users = Numbering()
    user, item, value = [], [], []
    dropped = {"missing": 0, "summary": 0}
    height = total = blanks = 0
    fillers: set[str] = set()
    for block in table.body(plan.shape.first_line, len(plan.shape.columns)):
        cells, lines, _ = block
        values = numbers(cells[:, places], lines)
        if "user" in plan.roles:
            names = cells[:, plan.roles["user"].place].tolist()
            sums = [n for n, name in enumerate(names) if role_of(name) == "summary"]
            dropped["summary"] += len(sums)
            values[sums] = np.nan
        else:
            names = list(map(str, range(height + 1, height + len(cells) + 1)))
        empty = np.isnan(values)
        blanks += int(empty[~empty.all(axis=1)].sum())
        if settings.missing is None:
            fillers |= {str(filler) for filler in (0, -1) if (values == filler).any()}
            if (values < 0).any() and (values[values < 0] != -1).any():
                fillers.discard("-1")
        marked = values == missing
        dropped["missing"] += int(marked.sum())
        rows, columns = np.nonzero(~(empty | marked))
        user.append(users(names)[rows])
        item.append(columns.astype(np.int32))
        value.append(values[rows, columns])
        height, total = height + len(cells), total + len(rows)
        if fillers and not blanks and total > 1_000_000:
            break  # to ask now, and not to refuse a sparse grid as too many ratings
        limits.check(total, limits.RATINGS, "ratings", table.name)
        yield table.progress(block)
    if fillers and not blanks:
        answers = [*sorted(fillers), "none"]
        raise question("missing", "missing", answers, file=table.name, value=answers[0])
    return Entries(
        _joined(user),
        _joined(item),
        _joined(value),
        list(users.seen),
        list(plan.grid.values()),
        dropped=dropped,
    )


def _joined(blocks: list[NDArray[Any]]) -> NDArray[Any]:
    """Empties `blocks`, so that only one column at a time is in memory twice."""
    whole = np.concatenate(blocks)
    blocks.clear()
    return whole
