"""The generated scripts, run against the real libraries."""

import json
import shutil

import pandas
import pytest

import mfplay
from mfplay.settings.table import MODELS
from samples import DATA


def run(text):
    names = {}
    exec(text, names)
    return names


def printed(fitted, library, capsys, **files):
    run(fitted.code(library, **files))
    return float(capsys.readouterr().out.split()[-1])


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A fifth of the films' ratings, in a file."""
    folder = tmp_path_factory.mktemp("small")
    films = mfplay.load("films")
    mfplay.fit(films.select(films.user < 140), model="mean", heldout_share=0).export(
        folder, ["split"]
    )
    return folder / "train.csv"


@pytest.mark.parametrize("model", MODELS)
def test_the_mfplay_script_repeats_the_run(model):
    fitted = mfplay.fit("films", model=model, epochs=2, split="user", train_share=0.1, seed=3)
    assert run(fitted.code())["fitted"].curve == fitted.curve


def test_names_and_paths_stay_text_in_the_script_and_the_notebook(tmp_path, cli):
    path = tmp_path / "a'''b\nraise SystemExit #{0}\\ ñ\".csv"
    shutil.copy(DATA / "inputs/markup-in-names.csv", path)
    header, *rows = path.read_text("utf-8").splitlines()
    other = path.with_suffix(".test")  # the same items, rated by others
    other.write_text("\n".join([header, *(row.replace(",", "2,", 1) for row in rows)]), "utf-8")
    outcome = cli("fit", path, "--heldout", other, "--swap", "--json", "--out", tmp_path / "out")
    notebook = json.loads((tmp_path / "out/run_mfplay.ipynb").read_text("utf-8"))
    cells = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for text in ("\n".join(cells), (tmp_path / "out/run_mfplay.py").read_text("utf-8")):
        fitted = run(text)["fitted"]
        assert fitted.heldout_rmse == json.loads(outcome.out)["heldout_rmse"]
        assert "=1+1" in fitted.split.train.users.ids
    assert len(run((tmp_path / "out/run_surprise.py").read_text("utf-8"))["predictions"]) == 4


def test_an_opened_experiment_continues_from_its_file(tmp_path):
    fitted = mfplay.fit("music", model="als", epochs=2, train_share=0.3)
    fitted.save(tmp_path / "a.mfplay")
    assert run(mfplay.Fitted.open(tmp_path / "a.mfplay").code())["fitted"].curve == fitted.curve


@pytest.mark.parametrize(
    ("settings", "within"),
    [
        ({"model": "mean"}, 1e-9),
        ({"model": "biases"}, 1e-4),
        ({"model": "biases", "reg_scale": "rating"}, 0.02),
        ({"model": "sgd"}, 0.01),
        ({"model": "sgd", "k": 0}, 0.003),
        ({"model": "sgd", "biases": False}, 0.02),
        ({"model": "sgd", "reg_scale": "vector", "reg_bias": 4}, 0.02),
        ({"model": "als"}, 0.02),
        ({"model": "svdpp", "epochs": 10}, 0.01),
        ({"model": "timesvdpp", "epochs": 10}, 0.03),
        ({"model": "nmf"}, 0.04),
        ({"model": "knn-user", "damping": 0}, 1e-3),
        ({"model": "knn-item", "similarity": "msd", "centre": "mean", "shrinkage": 0}, 0.005),
        ({"model": "knn-user", "similarity": "cosine", "centre": "none", "shrinkage": 0}, 0.005),
    ],
    ids=str,
)
def test_surprise_gets_about_the_same_error(small, capsys, settings, within):
    fitted = mfplay.fit(small, **settings)
    theirs = printed(fitted, "surprise", capsys, data=small)
    assert theirs == pytest.approx(fitted.heldout_rmse[-1], abs=within)


@pytest.mark.parametrize(
    ("data", "settings", "within"),
    [
        ("plays", {"model": "ials"}, 0.03),
        ("films", {"model": "ials", "confidence": "linear", "k": 6, "top_n": 5}, 0.03),
        ("plays", {"model": "bpr"}, 0.05),
        ("films", {"model": "bpr"}, 0.05),
    ],
)
def test_implicit_ranks_about_as_well(capsys, data, settings, within):
    fitted = mfplay.fit(data, **settings)
    ours = fitted.evaluate().ranking["ndcg"]
    assert printed(fitted, "implicit", capsys) == pytest.approx(ours, rel=within)


