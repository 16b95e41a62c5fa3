"""Decision regions: one search of a square grid, recounted for each k."""

import sys
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from knn_core.model import Model
from knn_core.neighbours import Neighbours

Extent = tuple[tuple[float, float], tuple[float, float]]  # (left, right), (bottom, top)

PIXELS = 630
# Cells a side, by the depth of the search. A larger k has a smoother boundary, so it can do with fewer.
# Each cell is an odd number of pixels wide, so that its middle pixel is the very place that was asked about.
_CELLS = {24: 126, 64: 70, 200: 42}
_FEWEST = 30
_NUDGE = 1e-6  # Off round numbers, where a chance exact match would colour a whole cell.


def depth_for(k: int) -> int:
    """How deep to search for this k, if there are points enough. The same search serves the k around it."""
    return next((depth for depth in _CELLS if k <= depth), sys.maxsize)


def centres(extent: Extent, cells: int) -> np.ndarray:
    """(cells * cells, 2) the middle of each cell, row by row from the top left."""
    (left, right), (bottom, top) = extent
    steps = (np.arange(cells) + 0.5 + _NUDGE) / cells
    across, down = np.meshgrid(left + steps * (right - left), top - steps * (top - bottom))
    return np.column_stack([across.ravel(), down.ravel()])


@dataclass(frozen=True, eq=False)
class Shading:
    """Two pictures (PIXELS, PIXELS), with the top row first."""

    winner: np.ndarray  # Positions in the sorted classes.
    share: np.ndarray  # The winner's share of the vote.


@dataclass(frozen=True, eq=False)
class Regions:
    cells: int
    found: Neighbours

    @classmethod
    def search(cls, model: Model, extent: Extent, depth: int) -> Self:
        depth = min(depth, len(model.train))
        cells = next((cells for deepest, cells in _CELLS.items() if depth <= deepest), _FEWEST)
        if model.metric.name == "hamming":  # Every point ties at nearly every place, so detail is costly and empty.
            cells = _FEWEST
        return cls(cells, model.neighbours(centres(extent, cells), depth))

    def shading(self, k: int, weights: str) -> Shading:
        """The vote itself at the middle of each cell. Between the middles, the shares are interpolated."""
        vote = self.found.first(k).vote(k, weights)
        shares = vote.shares.astype(np.float32)
        shares[np.arange(len(shares)), vote.winner] += 1e-3  # So that a tied vote goes the way it was settled.
        winner, best = np.zeros((PIXELS, PIXELS), np.uint8), np.zeros((PIXELS, PIXELS), np.float32)
        for code in np.unique(vote.winner):
            share = cv2.resize(shares[:, code].reshape(self.cells, self.cells), (PIXELS, PIXELS))
            np.putmask(winner, share > best, code)
            np.maximum(best, share, out=best)
        return Shading(winner, best.clip(max=1))
