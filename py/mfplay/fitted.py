"""A trained model, as a notebook sees it: ids in, numbers out."""

from collections.abc import Iterable, Iterator, Mapping, MappingView, Sequence, Set
from copy import copy
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import numpy as np

from mfplay.arrays import Floats
from mfplay.evaluation.metrics import baseline_levels
from mfplay.evaluation.report import Report, full_report
from mfplay.evaluation.sample import in_report
from mfplay.evaluation.tables import (
    LONGEST,
    AtLength,
    AtThreshold,
    Errors,
    errors_by_part,
    lists_by_length,
    roc_by_threshold,
)
from mfplay.export.code import script
from mfplay.export.files import Where
from mfplay.export.folder import input_files, save, write_folder
from mfplay.export.restoring import open_experiment
from mfplay.export.saved import Pin, saved_in
from mfplay.messages import Message, PlaygroundError
from mfplay.models.base import Model, Objective
from mfplay.recommend.item_table import item_table
from mfplay.recommend.lists import Recommendations, for_newcomer, for_user
from mfplay.recommend.lookup import find_item, find_ratings, find_user, id_text
from mfplay.recommend.similar import (
    Similar,
    SimilarityMatrix,
    like_genres,
    like_item,
    similarity_matrix,
)
from mfplay.selection import in_order, selected
from mfplay.settings import Settings, check, names_in, public, updated
from mfplay.steps import finish
from mfplay.training.advice import Advice, advise
from mfplay.training.defaults import check_scale
from mfplay.training.diagnosis import diagnose
from mfplay.training.loop import objectives_again
from mfplay.training.trained import Trained

Id = str | int


