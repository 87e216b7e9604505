"""Marks a class's answer sheets, for the page and for `mfplay grade`.

Each student's right answers are worked out again from their name, by the lesson bar's own judge.
No student's code runs here: whoever asks runs the `programs` apart, and hands in their verdicts.
"""

from collections import Counter
from typing import NamedTuple, TypedDict

from mfplay.messages import Message, PlaygroundError
from mfplay.page.views import Scene
from mfplay.page.views.lesson import reached, verdict
from mfplay.settings import check, names_in, with_preset
from mfplay.steps import Progress, Steps, quietly
from mfplay.teaching.homework import POINTS, Json, identity, personal, questions
from mfplay.teaching.sheets import Answer, Sheet, fits, read_sheet

Files = list[tuple[str, str]]  # each one's name and text
Cell = str | float | None
_TEXTS = ("written", "function")


class Program(NamedTuple):
    step: int
    function: str
    source: str
    settings: dict[str, str]


class Row(TypedDict):
    cells: list[Cell]
    flags: list[Message]  # for the last column


class Table(TypedDict):
    header: list[str]
    rows: list[Row]  # one for each file, in their order


def programs(scene: Scene, lesson: Json, files: Files) -> list[Program]:
    """Each different answer to a question that asks for a function."""
    found = {}
    for sheet in _read(lesson, files)[0].values():
        for n, question in questions(lesson).items():
            source = sheet.answers[n]
            if question["right"] == "function" and fits(question, source):
                settings = lesson["settings"] | lesson["steps"][n].get("settings", {})
                found[n, source] = Program(n, question["function"], str(source), _model(settings))
    return list(found.values())


def table(
    scene: Scene, lesson: Json, files: Files, checked: list[tuple[int, str, str]]
) -> Steps[Table]:
    """`checked` has the step, the source and the verdict of each program that was run."""
    asked, verdicts = questions(lesson), {(n, source): found for n, source, found in checked}
    texts = [n for n in asked if asked[n]["right"] in _TEXTS]
    worth = {n: question.get("points", POINTS) for n, question in asked.items()}
    header = ["student", "total", "out_of", "to_mark", *(f"step_{n + 1}" for n in asked)]
    header += [*(f"step_{n + 1}_answer" for n in texts), "file", "flags"]
    sheets, rows = _read(lesson, files)
    own = {at: personal(lesson["homework"], sheet.student) for at, sheet in sheets.items()}

    # Students with the same seeds come together, while their runs are still kept.
    for done, at in enumerate(sorted(sheets, key=lambda at: own[at]["settings"]["seed"])):
        yield Progress(Message("marks.progress", n=done + 1, count=len(sheets)), done / len(sheets))
        student, answers = sheets[at]
        theirs = lesson | {part: lesson[part] | values for part, values in own[at].items()}
        marks: dict[int, float | None] = {}
        for n in asked:
            right, flag = yield from quietly(_judge(scene, theirs, n, answers[n], verdicts))
            marks[n] = None if right is None else worth[n] * right
            rows[at]["flags"] += [flag] if flag else []
        total = round(sum(mark or 0 for mark in marks.values()), 9)
        waiting = round(sum(worth[n] for n in asked if marks[n] is None), 9)
        rows[at]["cells"] = [student, total, round(sum(worth.values()), 9), waiting]
        rows[at]["cells"] += marks.values()
        rows[at]["cells"] += [str(answers[n]) if fits(asked[n], answers[n]) else "" for n in texts]
    for row, (name, _) in zip(rows, files, strict=True):
        row["cells"] += [*[None] * (len(header) - 2 - len(row["cells"])), name]
    return {"header": header, "rows": rows}


def _read(lesson: Json, files: Files) -> tuple[dict[int, Sheet], list[Row]]:
    """The sheets to be marked, by their file's position, and every file's row so far."""
    sheets: dict[int, Sheet] = {}
    rows: list[Row] = [{"cells": [], "flags": []} for _ in files]
    first: dict[str, int] = {}
    repeats = Counter[int]()
    for at, (_, text) in enumerate(files):
        try:
            sheet = read_sheet(lesson, text)
        except PlaygroundError as error:
            rows[at]["flags"].append(error.message)
            continue
        earlier = first.setdefault(identity(sheet.student), at)
        if earlier == at:
            sheets[at] = sheet
        else:
            # Its row names nobody, or a gradebook would put its blank over the mark.
            flag = Message("sheet.repeated", student=sheet.student, file=files[earlier][0])
            rows[at]["flags"].append(flag)
            repeats[earlier] += sheet.answers != sheets[earlier].answers
    for at in +repeats:
        rows[at]["flags"].append(Message("sheet.rivalled"))
    return sheets, rows


def _judge(
    scene: Scene, lesson: Json, n: int, answer: Answer, verdicts: dict[tuple[int, str], str]
) -> Steps[tuple[bool | None, Message | None]]:
    """Whether it is right, or None if that is left to the teacher, and anything to tell them."""
    step = lesson["steps"][n]
    question, settings = step["question"], step.get("settings", {})
    if answer is None:
        return False, None
    if not fits(question, answer):
        return False, Message("sheet.answer", step=n + 1)
    if isinstance(answer, str):
        found = verdicts.get((n, answer))
        if found is None:
            return None, None
        right = found == "same" or (found == "convention" and not question.get("strict"))
        return right, None if found == "same" else Message(f"sheet.code.{found}", step=n + 1)
    if isinstance(answer, dict):
        chosen = lesson | {"screen": {"settings": settings | answer}}
        try:
            return (yield from reached(scene, chosen, question["goal"])), None
        except PlaygroundError:
            return False, Message("sheet.settings", step=n + 1)
    shown = lesson | {"screen": {"settings": settings, "epoch": step.get("epoch")}}
    judged = (yield from verdict(scene, shown, question, answer, []))["right"]
    return judged, Message("sheet.unjudged", step=n + 1) if judged is None else None


def _model(settings: Json) -> dict[str, str]:
    """Only these decide what a function should compute, whether typed or set by a preset."""
    wanted = names_in("preset", "model", "scoring")
    given = check({n: value for n, value in settings.items() if n.replace("-", "_") in wanted})
    return {name: str(value) for name, value in with_preset(given).items() if name in wanted}
