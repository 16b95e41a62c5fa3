"""Find the ink in a picture: a drawing on the canvas, a scan, or a photo of pen on paper."""

import cv2
import numpy as np

_LARGEST, _SMALLEST = 640, 128  # the longer side that a picture is brought within before anything is measured
_FAINTEST = 0.1  # ink is at least this much darker than its paper, as a share of the paper's brightness
_SPECK = 0.25  # a mark on its own that is shorter than this share of the longest mark is a stray dot


def find_ink(picture: np.ndarray) -> np.ndarray:
    """The boolean mask of the writing in a grey, RGB or RGBA uint8 picture, at a working size. It may be empty."""
    grey = _working_size(_grey(picture))
    if _is_light_on_dark(grey):
        grey = 255 - grey
    darkness = _darkness(grey)
    peak = float(darkness.max())
    if peak < max(_FAINTEST, 2.5 * float(np.quantile(darkness[::2, ::2], 0.25))):
        return np.zeros(grey.shape, bool)
    ink = _strokes(darkness, peak)
    if (edges := _page_edges(ink)).any():
        darkness[cv2.dilate(edges.view(np.uint8), np.ones((5, 5), np.uint8)) > 0] = 0
        ink = _strokes(darkness, float(darkness.max()))
    return _without_specks(ink)


def marks(ink: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the connected marks from 1. Returns that picture, and each mark's left, top, width, height and area."""
    _, numbered, boxes, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    return numbered, boxes[1:]


def _grey(picture: np.ndarray) -> np.ndarray:
    """One channel. What is opaque in a transparent picture is either the ink itself or a sheet with ink on it."""
    if picture.ndim == 2:
        return picture
    grey = cv2.cvtColor(np.ascontiguousarray(picture[..., :3]), cv2.COLOR_RGB2GRAY)
    if picture.shape[2] == 3 or picture[..., 3].min() == picture[..., 3].max():
        return grey
    alpha = picture[..., 3]
    opaque = alpha > alpha.max() // 2
    _, _, width, height = cv2.boundingRect(opaque.view(np.uint8))
    shades = grey[opaque]
    if opaque.sum() > 0.7 * width * height and np.ptp(shades) > 50:
        return np.where(opaque, grey, np.median(shades).astype(np.uint8))
    return 255 - alpha


def _working_size(grey: np.ndarray) -> np.ndarray:
    side = max(grey.shape)
    return _resized(grey, int(np.clip(side, _SMALLEST, _LARGEST)))


def _resized(grey: np.ndarray, side: int) -> np.ndarray:
    scale = side / max(grey.shape)
    size = max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale))
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _is_light_on_dark(grey: np.ndarray) -> bool:
    """Whether the picture's sharp edges lie above the shade of the ground around them."""
    small = _resized(grey, 96)
    ground = cv2.medianBlur(small, 95)
    contrast = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).astype(np.float32)
    return float((contrast**2 * (small.astype(np.float32) - ground)).sum()) > 0


def _darkness(grey: np.ndarray) -> np.ndarray:
    """How much darker each pixel is than the paper near it, from 0 to 1. Shadows and uneven light cancel out."""
    smooth = cv2.GaussianBlur(grey, (0, 0), 0.7)
    reach = max(grey.shape) // 4 * 2 + 1
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8)).astype(np.float32)
    return (paper - smooth) / np.maximum(paper, 64)


def _strokes(darkness: np.ndarray, peak: float) -> np.ndarray:
    """Marks that are dark somewhere, followed through their fainter parts. Each is cut at half its own darkness."""
    grain = float(np.median(darkness[::2, ::2]))
    grain = grain if grain < peak / 3 else 0  # a median that dark is ink: the picture is cropped tight
    darkness = (darkness - grain) / (peak - grain)
    reach = max(darkness.shape) // 24 * 2 + 1
    nearby = cv2.dilate(darkness, np.ones((reach, reach), np.uint8))
    numbered, boxes = marks(darkness > np.maximum(0.55 * nearby, np.maximum(0.3, 1.3 * _ruling(darkness))))
    is_dark = np.zeros(len(boxes) + 1, bool)
    is_dark[numbered[darkness > 0.55]] = True
    is_dark[0] = False
    return is_dark[numbered]


def _ruling(darkness: np.ndarray) -> np.ndarray:
    """The darkness of the lines of ruled or squared paper: they cross the picture and are paler than the ink."""
    lines = np.zeros_like(darkness)
    for axis, side in enumerate(darkness.shape):
        along, across = [1, 1], [1, 1]
        along[axis], across[1 - axis] = side * 2 // 5 * 2 + 1, side // 30 * 2 + 1  # the width allows for a tilt
        band = cv2.dilate(darkness, np.ones(across, np.uint8))
        lines = np.maximum(lines, cv2.morphologyEx(band, cv2.MORPH_OPEN, np.ones(along, np.uint8), borderValue=0))
    return np.where(lines < 0.6, lines, 0)


def _page_edges(ink: np.ndarray) -> np.ndarray:
    """Marks that run the whole length of the picture around writing that is clear of its borders: a desk or a frame."""
    numbered, boxes = marks(ink)
    size = np.array(ink.shape[::-1])
    spans = (boxes[:, 2:4] >= 0.97 * size).any(axis=1)
    inside = (boxes[:, :2] > 0).all(axis=1) & (boxes[:, :2] + boxes[:, 2:4] < size).all(axis=1)
    if not (inside & (boxes[:, 3] > 0.1 * size.min())).any():
        return np.zeros_like(ink)
    middle = numbered[tuple(slice(round(0.3 * side), round(0.7 * side)) for side in ink.shape)]
    spans &= ~np.isin(np.arange(1, len(boxes) + 1), middle)
    return np.r_[False, spans][numbered]


def _without_specks(ink: np.ndarray) -> np.ndarray:
    """Drop small marks that stand apart. Marks that nearly touch count as one, so a broken stroke stays whole."""
    _, boxes = marks(ink)
    if len(boxes) < 2:
        return ink
    gap = int(0.03 * boxes[:, 2:4].max()) * 2 + 3
    numbered, boxes = marks(cv2.dilate(ink.view(np.uint8), np.ones((gap, gap), np.uint8)))
    lengths = boxes[:, 2:4].max(axis=1) - gap + 1
    return ink & np.r_[False, lengths >= _SPECK * lengths.max()][numbered]
