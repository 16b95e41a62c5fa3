"""The screen for Hamming distance: count the columns that match.

Rows that match in no column all tie at distance 1, and may be nearly the whole table. So the screen offers only
enough of them to make k, and `count_unmatched` tallies the rest by subtraction.
"""

import numpy as np

from knn_core.neighbours import Neighbours
from knn_core.search.candidates import Candidates, arrange, unbuffered
from knn_core.search.sieve import sieve

_CACHED = 1 << 20  # Values compared at a time.


class Matches:
    block = 64

    def __init__(self, vectors: np.ndarray) -> None:
        self._columns, self.cost = np.ascontiguousarray(vectors.T), vectors.size / 4

    def __call__(self, queries: np.ndarray, k: int) -> Candidates | None:
        width, size = self._columns.shape

        @unbuffered()
        def score(rows: slice, out: np.ndarray) -> None:
            counts = np.zeros(out.shape[::-1], np.min_scalar_type(width))
            step = int(np.clip(_CACHED // counts.size, 1, 255))
            for start in range(0, width, step):
                part = slice(start, start + step)
                equal = (queries.T[part, :, None] == self._columns[part, None, rows]).view(np.uint8)
                counts += equal.sum(axis=0, dtype=np.uint8) if step > 1 else equal[0]
            out[:] = counts.T
            first = out[: max(0, k - rows.start)]
            np.maximum(first, 0.5, out=first)  # The first k rows stand in for all that have no match.

        kept = sieve(score, size, len(queries), k, lambda reached: np.maximum(reached, 0.5))
        return kept and arrange(len(queries), kept[0], kept[1], (width - kept[2].astype(np.intp)) / width)


def count_unmatched(found: Neighbours) -> Neighbours:
    """Where the last neighbour lies at distance 1, every unlisted row ties with it."""
    far = np.flatnonzero(found.distances[:, -1] == 1)
    listed = found.labels.tally(np.arange(len(far)).repeat(found.depth), found.indices[far].ravel(), len(far))
    found.beyond[far] = found.labels.sizes - listed if found.depth < len(found.labels.codes) else 0
    return found
