"""Keep the best-scoring training rows of each query while looking at most scores only once."""

from collections.abc import Callable, Iterator

import numpy as np

from knn_core.search.candidates import PAIRS

TILE = 8192  # Training rows scored at a time.
GROUP = 32  # The most scores under one maximum.

Score = Callable[[slice, np.ndarray], object]


def _tiles(score: Score, rows: int, queries: int, dtype: type) -> Iterator[np.ndarray]:
    """Scores padded to a multiple of `GROUP` rows. Few queries take taller tiles, to make each worth its calls."""
    most = TILE * max(1, 128 // queries)
    height = -(-rows // (-(-rows // most) * GROUP)) * GROUP
    tile: np.ndarray = np.empty((height, queries), dtype)
    for start in range(0, rows, height):
        used = min(height, rows - start)
        score(slice(start, start + used), tile[:used])
        tile[used:] = -np.inf
        yield tile


def sieve(
    score: Score, size: int, n: int, k: int, floor: Callable[[np.ndarray], np.ndarray], dtype: type = np.float32
) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """The (query row, training row, score) of every score that could be among the k best; None if too many.

    `score(rows, out)` writes the scores (rows, n) of some of the `size` training rows for the n queries, higher for
    nearer. `floor` maps a score that k rows reach to the lowest score that a true neighbour could then have. One pass
    takes the maxima of groups of scores: the k-th highest is such a score, and only groups above its floor are opened.
    """
    kept: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
    best: np.ndarray = np.empty((n, 0), dtype)
    offset = total = 0
    lowest: np.ndarray = np.full(n, np.finfo(dtype).min, dtype)
    for scores in _tiles(score, size, n, dtype):
        height = len(scores)
        layers = scores.reshape(min(GROUP, 1 << max(1, height // k).bit_length() // 2), -1)
        maxima = layers.max(axis=0).reshape(-1, n)
        best = np.concatenate([best, maxima.T], axis=1) if kept else maxima.T.copy()
        if best.shape[1] >= k:
            best.partition(-k, axis=1)
            best = best[:, -k:]
            lowest = np.maximum(floor(best[:, 0]), lowest)
        opened = (maxima >= lowest).ravel().nonzero()[0]
        members = layers.take(opened, axis=1)
        hits = (members >= lowest[opened % n]).ravel().nonzero()[0]
        layer, group = np.divmod(hits, max(1, len(opened)))
        items, rows = np.divmod(layer * layers.shape[1] + opened[group], n)
        kept.append((rows, items + offset, members.take(hits)))
        offset, total = offset + height, total + len(hits)
        if n > 1 and total > PAIRS:
            return None
    if n == len(kept) == 1:
        return kept[0]
    rows, items, values = (np.concatenate(column) for column in zip(*kept, strict=True))
    still = (values >= lowest[rows]).nonzero()[0]
    still = still[rows[still].astype(np.int16).argsort(kind="stable")]
    return rows[still], items[still], values[still]
