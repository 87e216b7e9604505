"""Held-out accuracy, with Surprise and implicit run beside ours on the same splits."""

from collections.abc import Callable
from typing import Any

import surprise
from implicit.cpu.als import AlternatingLeastSquares
from implicit.cpu.bpr import BayesianPersonalizedRanking

import mfplay
from bench.datasets import Datasets, Files
from bench.engine_targets import SURPRISE_KNN, SURPRISE_SVD
from bench.peers import Surprise, implicit_ndcg
from bench.rig import Rig, heading
from mfplay.data.splits import Split
from mfplay.evaluation.errors import interval_coverage
from mfplay.steps import finish

SEEDED = {"random_state": 0}
MATCHED: dict[str, tuple[dict[str, Any], Callable[[], Any]]] = {
    "sgd": (SURPRISE_SVD | {"shuffle": False}, lambda: surprise.SVD(**SEEDED)),
    "knn-user": (SURPRISE_KNN, lambda: surprise.KNNBaseline(verbose=False)),
    "knn-item": (
        SURPRISE_KNN,
        lambda: surprise.KNNBaseline(sim_options={"user_based": False}, verbose=False),
    ),
    "svdpp": (
        {"k": 20, "lr": 0.007, "reg": 0.02, "epochs": 20, "start_std": 0.1},
        lambda: surprise.SVDpp(cache_ratings=True, **SEEDED),
    ),
    "nmf": ({"k": 15, "epochs": 50, "reg": 0.06}, lambda: surprise.NMF(**SEEDED)),
}
LADDER = ("mean", "biases", "sgd", "als", "svdpp", "timesvdpp", "bayes")


def measure(rig: Rig, data: Datasets) -> None:
    folds = data.folds or [data.main]
    splits = [_split(files) for files in folds]
    peers = [Surprise(split) for split in splits]
    heading(f"Held-out RMSE with Surprise's settings: {', '.join(f.train.stem for f in folds)}")
    for model, (settings, rival) in MATCHED.items():
        _row(model, [_rmse(split, model, **settings) for split in splits])
        _row("  Surprise", [peer.rmse(rival()) for peer in peers])

    heading("NDCG@10 with the same settings on each side, every held-out item relevant")
    for model in "ials", "bpr":
        ours, theirs = zip(*(_ndcgs(split, model) for split in splits), strict=True)
        _row(model, list(ours))
        _row("  implicit", list(theirs))

    others = [_split(files) for files in data.others]
    heading(f"Held-out RMSE with defaults: the same, then {', '.join(f.name for f in data.others)}")
    _row(
        "Surprise SVD", [Surprise(split).rmse(surprise.SVD(**SEEDED)) for split in splits + others]
    )
    for model in LADDER:
        dated = (s for s in splits + others if model != "timesvdpp" or s.train.time is not None)
        _row(model, [_rmse(split, model) for split in dated])

    heading(f"bayes on {data.main.name}: RMSE, and the share inside the 90% interval")
    beside = {name: data.main.train.with_name(f"{name}.csv") for name in ("items", "users")}
    with_sides = _split(data.main._replace(items=beside["items"], users=beside["users"]))
    for name, split in ("ratings and dates", splits[0]), ("and side features", with_sides):
        fitted = mfplay.fit(*split, model="bayes")
        _row(
            name, [fitted.heldout_rmse[-1], finish(interval_coverage(fitted.model, split.heldout))]
        )


def _split(files: Files) -> Split:
    return mfplay.split(**files.settings)


def _rmse(split: Split, model: str, **settings: Any) -> float | None:
    return mfplay.fit(*split, model=model, **settings).heldout_rmse[-1]


def _ndcgs(split: Split, model: str) -> tuple[float | None, float]:
    fitted = mfplay.fit(*split, model=model, k=16, relevant=0)
    used = fitted.settings
    same = {"factors": 16, "regularization": used.reg, "iterations": used.epochs, "num_threads": 1}
    if model == "ials":
        peer = AlternatingLeastSquares(**same, **SEEDED)
    else:
        peer = BayesianPersonalizedRanking(learning_rate=used.lr, **same, **SEEDED)
    return fitted.evaluate().ranking["ndcg"], implicit_ndcg(peer, split, used.alpha)


def _row(name: str, values: list[float | None]) -> None:
    print(f"{name:20}" + "".join(f"{value:9.4f}" for value in values), flush=True)
