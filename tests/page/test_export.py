import base64
import csv
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import mfplay
from mfplay.settings.table import MODELS
from samples import DATA, random_ratings

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

INK_IN_CAPTION = """async (png) => {
  const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt());
  const image = await createImageBitmap(new Blob([bytes]));
  const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  return pen.getImageData(0, 130, image.width, 40).data.filter((level) => level < 150).length;
}"""


def choose(playground, path):
    playground.forget_events()
    playground.page.locator("mf-dialogs-export input[type=file]").set_input_files(path)


def test_charts_tables_and_code(visit, tmp_path):
    playground = visit("epochs=3")
    playground.click("Export")
    png = base64.b64encode(playground.download("Error as PNG", tmp_path).read_bytes()).decode()
    assert playground.page.evaluate(INK_IN_CAPTION, png) > 1000
    svg = playground.download("Taste map as SVG", tmp_path).read_text("utf-8")
    assert {"Taste map", "Drama"} <= set(ElementTree.fromstring(svg).itertext())
    assert "var(" not in svg and "data:font/woff2" in svg
    with playground.download("curves.csv", tmp_path).open(encoding="utf-8-sig") as file:
        curve = [float(row["heldout_rmse"]) for row in csv.DictReader(file)]
    exec(playground.download("Download script", tmp_path).read_text("utf-8"), names := {})
    assert curve == pytest.approx(names["fitted"].heldout_rmse, abs=1e-9) and len(curve) == 3


@pytest.mark.slow
def test_every_model_goes_from_python_to_the_page_and_back(visit, tmp_path):
    playground = visit("data=worked")
    for model in MODELS:
        fitted = mfplay.fit(random_ratings(), model=model, epochs=3)
        fitted.save(tmp_path / f"{model}.mfplay")
        playground.click("Export")
        choose(playground, tmp_path / f"{model}.mfplay")
        assert playground.wait()["heldoutRmse"] == pytest.approx(fitted.heldout_rmse[-1], abs=1e-6)
        playground.page.get_by_role("dialog").wait_for(state="hidden")
        playground.click("Export")
        back = mfplay.Fitted.open(playground.download("Save experiment", tmp_path))
        items = fitted.split.train.items.ids
        assert back.predict("u0", items) == pytest.approx(fitted.predict("u0", items), abs=1e-6)
        assert playground.events("mf-error") == []
        playground.page.keyboard.press("Escape")

    playground.click("Export")
    choose(playground, DATA / "version-1.mfplay")
    playground.page.get_by_role("dialog").wait_for(state="hidden")
    assert playground.wait()["heldoutRmse"] == pytest.approx(0.3691, abs=5e-5)
    playground.click("Export")
    (tmp_path / "cut.mfplay").write_bytes((DATA / "version-1.mfplay").read_bytes()[:-500])
    choose(playground, tmp_path / "cut.mfplay")
    playground.page.get_by_role("dialog").get_by_text("cut.mfplay is damaged").wait_for()
    assert playground.wait()["heldoutRmse"] == pytest.approx(0.3691, abs=5e-5)
    [pin] = mfplay.Fitted.open(playground.download("Save experiment", tmp_path)).pins
    assert pin.same_data and pin.settings["k"] == 0 and len(pin.curve) == 300


def test_saved_pins_come_back_in_an_open_compare_tab(visit, tmp_path):
    playground = visit("data=music&k=1&epochs=30&tab=compare")
    playground.click("Pin this run")
    playground.type("Factors (k)", 3)
    playground.click("Export")
    saved = playground.download("Save experiment", tmp_path)
    playground.page.keyboard.press("Escape")
    playground.click("Remove all pins")
    playground.set(data="miniature")
    playground.click("Export")
    choose(playground, saved)
    playground.page.get_by_role("dialog").wait_for(state="hidden")
    for k in 1, 3:
        rmse = mfplay.fit("music", k=k, epochs=30).heldout_rmse[-1]
        row = playground.panel("compare").get_by_role("row").filter(has_text=f"k = {k}")
        expect(row).to_contain_text(f"{rmse:.4f}")


def test_an_experiment_that_trains_differently_now_says_so(visit, tmp_path):
    fitted = mfplay.fit("miniature", k=2, epochs=3)
    fitted.model.mean += 0.25  # as if another release had trained it
    fitted.save(tmp_path / "old.mfplay")
    playground = visit("data=worked&lang=de")
    page = playground.page
    playground.click("Export")

    # A figure's font that cannot be fetched is no fault of the engine's.
    page.route("**/*.woff2", lambda route: route.abort())
    page.get_by_role("button", name="Fehler als SVG").click()
    expect(page.get_by_role("dialog")).to_contain_text("(Inter) ließ sich nicht herunterladen")
    page.unroute("**/*.woff2")
    playground.faults.clear()  # the browser logs the failed download

    choose(playground, tmp_path / "old.mfplay")
    expect(page.get_by_role("alert")).to_contain_text("um bis zu 0,25 von den gespeicherten ab")
    assert playground.wait()["heldoutRmse"] == pytest.approx(fitted.heldout_rmse[-1])
    expect(page.get_by_role("dialog")).to_be_hidden()
    playground.click("Deine Daten")
    heading = page.get_by_role("columnheader", name="Bewertung", exact=True)
    assert heading.evaluate("cell => cell.scrollWidth <= cell.clientWidth")
    page.keyboard.press("Escape")
    playground.click("Export")
    [pin] = mfplay.Fitted.open(playground.download("Experiment speichern", tmp_path)).pins
    assert [epoch.heldout_rmse for epoch in pin.curve] == pytest.approx(fitted.heldout_rmse)


