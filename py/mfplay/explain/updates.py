"""Single SGD updates, watched as the engine's own rule makes them."""

from typing import NamedTuple

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.data.ratings import Ratings
from mfplay.models.batches import Batches, Rates
from mfplay.models.schedule import Schedule, build_schedule
from mfplay.models.sgd import Sgd, update
from mfplay.steps import Steps, finish

_NEARBY = 128  # updates that are recorded on either side, once the student steps through an epoch


class Update(NamedTuple):
    """The user's row and the item's, 2 × d, laid out as in FactorModel."""

    old: Floats
    new: Floats


def one_update(old: Floats, r: float, lr: float, reg: float, biased: bool) -> Update:
    """A training set of one rating. `r` is less μ."""
    schedule = Schedule(np.array([0]), np.array([[0, 1]]), [slice(0, 1)])
    decay = np.full(2, float(lr * reg))
    rates = Rates(np.array([float(r)]), np.array([float(lr)]), decay, decay if biased else None)
    new = old.copy()
    finish(Batches(schedule, old.shape[1], rates).run([0], new, update))
    return Update(old, new)


class Replay:
    """One epoch again, from the model that the epoch before it left.

    No two ratings of a batch share a row, so a rating's rows just before and after its batch are
    the very ones that a plain loop would have just before and after that rating.
    """

    def __init__(self, start: Sgd, epoch: int) -> None:
        self.start = start
        self.order = start.order(epoch)
        self.batch_order = np.array(start.batch_order(epoch), np.intp)
        self._recorded: dict[int, Update] = {}
        self._paused: tuple[int, Floats] | None = None  # batches done, and the table after them

    def update_at(self, position: int) -> Steps[Update]:
        if position not in self._recorded:
            # The scrubber asks once about each epoch, and has no use for the neighbours.
            reach = _NEARBY if self._recorded else 0
            nearby = range(max(0, position - reach), min(len(self.order), position + reach + 1))
            self._recorded = yield from self._record(nearby)
        return self._recorded[position]

    def _record(self, positions: range) -> Steps[dict[int, Update]]:
        model, train = self.start, self.start.train
        assert model.batches
        ratings = self.order[positions.start : positions.stop]
        rows = np.column_stack([train.user[ratings], train.item[ratings] + len(train.users)])
        batch_of = yield from train.derived(_batch_of_each_rating, model.settings.shuffle)
        turn_of = np.empty_like(self.batch_order)
        turn_of[self.batch_order] = np.arange(len(turn_of))
        turns = turn_of[batch_of[ratings]]

        # Taken while in use, so that a cancelled question leaves no half-trained table behind.
        paused, self._paused = self._paused, None
        done, table = paused if paused and paused[0] <= turns.min() else (0, model.rows.copy())
        old, new = np.empty((2, len(ratings), 2, table.shape[1]))
        for turn in sorted(set(turns.tolist())):
            now = np.flatnonzero(turns == turn)
            yield from model.batches.run(self.batch_order[done:turn].tolist(), table, model.rule)
            old[now] = table[rows[now]]
            yield from model.batches.run([self.batch_order[turn]], table, model.rule)
            new[now], done = table[rows[now]], turn + 1
        self._paused = done, table
        return dict(zip(positions, map(Update, old, new), strict=True))


def _batch_of_each_rating(train: Ratings, shuffle: bool) -> Steps[Ints]:
    ratings, _, batches = yield from train.derived(build_schedule, shuffle)
    batch_of = np.empty(len(ratings), np.intp)
    batch_of[ratings] = np.arange(len(batches)).repeat([b.stop - b.start for b in batches])
    return batch_of


def in_their_plane(vectors: Floats) -> Floats:
    """n × 2 coordinates for n × k vectors that all lie in the plane of the first two.

    Lengths and angles are kept. SGD only mixes p and q, so its step never leaves their plane.
    """
    if vectors.shape[1] <= 2:
        return np.column_stack([vectors, np.zeros((len(vectors), 2 - vectors.shape[1]))])
    axes, triangle = np.linalg.qr(vectors[:2].T)
    return np.asarray(vectors @ (axes * np.where(triangle.diagonal() < 0, -1, 1)), np.float64)
