"""Describe a bitmap by which way its edges face and how they bend, and where."""

import cv2
import numpy as np

from knn_core.digits.shrinking import SIDE

_SPREAD = 7.0  # the standard deviation of a straightened digit's ink, in pixels
_BATCH = 32  # bitmaps at a time: few enough to stay in the processor's cache


def _pooling(cells: int, blur: float) -> np.ndarray:
    """(cells, 32) weights that sum a row of pixels into overlapping cells."""
    step = (SIDE - 2) / cells
    centres = (np.arange(cells) + 0.5) * step + 0.5
    return np.exp(-0.5 * ((np.arange(SIDE) - centres[:, None]) / (blur * step)) ** 2).astype(np.float32)


_EDGE_CELLS, _HALF_SIZE, _BEND_CELLS = _pooling(7, 0.45), _pooling(16, 0.5), _pooling(5, 0.45)[:, ::2].copy()
# A bend is an edge with another, turned by one or two eighths of a circle, that many steps to one side of it.
_BENDS = [(turn, turn * down, turn * right) for turn in (1, 2) for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))]


def straighten(bitmap: np.ndarray) -> np.ndarray:
    """Give the ink a standard centre, slant and size, by its moments. Returns (32, 32) float32 from 0 to 1."""
    image = bitmap.astype(np.float32)
    moments = cv2.moments(image)
    if not (mass := moments["m00"]):
        return image
    xx, xy, yy = moments["mu20"] / mass + 0.3, moments["mu11"] / mass, moments["mu02"] / mass + 0.3
    slant = float(np.clip(xy / yy, -1, 1))
    wide, tall = np.sqrt(xx - 2 * slant * xy + slant**2 * yy), np.sqrt(yy)
    # A narrow digit is widened only part of the way, so that a 1 does not become a block.
    narrowness = np.sqrt(np.sin(np.pi / 2 * min(wide, tall) / max(wide, tall)))
    step_x = wide / _SPREAD / (narrowness if wide < tall else 1)
    step_y = tall / _SPREAD / (narrowness if tall < wide else 1)
    linear = np.array([[step_x, slant * step_y], [0, step_y]])
    offset = np.array([moments["m10"], moments["m01"]]) / mass - linear.sum(axis=1) * (SIDE - 1) / 2
    upright = cv2.warpAffine(image, np.c_[linear, offset], (SIDE, SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return cv2.GaussianBlur(upright, (5, 5), 0.7)


def edges_and_bends(bitmaps: np.ndarray) -> np.ndarray:
    """(n, 32, 32) bitmaps as (n, 1992) float32: edges facing 8 ways in 7 x 7 cells, then 64 kinds of bend in 5 x 5."""
    vectors = []
    for start in range(0, len(bitmaps), _BATCH):
        planes = edge_planes(np.stack([straighten(bitmap) for bitmap in bitmaps[start : start + _BATCH]]))
        coarse = np.sqrt(_HALF_SIZE @ planes @ _HALF_SIZE.T)
        bends = np.concatenate([coarse * np.roll(coarse, shift, (0, 2, 3)) for shift in _BENDS])
        vectors.append(np.hstack([_pooled(planes, _EDGE_CELLS), _pooled(bends, _BEND_CELLS)]))
    return np.vstack(vectors)


def _pooled(planes: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """One row of unit length for each picture. The square root keeps a heavy stroke from drowning a light one."""
    rows = np.sqrt(cells @ planes @ cells.T).swapaxes(0, 1).reshape(planes.shape[1], -1)
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def edge_planes(images: np.ndarray) -> np.ndarray:
    """Share each pixel's gradient between the two nearest of 8 compass directions: (8, n, 32, 32)."""
    padded = np.pad(images, ((0, 0), (1, 1), (1, 1))).reshape(-1, SIDE + 2)
    x, y = (cv2.Sobel(padded, cv2.CV_32F, dx, 1 - dx).reshape(-1, SIDE + 2, SIDE + 2)[:, 1:-1, 1:-1] for dx in (1, 0))
    across, down = np.abs(x), np.abs(y)
    root2 = np.float32(np.sqrt(2))
    planes = [
        x - down,
        root2 * np.minimum(x, y),
        y - across,
        root2 * np.minimum(-x, y),
        -x - down,
        root2 * np.minimum(-x, -y),
        -y - across,
        root2 * np.minimum(x, -y),
    ]
    return np.maximum(np.stack(planes), 0)