def test_a_difference_is_stated_only_where_it_applies():
    def says(words, **settings):
        text = mfplay.fit("miniature", epochs=1, **settings).code("surprise")
        return words in " ".join(text.replace("#", "").split())

    assert says("not once for each vector", reg_scale="vector")
    assert not says("not once for each vector")
    assert says("start factors are not passed on")
    assert says("are not shrunk", model="knn-user", similarity="msd")
    assert not says("are not shrunk", model="knn-user")


@pytest.mark.parametrize("data", ["miniature", "music"])
def test_edited_ratings_reach_the_script_and_the_saved_file(tmp_path, data):
    ratings = mfplay.load(data)
    fitted = mfplay.fit(data, epochs=2, edits=f"{ratings.users.ids[0]}:{ratings.items.ids[0]}:1")
    assert fitted.curve != mfplay.fit(data, epochs=2).curve
    fitted.save(tmp_path / "a.mfplay")
    for each in (fitted, mfplay.Fitted.open(tmp_path / "a.mfplay")):
        assert run(each.code())["fitted"].curve == fitted.curve


def test_the_surprise_script_says_that_it_cannot_damp():
    for damping in (0, 0.2):
        script = mfplay.fit("miniature", model="knn-user", damping=damping).code("surprise")
        assert ("no damping" in script) == bool(damping)


def test_scripts_of_ratings_from_memory_run_in_their_folder(tmp_path, monkeypatch):
    rows = [(f"u{n % 9}", f"i{n % 7}", n * n % 5 + 1) for n in range(60)]
    fitted = mfplay.fit(rows, epochs=2, heldout_share=0.3, train_share=0.9)
    fitted.export(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert run((tmp_path / "run_mfplay.py").read_text("utf-8"))["fitted"].curve == fitted.curve
    assert len(run((tmp_path / "run_surprise.py").read_text("utf-8"))["predictions"]) == 18
    assert "PATHS = ['train.csv', 'heldout.csv']" in (tmp_path / "run_spark.py").read_text("utf-8")


@pytest.mark.parametrize("given", ["parts", "heldout", "items", "data"])
def test_a_script_repeats_a_run_that_had_any_of_its_data_in_memory(given, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parts = mfplay.split("music", split_seed=3)
    mfplay.fit(*parts, model="mean").export(".", ["split"])
    titles = pandas.DataFrame({"item": parts.train.items.ids, "title": parts.train.items.labels})
    titles.to_csv("items.csv", index=False)
    data = {
        "parts": {"data": parts.train, "heldout": parts.heldout},
        "heldout": {"data": "train.csv", "heldout": mfplay.load("heldout.csv")},
        "items": {"data": "train.csv", "items": titles},
        "data": {"data": pandas.read_csv("train.csv"), "items": "items.csv"},
    }
    fitted = mfplay.fit(**data[given], model="als", epochs=2)
    fitted.export("out", ["mfplay"])
    monkeypatch.chdir("out")
    assert run(fitted.code())["fitted"].curve == fitted.curve


def test_no_export_moves_an_experiment_or_replaces_results_that_it_read(cli, tmp_path):
    mfplay.fit(mfplay.load("miniature"), epochs=2).export(tmp_path, ["mfplay", "factors"])
    saved, factors = tmp_path / "run_data.mfplay", tmp_path / "factors.csv"
    before = saved.read_bytes(), factors.read_bytes()
    assert cli("fit", saved, "--out", tmp_path, "--only", "mfplay").status == 0
    assert cli("tune", saved, "--over", "k=1,2", "--csv", saved).status == 1
    done = cli("fit", "miniature", "--results", factors, "--out", tmp_path, "--only", "factors")
    assert done.status == 1 and "factors.csv" in done.err
    assert (saved.read_bytes(), factors.read_bytes()) == before
