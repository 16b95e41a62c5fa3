"""A shared model plus a few items of one visitor's own, without a copy of the shared part."""

from dataclasses import dataclass

import numpy as np

from knn_core.dataset import Dataset, Items
from knn_core.distance import TIE
from knn_core.labels import Labels
from knn_core.model import Model
from knn_core.neighbours import Neighbours
from knn_core.vote import check_k


@dataclass(frozen=True)
class _Joined:
    """Two arrays, indexed by row as if they were one."""

    first: np.ndarray
    second: np.ndarray

    def __getitem__(self, rows: int | list[int]) -> np.ndarray:
        if isinstance(rows, list):
            return np.stack([self[row] for row in rows])
        return self.first[rows] if rows < len(self.first) else self.second[rows - len(self.first)]


class Extended(Model):
    """Answers as a model of `base.train` followed by `extra` would, under the encoder as `base` fitted it."""

    def __init__(self, base: Model, extra: Dataset) -> None:
        self.encoder, self.metric, known = base.encoder, base.metric, base.train
        vectors = base.encode(extra.items)
        self._parts = base, Model(Dataset(extra.items, extra.labels, extra.names, vectors=vectors), None, base.metric)
        labels, names = np.concatenate([known.labels, extra.labels]), np.concatenate([known.names, extra.names])
        self.train = Dataset(_Joined(known.items, extra.items), labels, names, known.source)
        self.labels = Labels.of(labels, known.measured)

    def neighbours(self, items: Items, k: int, vectors: np.ndarray | None = None) -> Neighbours:
        check_k(k, len(self.train))
        vectors = self.encode(items) if vectors is None else vectors
        rows = np.split(np.arange(len(self.train)), [len(self._parts[0].train)])
        found = [
            part.neighbours(items, min(k, len(own)), vectors).within(self.labels, own)
            for part, own in zip(self._parts, rows, strict=True)
        ]
        indices, distances = np.hstack([part.indices for part in found]), np.hstack([part.distances for part in found])
        merged = Neighbours.nearest(
            np.take_along_axis(indices, distances.argsort(), 1), np.sort(distances), k, self.labels
        )
        reach = merged.distances[:, -1:] * (1 + TIE)
        beyond = merged.beyond + sum(part.beyond * (part.distances[:, -1:] <= reach) for part in found)
        return Neighbours(merged.indices, merged.distances, beyond, self.labels, self.labels.sizes)
