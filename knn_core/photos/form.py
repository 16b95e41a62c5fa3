"""The one form in which a photo is kept and encoded: a JPEG stretched to 256 x 256, as the Oxford copies are.

An item of a photo dataset is those bytes, about 20 kB, so thousands fit in memory and equal pictures are equal items.
"""

import io
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from PIL import Image

from knn_core.errors import InputError
from knn_core.files import File
from knn_core.photos.reading import PictureFile, file_content, read_picture
from knn_core.threads import in_parallel

Result = TypeVar("Result")
Photos = Any  # A sequence or an object array of photos in the stored form.
Progress = Callable[[float, str], None]  # The share done, and what is being done. It may raise to stop the work.

SIDE = 256
NO_TEXTURE = "No texture found in the picture. Use a photo with some detail in it."
_BATCH = 32


def _resize(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    return np.asarray(Image.fromarray(picture).resize((width, height), Image.Resampling.BICUBIC, reducing_gap=3))


def stretch(picture: np.ndarray, side: int) -> np.ndarray:
    """An RGB picture of any shape as (side, side, 3)."""
    return _resize(picture, side, side)


def scale(picture: np.ndarray, longest: int) -> np.ndarray:
    """An RGB picture at its own aspect ratio, with its longer side `longest`."""
    height, width = (max(1, round(side * longest / max(picture.shape[:2]))) for side in picture.shape[:2])
    return _resize(picture, width, height)


def as_jpeg(picture: np.ndarray) -> bytes:
    saved = io.BytesIO()
    Image.fromarray(picture).save(saved, "JPEG", quality=85)
    return saved.getvalue()


def open_photo(file: PictureFile) -> tuple[np.ndarray, bytes]:
    """One decoding's two results: the upright picture at its own aspect ratio, and its stored form."""
    content = file_content(file)
    picture = read_picture(content, size=SIDE)
    square = stretch(picture, SIDE)
    if np.ptp(square, axis=0).max() <= 2 and np.ptp(square[0], axis=0).max() <= 2:
        raise InputError(NO_TEXTURE)
    if content.startswith(b"\xff\xd8") and Image.open(io.BytesIO(content), formats=["JPEG"]).size == (SIDE, SIDE):
        return picture, content
    return picture, as_jpeg(square)


def stored_form(file: PictureFile) -> bytes:
    """Any picture file as a 256 x 256 JPEG. A flat picture is refused."""
    return open_photo(file)[1]


def as_items(photos: Sequence[bytes]) -> np.ndarray:
    return np.array(photos, dtype=object)


def read_items(file: File) -> np.ndarray:
    """One query file as an array of one item."""
    return as_items([stored_form(file.read())])


def each(
    work: Callable[[Any], Result], items: Any, progress: Progress | None = None, doing: str = ""
) -> Iterator[Result]:
    """`work(item)` for each item, in order, on all cores. `progress` is called on the caller's thread."""
    for start in range(0, len(items), _BATCH):
        if progress:
            progress(start / len(items), doing)
        yield from in_parallel(work, list(items[start : start + _BATCH]))
