"""A class hands in its sheets, and `mfplay grade` marks them. Right answers come from `fit`."""

import csv
import io
import json
import re
from pathlib import Path
from random import Random

import pytest

import mfplay
from lesson_files import HOMEWORKS
from mfplay.page.views import lesson as views
from mfplay.page.views import marks
from mfplay.page.workshop import Workshop
from mfplay.steps import finish
from mfplay.teaching.homework import personal
from scenes import scene_of

RUN = {"data": "music", "model": "als", "k": 2, "reg": 0.06, "epochs": 3}
GOAL = [{"figure": "heldout-rmse", "at-most": "target"}, {"figure": "k", "at-most": 3}]
LESSON = {
    "title": "A test",
    "homework": {"id": "test", "variants": 3, "vary": {"r": {"from": 1, "to": 5, "by": 0.5}}},
    "settings": RUN,
    "given": {"p1": 1, "q1": 2},
    "figures": {
        "target": {"figure": "heldout-rmse", "with": {"k": 1}},
        "two": {"figure": "heldout-rmse", "with": {}},
    },
    "steps": [
        {"text": "Only a word."},
        {"epoch": 1, "question": {"right": "number", "figure": "heldout-rmse", "within": 1e-5}},
        {"question": {"right": "number", "figure": "step-error", "within": 0, "points": 0.5}},
        {"question": {"right": "lowest", "options": [{"figure": "target"}, {"figure": "two"}]}},
        {"question": {"right": "goal", "goal": GOAL, "free": ["k"], "points": 2}},
        {"question": {"right": "written", "points": 3}},
        {"question": {"right": "function", "function": "sgd_step", "points": 4}},
    ],
}
PINNED = {
    "settings": {"seed": 1886, "split-seed": 1886},
    "given": {"p1": 1.2, "p2": 0.8, "q1": 1.5, "q2": 0.8, "r": 4.0},
}
STEP = """def sgd_step(r, p, q, lr, reg):
    e = r - p @ q
    return p + lr * (e * q - reg * p), q + lr * (e * p - reg * q)
"""


def right_answers(student):
    own = personal(LESSON["homework"], student)
    seed = own["settings"]["seed"]
    first = mfplay.fit(**RUN | {"epochs": 1}, seed=seed, split_seed=seed).curve[-1].heldout_rmse
    return [None, round(first, 5), own["given"]["r"] - 2, 1, {"k": "2"}, "Because.", STEP]


def sheet(student, answers, **more):
    head = {"format": "mfplay-answers", "version": 1, "homework": "test"}
    return json.dumps(head | {"student": student, "answers": answers} | more)


@pytest.fixture
def grade(cli, tmp_path):
    def run(sheets, *flags, lesson=LESSON):
        (tmp_path / "lesson.json").write_text(json.dumps(lesson))
        files = [tmp_path / f"{n}.json" for n in range(len(sheets))]
        for file, text in zip(files, sheets, strict=True):
            file.write_bytes(text if isinstance(text, bytes) else text.encode())
        done = cli("grade", tmp_path / "lesson.json", *files, *flags, "--csv")
        assert done.status == 0, done.err
        return list(csv.DictReader(io.StringIO(done.out, newline="")))

    return run


def points(row):
    return [row[f"step_{n}"] and float(row[f"step_{n}"]) for n in range(2, 8)]


def test_seeds_follow_the_name_however_it_is_typed():
    homework = HOMEWORKS["fit-and-tune"]["homework"]
    assert personal(homework, " zoe\u0308  ÄRGER") == personal(homework, "Zoë Ärger")
    # Sheets that are handed in would be marked wrongly if these ever changed.
    assert personal(homework, "Ada") == PINNED
    own = [personal(homework, f"s{n:04}") for n in range(200)]
    assert len({each["settings"]["seed"] for each in own}) == 20
    assert len({tuple(each["given"].values()) for each in own}) > 195
    assert {each["given"]["r"] for each in own} == {4, 4.5, 5}
    assert personal(homework | {"id": "next"}, "Ada")["settings"] != PINNED["settings"]


def test_each_student_is_marked_by_their_own_numbers(grade):
    ada = right_answers("Ada")
    other = next(
        name
        for name in "BCDEFGHIJ"
        if all(a != b for a, b in zip(right_answers(name)[1:3], ada[1:3], strict=True))
    )
    wrong = [None, ada[1] + 1e-4, None, 0, {"k": "0"}, None, None]
    rows = grade([sheet("Ada", ada), sheet(other, ada, total=99, seed=1), sheet("Eve", wrong)])
    assert list(map(points, rows)) == [[1, 0.5, 1, 2, "", ""], [0, 0, 1, 2, "", ""], [0] * 6]
    totals = [[float(row[name]) for name in ("total", "out_of", "to_mark")] for row in rows]
    assert totals == [[4.5, 11.5, 7], [3, 11.5, 7], [0, 11.5, 0]]
    assert [rows[0][n] for n in ("step_6_answer", "step_7_answer")] == ["Because.", STEP]
    assert [row["flags"] for row in rows] == [""] * 3


