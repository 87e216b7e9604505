"""One sentence on what a run shows, and the slider to try next."""

from collections.abc import Sequence
from itertools import pairwise

from mfplay.evaluation.metrics import Epoch
from mfplay.messages import Message
from mfplay.models import model_class
from mfplay.settings import Settings
from mfplay.settings.table import ERRORS

_NOTICEABLE = 0.004  # as a share of the baseline's score


def best_epoch(curve: Sequence[Epoch], metric: str) -> Epoch | None:
    sign = 1 if metric in ERRORS else -1
    scored = [epoch for epoch in curve if epoch.heldout is not None]
    return min(scored, key=lambda epoch: sign * (epoch.heldout or 0), default=None)


def diagnose(
    curve: Sequence[Epoch],
    settings: Settings,
    levels: dict[str, float | None],
    diverged_at: int | None,
) -> Message:
    uses = model_class(settings.model).uses
    if diverged_at:
        too_much_decay = settings.lr * settings.reg > 1 and settings.reg_scale == "rating"
        cause = ".reg" if too_much_decay or "lr" not in uses else ""
        return Message("diagnosis.diverged" + cause, epoch=diverged_at)
    last, best = curve[-1], best_epoch(curve, settings.metric)
    is_error = settings.metric in ERRORS
    level = levels.get("biases" if is_error else "popular")
    if best is None or best.heldout is None or last.heldout is None or level is None:
        return Message("diagnosis.unscored")

    sign = 1 if is_error else -1
    margin = _NOTICEABLE * abs(level)
    gain = sign * (level - last.heldout)
    worsened = sign * (last.heldout - best.heldout)
    if settings.model in ("mean", "biases", "popular"):
        return Message(f"diagnosis.{settings.model}")
    if not is_error:
        verdict = "ahead" if gain > margin else "behind"
        return Message(
            f"diagnosis.ranking.{verdict}", score=round(last.heldout, 3), level=round(level, 3)
        )

    # Overfitting needs both: the held-out error climbs while the training error falls.
    if worsened > margin and (last.train or 0) < (best.train or 0):
        return Message("diagnosis.overfitting" + ".k" * ("reg" not in uses), epoch=best.epoch)
    earlier = curve[max(0, len(curve) - 1 - max(1, len(curve) // 4))]
    improving = "epochs" in uses and (
        len(curve) == 1 or (earlier.heldout or 0) - last.heldout > margin
    )
    if gain > margin:
        return Message(
            "diagnosis.improving" if improving else "diagnosis.good", gain=round(gain, 3)
        )
    if "epochs" not in uses:
        return Message("diagnosis.level." + ("k" if "k" in uses else "other"))
    return Message(f"diagnosis.{_why_no_gain(curve, settings, level, improving)}")


def _why_no_gain(curve: Sequence[Epoch], settings: Settings, level: float, improving: bool) -> str:
    uses = model_class(settings.model).uses
    train, heldout = curve[-1].train or 0, curve[-1].heldout or 0
    if "k" in uses and settings.k == 0:
        return "underfitting.k"
    if train < 0.8 * heldout and train < 0.85 * level:
        return "memorizing" + ".k" * ("reg" not in uses)
    jumps = [(b.train or 0) - (a.train or 0) for a, b in pairwise(curve)]
    if "lr" in uses and max(jumps[len(jumps) // 2 :], default=0) > _NOTICEABLE * level:
        return "bouncing"
    if improving:
        return "underfitting.lr" if "lr" in uses else "underfitting.epochs"
    return "underfitting.reg" if "reg" in uses and settings.reg > 0 else "level.other"
