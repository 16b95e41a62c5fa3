"""Words drawn onto a photo. Places are shares of the stretched square, so they fit the photo at any aspect ratio."""

import colorsys

import cv2
import numpy as np
from PIL import ImageColor

from knn_core.photos.bovw import boxes
from knn_core.photos.form import scale, stretch
from knn_core.photos.reading import read_picture
from knn_ui import markup

PREVIEW = 512  # Pixels along the longer side of a photo on the page.
_PATCHES = 24  # The most patches shown for a word.


def word_colour(word: int) -> tuple[int, ...]:
    """Hues a golden angle apart, at three strengths, so that words with close numbers differ clearly."""
    rgb = colorsys.hsv_to_rgb((0.14 + word * 0.382) % 1, (0.8, 0.6, 0.55)[word % 3], (0.9, 0.8, 0.9)[word % 3])
    return tuple(round(255 * part) for part in rgb)


def _canvas(preview: bytes) -> np.ndarray:
    return scale(read_picture(preview), PREVIEW)


def _grey(picture: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[:, :, None].repeat(3, axis=2)


def circles(preview: bytes, places: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A ring on each keypoint, as large as the keypoint and coloured by its word."""
    canvas = (_canvas(preview) * 0.75).astype(np.uint8)
    height, width = canvas.shape[:2]
    for (x, y, size), word in zip(places, words, strict=True):
        radius = max(3, round(size * min(width, height) / 2))
        cv2.circle(canvas, (round(x * width), round(y * height)), radius, word_colour(word), 2, cv2.LINE_AA)
    return canvas


def mosaic(preview: bytes, places: np.ndarray, words: np.ndarray, chosen: int) -> np.ndarray:
    """A dot at the centre of each patch of one grid, coloured by its word. The `chosen` word's are outlined."""
    canvas = (_grey(_canvas(preview)) * 0.8).astype(np.uint8)
    height, width = canvas.shape[:2]
    for (x, y, size), word in zip(places, words, strict=True):
        radius = max(2, round(size * min(width, height) / 16))
        cv2.circle(canvas, (round(x * width), round(y * height)), radius, word_colour(word), -1, cv2.LINE_AA)
    for left, top, right, bottom in boxes(places[words == chosen], width, height).tolist():
        cv2.rectangle(canvas, (left, top), (right, bottom), (255, 255, 255))
    return canvas


def heat(preview: bytes, pull: np.ndarray, positive: str, negative: str) -> np.ndarray:
    """The photo in grey, tinted with one of two colours as strongly as each region pulls."""
    canvas = _grey(_canvas(preview))
    pull = cv2.resize(cv2.GaussianBlur(pull, (0, 0), 6), canvas.shape[1::-1])[:, :, None]
    strength = 0.8 * np.minimum(1, np.abs(pull) / (np.quantile(np.abs(pull), 0.98) + 1e-30))
    tint = np.where(pull > 0, ImageColor.getrgb(positive), ImageColor.getrgb(negative))
    return (canvas * (1 - strength) + tint * strength).astype(np.uint8)


def patches(photo: bytes, places: np.ndarray, word: int) -> str:
    """HTML: the squares of the photo at these places, enlarged."""
    picture, shown = read_picture(photo), places[:: -(-len(places) // _PATCHES) or 1]
    crops = (picture[top:bottom, left:right] for left, top, right, bottom in boxes(shown, *picture.shape[1::-1]))
    tiles = "".join(markup.picture(stretch(crop, 64), f"A patch in word {word + 1}") for crop in crops)
    frame = f"border-color:rgb{word_colour(word)}"
    return f'<div class="knn-patches" data-knn="patches" style="{frame}">{tiles}</div>'
