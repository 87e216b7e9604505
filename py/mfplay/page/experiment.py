"""One playground's run and the questions about it: the object that the page's worker talks to."""

from collections.abc import Callable, Generator
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from mfplay.data.splits import Split
from mfplay.evaluation.handout import drawn_formula, drawn_objective
from mfplay.evaluation.metrics import baseline_levels
from mfplay.messages import Message, PlaygroundError
from mfplay.models.base import Model
from mfplay.models.implicit.choices import choice_notes
from mfplay.page.replies import DataSummary, Epoch, Outcome, Started, for_page, in_force
from mfplay.page.views import Scene
from mfplay.page.workshop import Workshop
from mfplay.settings import Choices, Settings, check, conventions, public
from mfplay.steps import Steps
from mfplay.training.advice import can_advise
from mfplay.training.diagnosis import best_epoch, diagnose
from mfplay.training.run import Run
from mfplay.training.spread import Spares
from mfplay.training.trained import Trained

Send = Callable[[str, Started | Epoch], None]
_QUICK_SECONDS = 0.7  # about a dozen such runs may be tried unasked


class _Started(NamedTuple):
    choices: Choices
    settings: Settings
    run: Run
    memory: dict[str, Any]


class Experiment:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._runs: dict[int, _Started] = {}

    def train(
        self, number: int, shown: int, given: dict[str, object], send: Send
    ) -> Steps[Outcome]:
        """Sends `started`, then every `epoch` from the first, whether new or remembered.

        Run `shown` is still on screen, so it goes on answering questions.
        """
        choices, refused = _sift(given)
        settings, run = yield from self._workshop.run_for(choices)
        rmse_levels = levels = yield from baseline_levels(run.split, settings, "rmse")
        if settings.metric != "rmse":
            levels = yield from baseline_levels(run.split, settings, settings.metric)
        model = yield from run.history.model_at(0)
        start = (yield from drawn_objective(model)) if settings.metric == "objective" else None
        before = self._runs.get(shown)
        same_data = before and before.run.split.train.items is run.split.train.items
        self._runs = {shown: before} if before else {}
        memory = before.memory if before and same_data else {}
        self._runs[number] = _Started(choices, settings, run, memory)
        started: Started = {
            "settings": in_force(settings),
            "preset": {public(n): v for n, v in conventions(choices | {"k": settings.k}).items()},
            "refused": refused,
            "formulas": model.formulas() | drawn_formula(model),
            "hasFactors": model.factors() is not None,
            "baselines": rmse_levels,
            "levels": levels,
            "startObjective": start.total if start else None,
            "data": _summary(run.split, model),
        }
        send("started", started)

        for n in range(1, settings.epochs + 1):
            epoch = yield from run.reach(n)
            if epoch is None:
                break
            send("epoch", for_page(epoch))

        last = min(settings.epochs, len(run.curve))
        yield from run.history.model_at(last)  # in steps, so that the next line finds it ready
        done = Trained.of(run, settings, last)
        curve, diverged_at = done.curve, done.diverged_at
        best = best_epoch(curve, settings.metric)
        quick = run.cost * last / max(len(run.curve), 1) < _QUICK_SECONDS
        return {
            "bestEpoch": best.epoch if best else None,
            "divergedAt": diverged_at,
            "stoppedAt": len(curve) if len(curve) < settings.epochs and not diverged_at else None,
            "diagnosis": (yield from diagnose(done)),
            "advice": ("quick" if quick else "slow") if can_advise(done) else None,
            "seconds": done.seconds,
        }

    def ask(
        self, number: int, view: str, epoch: int, args: dict[str, Any], *, spares: Spares | None
    ) -> Steps[object]:
        if number not in self._runs:
            raise PlaygroundError("error.no-run")
        choices, settings, run, memory = self._runs[number]
        epoch = min(epoch, len(run.curve))
        model = yield from run.history.model_at(epoch)
        scene = Scene(choices, settings, run, epoch, model, memory, self._workshop.run_for, spares)
        module, function = view.split(".")
        answer = getattr(import_module(f"mfplay.page.views.{module}"), function)(scene, **args)
        return (yield from answer) if isinstance(answer, Generator) else answer


def _sift(given: dict[str, object]) -> tuple[Choices, list[Message]]:
    """A link with one bad value still opens: that setting gets its default, and a message."""
    choices: Choices = {}
    refused = []
    for name, value in given.items():
        try:
            choices |= check({name: value})
        except PlaygroundError as error:
            refused.append(error.message)
    return choices, refused


def _summary(split: Split, model: Model) -> DataSummary:
    train, source = split.train, split.train.source
    return {
        "id": train.items.serial,
        "name": source.name,
        "kind": source.kind,
        "train": len(train),
        "heldout": len(split.heldout),
        "users": int(np.count_nonzero(train.user_counts + split.heldout.user_counts)),
        "items": int(np.count_nonzero(train.item_counts + split.heldout.item_counts)),
        "scale": train.scale,
        "unseen": split.unseen(),
        "notes": (*source.notes, *choice_notes(type(model), train)),
        "noise": source.noise,
        "hasDates": train.time is not None,
        "hasGenres": train.items.tags is not None,
    }
