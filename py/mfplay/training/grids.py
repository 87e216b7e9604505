"""The values that a sweep tries, and the order in which it tries them."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from mfplay.arrays import two_digits
from mfplay.messages import PlaygroundError
from mfplay.models import model_class
from mfplay.settings import SPECS, Choices, Settings, Value, check, public
from mfplay.settings.metrics import ERRORS

Grid = dict[str, list[Value]]
Wanted = Mapping[str, Sequence[object] | None]  # None asks for the setting's default grid

MOST_POINTS = 400
_ROUND_NUMBERS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500)
_EPOCHS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300)
_OWN_GRIDS: dict[str, Sequence[Value]] = {
    "batch_size": (64, 256, 1024, 4096, "all"),
    "lr_decay": (0.7, 0.8, 0.9, 0.95, 0.98, 1),
    "stop_below": (0.0001, 0.001, 0.01, 0.1),
    "seed": range(10),
}
_RATING_MODELS = ("biases", "knn-item", "nmf", "als", "sgd")
_RANKING_MODELS = ("popular", "ease", "bpr", "ials")
_RANGE = re.compile(r"(\d{1,10})\.\.(\d{1,10})(?::([1-9]\d{0,9}))?")  # 1..10, or 10..100:10


def wanted_from(over: str | Sequence[str] | Wanted | None, model: str) -> Wanted:
    """Unless told, `reg`, or else the model's first setting."""
    if over is None:
        uses = model_class(model).uses
        over = uses[0] if uses and "reg" not in uses else "reg"
    if isinstance(over, Mapping):
        return over
    return dict.fromkeys([over] if isinstance(over, str) else over)


def swept_names(wanted: Wanted) -> list[str]:
    """The Python names of the one or two settings to sweep."""
    names = [name.replace("-", "_") for name in wanted]
    if not 1 <= len(set(names)) == len(names) <= 2:
        raise PlaygroundError("error.sweep.count")
    return names


def unswept(choices: Choices, wanted: Wanted) -> Choices:
    """The choices that the defaults follow. Among swept models, the chosen one sets the metric."""
    swept = swept_names(wanted)
    return {name: value for name, value in choices.items() if name == "model" or name not in swept}


def make_grid(wanted: Wanted, usual: Settings) -> Grid:
    """Checked values without repeats, numbers in rising order. `usual` has the defaults."""
    asked = dict(zip(swept_names(wanted), wanted.values(), strict=True))
    models = _values("model", asked["model"], usual) if "model" in asked else [usual.model]
    uses = list(dict.fromkeys(name for each in models for name in model_class(str(each)).uses))
    if unused := [name for name in asked if name not in ("model", *uses)]:
        key = "error.sweep.unused" if uses else "error.sweep.nothing"
        model, words = ", ".join(map(str, models)), ", ".join(map(public, uses))
        raise PlaygroundError(key, model=model, name=public(unused[0])[:40], words=words)
    grid = {name: _values(name, given, usual) for name, given in asked.items()}
    if not 1 <= (count := math.prod(map(len, grid.values()))) <= MOST_POINTS:
        raise PlaygroundError("error.sweep.size", count=count, most=MOST_POINTS)
    return grid


def _values(name: str, given: object, usual: Settings) -> list[Value]:
    values = default_values(name, usual) if given is None else given
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [values]
    unique = dict.fromkeys(check({name: value})[name] for value in _spelled_out(values))
    return sorted(unique, key=lambda v: v if isinstance(v, int | float) else math.inf)


def _spelled_out(values: Iterable[object]) -> Iterator[object]:
    for value in values:
        if found := _RANGE.fullmatch(str(value).strip()):
            first, last, step = map(int, found.groups("1"))
            if (count := (last - first) // step + 1) > MOST_POINTS:
                raise PlaygroundError("error.sweep.size", count=count, most=MOST_POINTS)
            yield from range(first, last + 1, step)
        else:
            yield "None" if value is None else value  # which `check` would take for no choice


def default_values(name: str, usual: Settings) -> Sequence[Value]:
    """Every choice; round numbers along a slider; or doublings on both sides of the default."""
    spec, default = SPECS[name], getattr(usual, name)
    if name in _OWN_GRIDS:
        return _OWN_GRIDS[name]
    if name == "model":
        rates = usual.metric in (*ERRORS, "objective", "auc")
        rates &= model_class(usual.model).predicts_ratings
        return [*(_RATING_MODELS if rates else _RANKING_MODELS), usual.model]
    if spec.type == "bool":
        return (False, True)
    if spec.type == "choice":
        return spec.words
    if name == "epochs":
        return [n for n in _EPOCHS if n <= 4 * default]
    if spec.type == "int":
        low, high = spec.slider or (0, 10)
        return [n for n in _ROUND_NUMBERS if low <= n <= high]
    centre = default if isinstance(default, float) and default else 1.0
    doublings = (two_digits(centre * 2.0**n) for n in range(-4, 5))
    return [min(max(value, spec.low), spec.high) for value in doublings]


def cells(grid: Grid) -> list[Choices]:
    """Every combination, with the last setting changing fastest."""
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def coarse_first(grid: Grid) -> list[Choices]:
    """Every combination: the corners, then the points halfway between, and so on."""
    depths = {name: _depths(len(values)) for name, values in grid.items()}

    def depth(cell: Choices) -> int:
        return max((depths[name][grid[name].index(cell[name])] for name in cell), default=0)

    return sorted(cells(grid), key=depth)


def _depths(count: int) -> list[int]:
    """How many halvings of the line it takes to reach each position."""
    depths, gaps = [0] * count, [(0, count - 1)]
    for low, high in gaps:
        if high - low > 1:
            middle = (low + high) // 2
            depths[middle] = max(depths[low], depths[high]) + 1
            gaps += [(low, middle), (middle, high)]
    return depths
