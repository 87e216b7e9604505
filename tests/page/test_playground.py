"""The first screen, in a real browser with real Pyodide."""

import itertools
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import mfplay

SLIDERS = ["Factors (k)", "Regularization (λ)", "Learning rate", "Epochs"]


def heldout_curve(playground):
    return [event["heldoutRmse"] for event in playground.events("mf-epoch")]


def test_it_opens_training_and_gives_cpythons_numbers(visit, site):
    playground = visit(wait=None)
    requests = []
    playground.page.context.on("request", lambda request: requests.append(request.url))
    done, fitted = playground.wait(), mfplay.fit("films")
    assert [e["epoch"] for e in playground.events("mf-epoch")] == list(range(1, done["epochs"] + 1))
    assert heldout_curve(playground) == pytest.approx(fitted.heldout_rmse, abs=1e-10)
    assert done["baselines"] == pytest.approx(fitted.baselines)
    assert done["heldoutRmse"] < done["baselines"]["biases"] - 0.015

    for label in SLIDERS:
        expect(playground.slider(label)).to_be_in_viewport(ratio=1)
    for name in "error", "map":
        expect(playground.panel(name)).to_be_in_viewport(ratio=1)
    expect(playground.page.locator("[data-diagnosis]")).to_contain_text("below the biases")

    assert playground.set(data="miniature")["heldoutRmse"] == pytest.approx(0.3691, abs=5e-5)
    assert playground.set(k=0)["heldoutRmse"] == pytest.approx(0.5786, abs=5e-5)
    done = playground.set(data="films-full", k=4, model="als", epochs=2)
    same = mfplay.fit("films-full", k=4, model="als", epochs=2)
    assert done["heldoutRmse"] == pytest.approx(same.heldout_rmse[-1], abs=1e-10)
    expect(playground.slider("Learning rate")).to_be_disabled()
    assert requests
    assert all(url.startswith(site) for url in requests)


def test_every_model_gives_cpythons_numbers(visit):
    playground = visit("data=music&epochs=3")
    picker = playground.page.get_by_label("Model", exact=True)
    models = picker.locator("option").evaluate_all("options => options.map(o => o.value)")
    assert len(models) == 19
    for model in models[1:]:
        data = "films" if model == "timesvdpp" else "music"
        done = playground.set(model=model, data=data)
        last = mfplay.fit(data, model=model, epochs=3).curve[-1]
        assert done["heldoutRmse"] == pytest.approx(last.heldout_rmse, abs=1e-7), model
        reading = playground.page.locator('[data-reading="heldout"]')
        expect(reading).to_have_text(f"{last.heldout:.4f}")
        expect(playground.page.locator(".formulas")).not_to_contain_text("formula.")
    message = playground.set(model="timesvdpp", data="music", wait="mf-error")["message"]
    assert "date" in message

    # Attributes that are set together count together, though the first alone would fail.
    playground.set(model="sgd")
    playground.set(model="timesvdpp", data="films", seed=1)
    assert playground.events("mf-error") == []
    assert [event["epoch"] for event in playground.events("mf-epoch")] == [1, 2, 3]


def test_sliders_boxes_and_the_link(visit):
    playground = visit("k=4&epochs=10")
    page = playground.page
    playground.type("Epochs", 25)
    longer = mfplay.fit("films", k=4, epochs=25).heldout_rmse
    assert heldout_curve(playground) == pytest.approx(longer, abs=1e-10)

    box = playground.slider("Regularization (λ)").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.6, box["y"] + 12)
    page.mouse.down()
    for share in 0.5, 0.4, 0:  # each redraws before the hand lets go
        playground.forget_events()
        page.mouse.move(box["x"] + box["width"] * share, box["y"] + 12, steps=3)
        playground.wait()
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"#k=4&epochs=25&reg=0$"))
    unpenalized = mfplay.fit("films", k=4, epochs=25, reg=0).heldout_rmse[-1]
    expect(page.locator('[data-reading="heldout"]')).to_have_text(f"{unpenalized:.4f}")
    expect(playground.panel("error")).to_contain_text("last run")
    expect(page.locator("[data-diagnosis]")).to_contain_text("Overfitting")

    refusal = playground.type("Factors (k)", 201, wait="mf-error")["message"]
    assert "Factors (k)" in refusal
    assert "0 to 200" in refusal
    expect(page.locator("mf-playground")).to_have_attribute("k", "4")

    assert playground.type("Learning rate", "1")["divergedAt"] == 1
    expect(playground.panel("error")).to_contain_text("diverged in epoch 1")
    assert "NaN" not in playground.panel("error").locator("svg[data-chart]").inner_html()

    page.evaluate("location.hash = 'model=als&k=2'")
    expect(playground.slider("Factors (k)")).to_have_value("2")
    page.go_back()
    expect(playground.slider("Factors (k)")).to_have_value("4")


