"""Default settings for the factor models, from a survey of the training ratings.

Ratings c times as large need factors √c times as large, a λ c times as large, and steps c times
as small. So every rule here is a multiple of the residuals' spread.

With huge ratings, the λ or γ that the factors need is *out of reach* of its setting. The factors
then start at zero, where they stay, and only the biases learn.
"""

import math

import numpy as np

from mfplay.arrays import two_digits
from mfplay.data.ratings import Ratings
from mfplay.models.baselines.biases import BASELINE_REG
from mfplay.models.survey import MOST_FACTORS, Survey, survey
from mfplay.settings import SPECS, Choices
from mfplay.steps import Steps

BLACKBOARD = 50  # fewer ratings than this are an example to fit, and too few to measure
BY_HAND = 1000  # fewer ratings than this are an exercise, which expects the textbook's method
_ORDINARY_SPAN = 5.0  # up to five stars, one λ suits both factors and biases
_LEAST_LR = SPECS["lr"].low
_BIASES_ONLY_LR = 0.005
_LONGEST_STEP = 0.25  # γ × weight × error: no single rating may throw its vectors far
_LONG_TAIL = 0.1  # see `tail_share`
_FAINT = 0.1  # see `Survey.structure`
_FEWEST_EPOCHS, _MOST_EPOCHS = 15, 120


def als_defaults(train: Ratings, chosen: Choices) -> Steps[Choices]:
    found = yield from survey(train)
    weight, _ = weights(train)
    if len(train) < BLACKBOARD:
        return _blackboard(train, found, chosen) | {"epochs": 30}
    reg = weight * _reg(found, chosen, share=0.7)
    out_of_reach = _biased(chosen) and reg > 2 * SPECS["reg"].high
    return tidy(
        k=_factors(found),
        reg=reg,
        reg_bias=weight * _reg_bias(found),
        epochs=15,
        start_std=0 if out_of_reach else _start_std(found),
    )


def sgd_defaults(train: Ratings, chosen: Choices) -> Steps[Choices]:
    found = yield from survey(train)
    weight, heaviest = weights(train)
    biased, ordinary = _biased(chosen), train.scale[1] - train.scale[0] <= _ORDINARY_SPAN
    # Start factors mean an exercise by hand, which expects the textbook's step for the biases.
    by_hand: Choices = {"reg_bias": "same"} if train.source.start else {}
    if len(train) < BLACKBOARD:
        offset = 0 if biased else abs(train.mean)
        lr = min(0.05 / (weight * (found.spread + offset / 4)), 0.02 / heaviest)
        lr = min(lr, safe_lr(train, found))
        return _blackboard(train, found, chosen) | tidy(lr=lr, epochs=200) | by_hand
    # Stopping early also holds the factors back, so SGD needs less λ than ALS.
    reg, start_std = _reg(found, chosen, share=0.55), _start_std(found)
    lr = _step(found, 0 if biased else abs(train.mean), heaviest / weight)
    # Training goes as far as γ × epochs. Cleaner and sparser ratings take longer to fit.
    distance = 2.1 * found.edge["rating"] / (found.spread * math.sqrt(noise_share(found)))

    faint = 0 < found.structure < _FAINT
    if faint and _reg_scale(chosen) == "rating" and tail_share(train) > _LONG_TAIL:
        # Rarely rated rows raise λ past a faint pattern, and never unlearn their random start.
        # So start small, and let stopping early do more of λ's work.
        reg, start_std, lr, distance = reg / 2, start_std / 3, lr / 2, distance * 0.6

    out_of_reach = lr < _LEAST_LR * weight / 2
    if out_of_reach:
        start_std, lr = 0.0, _BIASES_ONLY_LR

    if biased:
        lr = min(lr, 0.02, _LONGEST_STEP * weight / heaviest)  # a bias's step does not scale
        bias_distance = 0.7 / found.bias_reg  # stopping here shrinks the biases about as λ would
        if found.structure and not out_of_reach:
            distance = max(distance, bias_distance)
        else:  # the factors can add nothing, so suit the biases
            start_std, distance = start_std / 10, bias_distance
            if ordinary:  # they share this λ, and the full one would flatten them
                reg = min(reg, 0.08 if _reg_scale(chosen) == "rating" else found.bias_reg / 2)

    lr = max(min(lr, distance / _FEWEST_EPOCHS) / weight, _LEAST_LR)
    return tidy(
        k=_factors(found),
        reg=min(weight * reg, 0.5 / lr),  # a decay of γλ > 1 would overshoot zero
        reg_bias="same" if ordinary or by_hand else weight * _reg_bias(found) / 2,
        lr=lr,
        epochs=min(max(distance / (lr * weight), _FEWEST_EPOCHS), _MOST_EPOCHS),
        start_std=start_std,
    )


