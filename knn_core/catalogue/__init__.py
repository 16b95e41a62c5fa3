"""One loader a scenario: a module with `DEFAULTS`, `TEXTBOOK` and `load(settings) -> Problem`.

Only this package and `knn_core.downloads` know where data lives.
"""

from importlib import import_module
from types import ModuleType

SCENARIOS = ("movies", "dating", "digits", "pets")


def loader(name: str) -> ModuleType:
    return import_module(f"knn_core.catalogue.{name}")
