"""Runs an update rule over a schedule: gather a batch's rows, update them, and log the result.

A NumPy call costs as much as updating several ratings, so every array that a rule needs is laid
out beforehand, as a view of a few small buffers.

Several runs on one schedule can share those calls, as *lanes*. Each row and each rating is then
there once for every lane, one after another, and the rule sees batches that many times as long.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mfplay.arrays import Floats, Ints, T, gather
from mfplay.kernels.chains import Chain, shared_side
from mfplay.kernels.mixing import Mix, Mixer, mixer
from mfplay.kernels.schedule import Schedule
from mfplay.steps import Steps


@dataclass(slots=True)
class Batch:
    """n ratings that share no user and no item, or a chain. A row has d columns (FactorModel)."""

    number: int  # in the schedule
    chain: tuple[Chain, ...]  # empty, or one for each lane
    r: Floats  # n: the rating, less μ
    lr: Floats  # n: γ, times the rating's weight
    new: Floats  # n × 2 × d: where the rule leaves its result
    mix: Callable[[], object]  # works `new` out from `old`, `kept` and `lr_error`: see mixing.py
    old: Floats  # n × 2 × d: each rating's user row and item row
    p: Floats  # n × d: old[:, 0]
    q: Floats  # n × d: old[:, 1]
    prediction: Floats  # n: scratch space
    error: Floats  # n: scratch space
    kept: Floats  # n × 2: the 1 − γλ of each of those rows
    lr_error: Floats  # n: γe, for the rule to fill in


Rule = Callable[[Batch], None]


class Rates(NamedTuple):
    """One run's numbers, for each training rating or for each row of the table."""

    r: Floats
    lr: Floats
    decay: Floats  # by row: the γλ that each of its ratings takes off a vector
    bias_decay: Floats | None  # the same for its bias; None for a table with no biases


