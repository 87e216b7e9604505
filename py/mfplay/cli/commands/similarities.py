"""Print a k-NN model's similarity matrix as CSV."""

import argparse
import json

import numpy as np

from mfplay.cli.options import add_settings, chosen
from mfplay.cli.tables import print_csv
from mfplay.cli.training import train
from mfplay.data.sources import is_experiment
from mfplay.settings import with_preset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)


def run(args: argparse.Namespace) -> None:
    if "model" not in with_preset(chosen(args)) and not is_experiment(args.data):
        args.model = "knn-user"
    fitted = train(args)
    ids, values = fitted.similarities()
    rows = np.where(np.isnan(values), np.array(None), values).tolist()
    if args.json:
        print(json.dumps({"ids": ids, "values": rows}))
    else:
        named = ([name, *row] for name, row in zip(ids, rows, strict=True))
        print_csv([str(fitted.model.compares), *ids], named, len(ids))
