"""The metrics, defined by direct float64 differences. Every faster route must agree with these."""

from dataclasses import dataclass
from numbers import Real

import numpy as np

from knn_core.errors import InputError
from knn_core.settings import METRICS

TIE = 1e-9  # Distances, or votes, this close in relative terms are equal.
LARGEST = 1e40  # Keeps the powers of a difference inside float64.
_POWERS = {"euclidean": 2.0, "cosine": 2.0, "manhattan": 1.0, "chebyshev": np.inf, "hamming": 0.0}


def as_vectors(values: np.ndarray) -> np.ndarray:
    """Check that `values` (n, d) can be searched. Narrow types stay narrow; only differences are widened."""
    vectors = np.ascontiguousarray(values)
    if vectors.dtype == bool:
        return vectors.view(np.uint8)
    if vectors.dtype.kind in "iu" and vectors.itemsize <= 2:
        return vectors
    if vectors.dtype != np.float32:
        vectors = vectors.astype(np.float32 if vectors.dtype == np.float16 else np.float64, copy=False)
    if vectors.size and not -LARGEST <= float(vectors.min()) <= float(vectors.max()) <= LARGEST:
        raise InputError(f"The input contains NaN, inf or a value beyond ±{LARGEST:g}. Fill in or rescale such values.")
    return vectors


@dataclass(frozen=True)
class Metric:
    name: str = "euclidean"
    p: float = 2.0

    def __post_init__(self) -> None:
        if self.name not in METRICS:
            raise InputError(f"There is no metric {self.name!r}. Choose one of: {', '.join(METRICS)}.")
        if self.name == "minkowski" and not (isinstance(self.p, Real) and self.p >= 1):
            raise InputError(f"Minkowski's p must be a number of at least 1, not {self.p!r}.")

    @property
    def power(self) -> float:
        """The p of the norm that orders embedded vectors; 0 counts the columns that differ."""
        return float(_POWERS.get(self.name, self.p))

    def embed(self, vectors: np.ndarray) -> np.ndarray:
        """Cosine distance is half the squared distance between unit vectors. The others need no change.

        A zero vector points along an axis of its own, so it lies at 1 from every vector with a direction.
        """
        if self.name != "cosine":
            return vectors
        unit, vectors = np.empty((len(vectors), vectors.shape[1] + 1)), vectors.astype(np.float64, copy=False)
        lengths = np.sqrt(np.vecdot(vectors, vectors))
        np.multiply(vectors, 1 / np.where(lengths > 0, lengths, np.inf)[:, None], out=unit[:, :-1])
        unit[:, -1] = lengths == 0
        return unit

    def from_norm(self, norms: np.ndarray) -> np.ndarray:
        """Distances, from the norms of the differences between embedded vectors."""
        if self.name != "cosine":
            return norms
        return np.where(norms < 1e-14, 0.0, norms * norms / 2)  # Parallel vectors differ only by rounding.

    def between(self, a: np.ndarray, b: np.ndarray, scratch: bool = False) -> np.ndarray:
        """Distances between embedded vectors along the last axis; the others broadcast. `scratch` may overwrite `a`."""
        power = self.power
        if power == 0:
            return np.count_nonzero(a != b, axis=-1) / a.shape[-1]
        gaps = np.subtract(a, b, dtype=np.float64, out=a if scratch and a.dtype == np.float64 else None)
        if power == 2:
            return self.from_norm(np.sqrt(np.vecdot(gaps, gaps)))
        np.abs(gaps, out=gaps)
        if power == 1:
            return gaps.sum(axis=-1)
        widest = gaps.max(axis=-1)
        if power == np.inf:
            return widest
        gaps /= np.where(widest > 0, widest, 1)[..., None]  # So that a large p can't overflow.
        return widest * np.power(gaps, power, out=gaps).sum(axis=-1) ** (1 / power)

    def contributions(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The share (d,) of the distance that each column supplies, averaged over pairs of plain rows (n, d)."""
        gaps = np.abs(np.subtract(self.embed(a), self.embed(b), dtype=np.float64))[:, : a.shape[1]]
        gaps = gaps[gaps.any(axis=1)]
        if not len(gaps):
            return np.zeros(a.shape[1])
        terms = (gaps > 0) * (gaps / gaps.max(axis=1, keepdims=True)) ** self.power
        return (terms / terms.sum(axis=1, keepdims=True)).mean(axis=0)
