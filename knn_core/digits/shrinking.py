"""Ink of any size to the book's 32 x 32 bitmap."""

import cv2
import numpy as np

SIDE = 32
PEN = 3.0  # thinner strokes are widened to this many pixels of the bitmap, so that they survive the shrinking
_FINE = 4  # the widening happens on a grid this many times finer


def to_bitmap(ink: np.ndarray, pen: float = PEN) -> np.ndarray:
    """Crop a mask that has ink, centre it and shrink it, keeping its proportions. Returns (32, 32) uint8 of 0 and 1."""
    left, top, width, height = cv2.boundingRect(ink.astype(np.uint8))
    crop = ink[top : top + height, left : left + width].astype(np.uint8)
    side = SIDE * _FINE
    own_pen = pen_width(crop) / max(crop.shape)  # as a share of the digit's size
    margin = round(max(0.0, (pen * _FINE - own_pen * side) / (2 * (1 - min(own_pen, 0.5)))))
    scale = (side - 2 * margin) / max(crop.shape)
    width, height = max(1, round(width * scale)), max(1, round(height * scale))
    cover = cv2.resize(crop * 255, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    fine = np.zeros((side, side), np.uint8)
    top, left = (side - height) // 2, (side - width) // 2
    fine[top : top + height, left : left + width] = cover >= 127 * min(1.0, own_pen * side / 2)
    wide = cv2.dilate(fine * 255, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * margin + 1, 2 * margin + 1)))
    return (cv2.resize(wide, (SIDE, SIDE), interpolation=cv2.INTER_AREA) > 127).astype(np.uint8)


def pen_width(ink: np.ndarray) -> float:
    """A stroke's area is its width times half its outline."""
    outlines, _ = cv2.findContours(ink.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    length = sum(cv2.arcLength(outline, closed=True) for outline in outlines)
    return 2 * float(ink.sum()) / max(length, 4.0)
