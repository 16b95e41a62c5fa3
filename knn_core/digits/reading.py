"""A drawing, a picture file or a text bitmap as the digits written in it."""

from dataclasses import dataclass

import numpy as np

from knn_core.digits.bitmaps import is_bitmap, read_bitmap
from knn_core.digits.ink import find_ink
from knn_core.digits.numbers import Strangeness, split_digits
from knn_core.digits.shrinking import to_bitmap
from knn_core.errors import InputError
from knn_core.files import Source, as_file
from knn_core.photos.reading import read_picture


@dataclass(frozen=True, eq=False)
class Writing:
    """Digits from left to right: the mask of each one's ink, and their (n, 32, 32) bitmaps."""

    inks: list[np.ndarray]
    bitmaps: np.ndarray


def from_picture(picture: np.ndarray, strangeness: Strangeness) -> Writing:
    inks = split_digits(find_ink(picture), strangeness)
    if not inks:
        raise InputError("No writing was found in the picture. Use ink that stands out from its ground.")
    return Writing(inks, np.array([to_bitmap(ink) for ink in inks]))


def from_file(source: Source, strangeness: Strangeness) -> Writing:
    """A text bitmap is taken as it is. Messages don't name the file: the caller knows it."""
    file = as_file(source)
    if is_bitmap(file):
        bitmap = read_bitmap(file)
        return Writing([bitmap > 0], bitmap[None])
    return from_picture(read_picture(file.read(), size=640, keep_alpha=True), strangeness)
