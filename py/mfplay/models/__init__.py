"""One file a model. `knn-user` lives in knn_user.py, which names its class as `MODEL`."""

from importlib import import_module

from mfplay.models.base import Model


def model_class(name: str) -> type[Model]:
    found: type[Model] = import_module(f"mfplay.models.{name.replace('-', '_')}").MODEL
    return found
