"""Mark a class's answer sheets for a homework."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from mfplay.cli.terminal import printable
from mfplay.data.builtin import BUILT_IN
from mfplay.export.files import replacing
from mfplay.export.spreadsheet import csv_file, csv_lines
from mfplay.messages import Message, PlaygroundError
from mfplay.page.views import Scene, marks
from mfplay.page.workshop import Workshop
from mfplay.settings import Choices, check, names_in, public, updated
from mfplay.steps import Progress, Steps, finish
from mfplay.teaching.checking.apart import check_apart
from mfplay.teaching.homework import HOMEWORKS, Json
from mfplay.teaching.sheets import FORMAT, MOST_BYTES

_OF_OWN_DATA = names_in("data", "reading", "selection")
_OF_OWN_DATA += ["edits", "relevant", "rating_min", "rating_max"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = f"the homework's file, or {', '.join(HOMEWORKS)}"
    parser.add_argument("lesson", metavar="LESSON", help=about)
    about = "answer sheets, or folders of them"
    parser.add_argument("sheets", metavar="SHEETS", nargs="+", type=Path, help=about)
    about = "write the marks as CSV, to FILE or to standard output"
    parser.add_argument("--csv", metavar="FILE", nargs="?", const="-", help=about)
    about = "run the students' functions to check them. They can do whatever you can"
    parser.add_argument("--run-code", action="store_true", help=about)


def run(args: argparse.Namespace) -> None:
    if args.csv not in (None, "-") and not args.csv.lower().endswith(".csv"):
        raise PlaygroundError("marks.csv-name", name=args.csv)  # It may well be a sheet.
    path = HOMEWORKS.get(args.lesson, Path(args.lesson))
    files = [(str(file), _text(file)) for file in _sheets(args.sheets, path)]
    try:
        table = _marked(_homework(path), files, args.run_code)
    except PlaygroundError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, ZeroDivisionError) as error:
        # Sheets are checked as they are read. The check of a lesson's every field is the page's.
        raise PlaygroundError("marks.faulty", name=args.lesson, detail=repr(error)) from error
    rows = [[*row["cells"], " ".join(map(str, row["flags"]))] for row in table["rows"]]
    if args.csv == "-":
        sys.stdout.buffer.write(csv_lines([table["header"], *rows]))
        return
    if args.csv:
        with replacing(args.csv) as out:
            out.write(csv_file(table["header"], rows))
    for student, total, out_of, waiting, *_, file, flags in rows:
        score = f"{total:g} / {out_of:g}, {waiting:g} still to mark" if student else "not marked"
        print(printable(f"{student or file:30}  {score}  {flags}".rstrip()))


def _marked(lesson: Json, files: marks.Files, run_code: bool) -> marks.Table:
    # Every figure comes from another run, so this one only has to be quick.
    workshop, choices = Workshop(), Choices(data="worked", model="mean")
    settings, run = finish(workshop.run_for(choices))
    scene = Scene(choices, settings, run, 0, finish(run.history.model_at(0)), {}, workshop.run_for)
    checked = finish(_checked(marks.programs(scene, lesson, files) * run_code))
    return finish(marks.table(scene, lesson, files, checked))


def _checked(programs: Sequence[marks.Program]) -> Steps[list[tuple[int, str, str]]]:
    checked = []
    for n, (step, function, source, chosen) in enumerate(programs):
        yield Progress(Message("check.progress", n=n + 1, count=len(programs)), n / len(programs))
        [found] = check_apart(source, updated(check(chosen)), only=function)
        checked.append((step, source, str(found.verdict)))
    return checked


def _homework(path: Path) -> Json:
    """As the page has it once it is loaded: see web/lessons/load.ts."""
    found = json.loads(path.read_bytes())
    if not isinstance(found, dict) or not isinstance(found.get("homework"), dict):
        raise PlaygroundError("marks.no-homework", name=str(path), words=", ".join(HOMEWORKS))
    lesson: Json = {"settings": {}, "given": {}, "figures": {}} | found
    settings = lesson["settings"]
    files = [n for n in names_in("data") if (settings.get(n) or "films").lower() not in BUILT_IN]
    for name in files:
        if not urlsplit(settings[name]).scheme:
            settings[name] = str(path.parent / settings[name])
    changes = [step.get("settings", {}) for step in lesson["steps"]]
    for each in changes + [figure.get("with", {}) for figure in lesson["figures"].values()]:
        if "data" in files and each.get("data"):
            each |= dict.fromkeys(map(public, _OF_OWN_DATA)) | each
    return lesson


def _sheets(paths: list[Path], lesson: Path) -> list[Path]:
    """A folder's file counts if its name or its contents say so. Any other gets a mention."""
    sheets, others = [], []
    for path in paths:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            if file.resolve() == lesson.resolve():
                continue
            if file == path or ".json" in file.name.lower() or FORMAT in _text(file)[:200]:
                sheets.append(file)
            elif not file.name.startswith("."):
                others.append(file.name)
    if others:
        words = ", ".join(others[:10]) + ", …" * (len(others) > 10)
        print(printable(Message("marks.others", count=len(others), words=words)), file=sys.stderr)
    if not sheets:
        raise PlaygroundError("marks.no-sheets", name=", ".join(map(str, paths)))
    return sheets


def _text(file: Path) -> str:
    """Blank, and so flagged, if it cannot be a sheet."""
    if file.stat().st_size > MOST_BYTES:
        return ""
    return file.read_text("utf-8-sig", errors="replace")
