"""Checking and training a student's code, and scoring their results, as they would do it."""

import json

from playwright.sync_api import expect

import mfplay
from driver import axe_faults
from hosts import recipe

STEP = """def sgd_step(r, p, q, lr, reg):
    e = r - np.dot(p, q)
    return p + lr * (2 * e * q - reg * p), q + lr * (2 * e * p - reg * q)
"""
SMALL = {"train_share": 0.05, "k": 2, "epochs": 3, "lr": 0.02, "reg": 0.1}
LINK = "&".join(f"{name.replace('_', '-')}={value}" for name, value in SMALL.items())


def paste(playground, panel, text):
    playground.panel(panel).get_by_role("textbox").click()
    playground.page.keyboard.press("Control+a")
    playground.page.keyboard.insert_text(text)
    playground.forget_events()
    playground.click("Run")


def test_a_check_hints_reveals_and_matches(visit):
    playground = visit(f"tab=check&{LINK}")
    panel = playground.panel("check")
    playground.click("A loss")
    playground.click("Run")
    expect(panel).to_contain_text("Look at the penalty")
    expect(panel).not_to_contain_text("Blanks are taken")
    playground.click("Show the cause")
    for text in "Blanks are taken", "is not squared", "e[0, 0] = 4 − (0.5·2 + 1·0.5) = 2.5":
        expect(panel).to_contain_text(text)
    assert axe_faults(playground.page) == []

    paste(playground, "check", STEP)
    playground.click("Use these settings")
    playground.wait()
    assert {"lr=0.04", "reg=0.05", "biases=false"} <= set(playground.page.url.split("&"))

    paste(playground, "check", "def sgd_step(r, p, q, lr, reg):\n    while True: pass")
    expect(panel.locator("[data-verdict=error]")).to_contain_text("endless loop", timeout=40_000)

    paste(playground, "check", "def mine(r, Q):\n    return np.linalg.pinv(Q) @ r")
    expect(panel).to_contain_text("no function to check")
    panel.get_by_text("what if my arguments differ").click()
    playground.click("Wrap: als_user")
    playground.click("Run")
    expect(panel.locator("[data-verdict=mistake]")).to_contain_text("als_user")


def test_code_and_results_drive_the_page_until_they_are_stopped(visit, tmp_path):
    playground = visit(f"tab=own&{LINK}")
    page, panel = playground.page, playground.panel("own")

    def twin(k):
        return mfplay.fit(**SMALL | {"k": k, "lr": 0.04, "reg": 0.05}, biases=False)

    def is_like(fitted, done):
        return abs(done["heldoutRmse"] - fitted.heldout_rmse[-1]) < 1e-9

    paste(playground, "own", STEP)
    assert is_like(twin(2), playground.wait())
    fitted = twin(3)
    assert is_like(fitted, playground.set(k=3))
    expect(page.get_by_label("Model", exact=True)).to_contain_text("Your code")
    expect(playground.panel("map")).to_contain_text("↑")
    expect(playground.panel("map").locator(".problem")).to_have_count(0)
    assert axe_faults(page) == []
    playground.click("Evaluate")
    playground.click("Pin this run")
    playground.click("Code")

    paste(playground, "own", STEP.replace("np.dot", "dot"))
    assert "Line 2: NameError" in playground.wait("mf-error")["message"]
    expect(panel.locator(".fault")).to_contain_text("dot(p, q)")

    fitted.export(tmp_path, only=["factors"])
    factors = tmp_path / "factors.csv"
    factors.write_text(factors.read_text("utf-8-sig"), "utf-16")
    playground.forget_events()
    panel.locator("input[type=file]").set_input_files(factors)
    assert is_like(fitted, playground.wait())
    playground.click("Evaluate")
    for text in "Your code", "Your results":
        expect(playground.panel("compare")).to_contain_text(text)
    playground.click("Code")

    paste(playground, "own", STEP.replace("    e =", "    while True: pass\n    e ="))
    expect(panel).to_contain_text("“Your code")
    link = page.url
    playground.click("Stop")
    assert playground.wait()["heldoutRmse"] < 1.2
    if len(page.workers) > 1:  # Chromium gives a busy worker a moment to end by itself
        with page.workers[1].expect_event("close"):
            pass

    playground.forget_events()
    page.goto(link)
    assert "no link or file brings back" in playground.wait("mf-error")["message"]
    playground.wait()
    assert len(page.workers) == 1


def test_a_second_run_gets_a_new_worker_which_goes_with_the_panel(visit):
    playground = visit(f"tab=own&{LINK}")
    page = playground.page
    endless = "while True: pass\n"
    with page.expect_worker():
        paste(playground, "own", endless)
    with page.expect_worker() as second:
        playground.panel("own").get_by_role("textbox").press("Control+Enter")
    expect(page.get_by_role("button", name="Stop", exact=True)).to_be_enabled()
    with second.value.expect_event("close", timeout=10_000):
        playground.click("Train")


def test_a_lessons_own_file_follows_the_run_to_the_students_worker(visit, host, tmp_path):
    rows = [f"u{n % 5},i{n % 4},{n % 3 + 1}" for n in range(17)]
    (tmp_path / "class.csv").write_text("\n".join(["user,item,rating", *rows]))
    lesson = json.loads(recipe("The file", doc="lessons.md")[0])
    lesson["settings"] = {"data": "class.csv", "heldout-share": 0, "panels": "own", "epochs": 2}
    lesson["figures"] = {"count": {"figure": "ratings", "with": {"k": 2}}}
    lesson["steps"] = [{"text": "It has {count} ratings.", "settings": {"data": "worked"}}]
    (tmp_path / "own.json").write_text(json.dumps(lesson))
    playground = visit(f"lesson={host()}own.json")
    bar = playground.page.locator("mf-lessons")
    expect(bar).to_contain_text("It has 17 ratings.")
    paste(playground, "own", STEP)
    playground.wait()
    playground.set(epochs=3)  # by when the figure has been asked for again
    expect(bar).to_contain_text("It has 17 ratings.")
    assert bar.locator(".problem").all_inner_texts() == []
