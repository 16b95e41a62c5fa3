"""The shape of a neighbourhood in the plane: everywhere within a distance of a point, under a metric."""

import numpy as np

from knn_core.distance import Metric

_ANGLES = np.linspace(0, 2 * np.pi, 121)  # Every 3 degrees, which takes in the corners of a diamond and a square.


def _directions(angles: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def outline(centre: np.ndarray, radius: float, metric: Metric, reach: float) -> list[np.ndarray]:
    """Closed paths, each (n, 2). A shape with no end is cut off at `reach`, which should lie out of sight."""
    everywhere = [reach * _directions(_ANGLES)]
    if metric.name == "hamming":
        cross = [centre + reach * np.array([-axis, axis]) for axis in np.eye(2)]
        return everywhere if radius == 1 else cross if radius else []
    if metric.name == "cosine":
        if not centre.any():  # The origin has no direction, so it lies at 1 from everywhere else.
            return everywhere if radius else []
        half = np.arccos(np.clip(1 - radius, -1, 1))
        arc = reach * _directions(np.arctan2(centre[1], centre[0]) + np.linspace(-half, half, 25))
        return [np.vstack([[0, 0], arc, [0, 0]])]
    directions = _directions(_ANGLES)
    return [centre + radius * directions / metric.between(directions, np.zeros(2))[:, None]]
