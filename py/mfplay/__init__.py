"""Matrix factorization in plain NumPy: the engine of MF Playground."""

from mfplay.api import fit, load, split
from mfplay.data.ratings import Ratings
from mfplay.fitted import Fitted
from mfplay.messages import PlaygroundError
from mfplay.notebook import show
from mfplay.tuning import tune

__all__ = ["Fitted", "PlaygroundError", "Ratings", "fit", "load", "show", "split", "tune"]
__version__ = "0.1.0"
