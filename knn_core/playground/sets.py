"""Simulated points in the plane. Asking for more points keeps the ones already there."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from knn_core.dataset import Dataset

EDGE = 5  # Both axes run from -EDGE to EDGE.
SHEET = ((-EDGE, EDGE), (-EDGE, EDGE))
CLASSES = ("A", "B", "C", "D", "E")
MOST_POINTS = 500
HELD_OUT = 300
SOURCE = "Simulated points."

Random = np.random.Generator
Drawn = tuple[np.ndarray, np.ndarray]  # Places (MOST_POINTS, 2) before noise, and class codes.
_ROWS = np.arange(MOST_POINTS)


def _polar(radius: np.ndarray | float, turns: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)])


def _blobs(random: Random, classes: int) -> Drawn:
    codes = _ROWS % classes
    return _polar(1.5 + 0.3 * classes, codes / classes + 0.375) + random.normal(0, 0.65, (MOST_POINTS, 2)), codes


def _moons(random: Random, classes: int) -> Drawn:
    codes, radius = _ROWS % classes, 7.5 / (classes + 1)
    places = _polar(radius, random.uniform(0, 0.5, MOST_POINTS)) - [0, radius / 4]
    places[:, 0] += radius * (codes - (classes - 1) / 2)
    places[:, 1] *= np.where(codes % 2, -1, 1) * 3.2 / radius
    return places, codes


def _circles(random: Random, classes: int) -> Drawn:
    codes = _ROWS % classes
    return _polar(4 * (codes + 0.6) / (classes - 0.4), random.random(MOST_POINTS)), codes


def _spirals(random: Random, classes: int) -> Drawn:
    codes, along = _ROWS % classes, np.sqrt(random.uniform(0.01, 1, MOST_POINTS))
    return _polar(4.4 * along, along * 2.4 / classes + codes / classes), codes


def _board(squares: int) -> Callable[[Random, int], Drawn]:
    def draw(random: Random, classes: int) -> Drawn:
        places = random.random((MOST_POINTS, 2))
        column, row = (places * squares).astype(int).T
        return 9 * places - 4.5, (column + row * (2 if classes > 3 else 1)) % classes

    return draw


def _rare(random: Random, classes: int) -> Drawn:
    """One point in 16 is of the last class, in a small patch among the others."""
    places, codes = _blobs(random, max(classes - 1, 2))
    rare = _ROWS % 16 == 2
    places = np.where(rare[:, None], random.normal(0, 0.2, places.shape), 1.15 * places)
    return places, np.where(rare, classes - 1, codes % (classes - 1))


SETS: dict[str, Callable[[Random, int], Drawn] | None] = {
    "blobs": _blobs,
    "moons": _moons,
    "circles": _circles,
    "spirals": _spirals,
    "xor": _board(2),
    "checkerboard": _board(4),
    "rare": _rare,
    "blank": None,
}


def on_sheet(places: np.ndarray) -> np.ndarray:
    """Fold places that overshoot back inside the edges, and round them to two decimals."""
    return (EDGE - np.abs((places + EDGE) % (4 * EDGE) - 2 * EDGE)).round(2) + 0.0


def as_dataset(places: np.ndarray, codes: np.ndarray, source: str = SOURCE) -> Dataset:
    names = np.array([f"Point {row}" for row in range(1, len(codes) + 1)], str)
    return Dataset(pd.DataFrame(places, columns=["x", "y"]), np.array(CLASSES)[codes], names, source)


@dataclass(frozen=True)
class Recipe:
    shape: str = "moons"
    points: int = 200
    classes: int = 2
    noise: float = 0.6  # The standard deviation of the scatter that is added to each coordinate.
    wrong: float = 0.05  # The share of points that are given another class's label.
    seed: int = 0

    def draw(self, held_out: bool = False) -> Drawn:
        """The training points, or `HELD_OUT` others that are made in the same way."""
        if (shape := SETS[self.shape]) is None:
            return np.empty((0, 2)), np.empty(0, int)
        random, count = np.random.default_rng([self.seed, held_out]), HELD_OUT if held_out else self.points
        places, codes = shape(random, self.classes)
        places = on_sheet(places + self.noise * random.standard_normal(places.shape))[:count]
        luck, shift = random.random(MOST_POINTS)[:count], random.integers(1, self.classes, MOST_POINTS)[:count]
        wrong = luck.argsort().argsort() < round(self.wrong * count)
        return places, (codes[:count] + wrong * shift) % self.classes
