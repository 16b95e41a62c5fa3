"""What one search finds: enough to hold the vote for any k up to its depth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knn_core import vote
from knn_core.distance import TIE
from knn_core.labels import Labels


@dataclass(frozen=True, eq=False)
class Neighbours:
    indices: np.ndarray  # (q, depth) training rows, nearest first.
    distances: np.ndarray  # (q, depth)
    beyond: np.ndarray  # (q, width) the tally of unlisted items that tie with the last listed one.
    labels: Labels
    sizes: np.ndarray  # (q or 1, width) the tally of the training set that each query saw.

    @classmethod
    def nearest(cls, indices: np.ndarray, distances: np.ndarray, depth: int, labels: Labels) -> Self:
        """The first `depth` of sorted candidates (q, any), which must include every tie at that depth."""
        rows, places = np.nonzero(distances[:, depth:] <= distances[:, depth - 1 : depth] * (1 + TIE))
        beyond = labels.tally(rows, indices[rows, places + depth], len(indices))
        return cls(indices[:, :depth].copy(), distances[:, :depth].copy(), beyond, labels, labels.sizes)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Stack searches of the same depth over the same labels."""
        if len(parts) == 1:
            return parts[0]
        first = parts[0]
        shared = all(part.sizes is first.labels.sizes for part in parts)
        return cls(
            np.concatenate([part.indices for part in parts]),
            np.concatenate([part.distances for part in parts]),
            np.concatenate([part.beyond for part in parts]),
            first.labels,
            first.sizes if shared else np.concatenate([np.broadcast_to(p.sizes, p.beyond.shape) for p in parts]),
        )

    def __len__(self) -> int:
        return len(self.indices)

    @property
    def depth(self) -> int:
        return self.indices.shape[1]

    def take(self, rows: np.ndarray | slice | list[int]) -> Self:
        sizes = self.sizes if len(self.sizes) == 1 else self.sizes[rows]
        return type(self)(self.indices[rows], self.distances[rows], self.beyond[rows], self.labels, sizes)

    def first(self, k: int) -> Self:
        """As if the search had stopped at depth k. The vote for that k is the same, and quicker for many queries."""
        vote.check_k(k, self.depth)
        cut = self.nearest(self.indices, self.distances, k, self.labels)
        reached = self.distances[:, -1:] <= cut.distances[:, -1:] * (1 + TIE)
        return replace(cut, beyond=cut.beyond + self.beyond * reached, sizes=self.sizes)

    def within(self, labels: Labels, rows: np.ndarray) -> Self:
        """A search of the training `rows` of a larger set, renumbered to that set and its `labels`."""
        mine = self.labels.classes
        columns = slice(None) if mine is None or labels.classes is None else np.searchsorted(labels.classes, mine)
        beyond, sizes = np.zeros((len(self), labels.width)), np.zeros((len(self.sizes), labels.width))
        beyond[:, columns], sizes[:, columns] = self.beyond, self.sizes
        return replace(self, indices=rows[self.indices], beyond=beyond, labels=labels, sizes=sizes)

    def without(self, own: np.ndarray) -> Self:
        """Leave-one-out: drop training row `own[i]` from query i, which is that row. Its twins stay."""
        drop = self.indices == own[:, None]
        drop[~drop.any(axis=1), -1] = True  # The row is among the unlisted ties: the last twin takes its place there.
        own_tally = self.labels.each(own).T
        beyond = self.beyond + self.labels.each(self.indices[drop]).T - own_tally
        shape = (len(self), self.depth - 1)
        indices, distances = self.indices[~drop].reshape(shape), self.distances[~drop].reshape(shape)
        return type(self)(indices, distances, beyond, self.labels, self.sizes - own_tally)

    def vote(self, k: int, weights: str = "uniform") -> vote.Vote:
        return vote.count(self, k, weights)

    def sweep(self, ks: Sequence[int], weights: str = "uniform") -> np.ndarray:
        """The winning class codes, or the estimates, (q, len(ks)) for every k at once."""
        return vote.sweep(self, np.asarray(ks), weights)
