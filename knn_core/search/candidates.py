"""What the screens have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import numpy as np

from knn_core.distance import Metric

PAIRS = 1 << 21  # The most (query, training row) candidates that one block may hold.
_CACHED = 1 << 17  # Differences taken at a time, so that they stay in the processor's cache.


class Candidates(NamedTuple):
    """Sorted by distance, and padded on the right with infinite distances."""

    indices: np.ndarray  # (q, any)
    distances: np.ndarray


class Screen(Protocol):
    block: int  # The most queries to screen at once.
    cost: float  # Rough nanoseconds a query, to tell whether threads would pay.

    def __call__(self, queries: np.ndarray, k: int) -> Candidates | None:
        """None if these queries have more than `PAIRS` candidates in all; a lone query always gets its answer."""


@contextmanager
def unbuffered() -> Iterator[None]:
    """To broadcast against rows shorter than its buffer, NumPy first copies them, which can double the time."""
    with np.errstate():  # This restores the size too.
        np.setbufsize(256)
        yield


def measure(
    metric: Metric, queries: np.ndarray, vectors: np.ndarray, rows: np.ndarray, items: np.ndarray
) -> np.ndarray:
    """The direct distance from each `queries[rows[i]]` to `vectors[items[i]]`."""
    step = max(1, _CACHED // vectors.shape[1])
    distances = np.empty(len(rows))
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        asked = queries if len(queries) == 1 else queries.take(rows[part], axis=0)
        distances[part] = metric.between(vectors.take(items[part], axis=0), asked, scratch=True)
    return distances


def arrange(n: int, rows: np.ndarray, items: np.ndarray, distances: np.ndarray) -> Candidates | None:
    """Lay out pairs, which come in order of their query row, as one sorted line a query."""
    if n == 1:
        order = distances.argsort()[None]
        return Candidates(items[order], distances[order])
    counts = np.bincount(rows, minlength=n)
    if n * counts.max() > PAIRS:
        return None
    starts = counts.cumsum() - counts
    padded = np.full((n, counts.max()), np.inf)
    padded[rows, np.arange(len(rows)) - starts[rows]] = distances
    order = padded.argsort(axis=1)
    padded.sort(axis=1)
    return Candidates(items.take(order + starts[:, None], mode="clip"), padded)
