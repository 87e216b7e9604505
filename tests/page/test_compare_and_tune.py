"""Comparing runs and sweeping settings, as a student would."""

import csv
from statistics import fmean, stdev

import pytest
from playwright.sync_api import expect

import mfplay
from driver import axe_faults
from mfplay.api import tune

WATCH_QUESTIONS = """({ store }) => {
  const ask = store.ask.bind(store);
  window.asked = [];
  store.ask = (view, ...rest) => {
    asked.push({ view, busy: store.training.busy.peek() });
    return ask(view, ...rest);
  };
}"""


def assert_accessible(page):
    assert axe_faults(page) == []
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function("document.documentElement.scrollWidth <= 375")
    page.set_viewport_size({"width": 1280, "height": 720})


def expect_scores(row, **scores):
    for name, score in scores.items():
        expect(row.locator(f'[data-score="{name}"]')).to_have_text(f"{score:.4f}")


def test_pinning_adopting_and_repeating(visit):
    playground = visit("tab=compare&data=music&model=als&k=2&epochs=4")
    page, panel = playground.page, playground.panel("compare")
    rows = panel.get_by_role("group", name="Held-out scores of each run").locator("tbody tr")
    two, one = (mfplay.fit("music", model="als", k=k, epochs=4) for k in (2, 1))
    report = two.evaluate()
    ranking = {name: report.ranking[name] for name in ("precision", "recall", "ndcg")}
    expect_scores(rows.nth(0), rmse=report.rmse, mae=report.mae, **ranking)
    expect_scores(rows.nth(1), ndcg=report.popular["ndcg"])
    expect(panel.locator("[data-basis]")).to_have_text(str(report.basis))

    playground.click("Pin this run")
    playground.click("Pinned")
    expect(rows).to_have_count(3)
    page.locator("mf-panels-compare").evaluate(WATCH_QUESTIONS)
    for k in 5, 4, 3, 1:
        playground.type("Factors (k)", k)
    expect_scores(rows.nth(0), rmse=one.heldout_rmse[-1], mae=one.evaluate().mae)
    reports = [each for each in page.evaluate("asked") if each["view"] == "compare.current"]
    assert {each["busy"] for each in reports} == {False}
    expect(rows.nth(2).locator("small")).to_have_text("k = 2")
    chart = panel.locator('[data-chart="compare"]')
    expect(chart).to_contain_text("A Factors by ALS")
    panel.get_by_role("checkbox", name="A", exact=True).uncheck()
    expect(chart).not_to_contain_text("A Factors by ALS")

    playground.click("Repeat over seeds")
    fits = (mfplay.fit("music", model="als", k=2, epochs=4, seed=seed) for seed in range(5))
    scores = [fitted.heldout_rmse[-1] for fitted in fits]
    repeated = panel.get_by_role("listitem").nth(1)
    expect(repeated).to_contain_text(f"{fmean(scores):.4f} ± {stdev(scores):.4f}")
    expect(repeated).to_contain_text("A is better by")

    playground.click("Step back")
    expect_scores(rows.nth(0), mae=mfplay.fit("music", model="als", k=1, epochs=3).evaluate().mae)

    playground.set(split_seed=5)
    expect(rows).to_have_count(2)
    apart = panel.get_by_role("group", name="Pins from another test").locator("tbody tr")
    expect(apart).to_contain_text("Split seed: 0")
    assert_accessible(page)
    playground.forget_events()
    apart.locator('[data-score="rmse"]').click()
    assert playground.wait()["heldoutRmse"] == pytest.approx(report.rmse)
    playground.click("Remove pin A")
    expect(rows).to_have_count(2)

    # A saved experiment's pins have only these two fields.
    saved = {"choices": {"data": "music", "model": "biases", "heldout-share": "0.20"}, "curve": []}
    page.locator("mf-panels-compare").evaluate(
        "({ store }, pin) => { store.kept('pins').value = [pin] }", saved
    )
    expect_scores(rows.nth(2), mae=mfplay.fit("music", model="biases").evaluate().mae)
    playground.click("Remove all pins")

    playground.set(data="miniature", k=None, epochs=None)
    playground.click("Run every model")
    expect(rows).to_have_count(18)
    expect(panel.locator("[data-skipped]")).to_contain_text(["genres", "needs the date"])
    bayes, row = mfplay.fit("miniature", model="bayes").evaluate(), rows.filter(has_text="Bayesian")
    expect(row.locator('[data-score="interval"]')).to_have_text(f"{bayes.interval_coverage:.0%}")
    playground.click("RMSE")
    errors = rows.locator('[data-score="rmse"]').all_inner_texts()[2:-3]  # three models only rank
    assert errors == sorted(errors, key=float)
    assert_accessible(page)


