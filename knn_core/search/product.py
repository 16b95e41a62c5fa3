"""The screen for Euclidean and cosine distance: a float32 product of matrices with a proven bound on its error."""

import numpy as np

from knn_core.distance import Metric
from knn_core.search.candidates import Candidates, arrange, measure
from knn_core.search.sieve import sieve


class Product:
    """Scores are q·x − (1−e)|x|²/2 on centred, scaled vectors, where e bounds the relative float32 error.

    So L = (1−e)|q|² − 2·score never exceeds the squared distance D, and D ≤ L + 2e(|q|² + |x|²). With
    |x|² ≤ 2|q|² + 2D, that gives D ≤ (L + 6e|q|²)/(1 − 4e): a bound that no outlier elsewhere can loosen.
    """

    def __init__(self, vectors: np.ndarray, metric: Metric) -> None:
        n, columns = vectors.shape
        self._vectors, self._metric = vectors, metric
        self.block = 256 if columns < 256 else 512  # Wide rows cost more to load, so more queries share each load.
        self.cost = n * (0.3 + columns / 50)
        self._error = min(0.2, (columns + 8) * 2.0**-23)
        sample = np.sort(vectors[:: max(1, n // 16)], axis=0)
        self._centre = sample[len(sample) // 2].astype(np.promote_types(vectors.dtype, np.float32))
        self._matrix = np.empty((n, columns + 1), np.float32)
        self._scale = 1.0
        norms = self._fill(vectors, self._matrix[:, :-1])
        if not 1e-12 < norms.max() < 1e24:
            reach = max(float(vectors.max()) - float(vectors.min()), 1e-100)
            self._scale, self._centre = 1 / reach, self._centre.astype(np.float64)
            norms = self._fill(vectors, self._matrix[:, :-1])
        self._matrix[:, -1] = norms * ((self._error - 1) / 2)

    def _fill(self, vectors: np.ndarray, out: np.ndarray) -> np.ndarray:
        """Write the centred, scaled vectors as float32, and return their squared norms."""
        with np.errstate(over="ignore"):
            if self._scale == 1:
                np.subtract(vectors, self._centre, out=out, casting="same_kind")
            else:
                np.multiply(vectors - self._centre, self._scale, out=out, casting="same_kind")
            return np.vecdot(out, out).astype(np.float64)

    def __call__(self, queries: np.ndarray, k: int) -> Candidates | None:
        left = np.ones((len(queries), self._matrix.shape[1]), np.float32)
        norms, e = self._fill(queries, left[:, :-1]), self._error
        far = norms > 1e30  # Beyond float32: every row is a candidate.
        left[far, :-1], norms[far] = 0, 1e36

        def floor(score: np.ndarray) -> np.ndarray:
            reach = ((1 + 5 * e) * norms - 2.0 * score) / (1 - 4 * e) + 1e-27  # The last term covers underflow.
            return (((1 - e) * norms - reach) / 2).astype(np.float32)

        matrix = self._matrix
        kept = sieve(lambda rows, out: np.matmul(matrix[rows], left.T, out=out), len(matrix), len(left), k, floor)
        if kept is None:
            return None
        rows, items, _ = kept
        return arrange(len(queries), rows, items, measure(self._metric, queries, self._vectors, rows, items))
