"""The screen for Manhattan, Chebyshev and Minkowski distance on many columns: every distance, a tile at a time."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from knn_core.distance import TIE, Metric
from knn_core.search.candidates import Candidates, arrange
from knn_core.search.sieve import sieve

_SCIPY = {1.0: "cityblock", np.inf: "chebyshev"}
_CACHED = 1 << 17  # Differences taken at a time.


class Scan:
    block = 32

    def __init__(self, vectors: np.ndarray, metric: Metric) -> None:
        # NumPy reduces over few columns quickly only if each column is contiguous.
        self._vectors = np.asarray(vectors, np.float64, order="C" if metric.power in _SCIPY else "F")
        self._metric, self.cost = metric, vectors.size / 2

    def __call__(self, queries: np.ndarray, k: int) -> Candidates | None:
        score, n = partial(self._score, queries), len(queries)
        kept = sieve(score, len(self._vectors), n, k, lambda reached: reached * (1 + TIE), np.float64)
        return kept and arrange(n, kept[0], kept[1], -kept[2])

    def _score(self, queries: np.ndarray, rows: slice, out: np.ndarray) -> None:
        vectors = self._vectors[rows]
        if self._metric.power in _SCIPY:
            cdist(vectors, queries, _SCIPY[self._metric.power], out=out)
        else:
            step = max(1, _CACHED // vectors.shape[1])
            for start in range(0, len(vectors), step):
                for place, query in enumerate(queries):
                    out[start : start + step, place] = self._metric.between(vectors[start : start + step], query)
        np.negative(out, out=out)