def test_back_and_forward_leave_the_history_as_it_is(visit, site):
    hashes = ["k=3&data=worked", "data=worked&model=als"]
    playground = visit(hashes[0])
    page = playground.page
    moves = [lambda: page.goto(f"{site}#{hashes[1]}"), page.go_back, page.go_forward, page.go_back]
    for move, hash in zip(moves, hashes[::-1] * 2, strict=True):
        playground.forget_events()
        move()
        playground.wait()
        assert page.url == f"{site}#{hash}"
        settings = page.locator("mf-playground").evaluate("element => element.settings")
        assert urlencode(settings) == hash

    # What was wrong with one link is not said of the next.
    page.goto(f"{site}#data=worked&k=many")
    expect(page.get_by_role("alert")).to_contain_text("Factors (k) must be a whole")
    page.goto(f"{site}#data=local:mine.csv")
    expect(page.get_by_role("alert")).to_contain_text("mine.csv")
    expect(page.get_by_role("alert")).not_to_contain_text("Factors (k) must be a whole")


def test_a_broken_link_says_so_and_trains_with_defaults(visit):
    playground = visit("k=-3&model=<img src=x>&onclick=alert(1)&panels=nope&__proto__=1")
    expect(playground.page.get_by_role("alert")).to_contain_text("Factors (k) must be a whole")
    assert any("<img src=x>" in event["message"] for event in playground.events("mf-error"))
    assert playground.wait()["heldoutRmse"] == pytest.approx(mfplay.fit().heldout_rmse[-1])
    assert playground.page.locator("mf-playground").get_attribute("onclick") is None


def test_replay_map_and_vectors_follow_the_scrubber(visit):
    playground = visit("tab=vectors")
    page, early = playground.page, mfplay.fit("films", epochs=5)
    playground.slider("Position in the run").fill("6")
    playground.click("Step back")
    expect(page.locator('[data-reading="heldout"]')).to_have_text(f"{early.heldout_rmse[-1]:.4f}")
    items = page.locator('mf-heat-map[side="item"]')
    items.get_by_role("button", name="Show as a table").click()
    most_rated = early.split.train.item_counts.argmax()
    numbers = [early.factors.item_bias[most_rated], *early.factors.q[most_rated]]
    cells = items.locator("tbody tr").first.locator("td")
    expect(cells).to_have_text([f"{n:.4f}".replace("-", "−") for n in numbers])

    playground.click("Replay")
    expect(page.get_by_text(re.compile(r"epoch [12]\d of"))).to_be_visible()
    playground.click("Pause")
    playground.slider("Position in the run").press("End")

    playground.click("Train")
    search = page.get_by_role("combobox", name="Find a title")
    search.fill("empire strikes")
    search.press("Enter")
    expect(playground.panel("map").locator("footer")).to_contain_text("Return of the Jedi")
    playground.click("Clear the selection")
    playground.click("Zoom in")
    page.wait_for_timeout(600)
    boxes = (
        playground.panel("map")
        .locator("svg text")
        .evaluate_all("all => all.map(text => text.getBoundingClientRect().toJSON())")
    )
    assert len(boxes) > 10
    for a, b in itertools.combinations(boxes, 2):
        beside = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert beside or a["bottom"] <= b["top"] + 1 or b["bottom"] <= a["top"] + 1


def test_a_phone_shows_a_slider_and_the_curves_together(visit):
    playground = visit(viewport={"width": 375, "height": 667}, has_touch=True)
    expect(playground.slider("Factors (k)")).to_be_in_viewport(ratio=1)
    expect(playground.panel("error")).to_be_in_viewport(ratio=1)
    assert playground.page.evaluate("document.documentElement.scrollWidth") == 375
    playground.forget_events()
    playground.slider("Factors (k)").tap()
    assert playground.wait()["heldoutRmse"] == pytest.approx(mfplay.fit(k=50).heldout_rmse[-1])
