"""Tables and histograms, as text."""

import sys
from collections.abc import Collection, Iterable

from mfplay.cli.terminal import printable
from mfplay.data.summary import Bar
from mfplay.export.spreadsheet import BOM, Row, csv_steps
from mfplay.steps import finish


def aligned(rows: list[dict[str, str]], left: Collection[str]) -> str:
    """Columns that are empty throughout are left out."""
    columns = []
    for name in rows[0]:
        cells = [printable(row[name]) for row in rows]
        if any(cells):
            align = str.ljust if name in left else str.rjust
            width = max(map(len, [name, *cells]))
            columns.append([align(cell, width) for cell in [name, *cells]])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def right_aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)).rstrip() for row in rows]


def print_csv(header: Row, rows: Iterable[Row], count: int) -> None:
    sys.stdout.buffer.write(finish(csv_steps(header, rows, count)).removeprefix(BOM))


def bar_lines(bars: list[Bar]) -> list[str]:
    tallest, lines = max(bar["count"] for bar in bars), []
    for bar in bars:
        span = f"{bar['low']:.4g}" + f" to {bar['high']:.4g}" * (bar["high"] > bar["low"])
        lines.append(f"{span:>16}  {'#' * round(40 * bar['count'] / tallest)} {bar['count']:,}")
    return lines
