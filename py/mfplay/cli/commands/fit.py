"""Train a model and report its errors."""

import argparse
import json

from mfplay.cli.options import add_settings
from mfplay.cli.training import train
from mfplay.evaluation.report import Report
from mfplay.fitted import Fitted
from mfplay.messages import Message, PlaygroundError
from mfplay.models import model_class
from mfplay.settings import public


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    parser.add_argument("--report", action="store_true", help=str(Message("report.help")))


def run(args: argparse.Namespace) -> None:
    fitted = train(args)
    wanted = args.report or fitted.settings.metric != "rmse"
    report = fitted.evaluate() if wanted and not fitted.diverged_at else None
    print(json.dumps(_as_json(fitted, report)) if args.json else _as_text(fitted, report))
    if fitted.diverged_at:
        raise PlaygroundError(fitted.diagnosis.key, **fitted.diagnosis.args)


def _used_settings(fitted: Fitted) -> dict[str, object]:
    names = ("model", *model_class(fitted.settings.model).uses)
    return {public(name): getattr(fitted.settings, name) for name in names}


def _as_json(fitted: Fitted, report: Report | None) -> dict[str, object]:
    return {
        "train_rmse": fitted.train_rmse,
        "heldout_rmse": fitted.heldout_rmse,
        "metric": fitted.settings.metric,
        "heldout": [epoch.heldout for epoch in fitted.curve],
        "report": report and report._asdict(),
        "baselines": fitted.baselines,
        "seconds": fitted.seconds,
        "settings": _used_settings(fitted),
        "unseen": fitted.split.unseen(),
        "diverged_at": fitted.diverged_at,
        "diagnosis": str(fitted.diagnosis),
    }


def _as_text(fitted: Fitted, report: Report | None) -> str:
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
    if report:
        scores |= {"held-out MAE": report.mae, "inside the 90% interval": report.interval_coverage}
    lines += [f"{name:32}{score:.4f}" for name, score in scores.items() if score is not None]
    if report:
        lines += _ranking_lines(report, fitted.settings.model)
    return "\n".join(lines if fitted.diverged_at else [*lines, str(fitted.diagnosis)])


def _ranking_lines(report: Report, model: str) -> list[str]:
    rows = [
        f"{Message(f'setting.metric.{name}')!s:12}{score:12.4f}{report.popular[name]:12.4f}"
        for name, score in report.ranking.items()
        if score is not None
    ]
    return [str(report.basis), *([f"{model:>24}{'popular':>12}", *rows] if rows else [])]
