"""Names that a spreadsheet would run or rewrite are written with a leading apostrophe."""

import re

_RISKY = re.compile(
    r"""[-=+@\t\r']                       # a formula, or the apostrophe itself
    | (?! (0|[1-9]\d{0,10}) \Z )          # A short whole number comes back as it was,
      \.? \d [-\d.,:/%]* (e[-+]?\d+)? \Z  # but not 007, 1.50, 1e5, 3/4 or an ISBN.
    | (true|false) \Z""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def escape(name: str) -> str:
    return f"'{name}" if _RISKY.match(name) else name


def unescape(cell: str) -> str:
    """Undoes `escape`. Any other apostrophe, as in 'Til There Was You, belongs to the name."""
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell, 1) else cell
