"""Learn the linear projection of the `strokes` encoder, by neighbourhood components analysis.

scikit-learn's version holds the distance of every pair at once, which rules it out for 200,000 digits. This one
takes its gradient on small samples.
"""

import cv2
import numpy as np
from sklearn.decomposition import PCA

from knn_core.digits.directions import edges_and_bends
from knn_core.digits.shrinking import to_bitmap

COMPONENTS, DIMENSIONS = 400, 128
STEPS, RATE, SHARPNESS = 1000, 0.003, 25
NOISE = 0.025  # on each asked point, so that the fit can't lean on faint details that only its own sources share

_GRID = np.stack(np.meshgrid(*[np.arange(-48, 48, dtype=np.float32)] * 2), axis=-1)


def distort(bitmap: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A copy that is turned, stretched and bent a little, with another pen."""
    large = cv2.GaussianBlur(cv2.resize(np.pad(bitmap, 8).astype(np.float32), (96, 96)), (0, 0), 1.5)
    turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 7.5), 1)[:, :2]
    linear = turn @ [[np.exp(rng.normal(0, 0.12)), rng.normal(0, 0.1)], [0, 1]]
    bend = cv2.resize(rng.normal(0, 3, (5, 5, 2)), (96, 96), interpolation=cv2.INTER_CUBIC)
    source = (_GRID @ linear.T + 48 + bend).astype(np.float32)
    warped = cv2.remap(large, source[..., 0], source[..., 1], cv2.INTER_LINEAR)
    return to_bitmap(warped > warped.max() * rng.uniform(0.25, 0.75), rng.uniform(2.5, 4.5))


def fit_projection(
    bitmaps: np.ndarray, labels: np.ndarray, groups: np.ndarray, originals: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """(centre, projection) under which a digit's neighbours among the first `originals` share its label.

    A digit never counts as a neighbour of another in its group.
    """
    pca = PCA(COMPONENTS, svd_solver="covariance_eigh").fit(edges_and_bends(bitmaps[::6]))
    points = np.vstack([pca.transform(edges_and_bends(part)) for part in np.array_split(bitmaps, 40)])
    weights = np.eye(COMPONENTS, DIMENSIONS, dtype=np.float32)
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(STEPS):  # Adam, at a falling rate
        asked, known = rng.integers(len(points), size=512), rng.integers(originals, size=1024)
        allowed, same = groups[asked, None] != groups[known], labels[asked, None] == labels[known]
        noisy = points[asked] + NOISE * rng.standard_normal((len(asked), COMPONENTS), np.float32)
        gradient = _gradient(np.vstack([noisy, points[known]]), weights, allowed, same)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-9)
    return pca.mean_, pca.components_.T @ weights


def _gradient(points: np.ndarray, weights: np.ndarray, allowed: np.ndarray, same: np.ndarray) -> np.ndarray:
    """Of minus the log of the chance that each asked point, picking a known one by nearness, picks its own class."""
    projected = points @ weights
    lengths = np.linalg.norm(projected, axis=1, keepdims=True)
    unit = projected / lengths
    asked, known = np.split(unit, [len(same)])
    nearness = np.exp(SHARPNESS * (asked @ known.T - 1)) * allowed
    right = nearness * same
    pull = nearness / nearness.sum(axis=1, keepdims=True) - right / (right.sum(axis=1, keepdims=True) + 1e-30)
    by_unit = np.vstack([pull @ known, pull.T @ asked])
    return points.T @ ((by_unit - unit * (by_unit * unit).sum(axis=1, keepdims=True)) / lengths)
