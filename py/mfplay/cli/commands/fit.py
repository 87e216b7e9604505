"""Train a model and report its errors."""

import argparse
import json

from mfplay.cli.options import add_settings
from mfplay.cli.training import train
from mfplay.fitted import Fitted
from mfplay.messages import Message, PlaygroundError
from mfplay.models import model_class
from mfplay.settings import public


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)


def run(args: argparse.Namespace) -> None:
    fitted = train(args)
    print(json.dumps(_as_json(fitted)) if args.json else _as_text(fitted))
    if fitted.diverged_at:
        raise PlaygroundError(fitted.diagnosis.key, **fitted.diagnosis.args)


def _used_settings(fitted: Fitted) -> dict[str, object]:
    names = ("model", *model_class(fitted.settings.model).uses)
    return {public(name): getattr(fitted.settings, name) for name in names}


def _as_json(fitted: Fitted) -> dict[str, object]:
    return {
        "train_rmse": fitted.train_rmse,
        "heldout_rmse": fitted.heldout_rmse,
        "baselines": fitted.baselines,
        "seconds": fitted.seconds,
        "settings": _used_settings(fitted),
        "unseen": fitted.split.unseen(),
        "diverged_at": fitted.diverged_at,
        "diagnosis": str(fitted.diagnosis),
    }


def _as_text(fitted: Fitted) -> str:
    train, heldout = fitted.split
    lines = [
        "  ".join(f"{name}={value}".lower() for name, value in _used_settings(fitted).items()),
        f"{len(train):,} training and {len(heldout):,} held-out ratings, {fitted.seconds:.2f} s",
    ]
    if unseen := fitted.split.unseen()["ratings"]:
        lines.append(str(Message("note.unseen", count=unseen)))
    scores = {f"held-out RMSE, {name} baseline": rmse for name, rmse in fitted.baselines.items()}
    if fitted.curve:
        scores |= {"training RMSE": fitted.train_rmse[-1], "held-out RMSE": fitted.heldout_rmse[-1]}
    lines += [f"{name:32}{score:.4f}" for name, score in scores.items() if score is not None]
    return "\n".join(lines if fitted.diverged_at else [*lines, str(fitted.diagnosis)])
