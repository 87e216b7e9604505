"""Funk SVD: matrix factorization by stochastic gradient descent."""

from collections.abc import Sequence
from typing import Self

from mfplay.arrays import Floats, Ints
from mfplay.data.ratings import Ratings
from mfplay.kernels.batches import Rates
from mfplay.kernels.schedule import build_schedule
from mfplay.models.factors.candidates import sgd_candidates
from mfplay.models.factors.defaults import sgd_defaults
from mfplay.models.factors.factor_model import START_SETTINGS, FactorModel, gradient, loss
from mfplay.models.factors.sgd_trainer import SGD_SETTINGS, Stack, sgd_rates, sgd_trainer, update
from mfplay.models.notation import sgd_steps
from mfplay.settings import Choices, Settings
from mfplay.steps import Steps


def sgd_step(
    r: float, mu: float, b_u: float, b_i: float, p: Floats, q: Floats, lr: float, reg: float
) -> tuple[float, float, Floats, Floats]:
    """Learns from one rating r. lr is γ, and reg is λ."""
    e = r - (mu + b_u + b_i + p.dot(q))  # the prediction's error
    return (
        b_u + lr * (e - reg * b_u),
        b_i + lr * (e - reg * b_i),
        p + lr * (e * q - reg * p),
        q + lr * (e * p - reg * q),  # from the old p
    )


def sgd_epoch(
    ratings: list[tuple[int, int, float]],
    mu: float,
    b_u: Floats,
    b_i: Floats,
    P: Floats,
    Q: Floats,
    lr: float,
    reg: float,
) -> None:
    """One step for each rating. P has a row a user, Q a row an item."""
    for u, i, r in ratings:
        new = sgd_step(r, mu, b_u[u], b_i[i], P[u], Q[i], lr, reg)
        b_u[u], b_i[i], P[u], Q[i] = new


class Sgd(FactorModel):
    """Visits the ratings one at a time, and nudges that user and item to shrink the error."""

    plain = (sgd_step, sgd_epoch, loss, gradient)
    uses = SGD_SETTINGS
    may_differ = ("reg", "lr", "reg_scale", "reg_bias", "stop_below", *START_SETTINGS)
    step_view = "sgd"
    chains = True  # its rule is linear in each vector: see kernels/chains.py

    @classmethod
    def defaults(cls, train: Ratings, chosen: Choices) -> Steps[Choices]:
        return sgd_defaults(train, chosen)

    @classmethod
    def candidates(cls, train: Ratings, usual: Settings) -> Steps[list[Choices]]:
        return sgd_candidates(train, usual)

    def formulas(self) -> dict[str, str]:
        steps = sgd_steps(self.settings, biases=self.biased, weights=self.train.weight is not None)
        return super().formulas() | {"update": steps}

    def prepare(self) -> Steps[None]:
        self.trainer = yield from sgd_trainer(self, self.rates(), self.chains)

    @classmethod
    def prepare_together(cls, models: Sequence[Self]) -> Steps[None]:
        schedule = yield from models[0].train.derived(build_schedule, models[0].settings.shuffle)
        stack = Stack(models, schedule)
        for model in models:
            model.trainer = stack

    def rates(self) -> Rates:
        return sgd_rates(self)

    def train_epoch(self, epoch: int) -> Steps[None]:
        return self.trainer.run(epoch, self.rows, update)

    def order(self, epoch: int) -> Ints:
        """The training ratings in the order in which this epoch visits them."""
        return self.trainer.order(epoch)

    @property
    def trainer_bytes(self) -> int:
        return super().trainer_bytes + self.trainer.nbytes


MODEL = Sgd
