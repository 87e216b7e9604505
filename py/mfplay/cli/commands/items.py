"""List the items, or a selection of them, with their ratings' figures and what was learned."""

import argparse
import json
import sys

from mfplay.arrays import chunks
from mfplay.cli.options import add_settings
from mfplay.cli.tables import aligned, print_csv
from mfplay.cli.training import train_or_fail
from mfplay.messages import Message
from mfplay.steps import Progress, Steps, finish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--csv", action="store_true", help="print the result as CSV")
    add_settings(parser)


def run(args: argparse.Namespace) -> None:
    fitted = train_or_fail(args)
    rows = fitted.items()
    if args.json:
        print(json.dumps(rows))
    elif not rows:
        print(Message("error.select.empty"), file=sys.stderr)
    elif args.csv:
        print_csv(list(rows[0]), (list(row.values()) for row in rows), len(rows))
    else:
        # Of the factors, only one that sorts the list.
        names = [n for n in rows[0] if not n[1:].isdigit() or n == f"f{fitted.settings.sort}"]
        print(aligned(finish(_cells(rows, names)), left=("item", "title", "genres")))


def _cells(rows: list[dict[str, object]], names: list[str]) -> Steps[list[dict[str, str]]]:
    cells = []
    for part in chunks(len(rows), 1000):
        cells += [{name: _text(row[name]) for name in names} for row in rows[part]]
        yield Progress(Message("progress.working"), part.start / len(rows))
    return cells


def _text(cell: object) -> str:
    return f"{cell:.3f}" if isinstance(cell, float) else "" if cell is None else str(cell)