def test_a_bad_sheet_is_flagged_and_the_rest_are_marked(grade):
    good = right_answers("Ada")
    cheating = [None, "1", True, 7, {"k": "2", "heldout-share": "0"}, 3, ["x"]]
    flagged = {
        sheet("Ada", good): "later sheet",
        sheet(" ADA", [None] * 7): "Repeated: ADA",
        sheet("Bo", good)[:-9]: "damaged",
        b"\xff\x00PK": "damaged",
        "[" * 100_000: "damaged",
        sheet(" ", good): "damaged",
        sheet("Bo", good, version=2): "version 2",
        sheet("Bo", good, homework="other"): "another homework, “other”",
        sheet("Bo", good[1:]): "6 steps, not 7",
        sheet("Cy", cheating): "Step 5: the answer is damaged",
        sheet("Di", [None, 10**400, float("nan"), None, {"k": "-1"}, None, None]): "be trained",
    }
    rows = grade(list(flagged))
    assert [w for w, row in zip(flagged.values(), rows, strict=True) if w not in row["flags"]] == []
    marked = {row["student"]: float(row["total"]) for row in rows if row["student"]}
    assert marked == {"Ada": 4.5, "Cy": 0, "Di": 0}


def test_no_change_to_a_sheet_stops_the_marking(grade):
    random, good = Random(0), right_answers("Ada")
    odd = [None, True, -1, 2, 0.5, 1e999, "", "\ud800", [], {}, {"k": 2}, {"k": None}, {"k": "x"}]
    sheets = []
    for n in range(150):
        found = json.loads(sheet(f"s{n}", good))
        where = random.choice([found, found["answers"]])
        where[random.choice(list(found) if where is found else range(7))] = random.choice(odd)
        sheets.append(json.dumps(found))
    assert len(grade(sheets)) == 150


def test_students_text_stays_text(grade, cli, tmp_path):
    answers = [None] * 5 + ['=HYPERLINK("x"),\n"b"', None]
    [row] = grade([sheet("@SUM(1)\x1b[2J", answers)])
    assert (row["student"], row["step_6_answer"]) == ("'@SUM(1)\x1b[2J", f"'{answers[5]}")
    done = cli("grade", tmp_path / "lesson.json", tmp_path, "--csv", tmp_path / "marks.csv")
    assert re.fullmatch(r"@SUM\(1\) \[2J +0 / 11.5, 3 still to mark\n", done.out)
    assert (tmp_path / "marks.csv").read_text("utf-8-sig").startswith('"student","total"')


def test_a_folder_s_sheets_are_found_by_any_name_and_the_rest_are_named(grade, cli, tmp_path):
    grade([sheet("Ada", [None] * 7)])
    for file, student in ("BOB.JSON", "Bob"), ("cy.json.txt", "Cy"), ("di", "Di"):
        (tmp_path / file).write_text(sheet(student, [None] * 7))
    (tmp_path / "essay.pdf").write_bytes(b"%PDF\xff")
    (tmp_path / "late.json").mkdir()
    done = cli("grade", tmp_path / "lesson.json", tmp_path)
    assert [line.split()[0] for line in done.out.splitlines()] == ["Ada", "Bob", "Cy", "Di"]
    assert done.err == "Left out, as no answer sheets (1): essay.pdf.\n"
    empty = cli("grade", tmp_path / "lesson.json", tmp_path / "late.json", "--csv")
    assert (empty.status, empty.out) == (1, "") and "no answer sheet in" in empty.err


def test_code_runs_only_when_the_teacher_asks(grade, tmp_path):
    trace = tmp_path / "ran"
    programs = [f"open({str(trace)!r}, 'w')\n{STEP}", STEP.replace("r - p @ q", "p @ q - r")]
    programs.append(STEP.replace("e * q", "2 * e * q").replace("e * p", "2 * e * p"))
    sheets = [sheet(f"s{n}", [None] * 6 + [code]) for n, code in enumerate(programs)]
    assert [row["step_7"] for row in grade(sheets)] == [""] * 3 and not trace.exists()
    rows = grade(sheets, "--run-code")
    assert [float(row["step_7"]) for row in rows] == [4, 0, 4] and trace.exists()
    assert "mistake" in rows[1]["flags"] and "convention" in rows[2]["flags"]
    strict = json.loads(json.dumps(LESSON).replace('"points": 4', '"strict": true'))
    assert grade(sheets[2:], "--run-code", lesson=strict)[0]["step_7"] == "0"


