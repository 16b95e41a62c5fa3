"""Exact k-nearest neighbours: one search, one vote and one evaluation path.

The public names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from knn_core.errors import InputError

if TYPE_CHECKING:
    from knn_core.catalogue.own import find_data
    from knn_core.estimators import KNNClassifier, KNNRegressor
    from knn_core.settings import Settings
    from knn_core.sweep import sweep_k
    from knn_core.tables.encoder import TableEncoder
    from knn_core.tables.problem import table_problem
    from knn_core.tables.reading import open_table, read_table

_HOMES = {
    "KNNClassifier": "estimators",
    "KNNRegressor": "estimators",
    "Settings": "settings",
    "TableEncoder": "tables.encoder",
    "find_data": "catalogue.own",
    "open_table": "tables.reading",
    "read_table": "tables.reading",
    "sweep_k": "sweep",
    "table_problem": "tables.problem",
}
__all__ = [
    "InputError",
    "KNNClassifier",
    "KNNRegressor",
    "Settings",
    "TableEncoder",
    "find_data",
    "open_table",
    "read_table",
    "sweep_k",
    "table_problem",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'knn_core' has no attribute {name!r}")
    return getattr(import_module(f"knn_core.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
