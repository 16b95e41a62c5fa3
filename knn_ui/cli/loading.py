"""From the options that `evaluate` and `predict` share to a problem and its settings."""

import os
from argparse import Namespace
from dataclasses import fields, replace
from typing import Any

from knn_core import catalogue
from knn_core.errors import InputError
from knn_core.problem import Problem
from knn_core.settings import Settings
from knn_ui.cli.progress import progress_bar

_PARTICULAR = ("scaling", "features", "words", "label", "group", "task")  # A scenario has those that it sets.


def _given(options: Namespace) -> dict[str, Any]:
    values = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    return {name: value for name, value in values.items() if value is not None}


def load(options: Namespace) -> tuple[Problem, Settings]:
    given = _given(options)
    if options.data not in catalogue.SCENARIOS:
        return _load_own(options, given)
    loader = catalogue.loader(options.data)
    own = [name for name in _PARTICULAR if getattr(loader.DEFAULTS, name) or getattr(loader.TEXTBOOK, name)]
    if unused := [name for name in _PARTICULAR if name not in own and given.get(name) not in (None, "none")]:
        raise InputError(f"--{unused[0]} is not for {options.data}. Leave it out.")
    settings = replace(loader.TEXTBOOK if options.preset else loader.DEFAULTS, **given)
    return loader.load(settings), settings


def _load_own(options: Namespace, given: dict[str, Any]) -> tuple[Problem, Settings]:
    from knn_core.catalogue.own import find_data
    from knn_core.tables.problem import TableProblem

    if not os.path.exists(options.data):  # noqa: PTH110 (Path.exists raises on an overlong name)
        choices = ", ".join(catalogue.SCENARIOS)
        raise InputError(f"There is no data called {options.data!r}. Give the path of your own, or one of: {choices}.")
    data = find_data(options.data)
    foreign = ("features", "words") if data.kind == "table" else ("label", "group", "task", "scaling")
    if unused := [name for name in foreign if name in given]:
        raise InputError(f"--{unused[0]} is not for {'a table' if data.kind == 'table' else 'pictures'}. Leave it out.")
    settings = replace(data.defaults(bool(options.preset)), **given)
    if options.command == "predict":
        settings = replace(settings, holdout=None)
    with progress_bar() as progress:
        problem = data.load(settings, progress)
    if isinstance(problem, TableProblem):
        settings = replace(settings, label=problem.label, task="regress" if problem.dataset.measured else "classify")
        guess = [f'The label is "{problem.label}". Choose another with --label.'] * ("label" not in given)
        problem = replace(problem, notes=[*guess, *problem.warnings, *problem.notes])
    size = len(problem.dataset)
    if "k" not in given and size < 2 * settings.k:  # The default k must not refuse a small table.
        settings = replace(settings, k=max(1, size // 3))
    return problem, settings