def test_a_class_trains_each_run_once_and_none_past_a_limit(monkeypatch):
    trained, run_for = set(), Workshop.run_for

    def watched(self, choices):
        settings, run = yield from run_for(self, choices)
        trained.add((settings.k, run))
        return settings, run

    scene = scene_of(data="worked", model="mean")
    monkeypatch.setitem(vars(scene), "other_run", watched.__get__(Workshop()))
    answers = [None, 1, 1, 1, {"k": "50"}, None, None]
    finish(marks.table(scene, LESSON, [("", sheet(f"s{n}", answers)) for n in range(40)], []))
    assert sorted(k for k, run in trained if run.curve) == [1, 1, 1, 2, 2, 2]


def test_a_homeworks_data_lies_beside_it(grade, tmp_path):
    rows = [f"u{u},i{i},{1 + (u * i) % 5}" for u in range(9) for i in range(7)]
    (tmp_path / "own.csv").write_text("\n".join(["user,item,rating", *rows]))
    question = {"question": {"right": "number", "figure": "ratings", "within": 0}}
    settings = {"data": "own.csv", "model": "mean", "heldout-share": 0, "header": True}
    steps = [question, question | {"settings": {"data": "music"}}]
    music = len(mfplay.fit("music", model="mean", heldout_share=0).split.train)
    lesson = {"homework": {"id": "test"}, "settings": settings, "steps": steps}
    assert grade([sheet("Ada", [63, music])], lesson=lesson)[0]["total"] == "2"


def test_the_command_says_what_is_wrong_with_its_arguments(cli, tmp_path):
    file = tmp_path / "a.json"
    for text, why in (sheet("Ada", []), "not a homework"), ("{}", "not a homework"), ("{", "fault"):
        file.write_text(text)
        (other := tmp_path / "b.json").write_text(sheet("Ada", []))
        assert why in cli("grade", file, other).err
    assert "ends in .csv" in cli("grade", "fit-and-tune", "--csv", file, other).err
    assert file.read_text() == "{"


def test_the_manuals_sheet_is_marked_as_it_says(grade):
    manual = (Path(__file__).parents[2] / "docs/homework.md").read_text("utf-8")
    lesson, handed_in = re.findall(r"```json\n(.*?)```", manual, re.S)
    [row] = grade([handed_in], lesson=json.loads(lesson))
    assert (row["total"], row["out_of"], row["to_mark"], row["flags"]) == ("3", "5", "2", "")


@pytest.mark.lengthy
@pytest.mark.parametrize("count", [2, pytest.param(20, marks=pytest.mark.slow)])
def test_the_built_in_homework_is_fair_to_every_variant(count):
    lesson, scene = HOMEWORKS["fit-and-tune"], scene_of(data="worked", model="mean")
    own = {
        p["settings"]["seed"]: p for n in range(200) if (p := personal(lesson["homework"], str(n)))
    }
    _, best, cure, tune, *_ = (step["question"] for step in lesson["steps"])
    for each in list(own.values())[:count]:
        theirs = lesson | {
            "settings": lesson["settings"] | each["settings"],
            "given": each["given"],
        }

        def on(theirs=theirs, **settings):
            return theirs | {"screen": {"settings": settings}}

        met = [finish(views.reached(scene, on(reg=reg), tune["goal"])) for reg in (0.01, 0.09, 0.5)]
        assert met == [False, True, False]
        names = [best["figure"], "final", "new-p1", *(o["figure"] for o in cure["options"])]
        lowest, final, new_p1, *cures = finish(views.values(scene, on(), names)).values()
        assert lowest < final - 0.01
        assert sorted(cures)[1] - min(cures) > 0.002  # Three decimals show the winner.
        p1, p2, q1, q2, r = each["given"].values()
        assert new_p1 == pytest.approx(p1 + 0.1 * ((r - p1 * q1 - p2 * q2) * q1 - 0.2 * p1))


def test_a_page_setting_changes_no_mark(grade):
    shown = LESSON | {"settings": RUN | {"map-users": True, "at-epoch": 2}}
    [row] = grade([sheet("Ada", right_answers("Ada"))], lesson=shown)
    assert points(row)[:4] == [1, 0.5, 1, 2]


def test_a_function_is_marked_by_the_conventions_of_the_homeworks_preset(grade):
    question = {"right": "function", "function": "als_user", "strict": True}
    lesson = LESSON | {"settings": {"preset": "columbia"}, "steps": [{"question": question}]}
    code = """import numpy as np
def als_user(Q, r, reg):
    return np.linalg.solve(Q.T @ Q + reg * np.eye(Q.shape[1]), Q.T @ r)"""
    sheets = [sheet("Ada", [code]), sheet("Eve", [code.replace("reg *", "len(r) * reg *")])]
    assert [row["step_1"] for row in grade(sheets, "--run-code", lesson=lesson)] == ["1", "0"]