def nmf_defaults(train: Ratings, chosen: Choices) -> Steps[Choices]:
    per_vector, epochs = _reg_scale(chosen) == "vector", 200  # all its factors start nearly alike
    # λ shrinks μ too, so it has to stay too small to keep noise out of rarely rated rows, or, if it
    # is charged once for each vector, out of any. Where noise prevails, stopping early does that.
    if len(train) >= BLACKBOARD:
        found = yield from survey(train)
        exposed = per_vector or tail_share(train) > _LONG_TAIL
        epochs = 10 if found.structure <= _FAINT * exposed else 50 if per_vector else epochs
    return tidy(k=15, reg=(1.5 if per_vector else 0.1) * float(train.value.std()), epochs=epochs)


def _blackboard(train: Ratings, found: Survey, chosen: Choices) -> Choices:
    """A close fit. The biases are held back, or they would take the place of the tastes."""
    weight, _ = weights(train)
    reg = weight * found.spread * (0.04 if _reg_scale(chosen) == "rating" else 0.12)
    start_std = _start_std(found) * (0.25 if _biased(chosen) else 1)
    return tidy(k=2, reg=reg, reg_bias=weight * BASELINE_REG, start_std=start_std)


def safe_lr(train: Ratings, found: Survey) -> float:
    """The largest γ at which no single rating throws its vectors far."""
    return _LONGEST_STEP / (weights(train)[1] * found.largest)


def _reg(found: Survey, chosen: Choices, share: float) -> float:
    """The λ that would silence pure noise, or a share of it if there is more than noise."""
    scale = _reg_scale(chosen)
    reg = found.spread * found.edge[scale]
    if found.structure:
        reg *= share * noise_share(found)
    if not _biased(chosen):
        # The factors must now carry μ, which λ shrinks too.
        reg = min(reg, found.spread * (0.15 if scale == "rating" else 0.3 * found.edge[scale]))
    return reg


def _step(found: Survey, offset: float, heaviest: float) -> float:
    """γ for a rating of average weight. `offset` is the μ that the factors have to carry."""
    # Steps add about γ of the noise to the error, so faint structure needs small ones.
    jitter = min(max(2 * found.structure, 0.005), 0.013)
    safe = _LONGEST_STEP / (heaviest * (found.largest + offset))
    return min(jitter / (found.spread + offset / 8), safe)


def tail_share(train: Ratings) -> float:
    """The share of ratings whose user has fewer than ten, plus the share whose item has."""
    counts = np.concatenate([train.user_counts, train.item_counts])
    return float(counts[counts < 10].sum() / len(train))


def noise_share(found: Survey) -> float:
    return max(1 - found.structure, 0.03)


def _reg_bias(found: Survey) -> float:
    return found.bias_reg * noise_share(found)


def _start_std(found: Survey) -> float:
    return 0.1 * math.sqrt(found.spread)


def _factors(found: Survey) -> int:
    """Two more than the survey needed. Where noise prevails, it misses the weaker factors."""
    if found.structure <= 0.5:
        return max(found.rank + 2, 8)
    return found.rank + 2 if found.rank < MOST_FACTORS else 2 * MOST_FACTORS


def weights(train: Ratings) -> tuple[float, float]:
    """The mean weight and the largest. A weight multiplies the error, and so the step."""
    if train.weight is None or not train.weight.any():
        return 1.0, 1.0
    return float(train.weight.mean()), float(train.weight.max())


def _biased(chosen: Choices) -> bool:
    return bool(chosen.get("biases", True))


def _reg_scale(chosen: Choices) -> str:
    return str(chosen.get("reg_scale", "rating"))


def tidy(**values: float | str) -> Choices:
    """Two significant digits, inside each setting's range."""
    choices: Choices = {}
    for name, value in values.items():
        spec = SPECS[name]
        if not isinstance(value, str):
            value = float(np.clip(two_digits(value), spec.low, spec.high))
        choices[name] = spec.parse(name, value)
    return choices
