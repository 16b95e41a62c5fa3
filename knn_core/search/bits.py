"""The screen for 0/1 data. Every metric then follows from how many columns differ, which a popcount gives exactly."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from knn_core.distance import Metric
from knn_core.search.candidates import Candidates, Screen, arrange, unbuffered
from knn_core.search.sieve import sieve

_CACHED = 1 << 18  # Words compared at a time.


def pack(vectors: np.ndarray) -> np.ndarray | None:
    """(words, n) of 64 columns each; None unless every value is 0 or 1."""
    if ((vectors[:4] != 0) & (vectors[:4] != 1)).any():
        return None
    ones = vectors == 1
    if np.count_nonzero(ones) + np.count_nonzero(vectors == 0) < ones.size:
        return None
    packed = np.zeros((len(ones), -(-ones.shape[1] // 64) * 8), np.uint8)
    packed[:, : -(-ones.shape[1] // 8)] = np.packbits(ones, axis=1)
    return packed.view(np.uint64).T.copy()


class Bits:
    block = 128

    def __init__(self, words: np.ndarray, columns: int, metric: Metric, general: Callable[[], Screen]) -> None:
        """`general` builds the screen for queries that are not 0/1."""
        self._words, self._build_general, self.cost = words, general, words.size * 0.6
        counts = np.arange(columns + 1.0)
        by_count = counts / columns if metric.power == 0 else metric.from_norm(counts ** (1 / metric.power))
        self._distances = np.r_[0, by_count[1:]]
        # The most differing columns that still tie with each count. Under Chebyshev, all but 0 tie.
        self._reach = (np.searchsorted(self._distances, self._distances * (1 + 1e-8), "right") - 1).astype(np.float32)

    @cached_property
    def _general(self) -> Screen:
        return self._build_general()

    def __call__(self, queries: np.ndarray, k: int) -> Candidates | None:
        words = pack(queries)
        if words is None:
            return self._general(queries, k) if len(queries) <= self._general.block else None
        kept = sieve(partial(self._score, words), self._words.shape[1], len(queries), k, self._floor)
        return kept and arrange(len(queries), kept[0], kept[1], self._distances[-kept[2].astype(np.intp)])

    def _floor(self, score: np.ndarray) -> np.ndarray:
        return -self._reach[np.minimum(-score, len(self._reach) - 1).astype(np.intp)]

    @unbuffered()
    def _score(self, queries: np.ndarray, rows: slice, out: np.ndarray) -> None:
        words = self._words[:, None, rows]
        counts = np.empty(out.shape[::-1], np.uint16 if len(words) < 1024 else np.uint32)
        step = max(1, _CACHED // words.size)
        for start in range(0, len(counts), step):
            part = slice(start, start + step)
            differing = np.bitwise_count(queries[:, part, None] ^ words).astype(counts.dtype)  # A sum casts slowly.
            differing.sum(axis=0, dtype=counts.dtype, out=counts[part])
        np.negative(counts.T, out=out, dtype=np.float32)
