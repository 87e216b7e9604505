"""The numbers in a lesson: its figures, its right answers, its goals and its charts.

`lesson` is the `settings`, `given` and `figures` of a lesson file, which the page has validated.
In place of its own files' addresses, `settings` has the paths of the worker's copies.
In marking, `screen` says what would be on screen: changes to `settings`, and an `epoch`.
"""

import math
from dataclasses import replace
from typing import Any, TypedDict

from mfplay.page.views import Scene
from mfplay.page.views.figures import FIGURES, Given, remembered
from mfplay.settings import SPECS, Choices, check, names_in, public
from mfplay.steps import Steps

Json = dict[str, Any]
Lines = list[list[tuple[float, float]]]


class Verdict(TypedDict):
    answer: float | None
    right: bool | None
    values: dict[str, float | None]


def values(scene: Scene, lesson: Json, names: list[str]) -> Steps[dict[str, float | None]]:
    found = {}
    for name in names:
        found[name] = yield from _value(scene, lesson, _spec(lesson, name))
    return found


def right_option(scene: Scene, lesson: Json, question: Json) -> Steps[int | None]:
    """The position of the right option. None if a figure that decides it does not apply."""
    options, rule = question["options"], question["right"]
    if rule == "marked":
        return [bool(option.get("right")) for option in options].index(True)
    if rule == "range":
        value = yield from _value(scene, lesson, _spec(lesson, question["figure"]))
        for n, option in enumerate(options):
            limit = yield from _number(scene, lesson, option.get("below", math.inf))
            if value is not None and limit is not None and value < limit:
                return n
        return None
    found = yield from values(scene, lesson, [option["figure"] for option in options])
    scores = {
        n: s for n, option in enumerate(options) if (s := found[option["figure"]]) is not None
    }
    return (min if rule == "lowest" else max)(scores, key=scores.__getitem__, default=None)


def verdict(
    scene: Scene, lesson: Json, question: Json | None, answer: float | None, names: list[str]
) -> Steps[Verdict]:
    """Whether the student's option or number is right, and the figures that explain why."""
    right = None
    if question and "options" in question:
        option = yield from right_option(scene, lesson, question)
        right = None if option is None else answer == option
    elif question:
        value = yield from _number(scene, lesson, question["figure"])
        if value is not None and answer is not None:
            right = abs(answer - value) <= question["within"] + 1e-9
    found = yield from values(scene, lesson, names)
    return {"answer": answer, "right": right, "values": found}


def reached(scene: Scene, lesson: Json, goal: list[Json]) -> Steps[bool]:
    # Limits on settings come first: a run that breaks one need not be trained.
    for condition in sorted(goal, key=lambda c: _spec(lesson, c["figure"])["figure"] in FIGURES):
        value = yield from _number(scene, lesson, condition["figure"])
        low = yield from _number(scene, lesson, condition.get("at-least", -math.inf))
        high = yield from _number(scene, lesson, condition.get("at-most", math.inf))
        if value is None or low is None or high is None or not low <= value <= high:
            return False
    return True


def chart(scene: Scene, lesson: Json, over: str, xs: list[float], names: list[str]) -> Steps[Lines]:
    """Each figure at each value of a setting or a given."""
    lines: Lines = [[] for _ in names]
    part = "given" if hasattr(Given, over) else "with"
    for x in xs:
        for line, name in zip(lines, names, strict=True):
            spec = _spec(lesson, name)
            y = yield from _value(scene, lesson, spec | {part: spec.get(part, {}) | {over: x}})
            if y is not None:
                line.append((x, y))
    return lines


def _spec(lesson: Json, name: str) -> Json:
    spec: Json = lesson["figures"].get(name, {"figure": name})
    return spec


def _number(scene: Scene, lesson: Json, number: float | str) -> Steps[float | None]:
    if isinstance(number, str):
        return (yield from _value(scene, lesson, _spec(lesson, number)))
    return number


def _value(scene: Scene, lesson: Json, spec: Json) -> Steps[float | None]:
    value = yield from _own_value(scene, lesson, spec)
    if "gain-over" not in spec:
        return value
    other = yield from _own_value(scene, lesson, _spec(lesson, spec["gain-over"]))
    return 1 - value / other if other and value is not None else None


def _own_value(scene: Scene, lesson: Json, spec: Json) -> Steps[float | None]:
    """Of the run on screen, unless `with` names another: the lesson's settings, so changed."""
    name, given = spec["figure"], Given(**lesson["given"] | spec.get("given", {}))
    if "with" not in spec and (screen := lesson.get("screen")):
        spec = spec | {"with": screen["settings"]}
        given = replace(given, epoch=None if spec.get("at-end") else screen.get("epoch"))
    if "with" not in spec:
        if spec.get("at-end"):
            return _measure_at(scene, scene.settings.epochs, name, given)
        return _measure(scene, name, given)
    settings = lesson["settings"] | spec["with"]
    choices = check({n: v for n, v in settings.items() if n not in map(public, names_in("page"))})
    key = (name, given, frozenset(choices.items()))
    return remembered(scene, key, _measure_other(scene, choices, name, given))


def _measure_other(scene: Scene, choices: Choices, name: str, given: Given) -> Steps[float | None]:
    settings, run = yield from scene.other_run(choices)
    last = settings.epochs if given.epoch is None else min(int(given.epoch), settings.epochs)
    if last and name in FIGURES:
        yield from run.reach(last)
    other = replace(scene, choices=choices, settings=settings, run=run)
    return (yield from _measure_at(other, last, name, given))


def _measure_at(scene: Scene, epoch: int, name: str, given: Given) -> Steps[float | None]:
    """At that epoch, or at the latest while the run trains. None if it diverged before."""
    run = scene.run
    if run.diverged_at and len(run.curve) < epoch and name != "diverged-at" and name in FIGURES:
        return None
    epoch = min(epoch, len(run.curve))
    model = yield from run.history.model_at(epoch)
    return (yield from _measure(replace(scene, epoch=epoch, model=model), name, given))


def _measure(scene: Scene, name: str, given: Given) -> Steps[float | None]:
    setting = name.replace("-", "_")
    if name in FIGURES:
        value = yield from FIGURES[name](scene, given)
    else:
        value = getattr(scene.settings, setting) if setting in SPECS else getattr(given, name)
    return value if isinstance(value, int | float) and math.isfinite(value) else None
