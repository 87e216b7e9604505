"""The whole loop: a teacher writes a homework, a student answers it, and the teacher marks it."""

import csv
import io
import json

from playwright.sync_api import expect

from driver import axe_faults
from mfplay.teaching.homework import personal
from scenes import scene_of

RUN = {"data": "music", "model": "als", "k": 1, "reg": 0.06, "epochs": 3}
STEP = """def sgd_step(r, p, q, lr, reg):
    e = r - p @ q
    return p + lr * (e * q - reg * p), q + lr * (e * p - reg * q)"""
DROP = """(element, files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, composed: true }));
}"""


def choose(playground, button, file):
    with playground.page.expect_file_chooser() as chooser:
        playground.click(button)
    chooser.value.set_files(file)


def add_step(playground, text, kind):
    playground.click("Add as a step")
    playground.page.get_by_role("textbox", name="Text", exact=True).fill(text)
    playground.page.get_by_role("combobox", name="Question").select_option(label=kind)


def write(playground, folder):
    page = playground.page
    page.get_by_label("Homework", exact=True).check()
    page.get_by_label("The homework's id").fill("Week 1")
    add_step(playground, "**RMSE** at $k_1 <2$? <img src=x> ![a](x) [b](javascript:1)", "A number")
    add_step(playground, "Which of `{a}` and {k}?", "A choice")
    for n, text in enumerate(["One", "Two"], 1):
        page.get_by_role("textbox", name=f"Option {n}").fill(text)
    page.get_by_label("Option 2 is right").check()
    add_step(playground, "Now it is {heldout-rmse}.", "Settings that reach a goal")
    page.get_by_role("checkbox", name="Factors (k)").check()
    playground.type("Factors (k)", 2)
    playground.click("Take the limit from the run on screen")
    page.get_by_label("Points", exact=True).fill("2.5")
    assert axe_faults(page) == []
    add_step(playground, "Why?", "A few sentences")
    add_step(playground, "Write it.", "A function")
    playground.click("Preview")
    expect(page.get_by_role("alert")).to_have_text("The lesson needs a title.")
    page.get_by_label("Title", exact=True).fill("Week 1")
    playground.click("Preview")
    expect(page.locator(".says")).to_contain_text("out of 6.5")
    playground.click("Back to the editor")
    return playground.download("Download", folder)


def test_a_homework_is_written_answered_and_marked(visit, cli, tmp_path):
    playground = visit("&".join(f"{name}={value}" for name, value in RUN.items()))
    page = playground.page
    playground.click("Lessons")
    playground.click("Write a lesson")
    lesson = write(playground, tmp_path)
    seeds = personal(json.loads(lesson.read_bytes())["homework"], "Zoë <i>")["settings"]
    own = json.loads(lesson.read_bytes())["steps"][0]["settings"] | seeds
    rmse = f"{scene_of(**own).run.curve[2].heldout_rmse:.4f}"

    playground.click("Lessons")
    choose(playground, "Open a file…", lesson)
    page.get_by_label("Name or id").fill("Zoë <i>")
    playground.click("Start")
    says = page.locator(".says")
    expect(says.locator("strong")).to_have_text("RMSE")
    expect(says.locator("mf-formula math").first).to_be_visible()
    expect(says).to_contain_text("<img src=x> !a [b](javascript:1)")
    expect(page.locator(".readout")).to_contain_text(rmse)
    expect(says).to_have_attribute("data-settled", "true")
    for typed in rmse, f"{rmse}x":  # A typo does not erase the answer.
        page.get_by_label("Your answer").fill(typed)
        page.get_by_label("Your answer").blur()
    playground.click("Next")
    expect(says).to_have_text("Which of {a} and 1?")
    playground.click("One")
    expect(page.locator("mf-lessons")).not_to_contain_text("Not quite")
    playground.click("Next")
    playground.type("Epochs", 4)
    playground.click("Put it back")
    playground.type("Factors (k)", 2)
    playground.click("Answer with these settings")
    playground.click("Next")
    page.get_by_label("Your answer").fill("=1+1 <b>")
    page.wait_for_function("JSON.stringify(sessionStorage).split('image/jpeg').length > 6")
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value("=1+1 <b>")
    playground.wait()
    playground.click("Next")
    page.get_by_label("Your answer").fill(STEP)
    assert axe_faults(page) == []
    page.get_by_role("button", name="Hand in").last.click()
    expect(says).to_contain_text("every question has an answer")
    sheet = playground.download("Download the answer sheet", tmp_path)
    report = playground.download("Download the report", tmp_path).read_text("utf-8")
    for part in "Zoë &lt;i&gt;", "=1+1 &lt;b&gt;", "<math", "data:image/jpeg", "k = 2":
        assert part in report
    assert rmse.rstrip("0") in report and sheet.name == "week-1-zoë-i.answers.json"

    playground.click("Change name")
    choose(playground, "Go on from my answer sheet…", sheet)
    expect(page.get_by_label("Your answer")).to_have_value(STEP)
    playground.click("Leave lesson")

    files = [[sheet.name, sheet.read_text("utf-8")], ["torn.answers.json", "{"]]
    page.locator(".stage").evaluate(DROP, files)
    expect(page.get_by_text("Now add the homework's own file.")).to_be_visible()
    page.locator(".drop").evaluate(DROP, [[lesson.name, lesson.read_text("utf-8")]])
    rows = page.locator("mf-dialogs-marks tbody tr")
    expect(rows).to_contain_text(["3.5 / 6.5", "damaged"])
    assert axe_faults(page) == []
    playground.click("Run the students' code")
    expect(rows.first).to_contain_text("4.5 / 6.5", timeout=60_000)
    in_page = playground.download("Download the marks (CSV)", tmp_path).read_text("utf-8-sig")
    by_command = cli("grade", lesson, sheet, "--run-code", "--csv").out
    ours, theirs = (next(csv.DictReader(io.StringIO(text))) for text in (in_page, by_command))
    assert ours == theirs | {"file": sheet.name}
    assert [ours[f"step_{n}"] for n in range(1, 6)] == ["1", "0", "2.5", "", "1"]


def test_a_lessons_number_is_that_of_its_step_and_its_file_opens_again(visit, tmp_path):
    playground = visit("lesson=write&data=miniature&model=als&k=1&epochs=3")
    page = playground.page
    add_step(playground, "The held-out error?", "A number")
    page.get_by_label("Title", exact=True).fill("Mine")
    page.get_by_label("Explanation").fill("- So\n- it is.")
    file = playground.download("Download", tmp_path)
    playground.click("Delete step")
    choose(playground, "Edit a file…", file)
    expect(page.get_by_role("combobox", name="Figure")).to_have_value("heldout-rmse")
    assert playground.download("Download", tmp_path / "again").read_bytes() == file.read_bytes()
    playground.click("Preview")
    expect(page.locator(".says")).to_have_attribute("data-settled", "true")
    playground.type("Factors (k)", 2)
    rmse = scene_of(data="miniature", model="als", k=1, epochs=3).run.curve[2].heldout_rmse
    page.get_by_label("Your answer").fill(f"{rmse:.3f}")
    playground.click("Answer")
    expect(page.locator(".says")).to_contain_text("You were right.")
    expect(page.locator(".says li")).to_have_text(["So", "it is."])
