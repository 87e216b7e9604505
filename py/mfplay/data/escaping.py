"""Names that a spreadsheet would run as formulas are written with a leading apostrophe."""

_RISKY = ("=", "+", "-", "@", "\t", "\r", "'")


def escape(name: str) -> str:
    return f"'{name}" if name.startswith(_RISKY) else name


def unescape(cell: str) -> str:
    """Undoes `escape`. Any other apostrophe, as in 'Til There Was You, belongs to the name."""
    return cell[1:] if cell.startswith("'") and cell.startswith(_RISKY, 1) else cell
