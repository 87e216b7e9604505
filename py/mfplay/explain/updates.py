"""Single SGD updates, watched as the engine's own rule makes them."""

from typing import NamedTuple

import numpy as np

from mfplay.arrays import Bools, Floats, Ints
from mfplay.data.ratings import Ratings
from mfplay.kernels.batches import Batch, Batches, Rates
from mfplay.kernels.rounds import build_rounds
from mfplay.kernels.schedule import Schedule, build_schedule
from mfplay.models.factors.sgd import Sgd
from mfplay.models.factors.sgd_trainer import update
from mfplay.steps import Steps, finish

_NEARBY = 128  # updates that are recorded on either side, once the student steps through an epoch


class Update(NamedTuple):
    """The user's row and the item's, 2 × d, laid out as in FactorModel."""

    old: Floats
    new: Floats


def one_update(old: Floats, r: float, lr: float, reg: float, biased: bool) -> Update:
    """A training set of one rating. `r` is less μ."""
    rows, batches = np.array([[0, 1]]), [slice(0, 1)]
    schedule = Schedule(np.array([0]), rows, batches, finish(build_rounds(rows, [batches], 2)))
    decay = np.full(2, float(lr * reg))
    rates = Rates(np.array([float(r)]), np.array([float(lr)]), decay, decay if biased else None)
    new = old.copy()
    finish(Batches(schedule, new, rates).run([0], new, update))
    return Update(old, new)


class Replay:
    """One epoch again, from the model that the epoch before it left.

    A batch's `old` and `new` rows are the very ones that a plain loop would have just before and
    after each of its ratings.
    """

    def __init__(self, start: Sgd, epoch: int) -> None:
        self.start = start
        self.order = start.order(epoch)
        self._round_order = start.trainer.round_order(epoch)
        self._share = start.trainer.share(epoch)
        self._recorded: dict[int, Update] = {}
        self._paused: tuple[int, Floats] | None = None  # rounds done, and the table after them

    def update_at(self, position: int) -> Steps[Update]:
        if position not in self._recorded:
            # The scrubber asks once about each epoch, and has no use for the neighbours.
            reach = _NEARBY if self._recorded else 0
            nearby = range(max(0, position - reach), min(len(self.order), position + reach + 1))
            self._recorded = yield from self._record(nearby)
        return self._recorded[position]

    def _record(self, positions: range) -> Steps[dict[int, Update]]:
        model = self.start
        assert model.trainer.batches
        ratings = self.order[positions.start : positions.stop]
        round_of = yield from model.train.derived(_round_of_each_rating, model.settings.shuffle)
        turns = np.argsort(self._round_order)[round_of[ratings]]

        # Taken while in use, so that a cancelled question leaves no half-trained table behind.
        paused, self._paused = self._paused, None
        done, table = paused if paused and paused[0] <= turns.min() else (0, model.rows.copy())
        yield from model.trainer.batches.run(
            self._round_order[done : turns.min()], table, update, self._share
        )
        self._paused = int(turns.min()), table.copy()
        updates: dict[int, Update] = {}
        wanted = np.zeros(len(self.order), np.bool_)
        wanted[ratings] = True
        for number in self._round_order[turns.min() : turns.max() + 1]:
            updates |= self._watch(number, table, wanted)
            yield None
        return {at: updates[n] for at, n in zip(positions, ratings.tolist(), strict=True)}

    def _watch(self, number: int, table: Floats, wanted: Bools) -> dict[int, Update]:
        """Runs one round, and returns its updates of the wanted ratings."""
        model, seen = self.start, []
        assert model.trainer.batches

        def rule(batch: Batch) -> None:
            update(batch)
            # `new` is not copied: its biases are finished after the rule, where it lies in the log.
            seen.append((batch.old.copy(), batch.new))

        finish(model.trainer.batches.run([number], table, rule, self._share))
        ratings, _, batches, rounds = model.trainer.schedule
        visited = np.concatenate([ratings[batches[n]] for n in rounds[number].batches])
        found = wanted[visited]
        old, new = (np.concatenate(rows)[found] for rows in zip(*seen, strict=True))
        return dict(zip(visited[found].tolist(), map(Update, old, new), strict=True))


def _round_of_each_rating(train: Ratings, shuffle: bool) -> Steps[Ints]:
    ratings, _, batches, rounds = yield from train.derived(build_schedule, shuffle)
    round_of = np.empty(len(ratings), np.intp)
    for number, each in enumerate(rounds):
        for batch in each.batches:
            round_of[ratings[batches[batch]]] = number
    return round_of
