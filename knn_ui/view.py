"""One page's problem under the present settings: the value that every section is drawn from."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import streamlit as st

from knn_core.dataset import Dataset, Items
from knn_core.evaluation import Evaluation
from knn_core.model import Model
from knn_core.problem import Answers, Problem
from knn_core.settings import Settings
from knn_ui import caches
from knn_ui.palette import Palette

Draw = Callable[[Dataset, int], str]  # The HTML of one item: a picture, or a card.


@dataclass(frozen=True, eq=False)
class View:
    problem: Problem
    settings: Settings
    model: Model
    draw: Draw | None  # None for rows of a table.

    @property
    def k(self) -> int:
        return self.settings.k

    @property
    def weights(self) -> str:
        return self.settings.weights

    @property
    def palette(self) -> Palette:
        return Palette(self.model.labels.classes)

    @property
    def evaluation(self) -> Evaluation:
        """Searched on first use, so that a page can show its answer before its score."""
        return caches.evaluation(self.problem, self.settings)

    @property
    def tested_k(self) -> int:
        """Leave-one-out has one voter fewer to call on."""
        return min(self.k, self.evaluation.neighbours.depth)

    def with_k(self, k: int) -> "View":
        return replace(self, settings=replace(self.settings, k=k))

    def ask(self, items: Items, slot: str = "answers") -> Answers:
        return caches.answers(self.problem, self.model, items, slot)


def open_view(problem: Problem, settings: Settings, draw: Draw | None = None) -> View:
    """Fit, or find the fit in the cache. A k above the training size is lowered, with a word to say so."""
    model, _ = caches.fitted(problem, settings)
    notice = st.empty()  # Always there, so that the charts below keep their place and are not drawn again.
    if settings.k > (size := len(model.train)):
        notice.info(f"k is lowered from {settings.k} to {size}, the number of training items.")
    return View(problem, settings, model, draw).with_k(min(settings.k, size))
