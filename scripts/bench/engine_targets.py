"""Targets 1–7: the trainers, against the textbook loop, JavaScript and native libraries."""

from typing import Any

import numpy as np
import surprise
from implicit.cpu.als import AlternatingLeastSquares

from bench.datasets import Datasets
from bench.peers import Surprise, sparse
from bench.rig import Rig, heading, speed_up, verdict
from bench.workloads import Workloads, timed

SGD = {"k": 16, "lr": 0.02, "reg": 0.1}
SURPRISE_SVD = {"k": 100, "lr": 0.005, "reg": 0.02, "epochs": 20, "start_std": 0.1}
SURPRISE_KNN = {"neighbours": 40, "similarity": "msd", "shrinkage": 0, "centre": "biases"}

# The quickest ways to 0.935 on u1 that a grid search found, for each side.
QUICK = {"model": "als", "k": 2, "reg": 4, "reg_scale": "vector", "reg_bias": 2, "epochs": 1}
QUICK |= {"start_from": "ratings", "start_std": 0.3}
QUICK_SURPRISE: dict[str, dict[str, float]] = {
    "with one learning rate": {"n_factors": 24, "n_epochs": 11, "lr_all": 0.025, "reg_all": 0.06},
    "with its own rate for biases": {"n_factors": 24, "n_epochs": 3, "lr_all": 0.08}
    | {"lr_bu": 0.015, "lr_bi": 0.015, "reg_all": 0.04},
}
QUICK_SVDPP = {"model": "svdpp", "k": 8, "lr": 0.03, "reg": 15, "reg_scale": "vector"}
QUICK_SVDPP |= {"reg_bias": 3, "start_std": 0.1, "epochs": 6}


def measure(rig: Rig, data: Datasets) -> None:
    heading("Trainers (ours in Chromium; peers native, on one thread)")
    native = Workloads(data.main.settings)
    peer = Surprise(native.split)

    def race(number: int, ours: dict[str, Any], name: str, rival: Any, least: float) -> None:
        repeats = 1 if isinstance(rival, surprise.SVDpp) else 9
        rmse, seconds = peer.rmse(rival), timed(lambda: rival.fit(peer.train), repeats)
        what = f"to RMSE {ours['rmse']:.4f}, preparation {ours['preparation'] * 1e3:.0f} ms apart"
        # A race counts only if we reach the goal.
        reached = ours["rmse"] <= (0.935 if number == 3 else rmse) or number == 7
        speed_up(
            number,
            what,
            ours["seconds"],
            f"{name} (to {rmse:.4f})",
            seconds,
            least if reached else np.inf,
        )

    with rig.pyodide(data.main) as call:
        call("epoch", settings=SGD)  # lets the browser optimize the hot code
        epoch = call("epoch", settings=SGD)
        speed_up(1, "SGD epoch, k 16", epoch, "textbook loop", call("textbook_epoch", k=16), 100)
        limit = rig.browser.contexts[-1].pages[0].evaluate("probes.javascriptEpoch()")
        found = f"JavaScript loop {limit * 1e3:.1f} ms; ours takes {epoch / limit:.2f}× as long"
        verdict(2, "the same epoch", found, "≤ 2.3×", epoch / limit <= 2.3)

        quick = call("fit", settings=QUICK, repeats=25)
        for name, options in QUICK_SURPRISE.items():
            rival = surprise.SVD(**options, init_std_dev=0.06, random_state=0)
            race(3, quick, f"Surprise SVD {name}", rival, 2)
        race(
            4,
            call("fit", settings=QUICK_SVDPP),
            "Surprise SVD++",
            surprise.SVDpp(random_state=0),
            20,
        )

        knn = call("fit_and_score", settings={"model": "knn-user"} | SURPRISE_KNN)
        theirs = timed(lambda: peer.rmse(surprise.KNNBaseline(verbose=False)), 3)
        speed_up(5, "k-NN, fit and score", knn, "Surprise KNNBaseline", theirs, 2)

        sweep = call(
            "epoch", settings={"model": "ials", "k": 16, "reg": 20, "alpha": 1}, repeats=20
        )
        confidence = sparse(native.split.train, 1 + np.log1p(native.split.train.value))
        rival = AlternatingLeastSquares(16, 20, iterations=20, num_threads=1, random_state=0)
        theirs = timed(lambda: rival.fit(confidence, show_progress=False), 5) / 20
        found = (
            f"{sweep * 1e3:.1f} ms; implicit {theirs * 1e3:.1f} ms; {sweep / theirs:.2f}× as long"
        )
        verdict(6, "ials sweep, k 16", found, "≤ 3×", sweep / theirs <= 3)

    race(
        7,
        native.fit(SURPRISE_SVD, 5),
        "CPython, k 100, against Surprise SVD",
        surprise.SVD(random_state=0),
        1,
    )