def words(playground, button, folder):
    playground.click("Export")
    figure = ElementTree.parse(playground.download(button, folder)).getroot()
    playground.page.keyboard.press("Escape")
    return " ".join("".join(text.itertext()) for text in figure.iterfind(".//{*}text"))


def test_each_figure_has_its_own_key_and_all_that_is_needed_to_read_it(visit, tmp_path):
    playground = visit("data=music&k=2&lr=0.001&epochs=3&tab=step")
    said = playground.panel("step").locator("figcaption").filter(has_text="times as large")
    assert said.inner_text() in words(playground, "One step as SVG", tmp_path)

    playground.set(tab="matrix", wait=None)
    playground.click("Residuals")
    text = words(playground, "Matrix: Residuals as SVG", tmp_path)
    assert "rating minus its prediction" in text and "Users 1 to" in text

    playground.set(tab="vectors", wait=None)
    text = words(playground, "Tempo: After the best rotation as SVG", tmp_path)
    assert "true value ≤ −1 ≥ 1" in text

    playground.set(tab="compare", wait=None)
    playground.click("Pin this run")
    playground.set(k=5, reg=0.25)
    text = words(playground, "Compare as SVG", tmp_path)
    assert re.search(r"now: Factors[^:]*k = 5 · λ = 0.25[^:]*A: Factors[^:]*k = 2", text)
    with playground.download("Save as CSV", tmp_path).open(encoding="utf-8-sig") as file:
        current, popular, pin = csv.DictReader(file)
    for row, how in (current, {"k": 5, "reg": 0.25}), (pin, {"k": 2}):
        report = mfplay.fit("music", lr=0.001, epochs=3, **how).evaluate()
        assert float(row["mae"]) == pytest.approx(report.mae) and row["k"] == str(how["k"])
    assert float(popular["ndcg"]) == pytest.approx(report.popular["ndcg"])


def test_pasted_cells_a_chosen_epoch_and_another_split_come_out_whole(visit, tmp_path, monkeypatch):
    playground = visit("data=worked&tab=compare")
    page = playground.page
    playground.click("Your data")
    playground.click("Paste cells")
    rows = [f"u{n % 19}\ti{n % 11}\t{n * n % 5 + 1}" for n in range(150)]
    page.locator("textarea").fill("\n".join(["user\titem\trating", *rows]))
    playground.forget_events()
    playground.click("Load")
    playground.wait()
    playground.click("Done")
    playground.set(epochs=4)
    playground.click("Pin this run")
    scores = playground.panel("compare").get_by_role("row").filter(has_text="A").last
    expect(scores.locator("[data-score=ndcg]")).to_have_text(re.compile(r"\d"))
    before = scores.locator("[data-score]").all_inner_texts()
    rmse = playground.set(heldout_share=0.3)["heldoutRmse"]

    playground.click("Export")
    saved = playground.download("Save experiment", tmp_path)
    playground.download("run_data.mfplay", tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(playground.download("Download script", tmp_path).read_text("utf-8"), names := {})
    assert names["fitted"].heldout_rmse[-1] == pytest.approx(rmse)

    choose(playground, saved)
    page.get_by_role("dialog").wait_for(state="hidden")
    assert playground.wait()["heldoutRmse"] == pytest.approx(rmse)
    expect(scores.locator("[data-score]")).to_have_text(before)
    page.get_by_text("More settings").click()
    share = page.locator("[data-setting=heldout-share]")
    expect(share).to_have_value("0.3")
    share.fill("0.2")
    share.press("Enter")
    expect(page.get_by_text("120 ratings train, and 30 are held out")).to_be_visible()

    playground.click("Step back")
    playground.click("Export")
    curves = playground.download("curves.csv", tmp_path).read_text("utf-8-sig")
    assert [line[0] for line in curves.splitlines()[1:]] == ["1", "2", "3"]


def test_a_lessons_picture_does_not_borrow_the_maps_key(visit, tmp_path):
    playground = visit("lesson=rotation&step=2")
    expect(playground.panel("map").get_by_role("group", name="Genres")).to_be_visible()
    text = words(playground, "The vectors, turned by 0° as SVG", tmp_path)
    genres = {genre for tags in mfplay.load("music").items.tags for genre in tags}
    assert "Green ones are truly fast" in text and not genres & set(text.split())


def test_a_damaged_experiment_costs_no_loaded_file_and_a_sound_one_is_checked(visit, tmp_path):
    playground = visit("data=worked&epochs=2")
    page, large = playground.page, tmp_path / "large.csv"
    rows = (f"u{n % 20},i{n // 20},{n % 5 + 1},{'x' * 100_000}\n" for n in range(220))
    large.write_text("user,item,rating,comment\n" + "".join(rows))  # too large to be kept idle
    playground.click("Your data")
    playground.forget_events()
    page.locator("dialog input[type=file]").first.set_input_files(large)
    before = playground.wait()
    page.keyboard.press("Escape")
    playground.click("Export")
    (tmp_path / "cut.mfplay").write_bytes((DATA / "version-1.mfplay").read_bytes()[:-500])
    choose(playground, tmp_path / "cut.mfplay")
    page.get_by_role("dialog").get_by_text("cut.mfplay is damaged").wait_for()
    assert playground.wait() == before

    fitted = mfplay.fit("music", epochs=3, errors_on="selection", select_min_count=2)
    fitted.model.mean += 0.25
    fitted.save(tmp_path / "selected.mfplay")
    choose(playground, tmp_path / "selected.mfplay")
    expect(page.get_by_role("alert")).to_contain_text("0.25")
