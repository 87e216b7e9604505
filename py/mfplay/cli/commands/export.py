"""Write the playground into a folder, for any web server to host."""

import argparse
from pathlib import Path

from mfplay.hosting.files import export
from mfplay.messages import Message


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help=str(Message("site.folder.help")))


def run(args: argparse.Namespace) -> None:
    print(Message("site.exported", count=export(args.folder), folder=str(args.folder)))
