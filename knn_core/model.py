"""A training set, its fitted encoder and its index."""

from typing import Any

import numpy as np
from sklearn.base import clone

from knn_core.dataset import Dataset, Items
from knn_core.distance import Metric
from knn_core.labels import Labels
from knn_core.neighbours import Neighbours
from knn_core.search import Index

Encoder = Any  # A scikit-learn transformer from items to vectors.


class Model:
    def __init__(self, train: Dataset, encoder: Encoder, metric: Metric) -> None:
        """Fit a copy of `encoder` on `train` alone, unless `train.vectors` shows that it came ready fitted."""
        self.train, self.metric = train, metric
        if train.vectors is None:
            self.encoder = clone(encoder)
            self.vectors = np.asarray(self.encoder.fit_transform(train.items, train.labels))
        else:
            self.encoder, self.vectors = encoder, train.vectors
        self.labels = Labels.of(train.labels, train.measured)
        self._index = Index(self.vectors, self.labels, metric)

    def encode(self, items: Items) -> np.ndarray:
        return np.asarray(self.encoder.transform(items))

    def neighbours(self, items: Items, k: int, vectors: np.ndarray | None = None) -> Neighbours:
        """The k nearest training items to each of `items`. Pass their `vectors` if they are already encoded."""
        return self._index.search(self.encode(items) if vectors is None else vectors, k)
