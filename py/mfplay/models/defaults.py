"""Default settings for the factor models, from the training ratings."""

from mfplay.data.ratings import Ratings
from mfplay.settings import Choices
from mfplay.steps import Steps, at_once


def sgd_defaults(train: Ratings, chosen: Choices) -> Steps[Choices]:
    return at_once({"reg": 10.0 if chosen.get("reg_scale") == "vector" else 0.1})


def als_defaults(train: Ratings, chosen: Choices) -> Steps[Choices]:
    reg = 10.0 if chosen.get("reg_scale") == "vector" else 0.12
    return at_once({"reg": reg, "reg_bias": 5.0, "epochs": 15})