class Batches:
    def __init__(self, schedule: Schedule, table: Floats, rates: Rates, lanes: int = 1) -> None:
        """It can run on any table of this one's shape."""
        n_rows, width = table.shape
        self._schedule, self._rates, self._lanes = schedule, rates, lanes
        self._rounds, self._biased = schedule.rounds, rates.bias_decay is not None
        self._kept = 1 - rates.decay if np.ptp(rates.decay.reshape(-1, lanes), 0).any() else None
        # Biases decay with their vector in `mix`. Any difference is made up afterwards.
        self._bias_gap = None
        if rates.bias_decay is not None and not np.array_equal(rates.decay, rates.bias_decay):
            self._bias_gap = rates.decay - rates.bias_decay

        length = max(each.end for each in self._rounds)  # of the table, and then the log
        self.memory = np.empty((length * lanes, width))
        self._wide = self.memory.reshape(length, -1)  # so that one gather serves all the lanes
        self._table = self.memory[:n_rows]
        self._owner: Floats | None = None  # the table that `_table` stands in for
        # With each row as one opaque value, `put` takes half the time of `table[rows] = new`.
        self._whole_rows = self._wide.view(np.dtype((np.void, 8 * width * lanes)))

        sizes = {(part.stop - part.start) * lanes for part in schedule.batches}
        old, spare = np.empty((2 * max(sizes), width)), np.empty((2, max(sizes)))
        mix_of = mixer(max(sizes), width)
        views = {n: _views(old[: 2 * n], spare[:, :n], mix_of) for n in sizes}
        self._ratings, all_rows = (
            _in_lanes(schedule.ratings, lanes),
            _in_lanes(schedule.rows, lanes),
        )
        r, lr = rates.r[self._ratings], rates.lr[self._ratings]
        self._lr, self._diagonals, self._share = lr, views[max(sizes)][2].kept, 1.0
        self._chains: dict[int, Chain] = {}  # by their shared row
        self._laid: list[list[tuple[Any, ...]]] = []
        for each in self._rounds:
            laid, end = [], n_rows
            for number, reads in zip(each.batches, each.reads, strict=True):
                part = schedule.batches[number]
                chain = self._chain(schedule.rows[part])
                part = slice(part.start * lanes, part.stop * lanes)
                scratch, gathered, mix = views[reads.shape[1] * lanes]
                new = self.memory[end : (end := end + reads.size * lanes)].reshape(gathered.shape)
                batch = Batch(
                    number, chain, r[part], lr[part], new.swapaxes(0, 1), mix.into(new), *scratch
                )
                ones = _ones(new) if self._biased else None
                gathered = gathered.reshape(*reads.shape, -1)
                laid.append((batch, reads, gathered, ones, all_rows[part], mix.kept))
            self._laid.append(laid)
        self._set_decays()

    def _chain(self, rows: Ints) -> tuple[Chain, ...]:
        if (side := shared_side(rows)) is None:
            return ()
        learns = np.ones(self.memory.shape[1])
        if self._biased:
            learns[1 - side] = 0
        shared = _in_lanes(rows[:1, side], self._lanes).tolist()
        return tuple(self._chains.setdefault(n, Chain(side, learns.copy(), learns)) for n in shared)

    def _set_decays(self) -> None:
        """Where all the rows of a lane decay alike, this serves every batch."""
        _, _, decay, bias_decay = self._rates
        by_rating = np.resize(decay[: self._lanes], self._diagonals.shape[1])
        self._diagonals[...] = 1 - self._share * by_rating[:, None]
        for row, (side, kept, learns) in self._chains.items():
            kept[...] = 1 - self._share * decay[row] * learns
            if bias_decay is not None:
                kept[side] = 1 - self._share * bias_decay[row]

    def __reduce__(self) -> tuple[object, ...]:
        """A copy is laid out afresh, since copies of views would no longer share their memory."""
        return Batches, (self._schedule, np.zeros_like(self._table), self._rates, self._lanes)

    def run(self, order: Iterable[int], table: Floats, rule: Rule, share: float = 1) -> Steps[None]:
        """Applies `rule` to those rounds' batches in turn, at that share of γ. `table` changes."""
        take, kept, bias_gap, biased = self._wide.take, self._kept, self._bias_gap, self._biased
        for number in order:
            self._work_on(table)
            if share != self._share:
                self._slow_to(share)
            for batch, reads, gathered, ones, rows, diagonal in self._laid[number]:
                take(reads, 0, gathered, "clip")  # "clip" skips a check and a copy
                if kept is not None:
                    diagonal[...] = kept[rows]
                rule(batch)
                if bias_gap is not None:
                    gap = bias_gap[rows]
                    batch.new[:, 0, 0] += gap[:, 0] * batch.p[:, 0]
                    batch.new[:, 1, 1] += gap[:, 1] * batch.q[:, 1]
                if biased:
                    ones.fill(1.0)
            _, _, changed, latest, _ = self._rounds[number]
            self._whole_rows.put(changed, gather(self._whole_rows, latest), "clip")
            yield None
        self._work_on(None)

    def _slow_to(self, share: float) -> None:
        """In place, since the batches are views of these arrays."""
        _, lr, decay, bias_decay = self._rates
        self._share = share
        self._lr[...] = share * lr[self._ratings]
        if self._kept is not None:
            self._kept[...] = 1 - share * decay
        if self._bias_gap is not None and bias_decay is not None:
            self._bias_gap[...] = share * (decay - bias_decay)
        self._set_decays()

    def _work_on(self, table: Floats | None) -> None:
        """A replay of an earlier epoch may take turns with training, on a table of its own."""
        if table is not self._owner:
            if self._owner is not None:
                self._owner[...] = self._table
            if table is not None:
                self._table[...] = table
            self._owner = table


def _in_lanes(index: Ints, lanes: int) -> Ints:
    """Where those rows or ratings are in each lane."""
    if lanes == 1:
        return index
    return interleaved([index * lanes + lane for lane in range(lanes)])


def interleaved(lanes: Sequence[NDArray[T]]) -> NDArray[T]:
    return np.stack(lanes, 1).reshape(len(lanes) * len(lanes[0]), *lanes[0].shape[1:])


def _views(rows: Floats, spare: Floats, mix_of: Mixer) -> tuple[tuple[Floats, ...], Floats, Mix]:
    """For batches of one size: a rule's scratch space, where to gather, and the product."""
    p, q = gathered = rows.reshape(2, -1, rows.shape[1])
    mix = mix_of(gathered)
    return (gathered.swapaxes(0, 1), p, q, *spare, mix.kept[0], mix.lr_error), gathered, mix


def _ones(rows: Floats) -> Floats:
    """Of 2 × n × d rows, the users' column 1 and the items' column 0, as one array."""
    side, row, column = rows.strides
    return np.ndarray(rows.shape[:2], np.float64, rows.data, column, (side - column, row))
