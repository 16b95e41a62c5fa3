"""The figures that a step's text can quote. Each is computed from a link's settings, on the data that is here now."""

from dataclasses import fields, replace
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from knn_core import catalogue
from knn_core.distance import Metric
from knn_core.errors import InputError
from knn_core.evaluation import hold_out
from knn_core.model import Model
from knn_core.neighbours import Neighbours
from knn_core.playground import experiments
from knn_core.playground.sets import Recipe, as_dataset
from knn_core.settings import Settings
from knn_core.tables.scaling import Scaler
from knn_ui import caches
from knn_ui.tour.steps import Step

Record = TypeVar("Record", Settings, Recipe)
_KINDS = {"holdout": float, "words": int, "scaling": str, "features": str}  # For settings whose default may be None.


def _changed(start: Record, link: dict[str, str]) -> Record:
    names = [field.name for field in fields(start) if field.name in link]
    return replace(start, **{name: _KINDS.get(name, type(getattr(start, name)))(link[name]) for name in names})


class OnScenario:
    """k, train, columns and suggested_k; accuracy, errors, test, interval, baseline and commonest_mistake.

    Where the link gives a value for every column of a table: answer, votes, nearest and distance.
    """

    def __init__(self, name: str, link: dict[str, str]) -> None:
        loader = catalogue.loader(name)
        self._link, self._settings = link, _changed(loader.TEXTBOOK if "preset" in link else loader.DEFAULTS, link)
        self._problem = caches.problem(name, self._settings)
        self._model, self.k = caches.fitted(self._problem, self._settings)[0], self._settings.k
        self.train, self.columns = self._model.vectors.shape

    def __getattr__(self, name: str) -> Any:
        return getattr(caches.evaluation(self._problem, self._settings).score(self.k, self._settings.weights), name)

    @property
    def suggested_k(self) -> int:
        return caches.tuning(self._problem, self._settings).best_k(self._settings.weights)

    @property
    def commonest_mistake(self) -> tuple[str, str]:
        counts = caches.evaluation(self._problem, self._settings).confusion(self.k, self._settings.weights).stack()
        return counts[[true != answer for true, answer in counts.index]].idxmax()

    @cached_property
    def _found(self) -> Neighbours:
        query = pd.DataFrame({name: [float(self._link[name])] for name in self._model.train.items.columns})
        return self._model.neighbours(query, self.k)

    @property
    def answer(self) -> str:
        return str(self._found.vote(self.k, self._settings.weights).prediction[0])

    @property
    def votes(self) -> float:
        return float(self._found.vote(self.k, self._settings.weights).winning_share[0] * self.k)

    @property
    def nearest(self) -> str:
        return str(self._model.train.names[self._found.indices[0, 0]])

    @property
    def distance(self) -> float:
        return float(self._found.distances[0, 0])


class OnPlayground:
    """k, training_error and holdout_error of the sheet; and each experiment's figures, at the link's slider."""

    def __init__(self, link: dict[str, str]) -> None:
        self._link, self._settings = link, _changed(Settings(), link)
        self.k = self._settings.k

    def _error(self, held_out: bool) -> float:
        recipe, chosen = _changed(Recipe(self._link.get("set", Recipe.shape)), self._link), self._settings
        model = Model(as_dataset(*recipe.draw()), Scaler("none"), Metric(chosen.metric, chosen.p))
        tested = hold_out(model, as_dataset(*recipe.draw(held_out)), self.k)
        return len(tested.mistakes(self.k, chosen.weights)) / len(tested.test)

    @property
    def training_error(self) -> float:
        return self._error(held_out=False)

    @property
    def holdout_error(self) -> float:
        return self._error(held_out=True)

    @property
    def stretched_accuracy(self) -> float:
        return experiments.stretch(int(self._link["stretch"]))[0].score.accuracy

    @property
    def noisy_accuracy(self) -> float:
        return experiments.noise_columns(int(self._link["columns"])).score.accuracy

    @property
    def nearest_over_farthest(self) -> float:
        return experiments.nearest_over_farthest(experiments.noise_columns(int(self._link["columns"])))

    @property
    def rare_found(self) -> float:
        return experiments.rare_class(int(self._link["rare"]))[1].recall("B")


def fill(step: Step, template: str) -> str:
    """Replace `{start.FIGURE}` and `{then.FIGURE}`, which take Python's formats, as in `{then.accuracy:.1%}`."""

    def on(link: dict[str, str]) -> object:
        return OnScenario(step.page, link) if step.page in catalogue.SCENARIOS else OnPlayground(link)

    def compute() -> str:
        moments = {"start": False, "then": True}
        return template.format(**{m: on(step.settings(after)) for m, after in moments.items() if f"{{{m}." in template})

    try:
        return caches.shared(("tour", step, template, caches.on_disk()), compute)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f'A figure in the step "{step.title}" can\'t be computed: {error}. Check its name and link.'
        ) from error
