"""A user's own subclass goes wherever a built-in model does, and is described truthfully."""

import copy
import linecache
import pickle
from datetime import UTC, date, datetime

import numpy as np
import pytest

import mfplay
from mfplay.models import model_class
from mfplay.models.base import Model
from mfplay.models.factors.als import Als
from mfplay.rules import try_rule
from mfplay.settings.table import MODELS
from mfplay.steps import finish
from own_models import Dense, ItemMean, from_the_manual
from plain_forms import dense
from samples import random_ratings

EVERY_CELL = np.indices((14, 11)).reshape(2, -1)


def run(script):
    names = {"__name__": "script"}
    exec(script, names)
    return names["fitted"]


@pytest.mark.parametrize("kind", [ItemMean, from_the_manual()], ids=["released", "manual"])
def test_the_manuals_example_is_described_truthfully(kind):
    fitted = mfplay.fit(random_ratings(1), model=kind, reg=2)
    R, mean = dense(fitted.split.train), fitted.split.train.mean
    means = (np.nansum(R, 0) + 2 * mean) / (np.isfinite(R).sum(0) + 2)
    ids = [f"i{n}" for n in range(11)]
    for user in "u0", "a stranger":
        assert fitted.predict(user, [*ids, "new"]) == pytest.approx([*means, mean])
    for route, listed, _ in fitted.recommend("u3"), fitted.recommend(ratings={"i0": 5, "i1": 1}):
        assert route.key == "recommend.impersonal"
        assert [r.score for r in listed] == pytest.approx([means[int(r.item[1:])] for r in listed])
        assert listed and not any(r.taste or r.because for r in listed)
    terms = fitted.model.terms(0, 2, means[2])
    assert sum(term.value for term in terms) == pytest.approx(means[2])
    assert all(term.value == mean for term in terms if term.kind == "mean")
    assert fitted.similar("i0").route.key == "similar.ratings"


def test_a_personal_model_that_cannot_fold_in_says_so():
    fitted = mfplay.fit(random_ratings(1), model=Dense, k=2)
    route, listed, _ = fitted.recommend(ratings={"i0": 5})
    average = fitted.model.scores(np.flatnonzero(fitted.split.train.user_counts)).mean(0)
    assert route.key == "recommend.unplaced"
    assert [r.score for r in listed] == pytest.approx([average[int(r.item[1:])] for r in listed])
    assert not any(r.because or r.taste for r in listed)
    assert fitted.recommend("u0").route.key == "recommend.user"
    assert [term.kind for term in fitted.model.terms(0, 0, 3.0)] == ["whole"]


def test_it_is_tuned_reported_saved_and_exported(tmp_path):
    result = mfplay.tune("music", model=Dense, over={"epochs": [1, 30]}, k=2, lr=0.01)
    assert result.best.values == {"epochs": 30}
    fitted = mfplay.fit("music", model=Dense, k=2, lr=0.01, **result.best.values)
    assert repr(fitted).startswith("<Dense after 30 epochs")
    assert fitted.evaluate().rmse == fitted.heldout_rmse[-1] < fitted.baselines["mean"]

    written = {path.name for path in fitted.export(tmp_path)}
    assert {"predictions.csv", "recommendations.csv", "run_mfplay.py"} <= written
    assert run((tmp_path / "run_mfplay.py").read_text("utf-8")).curve == fitted.curve

    fitted.save(file := tmp_path / "own.mfplay")
    assert mfplay.Fitted.open(file, model=Dense).evaluate() == fitted.evaluate()
    assert mfplay.fit(file, model=Dense).curve == fitted.curve
    with pytest.raises(mfplay.PlaygroundError, match="trained with the class Dense"):
        mfplay.Fitted.open(file)


def test_a_subclass_of_a_built_in_model_is_not_taken_for_it():
    class Shy(Als):
        def predict(self, user, item, time=None):
            return super().predict(user, item) - 1

    shy, usual = (mfplay.fit("music", model=kind, epochs=2) for kind in (Shy, Als))
    assert usual.settings.model == "als"
    assert shy.heldout_rmse[-1] > usual.heldout_rmse[-1] + 0.3
    assert shy.model.scores(np.arange(2)) == pytest.approx(usual.model.scores(np.arange(2)) - 1)
    rest = shy.model.terms(0, 0, shy.model.predict(*EVERY_CELL[:, :1])[0])[-1]
    assert (rest.kind, rest.value) == ("rest", pytest.approx(-1))
    assert run(shy.code()).curve == shy.curve
    with pytest.raises(mfplay.PlaygroundError, match="Shy"):
        shy.code("spark")


CELL = """\
import numpy
from mfplay.models.base import Model
LEVEL = {level}
class Flat(Model):
    def predict(self, user, item, time=None):
        return numpy.full(len(user), LEVEL)
"""


