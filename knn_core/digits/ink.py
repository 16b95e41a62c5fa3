"""Find the ink in a picture: a drawing on the canvas, a scan, or a photo of pen on paper."""

import cv2
import numpy as np

from knn_core.digits.shrinking import pen_width

_LARGEST, _SMALLEST = 640, 128  # the longer side that a picture is brought within before anything is measured
_BLUR = 0.7  # pixels; takes the edge off a camera's noise
_FAINTEST = 0.1  # ink is at least this much darker than its paper, as a share of the paper's brightness
_BLOT = 6  # the widest patch of ink, such as a filled loop, in pen widths
_SPECK = 0.25  # a mark on its own that is shorter than this share of the longest mark may be a stray dot


def find_ink(picture: np.ndarray) -> np.ndarray:
    """The boolean mask of the writing in a grey, RGB or RGBA uint8 picture, at a working size. It may be empty."""
    grey, on_nothing = _grey(picture)
    grey = _working_size(grey)
    if on_nothing:  # There is no paper, desk or light to allow for.
        return _without_specks(_strokes(1 - cv2.GaussianBlur(grey, (0, 0), _BLUR).astype(np.float32) / 255))
    sheet = _sheet(grey) if min(picture.shape[:2]) >= _SMALLEST else None
    if sheet is None and _is_light_on_dark(grey):
        grey = 255 - grey
    widest = max(grey.shape) // 2
    ink = _writing(grey, sheet, widest)
    # Now that the pen is known, anything much wider, such as the tip of a shadow, can count as paper.
    if ink.any() and (narrower := round(_BLOT * pen_width(ink)) + 8) < widest:
        ink = _writing(grey, sheet, narrower)
    return _without_specks(ink)


def _writing(grey: np.ndarray, sheet: np.ndarray | None, widest: int) -> np.ndarray:
    darkness = _darkness(grey, widest)
    if sheet is not None and not (sheet[[0, -1]].any(axis=1).all() or sheet[:, [0, -1]].any(axis=0).all()):
        darkness[~sheet] = 0  # A patch that spans the picture may only be the part that is out of a shadow.
    ink = _strokes(darkness)
    if (unwanted := _surroundings(ink, sheet)).any():  # They may be darker than the ink, so look again without them.
        darkness[cv2.dilate(unwanted.view(np.uint8), np.ones((7, 7), np.uint8)) > 0] = 0
        ink = _strokes(darkness)
        ink &= ~_surroundings(ink, sheet)
    return ink


def marks(ink: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the connected marks from 1. Returns that picture, and each mark's left, top, width, height and area."""
    _, numbered, boxes, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    return numbered, boxes[1:]


def _grey(picture: np.ndarray) -> tuple[np.ndarray, bool]:
    """One channel, and whether it is ink on a transparent ground. What is opaque may also be a sheet with ink on it."""
    if picture.ndim == 2:
        return picture, False
    grey = cv2.cvtColor(np.ascontiguousarray(picture[..., :3]), cv2.COLOR_RGB2GRAY)
    if picture.shape[2] == 3 or picture[..., 3].min() == picture[..., 3].max():
        return grey, False
    alpha = picture[..., 3]
    opaque = alpha > alpha.max() // 2
    _, _, width, height = cv2.boundingRect(opaque.view(np.uint8))
    shades = grey[opaque]
    if opaque.sum() > 0.7 * width * height and np.ptp(shades) > 50:
        return np.where(opaque, grey, np.median(shades).astype(np.uint8)), False
    return 255 - alpha, True


def _working_size(grey: np.ndarray) -> np.ndarray:
    side = max(grey.shape)
    return _resized(grey, int(np.clip(side, _SMALLEST, _LARGEST)))


def _resized(grey: np.ndarray, side: int) -> np.ndarray:
    scale = side / max(grey.shape)
    size = max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale))
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _sheet(grey: np.ndarray) -> np.ndarray | None:
    """The mask of a bright, convex patch with thin writing well inside it: paper on a desk, or within a frame."""
    _, bright = cv2.threshold(cv2.blur(grey, (3, 3)), 0, 1, cv2.THRESH_OTSU)
    outlines, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return None
    outline = max(outlines, key=cv2.contourArea)
    hull = cv2.convexHull(outline)
    area = cv2.contourArea(hull)
    if not 0.08 * grey.size < area < 0.985 * grey.size or cv2.contourArea(outline) < 0.95 * area:
        return None
    rim = round(np.sqrt(area) / 60) * 2 + 5
    square = np.ones((rim, rim), np.uint8)
    sheet = cv2.erode(cv2.fillConvexPoly(np.zeros_like(grey), hull, 1), square) > 0
    dark = sheet & (bright == 0)
    writing = dark | sheet & (cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, square) > 30)
    is_thin = cv2.distanceTransform(writing.view(np.uint8), cv2.DIST_L2, 3).max() < 0.05 * np.sqrt(area)
    crosses_rim = dark[cv2.erode(sheet.view(np.uint8), np.ones((3, 3), np.uint8), borderValue=0) == 0].any()
    return sheet if is_thin and not crosses_rim and rim**2 / 4 < writing.sum() < 0.2 * area else None


