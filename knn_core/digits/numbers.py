"""Divide ink into the digits of a number, without cutting a digit that is written in several strokes."""

from collections.abc import Callable
from itertools import pairwise

import cv2
import numpy as np

from knn_core.digits.ink import marks
from knn_core.digits.shrinking import to_bitmap
from knn_core.errors import InputError

MAX_DIGITS = 20
_MAX_MARKS = 10 * MAX_DIGITS

Strangeness = Callable[[np.ndarray], np.ndarray]  # (n, 32, 32) bitmaps -> how far each is from known digits


def split_digits(ink: np.ndarray, strangeness: Strangeness) -> list[np.ndarray]:
    """One mask for each digit, from left to right. Digits that touch are not parted."""
    numbered, boxes = marks(ink)
    tall = boxes[:, 3] >= 0.5 * boxes[:, 3].max(initial=0)
    if len(boxes) > _MAX_MARKS or tall.sum() > 2 * MAX_DIGITS:
        raise _too_many()
    if tall.sum() < 2:
        return [ink] if ink.any() else []
    order = np.argsort(boxes[:, 0] + boxes[:, 2] / 2, kind="stable")
    parts = [numbered == mark + 1 for mark in order[tall[order]]]
    reach = [cv2.distanceTransform((~part).view(np.uint8), cv2.DIST_L2, 3) for part in parts]
    for mark in np.flatnonzero(~tall):
        piece = numbered == mark + 1
        parts[_owner(piece, reach)] |= piece
    costs = [_joining_cost(left, right, strangeness) for left, right in pairwise(parts)]
    while costs and min(costs) < 1:
        best = int(np.argmin(costs))
        parts[best] |= parts.pop(best + 1)
        del costs[best]
        for pair in range(max(best - 1, 0), min(best + 1, len(costs))):
            costs[pair] = _joining_cost(parts[pair], parts[pair + 1], strangeness)
    if len(parts) > MAX_DIGITS:
        raise _too_many()
    return parts


def _too_many() -> InputError:
    return InputError(f"The picture has more marks than a number of {MAX_DIGITS} digits. Crop it to one number.")


def _owner(piece: np.ndarray, reach: list[np.ndarray]) -> int:
    """The tall mark that a short one belongs to. A stroke such as the bar of a 5 starts at its owner, on the left."""
    rows, columns = np.nonzero(piece)
    start = columns <= np.median(columns)
    return int(np.argmin([distance[rows[start], columns[start]].min() for distance in reach]))


def _joining_cost(left: np.ndarray, right: np.ndarray, strangeness: Strangeness) -> float:
    """Below 1 if two marks are one digit. Plain cases go by where they lie; the rest by how strange they look."""
    (x1, y1, w1, h1), (x2, y2, _, h2) = (cv2.boundingRect(part.view(np.uint8)) for part in (left, right))
    height = max(y1 + h1, y2 + h2) - min(y1, y2)
    if x2 - (x1 + w1) > 0.3 * height:
        return np.inf
    if min(y1 + h1, y2 + h2) - max(y1, y2) < 0.3 * min(h1, h2):  # one above the other
        return 0
    together, *apart = strangeness(np.array([to_bitmap(part) for part in (left | right, left, right)]))
    unevenness = 1 - min(h1, h2) / max(h1, h2)  # the digits of a number are about as tall as each other
    return float(together / (max(apart) * (1 + 1.5 * unevenness) + 1e-9))
