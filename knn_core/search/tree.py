"""The screen for few columns: SciPy's k-d tree, which takes direct float64 differences itself."""

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from knn_core.distance import TIE, Metric
from knn_core.search.candidates import PAIRS, Candidates


class Tree:
    block = 2048

    def __init__(self, vectors: np.ndarray, metric: Metric) -> None:
        self._tree = cKDTree(vectors, leafsize=24, balanced_tree=False, compact_nodes=False)
        self._metric = metric
        self.cost = 1000.0 * vectors.shape[1]

    @staticmethod
    def suits(vectors: np.ndarray, metric: Metric) -> bool:
        """A tree prunes well only with many rows a column. Above p = 7 its powers could overflow."""
        rows, columns = vectors.shape
        if not (1 <= metric.power <= 7 or metric.power == np.inf):
            return False
        against = {1.0: -1.0, 2.0: -1.5, np.inf: 2.0}.get(metric.power, 4.0)  # The slower the other screen, the more.
        return bool(columns <= max(4, np.log2(rows) / 2 + against))

    def __call__(self, queries: np.ndarray, k: int) -> Candidates | None:
        found = self._nearest(queries, k + 1)
        while (width := found.indices.shape[1]) < self._tree.n:
            tied = (found.distances[:, -1] <= found.distances[:, k - 1] * (1 + TIE)).nonzero()[0]
            if not len(tied):
                break
            if len(queries) > 1 and len(queries) * width * 3 > PAIRS:
                return None
            more = self._nearest(queries[tied], width * 3)
            shape = (len(queries), more.indices.shape[1])
            wider = Candidates(np.zeros(shape, np.intp), np.full(shape, np.inf))
            for new, old, again in zip(wider, found, more, strict=True):
                new[:, :width], new[tied] = old, again
            found = wider
        return found

    def _nearest(self, queries: np.ndarray, width: int) -> Candidates:
        if 3 * width < self._tree.n:
            norms, indices = self._tree.query(queries, width, p=self._metric.power)
        else:  # With so little to prune, sorting every distance is quicker.
            norms = cdist(queries, self._tree.data, "minkowski", p=self._metric.power)
            indices = norms.argsort(axis=1)[:, :width]
            norms = np.take_along_axis(norms, indices, axis=1)
        return Candidates(indices.reshape(len(queries), -1), self._metric.from_norm(norms.reshape(len(queries), -1)))
