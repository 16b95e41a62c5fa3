"""Keep the best-scoring training rows of each query while looking at most scores only once."""

from collections.abc import Callable, Iterable

import numpy as np

from knn_core.search.candidates import PAIRS

TILE = 8192  # Training rows scored at a time.
GROUP = 32  # A tile's width is a multiple of this; spare columns score `NOTHING`.
NOTHING = np.float32(-1e37)


def spans(rows: int, queries: int) -> list[slice]:
    """The training rows of each tile. Few queries take wider tiles, to keep the work of each worth its calls."""
    width = TILE * max(1, 64 // queries)
    return [slice(start, start + width) for start in range(0, rows, width)]


def sieve(
    tiles: Iterable[np.ndarray], k: int, floor: Callable[[np.ndarray], np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """The (query row, training row, score) of every score that could be among the k best; None if too many.

    `tiles` are scores (q, width), higher for nearer, of successive training rows. `floor` maps a score that k rows
    reach to the lowest score that a true neighbour could then have. One pass takes the maxima of groups of
    scores: the k-th highest maximum is such a score, and only groups above its floor are opened.
    """
    kept: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
    best = None
    offset = total = 0
    for scores in tiles:
        n, width = scores.shape
        size = min(GROUP, 1 << (max(1, width // k).bit_length() - 1) // 2)
        groups = width // size
        maxima = scores.reshape(n, size, groups).max(axis=1)
        best = maxima if best is None else np.hstack([best, maxima])
        if best.shape[1] >= k:
            best = np.partition(best, -k, axis=1)[:, -k:]
            lowest = np.maximum(floor(best[:, 0]), NOTHING / 2)
        else:
            lowest = np.full(n, NOTHING / 2)
        rows, opened = np.divmod(np.flatnonzero(maxima >= lowest[:, None]), groups)
        members = scores.reshape(n, size, groups)[rows, :, opened]
        hits = np.flatnonzero(members >= lowest[rows, None])
        group, member = np.divmod(hits, size)
        kept.append((rows[group], opened[group] + member * groups + offset, members.take(hits)))
        offset, total = offset + width, total + len(hits)
        if n > 1 and total > PAIRS:
            return None
    if len(kept) == 1:
        return kept[0]
    rows, items, values = (np.concatenate(column) for column in zip(*kept, strict=True))
    still = np.flatnonzero(values >= lowest[rows])
    still = still[rows[still].astype(np.int16).argsort(kind="stable")]
    return rows[still], items[still], values[still]
