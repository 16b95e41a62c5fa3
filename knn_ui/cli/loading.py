"""From the options that `evaluate` and `predict` share to a problem and its settings."""

from argparse import Namespace
from dataclasses import fields, replace
from typing import Any

from knn_core import catalogue
from knn_core.errors import InputError
from knn_core.problem import Problem
from knn_core.settings import Settings


def _given(options: Namespace) -> dict[str, Any]:
    values = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    return {name: value for name, value in values.items() if value is not None}


def load(options: Namespace) -> tuple[Problem, Settings]:
    given = _given(options)
    if options.data not in catalogue.SCENARIOS:
        raise InputError(f"There is no data called {options.data!r}. Choose from: {', '.join(catalogue.SCENARIOS)}.")
    loader = catalogue.loader(options.data)
    settings = replace(loader.TEXTBOOK if options.preset else loader.DEFAULTS, **given)
    return loader.load(settings), settings
