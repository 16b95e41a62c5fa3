"""Regression on one simulated column: the vote becomes a mean, and the regions become a curve."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from knn_core.dataset import Dataset
from knn_core.distance import Metric
from knn_core.evaluation import Evaluation, hold_out
from knn_core.model import Model
from knn_core.neighbours import Neighbours
from knn_core.playground.sets import EDGE, HELD_OUT, SOURCE
from knn_core.tables.scaling import Scaler

POINTS = 60
XS = np.linspace(-EDGE, EDGE, 1001).round(2)


def truth(x: np.ndarray) -> np.ndarray:
    """The curve that the points are scattered about."""
    return 2 * np.sin(1.3 * x) + 0.3 * x


def _draw(count: int, noise: float) -> Dataset:
    random = np.random.default_rng(count)
    x = random.choice(XS, count, replace=False)
    names = np.array([f"Point {row}" for row in range(1, count + 1)])
    return Dataset(x[:, None], truth(x) + noise * random.standard_normal(count), names, SOURCE)


@dataclass(frozen=True, eq=False)
class Regression:
    tested: Evaluation  # On a hold-out.
    along: Neighbours  # Of each of `XS`.

    @classmethod
    def search(cls, noise: float) -> Self:
        model = Model(_draw(POINTS, noise), Scaler("none"), Metric())
        return cls(hold_out(model, _draw(HELD_OUT, noise), POINTS), model.neighbours(XS[:, None], POINTS))

    def curve(self, k: int, weights: str) -> np.ndarray:
        """The estimate at each of `XS`."""
        return self.along.vote(k, weights).prediction
