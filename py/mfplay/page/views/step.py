"""One step of training under the microscope: an SGD update, or one row of an ALS sweep."""

from typing import TypedDict

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.data.ratings import Ratings
from mfplay.explain.normal_equations import problem_of
from mfplay.explain.projection import in_their_plane
from mfplay.explain.updates import Replay, Update, one_update
from mfplay.kernels.row_groups import Side
from mfplay.messages import PlaygroundError
from mfplay.models.base import Model
from mfplay.models.factors.als import Als
from mfplay.models.factors.sgd import Sgd
from mfplay.models.penalties import bias_penalty, factor_penalty
from mfplay.page.views import Scene
from mfplay.page.views.names import Entry, entries
from mfplay.steps import Steps

_SHOWN = 5  # equations, and ratings, of an ALS row

Pair = tuple[Floats, Floats]  # the user's numbers and the item's: any bias, then the factors


class State(TypedDict):
    rows: Pair
    dot: float
    prediction: float
    error: float


class Arithmetic(TypedDict):
    rating: float
    mean: float
    lr: float
    biased: bool
    k: int
    finite: bool
    old: State
    new: State
    gradient: Pair
    arrows: Floats  # x and y of the old p, the old q, the new p and the new q


class Worked(Arithmetic):
    weight: float | None
    reg: Floats  # λ as it is charged to the user and to the item
    regBias: Floats


class Place(TypedDict):
    epoch: int
    position: int
    steps: int


class SgdStep(Worked, Place):
    found: bool
    user: Entry
    item: Entry


class AlsStep(Place):
    """The arrays cover the unknowns from `first` on, and the row's first ratings."""

    side: Side
    entry: Entry
    biased: bool
    weighted: bool
    size: int
    first: int
    page: int
    others: list[Entry]
    ratings: Floats
    design: Floats
    target: Floats
    matrix: Floats
    penalty: Floats
    rest: Floats
    right: Floats
    old: Floats
    solution: Floats
    loss: Floats
    arrows: Floats  # x and y of the old vector and the new one


def sgd(
    scene: Scene, position: int | None, user: int | None, item: int | None
) -> Steps[SgdStep | None]:
    """That update of the shown epoch, or with no `position` the first that is about the selection.

    At the start of the run, the epoch is the one to come. None if there is nothing to learn.
    """
    if scene.model.step_view != "sgd":
        return None
    epoch, train, settings = max(scene.epoch, 1), scene.split.train, scene.settings
    start = yield from model_before(scene, epoch)
    assert isinstance(start, Sgd)
    if not start.trainer.batches:
        return None
    replay = scene.memory.get("step.replay")
    if replay is None or replay.start is not start:
        replay = scene.memory["step.replay"] = Replay(start, epoch)
    found = True
    if position is None:
        position, found = first_about(train, replay.order, user, item)
    position = min(position, len(train) - 1)
    update = yield from replay.update_at(position)

    n = replay.order[position]
    u, i = train.user[n], train.item[n]
    counts = np.array([train.user_counts[u], train.item_counts[i]])
    return {
        **_arithmetic(
            update, float(train.value[n]), start.mean, settings.rate(epoch), start.biased
        ),
        "epoch": epoch,
        "position": position,
        "steps": len(train),
        "found": found,
        "user": entries(train, "user", [u])[0],
        "item": entries(train, "item", [i])[0],
        "weight": None if train.weight is None else train.weight[n],
        "reg": factor_penalty(settings, counts) / counts,
        "regBias": bias_penalty(settings, counts) / counts,
    }


def model_before(scene: Scene, epoch: int) -> Steps[Model]:
    """A long run's history has to train its way to most epochs, so the last two are kept here."""
    run, known = scene.memory.get("step.models", (None, {}))
    before: Model | None = known.get(epoch - 1) if run is scene.run else None
    if before is None:
        before = yield from scene.run.history.model_at(epoch - 1)
    scene.memory["step.models"] = scene.run, {scene.epoch: scene.model, epoch - 1: before}
    return before


def first_about(
    train: Ratings, order: Ints, user: int | None, item: int | None
) -> tuple[int, bool]:
    """Its position, and whether there is one. A cell that does not train gives its user's first."""
    first, matches = 0, None
    for column, wanted in ((train.user, user), (train.item, item)):
        if wanted is not None:
            same = (column == wanted)[order]
            matches = same if matches is None else matches & same
            if not matches.any():
                return first, False
            first = int(matches.argmax())
    return first, True


