"""Exact k-nearest neighbours: one search, one vote and one evaluation path.

The public names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from knn_core.errors import InputError

if TYPE_CHECKING:
    from knn_core.estimators import KNNClassifier, KNNRegressor
    from knn_core.sweep import sweep_k
    from knn_core.tables.reading import read_table

_HOMES = {
    "KNNClassifier": "estimators",
    "KNNRegressor": "estimators",
    "read_table": "tables.reading",
    "sweep_k": "sweep",
}
__all__ = ["InputError", "KNNClassifier", "KNNRegressor", "read_table", "sweep_k"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'knn_core' has no attribute {name!r}")
    return getattr(import_module(f"knn_core.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
