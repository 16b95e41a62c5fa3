"""Dense local descriptors. Whole-picture filters make a map of 4 x 4-pixel cells, and a patch is 4 x 4 cells of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

CELL = 4  # Pixels along a cell.
SPAN = 4  # Cells along a patch.

_ANGLES = np.arange(8) * np.pi / 4
# (dx, dy, magnitude) times this, clipped at 0, shares a gradient between its two nearest of 8 directions.
_BINNING = (np.stack([np.cos(_ANGLES), np.sin(_ANGLES), np.full(8, -(0.5**0.5))]) / (1 - 0.5**0.5)).astype(np.float32)


@dataclass(frozen=True)
class Patches:
    values: np.ndarray  # (n, length) descriptors.
    places: np.ndarray  # (n, 3) the centre's x and y, and the width, as shares of the picture's side.
    weights: np.ndarray  # (n,) how much each counts: more near the centre, when large, and where there is contrast.


@dataclass(frozen=True)
class Describer:
    """One kind of descriptor. `mirror` is the order of its values when the patch is flipped left to right."""

    describe: Callable[[np.ndarray], Patches]
    mirror: np.ndarray


def _shape(pixels: np.ndarray) -> Patches:
    """RootSIFT: the square roots of a patch's shares of gradient in 16 cells and 8 directions, at five scales."""
    sides = (256, 180, 128, 88, 64)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    values = np.concatenate([_windows(_gradient_cells(_shrink(grey, side))) for side in sides])
    energy = np.einsum("ij,ij->i", values, values)
    damped = energy + 10 * SPAN**2  # Keeps the noise of a flat patch from being blown up into a pattern.
    values *= (1 / np.sqrt(damped))[:, None]
    places, weights = _grid(sides)
    return Patches(values, places, weights * energy / damped)


def _colour(pixels: np.ndarray) -> Patches:
    """The mean and spread of L*a*b* in each of a patch's 16 cells, at three scales."""
    sides = (256, 128, 64)
    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab).astype(np.float32) - 128
    return Patches(np.concatenate([_windows(_colour_cells(_shrink(lab, side))) for side in sides]), *_grid(sides))


def _gradient_cells(grey: np.ndarray) -> np.ndarray:
    side = len(grey)
    dx, dy = cv2.Sobel(grey, cv2.CV_32F, 1, 0, ksize=1), cv2.Sobel(grey, cv2.CV_32F, 0, 1, ksize=1)
    magnitude = np.sqrt(dx * dx + dy * dy)  # OpenCV's own rounds differently from one call to the next.
    bins = cv2.merge([dx, dy, magnitude]).reshape(-1, 3) @ _BINNING
    halved = _shrink(np.maximum(bins, 0, out=bins).reshape(side, side, -1), side // 2)
    return np.sqrt(_shrink(cv2.GaussianBlur(halved, (3, 3), 0), side // CELL))


def _colour_cells(lab: np.ndarray) -> np.ndarray:
    mean = _shrink(lab, len(lab) // CELL)
    variance = np.maximum(_shrink(lab * lab, len(mean)) - mean * mean, 0)
    balance = np.array([0.021, 0.03, 0.03, 0.045, 0.045, 0.045], np.float32)
    return np.dstack([np.copysign(np.sqrt(np.abs(mean)), mean), np.sqrt(np.sqrt(variance))]) * balance


def _shrink(planes: np.ndarray, side: int) -> np.ndarray:
    return cv2.resize(planes, (side, side), interpolation=cv2.INTER_AREA)


def _windows(cells: np.ndarray) -> np.ndarray:
    side, _, channels = cells.shape
    windows = sliding_window_view(cells.reshape(side, -1), (SPAN, SPAN * channels))[:, ::channels]
    return windows.reshape(-1, SPAN * SPAN * channels)


@cache
def _grid(sides: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The places of the patches at these scales, and the part of their weights that the place decides."""
    levels = []
    for cells in np.array(sides) // CELL:
        x, y = np.meshgrid(*[(np.arange(cells - SPAN + 1) + SPAN / 2) / cells] * 2)
        levels.append(np.column_stack([x.ravel(), y.ravel(), np.full(x.size, SPAN / cells)]))
    places = np.concatenate(levels).astype(np.float32)
    return places, np.exp(-4 * ((places[:, :2] - 0.5) ** 2).sum(axis=1)) * places[:, 2] ** 0.7


def _mirror(channels: np.ndarray) -> np.ndarray:
    return np.arange(SPAN * SPAN * len(channels)).reshape(SPAN, SPAN, -1)[:, ::-1][:, :, channels].ravel()


SHAPE = Describer(_shape, _mirror((4 - np.arange(8)) % 8))
COLOUR = Describer(_colour, _mirror(np.arange(6)))
