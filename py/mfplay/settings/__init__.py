"""Settings have one name everywhere: `reg_scale` in Python, `reg-scale` anywhere else."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from mfplay.messages import PlaygroundError
from mfplay.settings.own_model import OwnModel, name_of, running
from mfplay.settings.presets import PRESETS, Preset
from mfplay.settings.spec import Choices, Spec, Value
from mfplay.settings.table import Settings

__all__ = [
    "CONVENTIONS",
    "SPECS",
    "Choices",
    "Settings",
    "Value",
    "check",
    "conventions",
    "names_in",
    "public",
    "read_preset",
    "scoring_names",
    "spelled",
    "updated",
    "with_preset",
]

SPECS: dict[str, Spec] = {row.name: row.metadata["spec"] for row in fields(Settings)}


def public(name: str) -> str:
    return name.replace("_", "-")


def spelled(choices: Mapping[str, object], between: str = " ") -> str:
    """As they would be typed in a link."""
    return between.join(f"{public(name)}={value}".lower() for name, value in choices.items())


def names_in(*groups: str) -> list[str]:
    return [name for name, spec in SPECS.items() if spec.group in groups]


# What a preset may set: nothing that names a file, or says how to read one.
CONVENTIONS = ["min_user_ratings", "min_item_ratings", *names_in("split", "model", "scoring")]
CONVENTIONS.remove("edits")
CONVENTIONS.remove("errors_on")  # It goes with a selection, which belongs to the data.


def scoring_names(settings: Settings) -> list[str]:
    """The settings that a score depends on, besides those of the data and the model."""
    return names_in("scoring", *["selection"] * (settings.errors_on == "selection"))


def check(given: Mapping[str, object]) -> Choices:
    """Valid choices from what a user gave, in either spelling. None means "not chosen"."""
    choices: Choices = {}
    for spelling, value in given.items():
        name = spelling.replace("-", "_")
        if name not in SPECS or SPECS[name].group == "page":
            raise PlaygroundError("error.setting.unknown", name=spelling[:40])
        if name == "model" and isinstance(value, type | OwnModel):
            choices[name] = name_of(value) if isinstance(value, type) else value
        elif name == "model" and str(value).startswith("own-"):
            choices[name] = running(str(value))
        elif value is not None:
            choices[name] = SPECS[name].parse(public(name), value)
    if "preset" in choices:
        read_preset(choices)
    return choices


def read_preset(choices: Choices) -> tuple[Preset, Choices]:
    """A preset is a name, a teacher's own `setting=value` pairs, or both, with commas between."""
    parts = [part.strip() for part in str(choices.get("preset") or "").split(",") if part.strip()]
    name = parts.pop(0).lower() if parts and "=" not in parts[0] else None
    if name and name not in PRESETS:
        raise PlaygroundError("error.preset.unknown", value=name[:40], words=", ".join(PRESETS))
    pairs = {n.strip(): value for n, _, value in (part.partition("=") for part in parts)}
    if refused := [n for n in pairs if n.replace("-", "_") not in CONVENTIONS or not pairs[n]]:
        raise PlaygroundError("error.preset.setting", name=refused[0][:40])
    return PRESETS[name] if name else Preset({}, {}), check(pairs)


def conventions(choices: Choices) -> Choices:
    """What the chosen preset sets, for the chosen model and k."""
    preset, own = read_preset(choices)
    its_model = own.get("model", next(iter(preset.models), None))
    model = choices.get("model", its_model)
    if its_model not in (None, model):  # One model's values mean little to another.
        own = {n: v for n, v in own.items() if SPECS[n].group != "model" and n != "metric"}
    found = {"model": its_model, **preset.shared, **preset.models.get(str(model), {}), **own}
    k = choices.get("k", found.get("k"))
    return {n: v(int(str(k))) if callable(v) else v for n, v in found.items() if v is not None}


def with_preset(choices: Choices) -> Choices:
    """The choices, as if those that the preset makes had been typed too."""
    return conventions(choices) | choices


def updated(choices: Choices, base: Settings | None = None) -> Settings:
    """The table's defaults, or `base`, with checked choices in their place."""
    values: dict[str, Any] = (vars(base) if base else {}) | choices
    return Settings(**values)