class Fitted(Trained):
    def __repr__(self) -> str:
        return f"<{self.settings.model} after {len(self.curve)} epochs. {self.diagnosis}>"

    @cached_property
    def baselines(self) -> dict[str, float | None]:
        """Held-out RMSE of the `mean` and `biases` models."""
        return finish(baseline_levels(self.split, self.settings, "rmse"))

    @cached_property
    def diagnosis(self) -> Message:
        return finish(diagnose(self))

    def advise(self) -> Advice | None:
        """Tries a few changes to the settings, and gives the best. None if none clearly helps."""
        return finish(advise(self)).advice

    @property
    def train_rmse(self) -> list[float | None]:
        return [epoch.train_rmse for epoch in self.curve]

    @property
    def heldout_rmse(self) -> list[float | None]:
        return [epoch.heldout_rmse for epoch in self.curve]

    @property
    def objective(self) -> list[Objective] | None:
        """After each epoch, with its `error`, `penalty` and `total`. None if there is none."""
        return list(self._objectives[1:]) if self._objectives else None

    @property
    def start_objective(self) -> Objective | None:
        return self._objectives[0] if self._objectives else None

    @cached_property
    def _objectives(self) -> Sequence[Objective]:
        return self.watched or finish(objectives_again(self.model, len(self.curve)))

    def predict(
        self, user: Id | Iterable[Id], item: Id | Iterable[Id], date: object = None
    ) -> float | Floats:
        """Ratings for pairs of ids. An id never seen gets μ plus whichever bias is known.

        `date` is for a model that learns from dates: a date, ISO text or seconds since 1970, or
        one for each pair.
        """
        train = self.split.train
        # NumPy would take a set, a dict's keys or a generator for one id.
        listed = (
            list(x) if isinstance(x, Set | Iterator | MappingView) else x for x in (user, item)
        )
        ids = [np.asarray(each, object) for each in listed]
        user_ids, item_ids, time = np.broadcast_arrays(*ids, 0 if date is None else _seconds(date))
        u = train.users.find([id_text(train.users, name) for name in user_ids.flat])
        i = train.items.find([id_text(train.items, name) for name in item_ids.flat])
        known = (u >= 0) & (i >= 0)
        predictions = np.empty(len(u))
        if not known.all():
            predictions[~known] = self.model.predict_unseen(u[~known], i[~known])
        when = None if date is None else time.ravel()[known]
        predictions[known] = self.model.predict(u[known], i[known], when)
        predictions = self.model.clipped(predictions)
        return predictions.reshape(user_ids.shape) if user_ids.ndim else float(predictions[0])

    def evaluate(self, **scoring: object) -> Report:
        """Errors and ranking metrics on the held-out ratings, beside those of `popular`.

        Settings such as `candidates` or `top_n` replace the run's, with no new training.
        """
        return finish(full_report(self._scored_with(scoring), self.split))

    def errors(self, **selection: object) -> list[Errors]:
        """Every error, in training and held out: on all items, and then on any selected ones."""
        model = self._scored_with(selection)
        among = selected(self.split, model.settings, model)
        return finish(errors_by_part(model, self.split, among))

    def by_length(self, longest: int = LONGEST, **scoring: object) -> list[AtLength]:
        """Precision, recall, NDCG, hit rate, MAP and MRR for N = 1 … `longest`."""
        model = self._scored_with(scoring | {"top_n": longest})
        return finish(lists_by_length(model, self.split, model.settings, in_report(model)))

    def roc(self, thresholds: Iterable[object] | None = None) -> list[AtThreshold]:
        """A ROC curve, with its AUC, for each rating from which one counts as relevant."""
        return finish(roc_by_threshold(self.model, self.split, thresholds))

    def _scored_with(self, given: Mapping[str, object]) -> Model:
        choices, model = check(given), copy(self.model)
        for name in choices.keys() - names_in("scoring", "selection"):
            raise PlaygroundError("error.measure.setting", name=public(name))
        model.settings = updated(choices, model.settings)
        check_scale(self.split.train, model.settings)
        return model

    def recommend(
        self,
        user: Id | None = None,
        *,
        ratings: Mapping[Id, float] | None = None,
        n: int | None = None,
        min_ratings: int | None = None,
    ) -> Recommendations:
        """The best unrated items for a user, or for a newcomer with these `ratings` by item.

        Items with fewer than `min_ratings` training ratings come last. 0 turns that off.
        """
        self.check_not_diverged()
        train, settings = self.split.train, self._with(top_n=n, min_ratings=min_ratings)
        n, min_ratings = settings.top_n, settings.min_ratings
        if user is None:
            given = {} if ratings is None else ratings
            # In a pandas Series, such as a row of a grid, NaN is an item that was not rated.
            given = given.dropna() if hasattr(given, "dropna") else given
            items, values = find_ratings(train, self.settings, given.items())
            return finish(for_newcomer(self.model, items, values, n, min_ratings))
        if ratings is not None:
            raise PlaygroundError("error.recommend.both")
        position = find_user(train, user)
        return finish(for_user(self.model, self.split.heldout, position, n, min_ratings))

    def similar(
        self,
        item: Id | None = None,
        *,
        genres: str | Sequence[str] | None = None,
        n: int | None = None,
        min_ratings: int | None = None,
        near_by: str | None = None,
    ) -> Similar:
        """The items most like this one, or most like a new item that has these genres.

        `near_by` compares an item's vector with the others: `cosine`, `dot` or `euclidean`.
        """
        self.check_not_diverged()
        settings = self._with(near_count=n, min_ratings=min_ratings, near_by=near_by)
        n, min_ratings = settings.near_count or settings.top_n, settings.min_ratings
        if item is not None and genres is None:
            position = find_item(self.split.train, item)
            return finish(like_item(self.model, position, n, min_ratings, settings.near_by))
        if item is None and genres:
            if settings.near_by:
                raise PlaygroundError("error.similar.by-genres")
            names = genres.replace("|", ",").split(",") if isinstance(genres, str) else genres
            return finish(like_genres(self.model, names, n, min_ratings))
        raise PlaygroundError("error.similar.either")

    def similarities(self) -> SimilarityMatrix:
        """Every two users' in `knn-user`, and every two items' in `knn-item`."""
        return finish(similarity_matrix(self.model))

    def items(self, **selection: object) -> list[dict[str, object]]:
        """A row for each item that the `select_…` settings leave, in the order of `sort`."""
        for name in check(selection).keys() - set(names_in("selection")):
            raise PlaygroundError("error.setting.unknown", name=name)
        order = in_order(self.split, self._with(**selection), self.model)
        table = item_table(self.split, self.model, order)
        return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]

    def save(self, path: Where) -> None:
        """The whole experiment, ratings included, as one .mfplay file."""
        save(self, self.pins, path)

    @staticmethod
    def open(path: Where, model: type[Model] | None = None) -> "Fitted":
        """An experiment that `save` or the page wrote. A model of your own has to be passed."""
        return Fitted(**vars(open_experiment(path, model)))

    @property
    def pins(self) -> list[Pin]:
        """The runs that were pinned in the saved experiment that this data came from."""
        saved = saved_in(self.split)
        return saved.pins if saved else []

    def export(self, folder: Where, only: Sequence[str] = (), **files: object) -> list[Path]:
        """Writes tables and scripts: see docs/export.md. `files` are as in `code`."""
        names = only.split(",") if isinstance(only, str) else list(only)
        return write_folder(self, folder, names, input_files(self, files))

    def code(self, library: str = "mfplay", **files: object) -> str:
        """This run as a script. `files` has the paths that it is to read, such as `data`."""
        return script(self, library, input_files(self, files)).text()

    def _with(self, **given: object) -> Settings:
        return updated(check(given), self.settings)


def _seconds(dates: object) -> Floats:
    """Since 1970, as in `Ratings.time`. A date with no time zone is UTC, as in a file."""
    given = np.asarray(dates)
    if given.dtype.kind in "fiu" and np.isfinite(given).all():
        return given.astype(np.float64)
    seconds = np.empty(given.shape)
    for place, text in np.ndenumerate(given):
        try:
            moment = datetime.fromisoformat(str(text))
        except ValueError:
            raise PlaygroundError("error.predict.date", value=str(text)[:40]) from None
        seconds[place] = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return seconds
