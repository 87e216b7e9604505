"""Where a table starts, whether it has a header, and whether it is a list or a grid."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest

from mfplay.data.readers.dates import looks_like_date
from mfplay.data.readers.names import role_of
from mfplay.data.readers.numbers import is_blank, looks_numeric
from mfplay.data.readers.table import Row, Table, question
from mfplay.messages import PlaygroundError
from mfplay.settings import Settings


@dataclass
class Column:
    """A column's name, if it has one, and its first cells."""

    place: int
    name: str
    cells: tuple[str, ...]

    @cached_property
    def role(self) -> str | None:
        # The corner of a grid may say "user \ film".
        return role_of(self.name) or role_of(re.split(r"[\\/]", self.name)[0])

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if not is_blank(cell)]

    @cached_property
    def numbers(self) -> list[float]:
        plain = (cell.replace(",", ".") for cell in self.filled)
        return [float(cell) for cell in plain if re.fullmatch(r"-?\d+\.?\d*([eE][-+]\d\d)?", cell)]

    @cached_property
    def dates(self) -> bool:
        if self.numbers:
            return all(number > 3e8 for number in self.numbers)
        return bool(self.filled) and all(map(looks_like_date, self.filled[:3]))

    @cached_property
    def numeric(self) -> bool:
        """A stray word does not change that. It is reported later, with its line."""
        mostly = 2 * sum(map(looks_numeric, self.filled)) >= len(self.filled)
        return mostly and (bool(self.numbers) or not self.dates)

    @property
    def gaps(self) -> bool:
        return len(self.filled) < len(self.cells)

    @property
    def whole(self) -> bool:
        return self.numeric and all(number.is_integer() for number in self.numbers)

    @property
    def could_be_ids(self) -> bool:
        return self.whole and len(self.filled) > 0.9 * len(self.cells)

    @property
    def repeats(self) -> bool:
        return len(set(self.filled)) < len(self.filled)

    @property
    def counts_rows(self) -> bool:
        steps = [number - row for row, number in enumerate(self.numbers)]
        return not self.gaps and len(steps) > 1 and set(steps) in ({0}, {1})


@dataclass
class Outline:
    columns: list[Column]
    header: bool
    first_line: int  # of the rows below the header
    titles: int  # rows above the table


def outline(table: Table, settings: Settings, header: bool | None = None) -> Outline:
    rows = [row for row in table.head() if row.line > (settings.skip_lines or 0)]
    if not rows:
        raise PlaygroundError("error.read.nothing", file=table.name)
    stated = (settings.header, table.found.get("header"), header)
    header = next((bool(answer) for answer in stated if answer is not None), None)
    titles = 0 if settings.skip_lines is not None else _count_titles(rows)
    first, *rest = rows[titles:]
    names = first.cells[first.cells[0] == "#" and table.found.get("separator") == "space" :]
    if header is None and len(names) > 2 and names == list(map(str, range(len(names)))):
        # pandas numbers unnamed columns, but user 0 may also have given item 1 a 2.
        if len(names) == 3:
            raise question("header", "header", ["true", "false"], file=table.name)
        header = True
    if header is None:
        header = _is_header(names, _columns([], rest))
    if not header:
        return Outline(_columns([], [first, *rest]), False, first.line, titles)
    return Outline(_columns(_completed(names, rest), rest), True, first.line + 1, titles)


def _completed(names: list[str], rows: list[Row]) -> list[str]:
    """R leaves out the heading of its row names, and a blank last heading was trimmed."""
    body = _columns([], rows)
    if len(body) != len(names) + 1 or not all(names):
        return names
    first, last = body[0], body[-1]
    if not (last.numeric or first.counts_rows) and body[-2].numeric:
        return [*names, ""]
    listed = {"user", "item"} <= set(map(role_of, names))
    return (
        ["", *names] if not (first.repeats or first.gaps) and (first.whole or not listed) else names
    )


def _columns(names: list[str], rows: list[Row]) -> list[Column]:
    cells = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
    # Below a header, cells beyond it are a fault that `Table.body` reports.
    width = len(names) or len(cells)
    cells += [("",) * len(rows)] * (width - len(cells))
    return [Column(n, names[n] if names else "", cells[n]) for n in range(width)]