def _is_light_on_dark(grey: np.ndarray) -> bool:
    """Whether the picture's sharp edges lie above the shade of the ground around them."""
    small = _resized(grey, 96)
    ground = cv2.medianBlur(small, 95)
    contrast = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).astype(np.float32)
    return float((contrast**2 * (small.astype(np.float32) - ground)).sum()) > 0


def _darkness(grey: np.ndarray, widest: int) -> np.ndarray:
    """How much darker each pixel is than the paper near it, from 0 to 1. Shadows and uneven light cancel out."""
    smooth = cv2.GaussianBlur(grey, (0, 0), _BLUR)
    reach = widest | 1
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8)).astype(np.float32)
    return (paper - smooth) / np.maximum(paper, 64)


def _strokes(darkness: np.ndarray) -> np.ndarray:
    """Marks that are dark somewhere, followed through their fainter parts. Each is cut at half its own darkness."""
    peak, (paper, grain) = float(darkness.max()), np.quantile(darkness[::3, ::3], [0.25, 0.5]).tolist()
    sharpest = cv2.morphologyEx(darkness, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8)).max()
    if sharpest < _FAINTEST or peak < 2.5 * paper:
        return np.zeros(darkness.shape, bool)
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


def _surroundings(ink: np.ndarray, sheet: np.ndarray | None) -> np.ndarray:
    """Marks that are not writing: level lines across the picture, and a desk, frame or shadow along its borders."""
    numbered, boxes = marks(ink)
    (height, width), (left, top, wide, tall, _) = ink.shape, boxes.T
    unwanted = (wide == width) & (tall < 0.15 * min(height, width))
    clear = (left > 0) & (top > 0) & (left + wide < width) & (top + tall < height)
    if sheet is not None:
        unwanted |= ~clear & ~np.isin(np.arange(1, len(boxes) + 1), numbered[sheet])
    if (clear & (tall > 0.05 * height) & (tall < 0.85 * height)).any():
        border = np.concatenate([numbered[0], numbered[-1], numbered[:, 0], numbered[:, -1]])
        contact = np.bincount(border, minlength=len(boxes) + 1)[1:]
        middle = numbered[round(0.3 * height) : round(0.7 * height), round(0.3 * width) : round(0.7 * width)]
        unwanted |= (contact > 0.25 * max(height, width)) & ~np.isin(np.arange(1, len(boxes) + 1), middle)
    return np.r_[False, unwanted][numbered]


def _without_specks(ink: np.ndarray) -> np.ndarray:
    """Drop small marks that stand apart. Marks that nearly touch count as one, so a broken stroke stays whole."""
    _, boxes = marks(ink)
    if len(boxes) < 2:
        return ink
    gap = int(0.03 * boxes[:, 2:4].max()) * 2 + 3
    numbered, boxes = marks(cv2.dilate(ink.view(np.uint8), np.ones((gap, gap), np.uint8)))
    lengths = boxes[:, 2:4].max(axis=1) - gap + 1
    kept = np.r_[False, lengths >= _SPECK * lengths.max()]
    writing = ink & kept[numbered]
    # A dash close to the writing is a stroke of it, such as the short bar of a 5.
    close = cv2.distanceTransform((~writing).view(np.uint8), cv2.DIST_L2, 3) < _SPECK * lengths.max()
    is_dash = np.r_[False, lengths >= max(2.5 * pen_width(writing), 0.1 * lengths.max())]
    kept |= is_dash & (np.bincount(numbered[close & ink], minlength=len(kept)) > 0)
    return ink & kept[numbered]
