"""A trial of the student's own update rule."""

import math
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, TypedDict

from mfplay.data.splits import Split
from mfplay.evaluation.metrics import Epoch
from mfplay.messages import Message
from mfplay.models.factors.own_rule import OwnRule
from mfplay.page import replies
from mfplay.page.views import Scene
from mfplay.settings import Settings, Value
from mfplay.steps import Partial, Steps
from mfplay.teaching.checking.calling import Printed, fault, run_text
from mfplay.teaching.example_rules import EXAMPLES
from mfplay.training.run import Run


class Ending(TypedDict, total=False):
    verdict: Message
    failed: bool
    line: int | None
    divergedAt: int


class Trial(Ending):
    """What a trial has found so far. It has a verdict once it is over."""

    metric: str
    inForce: dict[str, Value]
    epochs: int
    settings: dict[str, float]  # those that the student is told of
    yours: list[replies.Epoch]
    builtIn: list[replies.Epoch]
    printed: str
    cut: bool


def examples(scene: Scene) -> dict[str, str]:
    return EXAMPLES


def trial(scene: Scene, text: str) -> Steps[Trial]:
    """Runs `text`, so the page asks this only of a worker that it can throw away."""
    settings, built_in = yield from scene.other_run(scene.choices | {"model": "sgd"})
    printed, curve = Printed(), list[Epoch]()
    ending: Ending = {}

    def so_far() -> Trial:
        return {
            "metric": settings.metric,
            "inForce": replies.in_force(settings),
            "epochs": settings.epochs,
            "settings": {"k": settings.k, "reg": settings.reg, "lr": settings.lr},
            "yours": [replies.for_page(epoch) for epoch in curve],
            "builtIn": [replies.for_page(epoch) for epoch in built_in.curve[: settings.epochs]],
            "printed": printed.text,
            "cut": printed.cut,
            **ending,
        }

    steps = _train(text, scene.split, settings, curve)
    while True:
        done = len(curve)
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                next(steps)
        except StopIteration as end:
            ending = end.value
            break
        except BaseException as error:  # sys.exit() and the like are the student's too
            verdict, line = fault(error)
            ending = {"verdict": verdict, "failed": True, "line": line}
            break
        if len(curve) > done:
            yield from built_in.reach(len(curve))
        yield Partial(so_far()) if len(curve) > done else None
    if curve or "divergedAt" in ending:
        yield from built_in.reach(settings.epochs)
    if "verdict" not in ending:
        ending["verdict"] = _verdict(
            curve, built_in.curve[: settings.epochs], bool(built_in.diverged_at)
        )
    return so_far()


def _train(text: str, split: Split, settings: Settings, curve: list[Epoch]) -> Steps[Ending]:
    names: dict[str, Any] = {}
    run_text(text, names)
    model = OwnRule(split.train, settings, names.get("update", ...))
    yield from model.prepare()
    run = Run(split, model)
    for number in range(1, settings.epochs + 1):
        if run.stopped_at:
            break
        if (epoch := (yield from run.reach(number))) is None:
            verdict = Message("rule.diverged", epoch=number)
            line = model.overflow_line or model.return_line
            return {"verdict": verdict, "failed": True, "line": line, "divergedAt": number}
        curve.append(epoch)
        yield None
    return {}


def _verdict(yours: list[Epoch], built_in: list[Epoch], diverged: bool) -> Message:
    if len(built_in) < len(yours) and diverged:
        return Message("rule.outlasted", epoch=len(built_in) + 1)
    pairs = [pair for a, b in zip(yours, built_in, strict=False) for pair in zip(a, b, strict=True)]
    if len(yours) == len(built_in) and all(
        math.isclose(a or 0, b or 0, rel_tol=1e-7) for a, b in pairs
    ):
        return Message("rule.same")
    mine, theirs = yours[-1].heldout, built_in[-1].heldout
    if mine is None or theirs is None:
        return Message("rule.differs")
    return Message("rule.ends", yours=round(mine, 4), builtIn=round(theirs, 4))
