"""Runs an update rule over a schedule: gather a batch's rows, update them, and put them back.

A NumPy call costs as much as updating several ratings, so every array that a rule needs is laid
out beforehand, as a view of a few small buffers.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mfplay.arrays import Floats
from mfplay.models.schedule import Schedule
from mfplay.steps import Steps

_STEP_WORK = 1_000_000  # numbers updated in one step: a few milliseconds in the browser
_CALL_WORK = 600  # what a batch's calls cost, in the same unit


class Batch(NamedTuple):
    """n ratings that share no user and no item. A row has d columns: see FactorModel."""

    r: Floats  # n: the rating, less μ
    lr: Floats  # n: γ, times the rating's weight
    old: Floats  # n × 2 × d: each rating's user row and item row
    p: Floats  # n × d: old[:, 0]
    q: Floats  # n × d: old[:, 1]
    prediction: Floats  # n: scratch space
    error: Floats  # n: scratch space
    mix: Floats  # n × 2 × 2, with 1 − γλ on each diagonal
    lr_error: Floats  # n: the other two entries of `mix`, which share their memory
    new: Floats  # n × 2 × d: where the rule leaves its result


Rule = Callable[[Batch], None]


class Rates(NamedTuple):
    """One run's numbers, for each training rating or for each row of the table."""

    r: Floats
    lr: Floats
    decay: Floats  # by row: the γλ that each of its ratings takes off a vector
    bias_decay: Floats | None  # the same for its bias; None for a table with no biases


class Batches:
    def __init__(self, schedule: Schedule, width: int, rates: Rates) -> None:
        self._width, self._biased = width, rates.bias_decay is not None
        # With each row as one opaque value, `put` takes half the time of `table[rows] = new`.
        self._row_type = np.dtype((np.void, 8 * width))
        self._kept = 1 - rates.decay if np.ptp(rates.decay) else None
        # Biases decay with their vector in `mix`. Any difference is made up afterwards.
        self._bias_gap = None
        if rates.bias_decay is not None and not np.array_equal(rates.decay, rates.bias_decay):
            self._bias_gap = rates.decay - rates.bias_decay

        sizes = {part.stop - part.start for part in schedule.batches}
        old, new = np.empty((2, max(sizes), 2, width))
        spare, mix = np.empty((2, max(sizes))), np.full((3, max(sizes)), 1 - rates.decay[0])
        views = {n: self._views(old[:n], spare[:, :n], mix[:, :n], new[:n]) for n in sizes}
        r, lr = rates.r[schedule.ratings], rates.lr[schedule.ratings]
        self._laid: list[tuple[Any, ...]] = []
        for part in schedule.batches:
            scratch, around = views[part.stop - part.start]
            self._laid.append((Batch(r[part], lr[part], *scratch), schedule.rows[part], *around))

    def _views(
        self, old: Floats, spare: Floats, mix: Floats, new: Floats
    ) -> tuple[tuple[Floats, ...], tuple[Any, ...]]:
        """For batches of one size: what a rule needs, and what `run` needs around it."""
        matrices = sliding_window_view(mix.T, 2, axis=1)  # (a, b, c) seen as ((a, b), (b, c))
        scratch = (old, old[:, 0], old[:, 1], *spare, matrices, mix[1], new)
        ones = (new[:, 0, 1], new[:, 1, 0]) if self._biased else (None, None)
        new_rows = new.view(self._row_type).ravel()
        return scratch, (old, new_rows, *ones, mix[::2].T, new.size + _CALL_WORK)

    def run(self, order: Iterable[int], table: Floats, rule: Rule) -> Steps[None]:
        """Applies `rule` to those batches in turn, changing `table` in place."""
        gather, scatter = table.take, table.view(self._row_type).put
        kept, bias_gap, biased, work = self._kept, self._bias_gap, self._biased, 0
        for batch, rows, old, new_rows, user_ones, item_ones, diagonal, cost in map(
            self._laid.__getitem__, order
        ):
            gather(rows, 0, old, "clip")  # "clip" skips a check and a copy
            if kept is not None:
                diagonal[...] = kept[rows]
            rule(batch)
            if bias_gap is not None:
                gap = bias_gap[rows]
                batch.new[:, 0, 0] += gap[:, 0] * batch.p[:, 0]
                batch.new[:, 1, 1] += gap[:, 1] * batch.q[:, 1]
            if biased:
                user_ones.fill(1.0)
                item_ones.fill(1.0)
            scatter(rows, new_rows, "clip")
            if (work := work + cost) > _STEP_WORK:
                work = 0
                yield None
