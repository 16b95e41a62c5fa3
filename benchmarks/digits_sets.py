"""Three public test sets as pictures or bitmaps, and simulated marks that are not digits."""

import gzip
import re
import string
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.interpolate import CubicSpline

CANVAS = 280
LETTERS = sorted(set(string.ascii_letters) - set("BDGIJOQSZbgijloqsz"))  # without those that people write for digits


def on_canvas(strokes: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """Strokes as the canvas gives them, black on transparent, at a random size, place and pen width."""
    points = np.vstack(strokes)
    size = rng.uniform(70, 250)
    pen = round(rng.uniform(3, min(20, size / 7)))
    scale = size / max(np.ptp(points, axis=0).max(), 1)
    corner = rng.uniform(12, CANVAS - 12 - np.ptp(points, axis=0) * scale)
    lines = [((stroke - points.min(axis=0)) * scale + corner).round().astype(np.int32) for stroke in strokes]
    picture = np.zeros((CANVAS, CANVAS, 4), np.uint8)
    picture[..., 3] = cv2.polylines(np.zeros((CANVAS, CANVAS), np.uint8), lines, False, 255, pen, cv2.LINE_AA)
    return picture


def pen_digits(folder: Path) -> Iterator[tuple[np.ndarray, str]]:
    rng = np.random.default_rng(0)
    for segment in (folder / "pendigits/pendigits-orig.tes").read_text().split(".SEGMENT")[1:]:
        strokes = [np.array(text.split(), float).reshape(-1, 2) for text in re.findall(r"PEN_DOWN([-\d\s]+)", segment)]
        yield on_canvas([stroke * [1, -1] for stroke in strokes if len(stroke)], rng), segment.split('"')[1]


def optical_digits(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    lines = (folder / "optdigits/optdigits-orig.windep").read_text().splitlines()[21:]
    rows = [list(line) for line in lines if len(line) == 32]
    return np.array(rows).astype(np.uint8).reshape(-1, 32, 32), np.array([line.strip() for line in lines[32::33]])


def mnist_digits(folder: Path) -> Iterator[tuple[np.ndarray, str]]:
    pictures, labels = (
        np.frombuffer(gzip.decompress((folder / f"mnist/t10k-{name}-ubyte.gz").read_bytes()), np.uint8, offset=header)
        for name, header in (("images-idx3", 16), ("labels-idx1", 8))
    )
    return zip(pictures.reshape(-1, 28, 28), labels.astype(str), strict=True)


def scribbles(count: int, seed: int = 0) -> Iterator[np.ndarray]:
    """Smooth curves through 6 to 14 random points."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        knots = rng.uniform(0, 100, (rng.integers(6, 15), 2))
        yield on_canvas([CubicSpline(np.linspace(0, 1, len(knots)), knots)(np.linspace(0, 1, 200))], rng)


def printed(characters: list[str], fonts: list[Path]) -> Iterator[np.ndarray]:
    """Each character in Pillow's own font and in each of `fonts`."""
    for font in [ImageFont.load_default(160), *(ImageFont.truetype(path, 160) for path in fonts)]:
        for character in characters:
            picture = Image.new("L", (CANVAS, CANVAS), 255)
            ImageDraw.Draw(picture).text((CANVAS / 2, CANVAS / 2), character, 0, font, anchor="mm")
            yield np.array(picture)
