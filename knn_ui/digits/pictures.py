"""Bitmaps as HTML pictures: dark ink on white paper in either theme."""

import cv2
import numpy as np

from knn_core.dataset import Dataset
from knn_core.digits.directions import edge_planes, straighten
from knn_ui import markup

# Paper, only the first bitmap, only the second, both.
_OVERLAY = np.array([[255, 255, 255, 255], [47, 134, 201, 255], [240, 140, 50, 255], [30, 30, 30, 255]], np.uint8)
# A hue for each way an edge can face; opposite ways share one, since they are the two sides of one stroke.
_HUES = np.array([[0, 114, 178], [0, 158, 115], [213, 94, 0], [170, 80, 190]] * 2, np.float32)


def _dot(colour: np.ndarray, meaning: str) -> str:
    code = bytes(colour[:3].astype(np.uint8)).hex()
    return f'<span style="white-space:nowrap"><span style="color:#{code}">■</span> {meaning}</span>'


OVERLAY_KEY = f"{_dot(_OVERLAY[1], 'yours')} {_dot(_OVERLAY[2], 'neighbour')}"
EDGES_KEY = " ".join(map(_dot, _HUES, ["upright", "rising", "level", "falling"]))


def bitmap(pixels: np.ndarray, alt: str) -> str:
    """`pixels` run from 0 for paper to 1 for ink."""
    return markup.picture(np.pad(255 - 255 * pixels, 2, constant_values=255).astype(np.uint8), alt, crisp=True)


def item(dataset: Dataset, row: int) -> str:
    own = "<div><i>your correction</i></div>" * (str(dataset.names[row]) == "yours")
    return bitmap(dataset.items[row], f"A handwritten {dataset.labels[row]}") + own


def ink(mask: np.ndarray) -> str:
    """The ink where it lay, on a square sheet."""
    spare = max(mask.shape) - np.array(mask.shape)
    sheet = np.pad(np.where(mask, 0, 255).astype(np.uint8), np.c_[spare // 2, spare - spare // 2], constant_values=255)
    return markup.picture(cv2.resize(sheet, (200, 200), interpolation=cv2.INTER_AREA), "The ink that was found")


def overlay(own: np.ndarray, other: np.ndarray) -> str:
    return markup.picture(_OVERLAY[np.pad(own + 2 * other, 2)], "The digit laid over its neighbour", crisp=True)


def edges(pixels: np.ndarray) -> str:
    planes = edge_planes(straighten(pixels)[None])[:, 0]
    strength = planes.sum(axis=0)[..., None]
    colour = np.tensordot(planes, _HUES, (0, 0)) / np.maximum(strength, 1e-6)
    shown = 255 + (colour - 255) * strength / max(strength.max(), 1e-6)
    rgba = np.pad(shown.round().astype(np.uint8), ((2, 2), (2, 2), (0, 1)), constant_values=255)
    return markup.picture(rgba, "The edges, coloured by direction", crisp=True)


def row(cards: list[str], widest: float = 11) -> str:
    """Cards that share the width, two abreast on a phone, and at most `widest` rem each."""
    columns = "grid-template-columns:repeat(auto-fit,minmax(min(8rem,45%),1fr))"
    return f'<div class="knn-grid" style="{columns};max-width:{widest * len(cards)}rem">{"".join(cards)}</div>'
