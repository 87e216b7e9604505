"""Train a model, and list its errors, its AUC by threshold and its lists' scores by length."""

import argparse
import json
from collections.abc import Mapping, Sequence

from mfplay.cli.options import add_settings
from mfplay.cli.tables import right_aligned
from mfplay.cli.training import train_or_fail
from mfplay.evaluation.ranking import sample_of
from mfplay.evaluation.sample import in_report
from mfplay.evaluation.tables import LONGEST, AtLength, AtThreshold, Errors
from mfplay.messages import Message
from mfplay.settings import SPECS
from mfplay.steps import finish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    parser.add_argument(
        "--thresholds", metavar="LIST", help=str(Message("measure.help.thresholds"))
    )
    about = str(Message("measure.help.longest", n=LONGEST))
    parser.add_argument("--longest", metavar="INT", default=LONGEST, help=about)


def run(args: argparse.Namespace) -> None:
    longest = int(str(SPECS["top_n"].parse("longest", args.longest)))
    fitted = train_or_fail(args)
    thresholds = args.thresholds.split(",") if args.thresholds else None
    errors, curves = fitted.errors(), fitted.roc(thresholds)
    candidates = fitted.settings.candidates
    if args.json:
        answer = {
            "errors": [_flat(row) for row in errors],
            "roc": [_roc_json(row) for row in curves],
            "candidates": candidates,
            "lists": [_flat(row) for row in fitted.by_length(longest)],
        }
        print(json.dumps(answer))
        return
    aucs = [{"threshold": t, "relevant": n, "auc": c.auc if c else None} for t, n, c in curves]
    for table in filter(None, [_as_text([_flat(row) for row in errors]), _as_text(aucs)]):
        print(table, end="\n\n", flush=True)
    if not (lists := fitted.by_length(longest)):
        print(Message("report.basis.nobody"))
        return
    print(Message(f"measure.lists.{candidates}"), _as_text([_flat(row) for row in lists]), sep="\n")
    if sample := finish(sample_of(fitted.split, fitted.settings, in_report(fitted.model))):
        print(sample.note())


def _flat(row: Errors | AtLength) -> dict[str, object]:
    fields = {name: value for name, value in row._asdict().items() if value is not None}
    return {name: fields[name] for name in fields if name != "scores"} | row.scores


def _roc_json(row: AtThreshold) -> dict[str, object]:
    rates = {name: each.tolist() for name, each in row.curve._asdict().items()} if row.curve else {}
    auc = row.curve.auc if row.curve else None
    return {"threshold": row.threshold, "relevant": row.relevant, "auc": auc, **rates}


def _as_text(rows: Sequence[Mapping[str, object]]) -> str:
    def cell(name: str, value: object) -> str:
        if isinstance(value, float) and name != "threshold":
            return f"{value:.4f}"
        return "-" if value is None else str(value).lower()

    lines = [list(row) for row in rows[:1]] + [[cell(*each) for each in r.items()] for r in rows]
    return "\n".join(right_aligned(lines))
