"""A training set, its fitted encoder and its index."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from knn_core.dataset import Dataset, Items
from knn_core.distance import Metric
from knn_core.errors import InputError
from knn_core.labels import Labels
from knn_core.neighbours import Neighbours
from knn_core.search import Index
from knn_core.vote import check_k

Encoder = Any  # A scikit-learn transformer from items to vectors.


@dataclass(frozen=True)
class Reranker:
    """A costly metric that re-ranks the `shortlist` nearest by `screen`. Its distances are the ones shown."""

    name: str
    shortlist: int
    distances: Callable[[Items, Dataset, np.ndarray], np.ndarray]  # (query items, train, indices) -> (q, shortlist)
    screen: Metric = Metric()  # noqa: RUF009 (frozen)


class Model:
    def __init__(self, train: Dataset, encoder: Encoder, metric: Metric | Reranker) -> None:
        """Fit a copy of `encoder` on `train` alone, unless `train.vectors` shows that it came ready fitted."""
        self.train, self.metric = train, metric
        if train.vectors is None:
            self.encoder = clone(encoder)
            self.vectors = np.asarray(self.encoder.fit_transform(train.items, train.labels))
        else:
            self.encoder, self.vectors = encoder, train.vectors
        self.labels = Labels.of(train.labels, train.measured)
        self._index = Index(self.vectors, self.labels, metric.screen if isinstance(metric, Reranker) else metric)

    def encode(self, items: Items) -> np.ndarray:
        return np.asarray(self.encoder.transform(items))

    def neighbours(self, items: Items, k: int, vectors: np.ndarray | None = None) -> Neighbours:
        """The k nearest training items to each of `items`. Pass their `vectors` if they are already encoded."""
        check_k(k, len(self.train))
        vectors = self.encode(items) if vectors is None else vectors
        if not isinstance(self.metric, Reranker):
            return self._index.search(vectors, k)
        if k >= self.metric.shortlist:
            raise InputError(f"The {self.metric.name} metric allows k below {self.metric.shortlist}. Lower k.")
        shortlist = self._index.search(vectors, min(self.metric.shortlist, len(self.train))).indices
        distances = np.asarray(self.metric.distances(items, self.train, shortlist), dtype=np.float64)
        order = distances.argsort(axis=1, kind="stable")
        return Neighbours.nearest(
            np.take_along_axis(shortlist, order, 1), np.take_along_axis(distances, order, 1), k, self.labels
        )
