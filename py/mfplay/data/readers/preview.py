"""The table as the plan sees it, for the user to look at and to change."""

from mfplay.data.ratings import ColumnSeen, Preview, Ratings, RowSeen, Understood
from mfplay.data.readers.column import Column
from mfplay.data.readers.plan import SINGLE, Plan
from mfplay.data.readers.table import Row, Table
from mfplay.settings import Settings, names_in

_FIRST_COLUMNS, _LAST_COLUMNS, _FIRST_ROWS, _LAST_ROWS = 50, 8, 5, 3


def understood(
    ratings: Ratings, table: Table, plan: Plan, settings: Settings, plain: bool
) -> Understood:
    options = {name: getattr(settings, name) for name in names_in("reading")}
    options |= {name: value for name, value in table.found.items() if value is not None}
    shown = preview(table, plan)
    options |= {"layout": shown["layout"], "header": plan.shape.header, "kind": ratings.source.kind}
    for role in SINGLE:
        if len(columns := plan.having(role)) == 1 and not (plan.grid and role == "rating"):
            options[f"{role}_column"] = columns[0].label
    seen = shown["columns"][:_FIRST_COLUMNS]
    return Understood(ratings, options, seen, shown, plain)


def preview(table: Table, plan: Plan) -> Preview:
    """Both ends of the table, where the odd columns and rows usually are, and any in doubt."""
    shape = plan.shape
    end = max((column.place for column in shape.used), default=0) + 1
    columns = [
        column
        for column in shape.columns[:end]
        if not _FIRST_COLUMNS <= column.place < end - _LAST_COLUMNS or column in plan.stated
    ]
    swapped = {"user": "item", "item": "user"} if plan.swap else {}
    roles = {c: swapped.get(role, role) for c, role in plan.roles.items() if role != "ignored"}

    head = table.head()
    above = [row for row in head if row.line < shape.first_line]
    header = shape.pivot or (above[-1].line if shape.header and above else None)
    body = [row for row in head if row.line >= shape.first_line]
    marked = [row for row in body if row.line in plan.rows or row.line in table.doubted]
    last = (table.tail or body * (len(body) < 50))[-_LAST_ROWS:] * (plan.grid or len(body) < 9)
    rows = [*above[-4:], *body[:_FIRST_ROWS], *marked[:10], *last]
    if not table.shape:  # where several rows may come from one line
        rows = sorted({row.line: row for row in rows}.values())

    def role_of(line: int) -> str:
        if line < shape.first_line:
            return "header" if line == header else "ignored"
        return "ignored" if plan.rows.get(line) in ("ignored", "summary") else "rating"

    def cell(row: Row, column: Column) -> str:
        text = row.cells[column.place] if column.place < len(row.cells) else ""
        return (plan.headings.get(column, text) if row.line == header else text)[:80]

    return Preview(
        file=table.name,
        layout="baskets" if table.shape == "baskets" else "grid" if plan.grid else "list",
        unfolded=bool(table.shape),
        columns=[
            ColumnSeen(
                name=c.label, heading=c.name, role=roles.get(c), cells=list(c.cells[:_FIRST_ROWS])
            )
            for c in columns
        ],
        hidden=end - len(columns),
        rows=[
            RowSeen(
                line=row.line,
                role=role_of(row.line),
                cells=[cell(row, column) for column in columns],
            )
            for row in rows
        ],
    )
