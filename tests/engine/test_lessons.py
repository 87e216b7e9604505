"""Each built-in lesson's claims hold, and its goals can be reached."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

from mfplay.settings import names_in
from mfplay.steps import finish
from mfplay.views import lesson as views
from mfplay.views.figures import FIGURES, Given
from scenes import scene_of

FOLDER = Path(__file__).parents[2] / "web/lessons"
LESSONS = {file.stem: json.loads(file.read_bytes()) for file in FOLDER.glob("built-in/*.json")}
TEXTS = json.loads((FOLDER / "texts/en.json").read_bytes())
MEMORY = {}


def about(name, **given):
    lesson = LESSONS[name]
    return lesson | {"given": lesson.get("given", {}) | given}


def scene_for(settings):
    kept = {n: v for n, v in settings.items() if n not in (*names_in("page"), *vars(Given()))}
    return scene_of(memory=MEMORY, **kept)


@cache
def figures(name):
    names = list(LESSONS[name]["figures"])
    return finish(views.values(scene_for({"data": "worked"}), about(name), names))
