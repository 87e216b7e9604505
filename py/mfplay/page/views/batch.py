"""One step of `gd` under the microscope: a batch's loss, and what it does to a user and an item."""

from typing import TypedDict

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.explain.batch_step import BatchReplay, BatchStep
from mfplay.explain.projection import in_their_plane
from mfplay.kernels.row_groups import Side
from mfplay.models.factors.gd import Gd
from mfplay.models.factors.gd_formulas import batch_loss
from mfplay.page.views import Scene
from mfplay.page.views.names import Entry, entries
from mfplay.page.views.step import Place, first_about, model_before
from mfplay.steps import Steps

_SHOWN = 5  # ratings of the batch


class Listed(TypedDict):
    user: Entry
    item: Entry
    rating: float
    prediction: float
    error: float
    after: float  # the prediction once the step is taken


class Moved(TypedDict):
    """The numbers that a user or an item learns: any bias, then the factors."""

    side: Side
    entry: Entry
    ratings: int  # of theirs in the batch
    biased: bool
    old: Floats
    lossGradient: Floats
    g: Floats
    remembered: list[Floats]
    new: Floats
    arrows: Floats  # x and y of the old vector and the new one


class GdStep(Place):
    finite: bool
    size: int
    k: int
    lr: float
    t: int  # the steps so far, this one included
    remembers: tuple[str, ...]
    decoupled: bool
    loss: tuple[float, float]  # before the step, and after
    lossFormula: str
    gradientFormula: str
    stepFormulas: tuple[str, ...]
    listed: list[Listed]
    moved: list[Moved]


def gd(
    scene: Scene, position: int | None, user: int | None, item: int | None
) -> Steps[GdStep | None]:
    """That batch of the shown epoch, or with no `position` the first that is about the selection.

    The selected user and item are followed even through a batch that has no rating of theirs.
    """
    if scene.model.step_view != "gd":
        return None
    epoch, train = max(scene.epoch, 1), scene.split.train
    start = yield from model_before(scene, epoch)
    assert isinstance(start, Gd)
    if not start.rows.size:
        return None
    replay = scene.memory.get("step.replay")
    if replay is None or replay.start is not start:
        replay = scene.memory["step.replay"] = BatchReplay(start, epoch)
    if position is None:
        first, _ = first_about(train, replay.order, user, item)
        position = first // start.batch_size
    position = min(position, start.n_batches - 1)
    step: BatchStep = yield from replay.step_at(position)

    batch, (lead, _) = step.batch, first_about(train, step.batch, user, item)
    user = int(train.user[batch[lead]]) if user is None else user
    item = int(train.item[batch[lead]]) if item is None else item
    by_user, of_item = train.user[batch] == user, train.item[batch] == item
    theirs_first = np.argsort(~(by_user | of_item) + 1 * ~(by_user & of_item), kind="stable")
    return {
        "epoch": epoch,
        "position": position,
        "steps": start.n_batches,
        "finite": bool(np.abs(step.after.rows).max() < 1e100),
        "size": len(batch),
        "k": scene.settings.k,
        "lr": scene.settings.rate(epoch),
        "t": step.t,
        "remembers": start.optimizer.remembers,
        "decoupled": start.optimizer.decoupled,
        "loss": ((yield from step.before.loss(batch)), (yield from step.after.loss(batch))),
        "lossFormula": batch_loss(scene.settings, weights=train.weight is not None),
        "gradientFormula": start.optimizer.formulas[0],
        "stepFormulas": start.optimizer.formulas[1:],
        "listed": _listed(step, batch[theirs_first[:_SHOWN]]),
        "moved": [
            _moved(step, "user", user, int(by_user.sum())),
            _moved(step, "item", item, int(of_item.sum())),
        ],
    }


def _listed(step: BatchStep, ratings: Ints) -> list[Listed]:
    train = step.before.train
    u, i, r = train.user[ratings], train.item[ratings], train.value[ratings]
    users, items = entries(train, "user", u), entries(train, "item", i)
    old, new = step.before.predict(u, i), step.after.predict(u, i)
    return [
        {
            "user": users[n],
            "item": items[n],
            "rating": r[n],
            "prediction": old[n],
            "error": r[n] - old[n],
            "after": new[n],
        }
        for n in range(len(ratings))
    ]


def _moved(step: BatchStep, side: Side, index: int, ratings: int) -> Moved:
    model = step.before
    row = index if side == "user" else len(model.train.users) + index
    learned = np.flatnonzero(model.without_ones(np.ones(model.rows.shape))[row])
    vectors = np.array([model.rows[row], step.after.rows[row]])
    return {
        "side": side,
        "entry": entries(model.train, side, [index])[0],
        "ratings": ratings,
        "biased": len(learned) > model.settings.k,
        "old": vectors[0, learned],
        "lossGradient": step.loss_gradient[row, learned],
        "g": step.g[row, learned],
        "remembered": [table[row, learned] for table in step.remembered],
        "new": vectors[1, learned],
        "arrows": in_their_plane(np.nan_to_num(vectors[:, model.first_factor :])),
    }
