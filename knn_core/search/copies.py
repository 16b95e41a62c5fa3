"""Search only the distinct rows of a table that repeats itself, then put the copies back."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from knn_core.distance import TIE
from knn_core.labels import Labels
from knn_core.neighbours import Neighbours
from knn_core.search.candidates import Candidates

_SAMPLE = 1 << 16  # Values looked at to tell whether rows repeat.


def _hash(vectors: np.ndarray) -> np.ndarray:
    return np.einsum("ij,j->i", vectors, np.sin(np.arange(1, vectors.shape[1] + 1) ** 2))


class Copies:
    def __init__(self, vectors: np.ndarray, labels: Labels) -> None:
        self._order, self._labels = _hash(vectors).argsort(kind="stable"), labels
        ordered = vectors[self._order]
        fresh = np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)]
        self.distinct = ordered[fresh]
        self._starts = np.flatnonzero(fresh)
        self._counts = np.diff(self._starts, append=len(vectors))
        self._tallies = labels.sparse_tally(fresh.cumsum() - 1, self._order, len(self.distinct))

    @classmethod
    def find(cls, vectors: np.ndarray, labels: Labels) -> Self | None:
        """None if a sample shows too few repeats to be worth it. Repeats that go unnoticed are simply ties."""
        hashes = np.sort(_hash(vectors[:: max(1, min(len(vectors) // 64, vectors.size // _SAMPLE))]))
        return cls(vectors, labels) if np.count_nonzero(hashes[1:] == hashes[:-1]) > len(hashes) / 10 else None

    def expand(self, found: Candidates, k: int) -> Neighbours:
        """From candidates among the distinct rows to the k nearest training rows."""
        (n, _), labels = found.indices.shape, self._labels
        counts = self._counts[found.indices] * np.isfinite(found.distances)
        before = counts.cumsum(axis=1) - counts
        source = np.arange(counts.size).repeat(np.clip(k - before, 0, counts).ravel()).reshape(n, k)
        indices = self._order[self._starts[found.indices.take(source)] + np.arange(k) - before.take(source)]
        distances = found.distances.take(source)
        rows, places = np.nonzero(found.distances <= distances[:, -1:] * (1 + TIE))
        reached = csr_array((np.ones(len(rows)), (rows, found.indices[rows, places])), shape=(n, len(self.distinct)))
        beyond = (reached @ self._tallies).toarray() - labels.tally(np.arange(n).repeat(k), indices.ravel(), n)
        beyond[labels.voters(beyond) == 0] = 0  # Sums of measurements leave rounding behind.
        return Neighbours(indices, distances, beyond, labels, labels.sizes)
