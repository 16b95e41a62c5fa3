"""Changes made by hand, kept apart from the simulated points so that they outlast a move of any slider."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knn_core.dataset import Dataset
from knn_core.errors import InputError
from knn_core.playground.sets import EDGE, Recipe, as_dataset

MOST_PLACED = 500

Place = tuple[float, float]


@dataclass(frozen=True)
class Edits:
    placed: tuple[tuple[float, float, int], ...] = ()  # x, y and class code.
    erased: frozenset[int] = frozenset()  # Rows of the simulated points.

    def __bool__(self) -> bool:
        return bool(self.placed or self.erased)

    def _applied(self, recipe: Recipe) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Places, class codes, and the simulated rows that are left. Those come first."""
        places, codes = recipe.draw()
        rows, placed = np.setdiff1d(np.arange(len(codes)), list(self.erased)), np.reshape(self.placed, (-1, 3))
        return np.vstack([places[rows], placed[:, :2]]), np.r_[codes[rows], placed[:, 2].astype(int)], rows

    def dataset(self, recipe: Recipe) -> Dataset:
        places, codes, rows = self._applied(recipe)
        parts = {"simulated": len(rows), "placed by hand": len(self.placed)}
        source = ", ".join(f"{count} {kind}" for kind, count in parts.items() if count)
        return as_dataset(places, codes, f"Points: {source or 'none yet'}.")

    def add(self, place: Place, code: int) -> Self:
        if len(self.placed) >= MOST_PLACED:
            raise InputError(f"A link holds at most {MOST_PLACED} hand-placed points. Erase some first.")
        x, y = (round(min(max(float(value), -EDGE), EDGE), 2) + 0.0 for value in place)
        return replace(self, placed=(*self.placed, (x, y, code)))

    def _lift(self, recipe: Recipe, place: Place) -> tuple[Self, int | None]:
        """Without the topmost point at `place`; and that point's class, if there is one."""
        places, codes, rows = self._applied(recipe)
        if not len(there := np.flatnonzero(np.abs(places - place).max(axis=1) < 0.005)):
            return self, None
        row, code = int(there[-1]), int(codes[there[-1]])
        if row < len(rows):
            return replace(self, erased=self.erased | {int(rows[row])}), code
        row -= len(rows)
        return replace(self, placed=self.placed[:row] + self.placed[row + 1 :]), code

    def erase(self, recipe: Recipe, place: Place) -> Self:
        """Erase every point at `place`."""
        edits, code = self._lift(recipe, place)
        while code is not None:
            edits, code = edits._lift(recipe, place)
        return edits

    def move(self, recipe: Recipe, start: Place, end: Place) -> Self:
        edits, code = self._lift(recipe, start)
        return self if code is None else edits.add(end, code)
