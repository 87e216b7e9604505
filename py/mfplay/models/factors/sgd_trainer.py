"""How SGD walks over the ratings, for any model that keeps its numbers in `FactorModel.rows`."""

from collections.abc import Sequence

import numpy as np
from numpy import multiply, subtract, vecdot

from mfplay.arrays import Floats, Ints, random_stream
from mfplay.data.ratings import Ratings
from mfplay.kernels.batches import Batch, Batches, Rates, Rule, interleaved
from mfplay.kernels.chains import path
from mfplay.kernels.schedule import Schedule, build_schedule, build_unchained
from mfplay.models.factors.factor_model import START_SETTINGS, FactorModel
from mfplay.models.penalties import bias_penalty, factor_penalty
from mfplay.settings import Settings
from mfplay.steps import Steps, finish

SGD_SETTINGS = (
    *("k", "reg", "lr", "epochs", "lr_decay", "stop_below"),
    *("reg_scale", "reg_bias", *START_SETTINGS, "biases", "shuffle", "seed"),
)


def update(batch: Batch, held: Floats | float = 0.0) -> None:
    """One SGD step for each rating of the batch, with both vectors moving from their old values:

    e = r − p·q
    p ← p + γ(e·q − λp)      which is      ⎡p⎤ ← ⎡1 − γλ    γe  ⎤ ⎡p⎤
    q ← q + γ(e·p − λq)                    ⎣q⎦   ⎣  γe    1 − γλ⎦ ⎣q⎦

    `held` is any part of each p that the caller is going to put back as it was.
    """
    if batch.chain:
        _follow_chains(batch, held)
    error = subtract(batch.r, vecdot(batch.p, batch.q, batch.prediction), batch.error)
    multiply(batch.lr, error, batch.lr_error)
    batch.mix()


def _follow_chains(batch: Batch, held: Floats | float) -> None:
    """So far, each rating has the shared row as it was before the first."""
    for lane, chain in enumerate(batch.chain):
        own = slice(lane, None, len(batch.chain))
        shared, others = batch.old[own, chain.side], batch.old[own, 1 - chain.side]
        start = (batch.p - held if chain.side == 0 else batch.q)[lane].copy()
        shared -= start
        shared += path(chain, start, others, batch.r[own] - vecdot(shared, others), batch.lr[own])


def sgd_rates(model: FactorModel) -> Rates:
    train, settings = model.train, model.settings
    # A row's penalty is spread evenly over its ratings.
    counts = np.concatenate([train.user_counts, train.item_counts]).clip(1)
    per_rating = settings.reg_scale == "rating"
    reg = (
        np.full(len(counts), settings.reg)
        if per_rating
        else factor_penalty(settings, counts) / counts
    )
    reg_bias = reg if settings.reg_bias == "same" else bias_penalty(settings, counts) / counts
    # Recent runs are kept, so none has copies of its own of these two.
    lr = settings.lr if train.weight is None else settings.lr * train.weight
    return Rates(
        r=finish(train.derived(_less, model.mean)),
        lr=np.broadcast_to(lr, len(train)),
        decay=settings.lr * reg,
        bias_decay=settings.lr * reg_bias if model.biased else None,
    )


def _less(train: Ratings, mean: float) -> Steps[Floats]:
    yield None
    return train.value - mean


class SgdTrainer:
    """Applies a rule to many ratings at once, if no two of them share a user or an item.

    The numbers equal those of a plain loop over `order(epoch)`. schedule.py has the reason.
    It holds nothing that is learned, so a model's snapshots share one.
    """

    def __init__(
        self, settings: Settings, schedule: Schedule, table: Floats, rates: Rates, lanes: int = 1
    ) -> None:
        self.schedule, self._settings = schedule, settings
        self._random = random_stream(settings.seed)
        # With k = 0 and no biases there is nothing to learn.
        self.batches = Batches(schedule, table, rates, lanes) if table.size else None

    @property
    def nbytes(self) -> int:
        return self.batches.memory.nbytes if self.batches else 0

    def run(self, epoch: int, rows: Floats, rule: Rule) -> Steps[None]:
        if self.batches:
            yield from self.batches.run(self.round_order(epoch), rows, rule, self.share(epoch))

    def share(self, epoch: int) -> float:
        """Of the first epoch's γ, which the rates were worked out for."""
        return self._settings.lr_decay ** (epoch - 1)

    def order(self, epoch: int) -> Ints:
        ratings, _, batches, rounds = self.schedule
        if not self._settings.shuffle:
            return np.arange(len(ratings))
        numbers = (n for each in self.round_order(epoch) for n in rounds[each].batches)
        return np.concatenate([ratings[batches[n]] for n in numbers])

    def round_order(self, epoch: int) -> Sequence[int]:
        count = len(self.schedule.rounds)
        if not self._settings.shuffle:
            return range(count)
        self._random.seed([self._settings.seed, epoch])  # quicker than making a new stream
        return list(self._random.permutation(count).tolist())


class Stack(SgdTrainer):
    """Trains several models in one table, each in a lane. They must take each epoch in turn."""

    def __init__(self, models: Sequence[FactorModel], schedule: Schedule) -> None:
        r, lr, decay, bias_decay = zip(*map(sgd_rates, models), strict=True)
        biases = interleaved(bias_decay) if models[0].biased else None
        rates = Rates(interleaved(r), interleaved(lr), interleaved(decay), biases)
        self._table, self._epoch = interleaved([model.rows for model in models]), 0
        self._lanes = [id(model.rows) for model in models]
        super().__init__(models[0].settings, schedule, self._table, rates, len(models))

    def run(self, epoch: int, rows: Floats, rule: Rule) -> Steps[None]:
        if epoch > self._epoch:  # The first model to reach an epoch runs it for all.
            self._epoch = epoch
            yield from super().run(epoch, self._table, rule)
        rows[...] = self._table[self._lanes.index(id(rows)) :: len(self._lanes)]


def sgd_trainer(model: FactorModel, rates: Rates, chains: bool = True) -> Steps[SgdTrainer]:
    build = build_schedule if chains else build_unchained
    schedule = yield from model.train.derived(build, model.settings.shuffle)
    return SgdTrainer(model.settings, schedule, model.rows, rates)
