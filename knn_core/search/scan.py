"""The screen for the other metrics on many columns: every distance, a block at a time."""

import numpy as np
from scipy.spatial.distance import cdist

from knn_core.distance import TIE, Metric
from knn_core.search.candidates import PAIRS, Candidates, arrange, measure

_SCIPY = {0.0: "hamming", 1.0: "cityblock", np.inf: "chebyshev"}


class Scan:
    def __init__(self, vectors: np.ndarray, metric: Metric) -> None:
        self._vectors, self._metric = vectors.astype(np.float64, copy=False), metric
        self.block = max(1, PAIRS // 8 // len(vectors))
        self.cost = vectors.size / 2

    def __call__(self, queries: np.ndarray, k: int) -> Candidates | None:
        shape = (len(queries), len(self._vectors))
        if self._metric.power in _SCIPY:
            distances = cdist(queries, self._vectors, _SCIPY[self._metric.power])
        else:
            rows, items = np.indices(shape).reshape(2, -1)
            distances = measure(self._metric, queries, self._vectors, rows, items).reshape(shape)
        kth = np.partition(distances, k - 1, axis=1)[:, k - 1 : k]
        rows, items = np.nonzero(distances <= kth * (1 + TIE))
        return arrange(len(queries), rows, items, distances[rows, items])
