"""Training from the command line's flags, for every command that needs a model."""

import argparse
import warnings
from typing import Any

import mfplay
from mfplay.api import fit
from mfplay.cli.notes import print_notes
from mfplay.cli.options import chosen
from mfplay.fitted import Fitted
from mfplay.messages import PlaygroundError


def train_or_fail(args: argparse.Namespace) -> Fitted:
    fail_if_diverged(fitted := train(args))
    return fitted


def fail_if_diverged(fitted: Fitted) -> None:
    if fitted.diverged_at:
        raise PlaygroundError(fitted.diagnosis.key, **fitted.diagnosis.args)


def train(args: argparse.Namespace, watch_objective: bool = False) -> Fitted:
    settings = chosen(args)
    data, heldout = str(settings.pop("data")), settings.pop("heldout", None)
    own: dict[str, Any] = {}
    if table := getattr(args, "results", None):
        own["model"] = mfplay.results(table)
    test = None if heldout is None else str(heldout)
    with warnings.catch_warnings(action="ignore"):
        fitted = fit(data, test, on_epoch=None, watch_objective=watch_objective, **settings | own)
    print_notes(fitted.split.train, fitted.settings.model, settings)
    return fitted
