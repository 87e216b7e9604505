"""What was understood of the data."""

from mfplay.data.summary import summarize
from mfplay.views import Answer, Scene


def understood(scene: Scene) -> Answer:
    """As `mfplay inspect --json`: see docs/data.md."""
    return summarize(scene.split.train)