def test_sweeping_adopting_and_saving(visit):
    playground = visit("tab=tune&data=music&model=als&epochs=4")
    page, panel = playground.page, playground.panel("tune")
    chart, verdict = panel.locator('[data-chart="sweep"]'), panel.locator("[data-verdict]")
    points, values = chart.get_by_role("button"), page.get_by_label("Values to try for Reg")
    expect(panel).to_contain_text("held-out ratings never pick the winner")
    expect(panel.locator('[data-chart^="error-by"]')).to_have_count(2)

    values.fill("0.1 lots")
    playground.click("Run the sweep")
    expect(panel.get_by_role("alert")).to_contain_text("lots")
    values.fill("0.01, 0.1, 1")
    values.press("Enter")
    same = tune("music", model="als", epochs=4, over={"reg": [0.01, 0.1, 1]})
    names = [f"λ = {p.values['reg']:g}: validation {p.validation:.4f}" for p in same.points]
    expect(points).to_have_text(names)
    playground.click("Use the best")
    winner = mfplay.fit("music", model="als", epochs=4, **same.best.values)
    expect(verdict).to_contain_text(f"held-out RMSE of {winner.heldout_rmse[-1]:.4f}")
    points.first.click()
    expect(points.first).to_have_attribute("aria-pressed", "true")
    for key in "ArrowRight", "ArrowRight", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_role("textbox", name="Regularization (λ), exact value")).to_have_value("1")
    expect(points).to_have_text(names)
    expect(panel).not_to_contain_text("no longer matches")

    playground.type("Epochs", 2)
    expect(panel).to_contain_text(
        "no longer matches the other settings. It was run with epochs = 4"
    )
    assert_accessible(page)
    playground.click("Go back to those")
    expect(panel).not_to_contain_text("no longer matches")
    expect(points.last).to_have_attribute("aria-pressed", "true")

    page.get_by_label("Second setting").select_option("k")
    page.get_by_label("Values to try for Factors").fill("1 2")
    page.get_by_label("Judge by").select_option("3")
    playground.click("Run the sweep")
    same = tune("music", model="als", epochs=4, over={"reg": [0.01, 0.1, 1], "k": [1, 2]}, folds=3)
    expect(verdict).to_contain_text(
        f"k = {same.best.values['k']}, with RMSE {same.best.validation:.4f}"
    )
    expect(verdict).to_contain_text("Best on validation")
    saved = list(
        csv.DictReader(playground.download("Save as CSV").read_text("utf-8-sig").splitlines())
    )
    assert [(float(r["reg"]), int(r["k"])) for r in saved] == [
        tuple(point.values.values()) for point in same.points
    ]
    scores = [float(row["validation_rmse"]) for row in saved]
    assert scores == pytest.approx([point.validation for point in same.points])
    assert_accessible(page)

    page.get_by_label("Judge by").select_option("The held-out ratings (test set)")
    playground.click("Run the sweep")
    playground.click("Lines")
    expect(verdict).to_contain_text("Best on the held-out ratings")
    expect(verdict).to_contain_text("no longer an honest test")
    tested = mfplay.fit("music", model="als", epochs=4, reg=0.01, k=2).heldout_rmse[-1]
    expect(points.nth(1)).to_have_text(f"λ = 0.01, k = 2: held-out {tested:.4f}")
    playground.click("Heat map")

    page.get_by_label("Judge by").select_option("3")
    page.get_by_label("Values to try for Factors").fill("1..100")
    playground.click("Run the sweep")
    expect(points).to_have_count(300)
    assert playground.type("Epochs", 3)["epochs"] == 3
    expect(panel.get_by_role("progressbar")).to_be_visible()
    playground.click("Cancel")
    expect(verdict).to_contain_text("stopped before its end")
    expect(points.first).not_to_contain_text("no score")

    playground.set(model="popular")
    expect(panel).to_contain_text("judged by its rankings")
    expect(page.get_by_label("Setting to sweep")).to_have_value("model")


def test_a_preset_is_shown_overridden_and_passed_on(visit):
    playground = visit("data=music&epochs=3&clip=true&tab=compare")
    page, sets = playground.page, playground.page.get_by_role("list", name="What the preset sets")
    page.get_by_text("Match a course").click()
    playground.forget_events()
    page.get_by_label("Preset", exact=True).select_option("Stanford CS246")
    cs246 = mfplay.fit("music", preset="cs246")
    assert playground.wait()["heldoutRmse"] == pytest.approx(cs246.heldout_rmse[-1])
    expect(sets).to_contain_text("k = 20")
    expect(page.locator(".trap")).to_contain_text(["for every rating", "factor 2", "√(5/k)"])
    playground.type("Factors (k)", 5)
    assert_accessible(page)
    playground.forget_events()
    playground.click("Go back to k = 20")
    assert playground.wait()["heldoutRmse"] == pytest.approx(cs246.heldout_rmse[-1])

    # Its split sets a pin apart, as the same split would if typed.
    playground.click("Pin this run")
    page.get_by_label("Preset", exact=True).select_option("epfl")
    apart = page.get_by_role("group", name="Pins from another test")
    expect(apart).to_contain_text("Held-out share: 0.2")

    playground.type("Factors (k)", 2)
    playground.type("Epochs", 4)
    playground.click("Make my settings a preset")
    expect(page.locator(".preset summary")).to_have_text("Preset: Your course")
    page.wait_for_url("**/*preset=epfl,*")
    playground.forget_events()
    page.get_by_label("Data", exact=True).select_option("films")
    theirs = mfplay.fit("films", preset="epfl", k=2, epochs=4)
    assert playground.wait()["heldoutRmse"] == pytest.approx(theirs.heldout_rmse[-1])


def test_a_sweeps_caption_goes_with_its_picture(visit):
    playground = visit("data=music&epochs=3&tab=tune")
    playground.click("Run the sweep")
    figure = playground.page.locator("mf-tune-curve").first
    caption = playground.panel("tune").get_by_text("The dotted line is the biases baseline")
    expect(caption).to_be_visible()
    figure.get_by_role("button", name="Show as a table").click()
    expect(figure.get_by_role("table")).to_be_visible()
    expect(caption).to_have_count(0)
