"""Which column holds what: the options decide first, then the header, then the cells."""

import re
from dataclasses import dataclass

from mfplay.data.readers.layout import Column, Outline, is_grid, like_ids, outline
from mfplay.data.readers.table import Table, question
from mfplay.messages import PlaygroundError
from mfplay.settings import Settings

_ROLES = ("user", "item", "rating", "date", "weight")


@dataclass
class Plan:
    shape: Outline
    roles: dict[str, Column]  # in a grid, only "user": the column that names the rows
    grid: dict[int, str]  # in a grid, the name of each column of ratings, by its place
    swap: bool

    @property
    def unused(self) -> list[Column]:
        used = {column.place for column in self.roles.values()} | set(self.grid)
        return [c for c in self.shape.columns if c.place not in used and c.filled]


def plan_columns(table: Table, settings: Settings) -> Plan:
    shape = outline(table, settings)
    if not any(column.cells for column in shape.columns):
        raise PlaygroundError("error.read.empty", file=table.name)
    chosen = {
        role: _find(table, shape, role, wanted)
        for role in _ROLES
        if (wanted := getattr(settings, f"{role}_column"))
    }
    if is_grid(table, shape, settings):
        return _plan_grid(table, shape, chosen, settings.swap)
    return Plan(shape, _plan_list(table, shape, chosen), {}, settings.swap)


def label(column: Column) -> str:
    """What selects this column as an option's value."""
    return column.name if column.name and "|" not in column.name else str(column.place + 1)


def _find(table: Table, shape: Outline, role: str, wanted: str) -> Column | None:
    wanted = wanted.strip().lower()
    named = [column for column in shape.columns if column.name.lower() == wanted]
    numbered = [column for column in shape.columns if str(column.place + 1) == wanted]
    if not (named or numbered or wanted == "none"):
        raise _which(table, role, shape.columns)
    return next(iter(named + numbered), None)


def _which(table: Table, role: str, columns: list[Column]) -> PlaygroundError:
    answers = [label(column) for column in columns[:20]] + ["none"] * (role in _ROLES[2:])
    return question(f"column.{role}", f"{role}-column", answers, file=table.name)


def _plan_list(table: Table, shape: Outline, chosen: dict[str, Column | None]) -> dict[str, Column]:
    roles = dict(chosen)
    columns = [column for column in shape.columns if column.name or column.filled]
    if len(columns) < 2:
        raise PlaygroundError("error.read.one-column", file=table.name)

    def free() -> list[Column]:
        return [c for c in columns if not any(c is taken for taken in roles.values())]

    for role, name in [*zip(_ROLES, _ROLES, strict=True), ("rating", "count"), ("item", "title")]:
        named = [column for column in free() if column.role == name]
        if role in ("user", "item"):  # movieId before movie_title
            named.sort(key=lambda column: not re.search("(?i)^id|id$", column.name))
        if role == "rating" and len(named) > 1 and role not in roles:
            named = [column for column in named if column.name.lower() == "rating"] or named
            if len(named) > 1:
                raise _which(table, role, named)
        if named:
            roles.setdefault(role, named[0])
    if "rating" not in roles and "weight" in roles and "weight" not in chosen:
        roles["rating"] = roles.pop("weight")  # Last.fm's word for a count of plays

    # What is left goes by position, apart from row numbers.
    first = columns[0]
    if shape.header and len(columns) > 2 and first in free():
        needed = 3 - sum(role in roles for role in _ROLES[:3])
        if not first.name or (first.role == "id" and not first.repeats and len(free()) > needed):
            columns = columns[1:]
    elif not shape.header and first.counts_rows and first in free():
        columns = columns[sum(not column.dates for column in columns) > 3 :]
    for role in ("user", "item"):
        if roles.get(role) is None:
            left = [column for column in free() if column.numeric or not column.dates]
            left = [column for column in left if column.role == "name"] or left
            wanting = sum(other not in roles for other in _ROLES[:3])
            if not left or role in roles or (shape.header and len(left) > wanting):
                raise _which(table, role, left or columns)
            roles[role] = left[0]
    if dated := [
        column for column in free() if column.dates and not (column.name and column.numeric)
    ]:
        roles.setdefault("date", dated[0])
    if "rating" not in roles:
        left = [column for column in free() if column.numeric] if shape.header else free()
        if shape.header and left and (len(left) > 1 or len(free()) > 1):
            raise _which(table, "rating", left)
        if left:
            roles["rating"] = left[0]
    # In a file of commas, an unquoted 4,5 among whole numbers would otherwise be read as 4.
    loose = [column for column in free() if column.gaps and column.whole and not column.name]
    if loose and "rating" not in chosen and table.found.get("separator") == "comma":
        raise _which(table, "rating", columns[2:])
    found = {role: column for role, column in roles.items() if column}
    if found["user"] is found["item"]:
        raise _which(table, "item", free() or columns)
    return found


def _plan_grid(table: Table, shape: Outline, chosen: dict[str, Column | None], swap: bool) -> Plan:
    columns = [
        column for column in shape.columns if column.name or column.filled or not shape.header
    ]
    names = chosen["user"] if "user" in chosen else _row_names(columns, shape.header)
    rated = [
        column
        for column in columns
        if column is not names
        and not (column is columns[0] and "user" not in chosen and _off_scale(columns))
        and (column.numeric or len(column.numbers) > 0)
        and (column.filled or column.role not in ("name", "user"))
        and not (shape.header and (not column.name or column.role == "summary"))
        and not (column.role in ("age", "id") and column.place < 4)
        and not (column.role == "date" and column.dates)
    ]
    if not rated:
        raise PlaygroundError("error.read.empty", file=table.name)
    headings = [column.name or str(number) for number, column in enumerate(rated, 1)]
    # A form puts its question before each item: "Rate these films [Heat]".
    parts = [re.fullmatch(r"(.+?) \[(.+)\]", heading) for heading in headings]
    if all(parts) and len({part[1] for part in parts if part}) == 1:
        headings = [part[2] for part in parts if part]
    grid = {column.place: heading for column, heading in zip(rated, headings, strict=True)}
    items_are_rows = names is not None and names.role in ("item", "title")
    return Plan(shape, {"user": names} if names else {}, grid, swap != items_are_rows)


def _off_scale(columns: list[Column]) -> bool:
    """A first column of ids, or of how many ratings each row has, as in the Jester data."""
    first, *others = columns
    if not first.could_be_ids or len(others) < 2:
        return False
    ids = Column(0, "", tuple(cell for cell in first.cells if cell != "99"))
    return like_ids([ids], [column for column in others if not column.dates])


def _row_names(columns: list[Column], header: bool) -> Column | None:
    first = next((column for column in columns if column.filled), columns[0])
    named = [c for c in columns[:4] if c.filled and c.role in ("user", "item", "name", "title")]
    words = [c for c in columns if not c.numeric and not c.dates]
    if header and (not first.name or first.role in ("id", "user", "item")) and not first.repeats:
        numbering = not first.name and first.counts_rows
        return next(iter(named if numbering else ()), first)
    counted = [first] if _off_scale(columns) and not first.repeats else []
    return next(iter(named + [c for c in words if not c.gaps] + counted), None)
