"""Bayesian personalized ranking (Rendle and others, 2009): learn from pairs of items."""

import numpy as np
from numpy.typing import NDArray

from mfplay.arrays import Floats, Ints, chunks, gather, random_stream, row_dots, totals
from mfplay.data.ratings import Ratings
from mfplay.data.sets import collect
from mfplay.models.base import Newcomer, Objective
from mfplay.models.factors.defaults import BY_HAND, tail_share
from mfplay.models.factors.factor_model import START_SETTINGS, FactorModel
from mfplay.models.implicit.choices import choice_shift
from mfplay.models.notation import VECTORS, lines, plus
from mfplay.models.trial import Trial
from mfplay.settings import Choices, Settings
from mfplay.steps import Steps, at_once

_STEP_NUMBERS = 150_000  # of user rows updated in one step: a few milliseconds in the browser
_MOST_TRIED = 50_000  # ratings. A trial takes several times as long as the run.
_RIVALS = 300  # unchosen items that a newcomer's items are held against


def bpr_step(
    p: Floats,
    q_i: Floats,
    q_j: Floats,
    b_i: float,
    b_j: float,
    lr: float,
    reg: float,
    o_i: float = 0,
    o_j: float = 0,
) -> tuple[Floats, Floats, Floats, float, float]:
    """The user chose item i and not item j, so i should score higher.

    o is the log of how often an item is drawn as j. The step judges what a score adds to it.
    """
    margin = (b_i + p @ q_i - o_i) - (b_j + p @ q_j - o_j)
    e = 1 / (1 + np.exp(margin))  # near 1 if the order is wrong
    return (
        p + lr * (e * (q_i - q_j) - reg * p),
        q_i + lr * (e * p - reg * q_i),
        q_j + lr * (-e * p - reg * q_j),
        b_i + lr * (e - reg * (b_i - o_i)),
        b_j + lr * (-e - reg * (b_j - o_j)),
    )


def bpr_epoch(
    R: Floats,
    P: Floats,
    Q: Floats,
    b: Floats,
    lr: float,
    reg: float,
    random: np.random.RandomState,
    popular: bool = False,
) -> None:
    """Holds each choice (R > 0) against a random item, unless that was chosen too.

    The fast path adds up the steps of a small batch of such pairs.
    """
    n = (R != 0).sum(axis=0) if popular else np.ones(len(Q))
    o = np.log(np.maximum(n, 1))
    for u, i in random.permutation(np.argwhere(R > 0)):
        j = random.choice(len(Q), p=n / n.sum())
        if R[u, j] <= 0:
            new = bpr_step(P[u], Q[i], Q[j], b[i], b[j], lr, reg, o[i], o[j])
            P[u], Q[i], Q[j], b[i], b[j] = new


def _choices(train: Ratings) -> Steps[tuple[Ints, Ints, NDArray[np.int64]]]:
    """Each choice's user, item and cell of the matrix, in the cells' order."""
    liked = train.value + choice_shift(train) > 0
    shape = len(train.users), len(train.items)
    item, _, sizes, _ = yield from collect(train.user[liked], train.item[liked], shape)
    user = np.arange(len(sizes)).repeat(sizes)
    return user, item, user * np.int64(len(train.items)) + item


def surprise(margin: Floats) -> Floats:
    """σ(−margin), written so that it cannot overflow."""
    return 0.5 - 0.5 * np.tanh(0.5 * margin)