def _count_titles(rows: list[Row]) -> int:
    filled = [[cell for cell in row.cells if cell] for row in rows[:31]]
    for number, cells in enumerate(filled):
        if _names_columns(cells):
            return number
    usual = sorted(map(len, filled))[len(filled) // 2]
    for number, (cells, below) in enumerate(pairwise(filled)):
        words = not any(map(looks_numeric, cells))
        alone = len(cells) == 1 and words and (bool(rows[number].cells[0]) or usual > 2)
        before_header = len(cells) < len(below) and not any(map(looks_numeric, below))
        if not (
            alone
            or cells[0].startswith(("# ", "%"))
            or cells[0] == "#"
            or (before_header and usual > 2)
        ):
            return number
    return 0 if usual == 1 else len(filled) - 1


def _names_columns(cells: list[str]) -> bool:
    roles = set(map(role_of, cells[:40]))
    return len(roles & {"user", "item", "rating", "count", "id", "title", "genres"}) > 1 and (
        not any(map(looks_numeric, cells))
        and 2 * sum(role_of(c) is None for c in cells[:6]) <= len(cells)
    )


def _is_header(names: list[str], below: list[Column]) -> bool:
    if not names or not below:
        return not any(map(looks_numeric, names))
    if _names_columns(names):
        return True
    corner = names[0]
    blanks = [column for name, column in zip(names, below, strict=False) if not name]
    if len(blanks) == 1 and not blanks[0].gaps and not (corner and any(map(looks_numeric, names))):
        return True
    if len(corner) > 1 and Column(0, corner, ()).role and corner not in below[0].cells:
        return True
    over_numbers = [
        name
        for name, column in zip(names, below, strict=False)
        if column.numeric and column.filled and not is_blank(name)
    ]
    return 2 * sum(map(looks_numeric, over_numbers)) < len(over_numbers)


def is_grid(table: Table, shape: Outline, settings: Settings) -> bool:
    if layout := settings.layout or table.found.get("layout"):
        return layout == "grid"
    columns = [column for column in shape.columns if column.name or column.filled]
    if settings.item_column or settings.rating_column or _named_as_list(columns):
        return False
    # A long number in the first columns is an id, such as an ISBN, and not a date.
    undated = [c for c in columns if not c.dates or (c.place < 2 and c.numeric)]
    if len(undated) < 2:
        return False
    first, second, *others = undated
    blank_corner = shape.header and not shape.columns[0].name
    if first.counts_rows and (blank_corner or not shape.header) and len(others) == 2:
        # Row numbers, as pandas and R write them, before a list or a grid of three items.
        ids = all(column.could_be_ids or not column.numeric for column in undated[1:3])
        if ids and (not second.numeric or like_ids(undated[1:3], undated[3:])):
            return False
    if blank_corner and (second.numeric or not first.counts_rows):
        return True
    # In a large shuffled list, no user need repeat among the first rows.
    items_second = 0 < len(others) < 3 and second.could_be_ids and second.role != "age"
    if items_second and shape.header and like_ids([second], others):
        return False
    words = [column for column in undated if not column.numeric]
    one_names_rows = shape.header and len(words) == 1 and not words[0].repeats
    if one_names_rows and (len(others) > 1 or not words[0].name):
        return True
    if not second.numeric:  # two columns of names: user and item, or a form's name and address
        several = sum(column.numeric for column in others) > 1
        return shape.header and several and not (first.repeats or second.repeats)
    if len(undated) < len(columns) and not shape.header:
        return False
    if any(column.numeric and not column.could_be_ids for column in (first, second)):
        return True
    if not others:
        return first.role == "name" and not first.repeats
    if shape.header and (not first.repeats or len(others) > 2):
        return True
    if not first.numeric:
        return not first.repeats and len(others) > 1
    return _numbers_are_grid(table, undated)


def _named_as_list(columns: list[Column]) -> bool:
    # u, i and r are a list's columns, unless the whole alphabet is there.
    roles = {column.role for column in columns if len(column.name) > 1 or len(columns) < 6}
    found = len(roles & {"user", "item", "rating", "count"}) + bool(roles & {"title", "name"})
    # Among a wide grid's many titles, one may well be "The Artist" or "Count".
    rated = len(columns) < 30 and bool(roles & {"rating", "count"})
    return (
        found > 1
        and len(columns) < 100
        and (len(columns) < 4 or rated or {"user", "item"} <= roles)
    )


def like_ids(columns: list[Column], ratings: list[Column]) -> bool:
    """Whether these columns go far beyond the scale of the ratings."""
    highest = max((n for column in ratings for n in column.numbers if n != 99), default=0)
    return any(number > max(2 * highest, 10) for column in columns for number in column.numbers)


def _numbers_are_grid(table: Table, columns: list[Column]) -> bool:
    """Whole numbers in the first two columns may be ids, or the first two items' ratings."""
    first, second, *others = columns
    pairs = list(zip(first.cells, second.cells, strict=True))
    large = like_ids([first, second], others)
    if len(others) == 1 and (large or len(set(pairs)) > 0.8 * len(pairs)):
        return False
    if len(others) > 2 and (not large or first.counts_rows):
        return True
    raise question("layout", "layout", ["list", "grid"], file=table.name)
