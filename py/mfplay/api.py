"""The functions that a notebook calls. Settings are keyword arguments: see docs/settings.md."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from time import perf_counter
from typing import Any

import numpy as np

from mfplay.data.profile import Profile
from mfplay.data.ratings import Ratings
from mfplay.data.saved_split import to_split
from mfplay.data.sources import is_experiment, open_ratings
from mfplay.data.splits import Split, make_split
from mfplay.data.trimming import trimmed_like
from mfplay.evaluation.errors import with_items_named
from mfplay.evaluation.metrics import Epoch
from mfplay.export.reading import read_saved
from mfplay.fitted import Fitted
from mfplay.messages import Message, PlaygroundError
from mfplay.selection import needs_model, profile_of
from mfplay.settings import Choices, check, names_in, updated, with_preset
from mfplay.settings.table import overruled
from mfplay.steps import finish
from mfplay.training.defaults import model_name, resolve
from mfplay.training.grids import Wanted, wanted_from
from mfplay.training.processes import Processes
from mfplay.training.run import whole_run
from mfplay.training.sweep import JUDGES, Sweep, sweep

Data = object
"""Ratings, a built-in set's name, a path, a URL, an array, a pandas frame or a sparse matrix."""


def load(data: Data = "films", **settings: object) -> Ratings:
    """Ratings from any `Data`, which `heldout`, `items`, `users` and `start` may be too."""
    if data is None:  # Unlike an unset setting, this is a slip: the films are not what was meant.
        raise PlaygroundError("error.read.object", file="None")
    if is_experiment(data):
        data = finish(read_saved(data, settings.get("model"))).split.train
    given = {"data": data, **settings}
    _check_positions(*given.values())
    objects = {
        name: given.pop(name)
        for name in names_in("data")
        if not isinstance(given.get(name), str | None)
    }
    return finish(open_ratings(updated(with_preset(check(given))), objects))


def split(data: Data, heldout: Data | None = None, **settings: object) -> Split:
    """The training and the held-out ratings, as `split`, `heldout_share` and `split_seed` say."""
    fixed = heldout if isinstance(heldout, Ratings) else None
    _check_positions(fixed)
    ratings = load(data, heldout=heldout if fixed is None else None, **settings)
    chosen = updated(ratings.source.drawn_with | with_preset(check(settings)))
    if fixed is not None:
        fixed = trimmed_like(fixed, ratings, chosen)
    return make_split(*to_split(ratings, chosen), fixed)


def fit(
    data: Data = "films",
    heldout: Data | None = None,
    *,
    on_epoch: Callable[[Epoch, int], object] | None = None,
    watch_objective: bool = False,
    **settings: object,
) -> Fitted:
    """Trains a model. Without `heldout`, a share of `data` is held out.

    `model` is a built-in name, or any subclass of `mfplay.models.base.Model`.
    `on_epoch` is called with each epoch's scores and the number of epochs planned.
    `watch_objective` works `Fitted.objective` out on the way, which spares it a second training.
    """
    parts = split(data, heldout, **settings)
    _warn_if_preset_overrules(check(settings))
    began = perf_counter()
    resolved = finish(resolve(parts.train, check(settings)))
    run = finish(whole_run(parts, resolved, watch_objective or None, on_epoch))
    sources = [data, heldout, *map(settings.get, names_in("data"))]
    named = all(isinstance(each, str | PathLike | None) for each in sources)
    fitted = replace(
        Fitted.of(run, resolved), seconds=perf_counter() - began, from_memory=not named
    )
    if fitted.diverged_at:
        warnings.warn(str(fitted.diagnosis), RuntimeWarning, stacklevel=2)
    return fitted


def describe(data: Data = "films", heldout: Data | None = None, **settings: Any) -> Profile:
    """The size and spread of the ratings, or of those of the items that `select_…` settings pick.

    It trains only to select the first few by bias, length or a factor.
    """
    given = check(settings)
    chosen = updated({name: given[name] for name in given.keys() & names_in("selection")})
    if not needs_model(chosen):
        return profile_of(split(data, heldout, **settings), chosen)
    fitted = fit(data, heldout, **settings)
    return profile_of(fitted.split, chosen, fitted.model)


def tune(
    data: Data = "films",
    heldout: Data | None = None,
    *,
    over: str | Sequence[str] | Wanted | None = None,
    folds: int = 1,
    judge: str = "validation",
    curves: bool = False,
    workers: int | None = None,
    on_progress: Callable[[float], object] | None = None,
    **settings: object,
) -> Sweep:
    """Sweeps one or two settings on the ratings that `fit` would train on.

    `over` is a name, two names, or a dict from names to the values to try: by default `reg`, or
    else the model's first setting. `folds` above 1 cross-validates. `judge="heldout"` scores on the
    held-out ratings, which then flatter the winner. `curves` keeps every epoch's scores.
    `workers` is the most processes to use: by default, as many as the cores and the memory allow.
    `on_progress` is called with the share of the work that is done.
    """
    if judge not in JUDGES:
        raise PlaygroundError("error.sweep.judge", value=str(judge)[:40])
    parts, choices = split(data, heldout, **settings), check(settings)
    wanted = wanted_from(over, model_name(parts.train, choices))
    test = parts.heldout if judge == "heldout" else None
    choices = with_items_named(parts, choices)
    with Processes(workers) as spares:
        return finish(sweep(parts.train, choices, wanted, folds, test, curves, spares), on_progress)


def _warn_if_preset_overrules(chosen: Choices) -> None:
    values = with_preset(chosen)
    for name, other in overruled(values).items():
        if name in chosen and other in values.keys() - chosen.keys():
            said = Message("preset.overruled", name=name, other=other, value=repr(values[other]))
            warnings.warn(str(said), stacklevel=3)


def _check_positions(*given: object) -> None:
    """Ratings may have been put together by hand, and the models take their positions on trust."""
    for ratings in given:
        if isinstance(ratings, Ratings):
            for positions, catalog in (ratings.user, ratings.users), (ratings.item, ratings.items):
                if not _are_positions(positions, len(ratings), len(catalog)):
                    raise PlaygroundError("error.positions")


def _are_positions(array: object, count: int, size: int) -> bool:
    if not isinstance(array, np.ndarray) or array.shape != (count,) or array.dtype.kind not in "iu":
        return False
    return not count or bool(array.min() >= 0 and array.max() < size)