class Bpr(FactorModel):
    """The score s_ui = b_i + p_u·q_i only ranks. It maximizes Σ ln σ(s_ui − s_uj), less a penalty.

    An epoch visits each item i that a user u chose (any value above 0), and draws an item j. Unless
    they chose that too, with e = σ(s_uj − s_ui):

        p_u += γ (e (q_i − q_j) − λ p_u)      q_i += γ (e p_u − λ q_i)      b_i += γ (e − λ b_i)

    and j moves as i does, with −e. The steps of a small batch all start from the same old values,
    and add up. An unknown user or item keeps a zero vector.

    A popular j teaches more than an obscure one. But drawing by popularity would divide it out of
    the scores, so each s and b above is then taken less o_i = ln n_i, where the biases also start.
    """

    plain = (bpr_step, bpr_epoch)
    uses = (
        "k",
        "reg",
        "lr",
        "epochs",
        "lr_decay",
        "stop_below",
        *START_SETTINGS,
        "biases",
        "seed",
        "negatives",
    )
    predicts_ratings = False
    reads_choices = True

    def __init__(self, train: Ratings, settings: Settings) -> None:
        super().__init__(train, settings)
        self.mean = 0.0
        # How often each item is drawn as j, and the log of that.
        self.draws = train.item_counts
        if settings.negatives == "uniform":
            self.draws = self.draws.clip(max=1)
        self.offset = np.log(self.draws.clip(1))
        if self.biased:
            self.item_rows[:, 1] = self.offset
        # Steps that add up overshoot if one row takes many, so the busiest gets about 8 a batch.
        # Only a row with an eighth of all the ratings gets more, or an epoch would crawl.
        busiest = min(
            max(train.user_counts.max(), train.item_counts.max()), max(len(train) // 8, 1000)
        )
        self.batch_size = int(np.clip(min(8 * len(train) // busiest, len(train) // 8), 1, 1024))

    @classmethod
    def defaults(cls, train: Ratings, chosen: Choices) -> Steps[Choices]:
        if chosen.get("negatives") != "uniform":
            steps: Choices = {"lr_decay": 0.85, "epochs": 20, "start_std": 0.01}
            if len(train) > _MOST_TRIED:  # With fewer ratings, going further learns noise.
                steps = {"lr_decay": 0.89, "epochs": 25, "start_std": 0.02}
            return at_once(steps | {"negatives": "popular", "k": 32, "reg": 0.024, "lr": 0.2})
        # λ falls as ratings grow in number. So does γ, as each epoch then takes more steps.
        shrink = float(np.clip((20_000 / len(train)) ** 0.75, 0.3, 1))
        if len(train) >= BY_HAND and tail_share(train) > 0.5:
            # So few choices a row teach mostly noise, and large steps blur what is popular.
            shrink /= 4
        rate = round(0.05 * shrink, 3)
        return at_once({"k": 16, "lr": rate, "reg": rate, "epochs": 50})

    @classmethod
    def trial(cls, train: Ratings, usual: Settings) -> Steps[Trial | None]:
        """With few choices a row, γ may fade before the vectors have grown from their start.

        Past 0.4 it can win by a little, but then a slightly lower λ lets the vectors run away.
        """
        tried = usual.negatives == "popular" and len(train) <= _MOST_TRIED
        trial = Trial([{"lr": 2}], items=4000, epochs=usual.epochs, most={"lr": 0.4})
        return at_once(trial if tried and tail_share(train) > 0.5 else None)

    def formulas(self) -> dict[str, str]:
        popular = self.settings.negatives == "popular"
        b_i, b_j = (rf"(b_{x} - \ln n_{x})" if popular else f"b_{x}" for x in "ij")
        margin = "s_{ui} - s_{uj}" + r" - \ln n_i + \ln n_j" * popular
        size = plus(r"\|p_u\|^2 + \|q_i\|^2 + \|q_j\|^2", f"{b_i}^2 + {b_j}^2" * self.biased)
        pulls = {"p_u": "e (q_i - q_j)", "q_i": r"e\,p_u", "q_j": r"-e\,p_u"}
        slopes = {x: rf"{by} - \lambda {x}" for x, by in pulls.items()}
        if self.biased:
            slopes |= {"b_i": rf"e - \lambda {b_i}", "b_j": rf"-e - \lambda {b_j}"}
        steps = (rf"{x} \leftarrow {x} + \gamma ({slope})" for x, slope in slopes.items())
        return {
            "prediction": lines("s_{ui} = " + plus("b_i" * self.biased, r"p_u \cdot q_i"), VECTORS),
            "objective": lines(
                r"-\sum_{uij \in D} \ln \sigma(x_{uij})"
                r" + \frac{\lambda}{2} \sum_{uij \in D} w_{uij}",
                f"x_{{uij}} = {margin}",
                f"w_{{uij}} = {size}",
            ),
            "update": lines(r"e = \sigma(-x_{uij})", *steps),
        }

    def triples(self, epoch: int) -> Steps[Ints]:
        """3 × n: the u, i and j that this epoch visits, in order."""
        user, item, cells = yield from self.train.derived(_choices)
        random, width = random_stream(self.settings.seed, epoch), np.int64(len(self.train.items))
        pool = (
            self.train.item if self.settings.negatives == "popular" else np.flatnonzero(self.draws)
        )
        triples, unchosen = np.stack([user, item, item]), np.empty(len(user), np.bool_)
        for part in chunks(len(user), 32_768):
            share = random.random_sample(len(user[part]))
            triples[2, part] = rival = pool[(share * len(pool)).astype(np.intp)]
            cell = user[part] * width + rival
            unchosen[part] = cells.take(cells.searchsorted(cell), mode="clip") != cell
            yield None
        order = random.permutation(np.flatnonzero(unchosen))
        yield None
        return triples.take(order, 1)

    def objective(self) -> Steps[Objective]:
        """Over one fixed draw of triples: all of them would be choices × items terms."""
        error = penalty = 0.0
        triples, users, items = (yield from self.triples(0)), self.user_rows, self.item_rows
        free = self.without_ones(self.rows.copy())
        if self.biased:
            free[len(users) :, 1] -= self.offset
        user_size, item_size = np.split(np.vecdot(free, free), [len(users)])
        for part in chunks(triples.shape[1], 32_768):
            u, i, j = triples[:, part]
            margin = row_dots(users, u, items, i) - row_dots(users, u, items, j)
            error += np.logaddexp(0, self.offset[i] - self.offset[j] - margin).sum()
            penalty += self.settings.reg / 2 * (user_size[u] + item_size[i] + item_size[j]).sum()
            yield None
        return Objective(float(error), float(penalty))

    def gradient(self) -> Steps[dict[str, Floats]]:
        total = np.zeros_like(self.rows)
        yield from self._add_steps(total, (yield from self.triples(0)), lr=-1)
        return {"rows": total}

    def train_epoch(self, epoch: int) -> Steps[None]:
        triples = yield from self.triples(epoch)
        yield from self._add_steps(self.rows, triples, self.settings.rate(epoch))

    def _add_steps(self, table: Floats, triples: Ints, lr: float) -> Steps[None]:
        offsets = self.offset[triples[1:]]
        triples[1:] += len(self.train.users)  # as rows of the table
        flat, cells, work = table.ravel(), np.arange(table.size).reshape(table.shape), 0
        for part in chunks(triples.shape[1], self.batch_size):
            rows = triples[:, part]
            step = self._steps(gather(self.rows, rows), offsets[:, part], lr).ravel()
            moved = gather(cells, rows).ravel()
            if table.size < 3 * step.size:  # a pass over a small table beats `add.at`
                flat += totals(moved, step, table.size)
            else:
                np.add.at(flat, moved, step)
            if (work := work + step.size // 3 + 1000) > _STEP_NUMBERS:
                work = 0
                yield None

    def _steps(self, old: Floats, offsets: Floats, lr: float) -> Floats:
        """How the rows of u, i and j move: 3 × batch × columns. Overwrites `old`."""
        shrink = lr * self.settings.reg
        p, q_i, q_j = step = old
        difference = q_i - q_j
        lr_error = lr * surprise(np.vecdot(p, difference) - offsets[0] + offsets[1])[:, None]
        push = lr_error * p
        difference *= lr_error
        step *= -shrink
        step[0] += difference
        step[1] += push
        step[2] -= push
        if self.biased:
            step[1:, :, 1] += shrink * offsets
            step[0, :, 1] = step[1:, :, 0] = 0  # the columns of ones
        return step

    def fold_in(self, items: Ints, values: Floats) -> Newcomer:
        """Minimizes the same objective for one user, against an even spread of rivals."""
        _, _, bias, _, q = self.factors()
        chosen, p = items[values + choice_shift(self.train) > 0], np.zeros(q.shape[1])
        is_rival = self.train.item_counts > 0
        is_rival[chosen] = False
        rivals = np.flatnonzero(is_rival)
        rivals = rivals[:: len(rivals) // _RIVALS + 1]
        if len(chosen) and len(rivals):
            q_i, q_j, beyond = q[chosen], q[rivals], bias - self.offset
            share = self.draws[rivals] / self.draws[rivals].sum() / len(chosen)  # of each pair
            mean_i, mean_j = q_i.mean(0), len(chosen) * share @ q_j
            square = q_i.T @ q_i / len(chosen) + (len(chosen) * share * q_j.T) @ q_j
            square -= np.outer(mean_i, mean_j) + np.outer(mean_j, mean_i)  # the mean (q_i − q_j)²
            # σ′ is at most ¼, so Newton steps with this curvature never overshoot.
            reg = self.settings.reg
            inverse = np.linalg.pinv(square / 4 + reg * np.eye(len(p)))
            for _ in range(30):
                e = surprise((beyond[chosen] + q_i @ p)[:, None] - (beyond[rivals] + q_j @ p))
                e *= share
                p = p + inverse @ (e.sum(1) @ q_i - e.sum(0) @ q_j - reg * p)
        return Newcomer(bias + q @ p, vector=p)


MODEL = Bpr