def test_a_script_has_the_class_from_a_notebooks_cell(monkeypatch, tmp_path):
    def fitted(level, cell):
        text, names = CELL.format(level=level), {"__name__": "__main__"}
        monkeypatch.setitem(linecache.cache, "<cell>", (0, None, text.splitlines(True), "<cell>"))
        exec(compile(text, cell, "exec"), names)
        return mfplay.fit("worked", model=names["Flat"])

    assert run(fitted(2.5, "<cell>").code()).predict(1, "drama") == 2.5
    with pytest.raises(mfplay.PlaygroundError, match="outside variable LEVEL"):
        fitted("numpy.array(2.5)", "<cell>").code()
    with pytest.warns(RuntimeWarning, match="source of Flat"):
        assert "curves.csv" in [path.name for path in fitted(3, "<gone>").export(tmp_path)]


def no_penalty(r, mu, b_u, b_i, p, q, lr):
    e = r - (mu + b_u + b_i + np.sum(p * q, axis=1, keepdims=True))
    return b_u + lr * e, b_i + lr * e, p + lr * e * q, q + lr * e * p


def test_a_rules_script_trains_with_the_rule():
    yours, built_in = try_rule(no_penalty, "music", epochs=3)
    assert run(yours.code()).curve == yours.curve != built_in.curve
    assert f"{yours.heldout_rmse[-1]:.4f}" in yours.code()
    assert pickle.loads(pickle.dumps(yours)).code() == yours.code()
    with pytest.raises(mfplay.PlaygroundError, match="no_penalty"):
        yours.code("surprise")


def test_a_saved_rules_score_is_not_passed_off_as_the_built_in_rules(tmp_path):
    yours, built_in = try_rule(no_penalty, "miniature", epochs=30)
    yours.save(tmp_path / "first.mfplay")
    mfplay.Fitted.open(tmp_path / "first.mfplay").save(path := tmp_path / "again.mfplay")
    opened = pickle.loads(pickle.dumps(mfplay.Fitted.open(path)))
    assert opened.curve == yours.curve and opened.advise() is None
    assert opened.evaluate().rmse == pytest.approx(yours.heldout_rmse[-1])
    with pytest.raises(mfplay.PlaygroundError, match="rule no_penalty"):
        opened.code()
    with pytest.warns(RuntimeWarning, match="rule no_penalty"):
        assert not [file for file in opened.export(tmp_path / "out") if file.suffix == ".py"]
    again = mfplay.fit(path)
    assert again.curve == built_in.curve
    assert "built-in rule" in str(again.split.train.source.notes[0])


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (dict, "must be a subclass"),
        (type("Empty", (Model,), {}), "these methods: predict"),
        (type("Odd", (Dense,), {"uses": ("beta",)}), "beta"),
        (type("NoComma", (Dense,), {"uses": "reg"}), "must be a tuple"),
    ],
)
def test_what_is_no_model_is_refused(kind, words):
    with pytest.raises(mfplay.PlaygroundError, match=words) as caught:
        mfplay.fit("worked", model=kind)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("model", [*MODELS, Dense])
def test_a_copy_predicts_recommends_and_trains_on_as_the_original(model):
    fitted = mfplay.fit(random_ratings(1), model=model, epochs=2)

    def answers(each):
        later = each.model.snapshot()
        finish(later.train_epoch(3) or (step for step in ()))
        lists = each.recommend("u0").items, each.recommend(ratings={"i0": 5}).items
        return repr(each), each.evaluate(), lists, later.predict(*EVERY_CELL).tolist()

    expected = answers(fitted)
    assert answers(pickle.loads(pickle.dumps(fitted))) == expected
    assert answers(copy.deepcopy(fitted)) == expected


def test_predictions_for_dates_give_the_reported_error():
    fitted = mfplay.fit("drift", model="timesvdpp", epochs=5)
    held = fitted.split.heldout
    users, items = np.array(held.users.ids)[held.user], np.array(held.items.ids)[held.item]

    def rmse(*when):
        return np.sqrt(np.mean((fitted.predict(users, items, *when) - held.value) ** 2))

    assert rmse(held.time) == pytest.approx(fitted.heldout_rmse[-1])
    assert rmse() > rmse(held.time) + 0.02

    day = datetime.fromtimestamp(np.median(held.time), UTC).date()
    seconds = (day - date(1970, 1, 1)).total_seconds()
    forms = [seconds, day, str(day), np.datetime64(day, "ns"), f"{day}T02:00+02:00"]
    [same] = {fitted.predict(users[0], items[0], date=form) for form in forms}
    assert same != fitted.predict(users[0], items[0])
    with pytest.raises(mfplay.PlaygroundError, match="“soon” is not a date"):
        fitted.predict(users[0], items[0], "soon")


@pytest.mark.parametrize("name", MODELS)
def test_any_model_can_be_the_parent_of_one_that_changes_its_predictions(name):
    class Raised(model_class(name)):
        def predict(self, user, item, time=None):
            return super().predict(user, item, time) + 1

    mine = mfplay.fit(random_ratings(), model=Raised, epochs=2).model
    wanted = model_class(name).predict(mine, *EVERY_CELL) + 1
    np.testing.assert_allclose(mine.scores(np.arange(14)).ravel(), wanted)
