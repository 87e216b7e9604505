"""Text that any terminal or pipe can take."""

import sys
from io import TextIOWrapper


def printable(text: object) -> str:
    """Names come from files, and must not steer the terminal or break a line."""
    return "".join(c if c.isprintable() else " " for c in str(text))


def escape_what_cannot_be_encoded() -> None:
    """On Windows a pipe has the local code page, in which there is no λ."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