def own_numbers(
    scene: Scene,
    p: list[float],
    q: list[float],
    r: float,
    lr: float,
    reg: float,
    biases: list[float] | None = None,
) -> Worked:
    """The same update on a student's own numbers. `biases` are μ, b_u and b_i."""
    if not p or len(p) != len(q) or lr <= 0:
        raise PlaygroundError("error.step.own")
    mean, user_bias, item_bias = biases or (0.0, 0.0, 0.0)
    rows = np.array([[user_bias, 1, *p], [1, item_bias, *q]] if biases else [p, q], np.float64)
    update = one_update(rows, r - mean, lr, reg, bool(biases))
    regs = np.full(2, float(reg))
    worked = _arithmetic(update, r, mean, lr, bool(biases))
    return {**worked, "weight": None, "reg": regs, "regBias": regs}


def _arithmetic(update: Update, r: float, mean: float, lr: float, biased: bool) -> Arithmetic:
    """The gradient is read off the step that the engine took, so the rule is written only once."""
    first = 2 if biased else 0

    def learned(rows: Floats) -> Pair:
        return (np.delete(rows[0], 1), rows[1, 1:]) if biased else (rows[0], rows[1])

    def state(rows: Floats) -> State:
        prediction = mean + rows[0] @ rows[1]
        dot = float(rows[0, first:] @ rows[1, first:])
        return {
            "rows": learned(rows),
            "dot": dot,
            "prediction": prediction,
            "error": r - prediction,
        }

    old, new = update
    return {
        "rating": r,
        "mean": mean,
        "lr": lr,
        "biased": biased,
        "k": old.shape[1] - first,
        "finite": bool(np.abs(new).max() < 1e100),
        "old": state(old),
        "new": state(new),
        "gradient": learned((old - new) / lr),
        "arrows": in_their_plane(np.nan_to_num(np.concatenate([old, new])[:, first:])),
    }


def als(
    scene: Scene, position: int | None, user: int | None, item: int | None, first: int
) -> Steps[AlsStep | None]:
    """A sweep's positions are the users, then the items. The equations run from the `first` on."""
    epoch, train = max(scene.epoch, 1), scene.split.train
    if scene.model.step_view != "als":
        return None
    assert isinstance(scene.model, Als)
    if not scene.model.rows.size:
        return None
    if (yield from scene.run.reach(epoch)) is None:
        return None
    before = yield from model_before(scene, epoch)
    after = scene.model if scene.epoch else (yield from scene.run.history.model_at(1))
    assert isinstance(before, Als) and isinstance(after, Als)
    n_users, steps = len(train.users), len(after.rows)
    if position is None:
        position = user if user is not None else 0 if item is None else n_users + item
    position = min(position, steps - 1)
    side: Side = "user" if position < n_users else "item"
    other: Side = "item" if position < n_users else "user"
    row = position if side == "user" else position - n_users

    problem = problem_of(before, after, side, row)
    yield None
    size = len(problem.solution)
    first = min(first, (size - 1) // _SHOWN * _SHOWN)
    shown = slice(first, first + _SHOWN)
    gram, right = problem.equations(shown)
    hidden = problem.solution.copy()
    hidden[shown] = 0
    vectors = np.array([problem.old, problem.solution])
    errors = problem.target - vectors @ problem.design.T
    return {
        "epoch": epoch,
        "position": position,
        "steps": steps,
        "side": side,
        "entry": entries(train, side, [row])[0],
        "biased": after.biased,
        "weighted": train.weight is not None,
        "size": size,
        "first": first,
        "page": _SHOWN,
        "others": entries(train, other, problem.others[:_SHOWN]),
        "ratings": problem.rating[:_SHOWN],
        "design": problem.design[:_SHOWN, shown],
        "target": problem.target[:_SHOWN],
        "matrix": gram[:, shown] + np.diag(problem.penalty[shown]),
        "penalty": problem.penalty[shown],
        "rest": gram @ hidden,  # what the unknowns that are not shown add to each left-hand side
        "right": right,
        "old": problem.old[shown],
        "solution": problem.solution[shown],
        "loss": np.square(errors) @ problem.weight + np.square(vectors) @ problem.penalty,
        "arrows": in_their_plane(vectors[:, int(after.biased) :]),
    }
