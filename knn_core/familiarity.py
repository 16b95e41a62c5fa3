"""Flag items that lie further from the training set than nearly all real ones do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from knn_core.errors import InputError
from knn_core.evaluation import cross_validate
from knn_core.model import Model
from knn_core.neighbours import Neighbours

DEPTH = 5  # Search at least this deep before asking for a flag.


def mean_distance(vectors: np.ndarray, found: Neighbours) -> np.ndarray:
    return found.distances[:, :DEPTH].mean(axis=1)


@dataclass(frozen=True, eq=False)
class Familiarity:
    score: Callable[[np.ndarray, Neighbours], np.ndarray] = mean_distance  # Higher is stranger.
    quantile: float = 0.99
    thresholds: Mapping[str, float] = field(default_factory=dict)  # By metric name, where `measure` ran at build time.
    limit: int = 1000  # The most training items to measure.
    _measured: WeakKeyDictionary[Model, float] = field(default_factory=WeakKeyDictionary, init=False, repr=False)

    def measure(self, model: Model) -> float:
        """The quantile of the scores of tunable training items, each searched without its own group."""
        try:
            checked = cross_validate(model, DEPTH, limit=self.limit)
        except InputError:  # Too few items to tell what is usual.
            return np.inf
        vectors = model.encode(checked.test.items) if checked.test.vectors is None else checked.test.vectors
        return float(np.quantile(self.score(vectors, checked.neighbours), self.quantile, method="higher"))

    def threshold(self, model: Model) -> float:
        if model.metric.name in self.thresholds:
            return self.thresholds[model.metric.name]
        if model not in self._measured:
            self._measured[model] = self.measure(model)
        return self._measured[model]

    def flags(self, model: Model, vectors: np.ndarray, found: Neighbours) -> np.ndarray:
        """(q,) true where an item is unlike the training set. An exact match is always familiar."""
        return (self.score(vectors, found) > self.threshold(model)) & (found.distances[:, 0] > 0)
