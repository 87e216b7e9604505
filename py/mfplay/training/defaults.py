"""From the settings that someone chose to the value of every setting."""

from mfplay.arrays import two_digits
from mfplay.data.ratings import Ratings
from mfplay.messages import Message, PlaygroundError
from mfplay.models import model_class
from mfplay.models.base import Model
from mfplay.settings import SPECS, Choices, Settings, updated, with_preset
from mfplay.settings.metrics import ERRORS
from mfplay.steps import Steps
from mfplay.training.climb import summit
from mfplay.training.contest import winner

# The switches that change what the sliders mean.
_FORM = ("biases", "reg_scale", "confidence", "negatives")


def model_name(train: Ratings, chosen: Choices) -> str:
    source = train.source
    usual = source.model or ("sgd" if source.kind == "ratings" else "ials")
    return str(with_preset(chosen).get("model", usual))


def default_metric(train: Ratings, model: str) -> str:
    rates = model_class(model).predicts_ratings and train.source.kind == "ratings"
    return "rmse" if rates else "ndcg"


def check_scale(train: Ratings, settings: Settings) -> None:
    low, high = settings.rating_scale(train.scale)
    if low > high:
        raise PlaygroundError("error.scale", low=low, high=high)


def resolve(train: Ratings, chosen: Choices) -> Steps[Settings]:
    """Every setting's value: the user's choice, the preset's, or the model's default here."""
    source, name = train.source, model_name(train, chosen)
    model = model_class(name)
    if source.start and "preset" in chosen:  # A start file says k, as firmly as typing it.
        chosen = {"k": source.start.k} | chosen
    chosen = with_preset(chosen)
    # Defaults never see a slider's value, so that moving one cannot move another.
    switches = {setting: value for setting, value in chosen.items() if not SPECS[setting].slider}
    defaults = yield from model.defaults(train, switches)
    if name not in source.presets:
        form = {setting: chosen[setting] for setting in _FORM if setting in chosen}
        usual = updated(defaults | form | {"model": name})
        defaults = defaults | (yield from winner(train, usual, settled=chosen))
        defaults = defaults | (yield from summit(train, usual, settled=chosen))
    if source.start:
        defaults = defaults | {"k": source.start.k}
    defaults = defaults | {"metric": default_metric(train, name)}
    presets = dict(source.presets.get(name, {}))
    preset_scale = presets.get("reg_scale", "rating")
    if chosen.get("reg_scale", preset_scale) != preset_scale:
        presets.pop("reg", None)  # it was meant for the other convention
    # Unless its ends are chosen, a uniform start has the spread of the normal one.
    reach = two_digits(3**0.5 * updated(defaults | presets).start_std)
    uniform: Choices = {"start_min": -reach, "start_max": reach}
    settings = updated(source.drawn_with | uniform | defaults | presets | chosen | {"model": name})

    if settings.metric in ERRORS and not model.predicts_ratings:
        metric = str(Message(f"setting.metric.{settings.metric}"))
        raise PlaygroundError("error.metric.ranking", model=name, metric=metric)
    if settings.metric == "objective" and model.objective is Model.objective:
        raise PlaygroundError("error.metric.objective", model=name)
    check_scale(train, settings)
    if settings.start_from == "uniform" and settings.start_min > settings.start_max:
        raise PlaygroundError("error.start.range", low=settings.start_min, high=settings.start_max)
    return settings if "epochs" in model.uses else updated({"epochs": 1}, settings)
