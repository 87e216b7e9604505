"""Surprise and implicit, given exactly our split."""

from typing import Any

import numpy as np
import surprise
from implicit.evaluation import ndcg_at_k
from scipy.sparse import csr_matrix

from bench.datasets import frame
from mfplay.arrays import Floats
from mfplay.data.ratings import Ratings
from mfplay.data.splits import Split


class Surprise:
    def __init__(self, split: Split) -> None:
        reader = surprise.Reader(rating_scale=split.train.scale)
        self.train = surprise.Dataset.load_from_df(frame(split.train), reader).build_full_trainset()
        self.heldout = list(frame(split.heldout).itertuples(index=False, name=None))

    def rmse(self, algorithm: Any) -> float:
        predictions = algorithm.fit(self.train).test(self.heldout)
        return float(surprise.accuracy.rmse(predictions, verbose=False))


def sparse(ratings: Ratings, values: Floats) -> Any:
    cells = ratings.user.astype(np.int32), ratings.item.astype(np.int32)
    return csr_matrix((values.astype(np.float32), cells), (len(ratings.users), len(ratings.items)))


def implicit_ndcg(model: Any, split: Split, alpha: float) -> float:
    confidence = sparse(split.train, 1 + alpha * np.log1p(split.train.value))
    model.fit(confidence, show_progress=False)
    heldout = sparse(split.heldout, split.heldout.value)
    return float(ndcg_at_k(model, confidence, heldout, 10, show_progress=False))
