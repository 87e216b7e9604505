"""How a ranking model's defaults are to be looked for. training/climb.py does the looking."""

from collections.abc import Mapping
from typing import NamedTuple

FEWEST_RATINGS = 1000  # below which a trial would measure only chance


class Trial(NamedTuple):
    moves: list[dict[str, float]]  # each multiplies some settings, and they are tried in order
    items: int  # it is quick enough on this many, so the most rated ones stand for all
    epochs: int = 1  # enough to tell good settings from bad
    most: Mapping[str, float] = {}  # limits, where they are below the settings' own
