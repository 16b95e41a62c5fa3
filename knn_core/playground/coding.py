"""Hand-placed points and edited films as short text for a link. A damaged link is refused, never misread."""

import base64
import json
import zlib

import numpy as np
import pandas as pd

from knn_core.catalogue import movies
from knn_core.errors import InputError
from knn_core.playground.edits import MOST_PLACED, Edits
from knn_core.playground.sets import CLASSES, EDGE, MOST_POINTS

_DAMAGED = "This link is damaged. Ask for it again, and copy the whole of it."
_LONGEST = 32_000  # Characters. No table that passes `checked` unpacks to twice as many bytes.
_STEPS = 200 * EDGE + 1  # Places along an axis, at two decimals.
_SHAPE = (len(CLASSES), _STEPS, _STEPS)
_ERASED = int(np.prod(_SHAPE))  # A placed point is a number below this; an erased one is its row above it.


def _check(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)[1:]


def _seal(content: bytes) -> str:
    return base64.urlsafe_b64encode(content + _check(content)).decode().rstrip("=")


def _unseal(text: str) -> bytes:
    try:
        content = base64.urlsafe_b64decode(text[:_LONGEST] + "==")[:-3]
    except ValueError as error:
        raise InputError(_DAMAGED) from error
    if _seal(content) != text:
        raise InputError(_DAMAGED)
    return content


def write_edits(edits: Edits) -> str:
    """Four characters for each placed or erased point, and four to check them."""
    steps = [(code, round((x + EDGE) * 100), round((y + EDGE) * 100)) for x, y, code in edits.placed]
    numbers = [np.ravel_multi_index(step, _SHAPE) for step in steps] + [_ERASED + row for row in sorted(edits.erased)]
    return _seal(b"".join(int(number).to_bytes(3) for number in numbers))


def read_edits(text: str) -> Edits:
    content = _unseal(text)
    numbers = np.array([int.from_bytes(content[start : start + 3]) for start in range(0, len(content), 3)], int)
    placed, erased = numbers[numbers < _ERASED], numbers[numbers >= _ERASED] - _ERASED
    if len(content) % 3 or len(placed) > MOST_PLACED or (erased >= MOST_POINTS).any():
        raise InputError(_DAMAGED)
    steps = np.column_stack(np.unravel_index(placed, _SHAPE)).tolist()
    points = tuple(((x - 100 * EDGE) / 100, (y - 100 * EDGE) / 100, code) for code, x, y in steps)
    return Edits(points, frozenset(erased.tolist()))


def write_films(table: pd.DataFrame) -> str:
    """`table` has been `checked`."""
    columns = [table[name].tolist() for name in movies.FIELDS]
    return _seal(zlib.compress(json.dumps(columns, ensure_ascii=False, separators=(",", ":")).encode()))


def read_films(text: str) -> pd.DataFrame:
    try:
        columns = json.loads(zlib.decompressobj().decompress(_unseal(text), 2 * _LONGEST))
        return movies.checked(pd.DataFrame(dict(zip(movies.FIELDS, columns, strict=True))))
    except (ValueError, TypeError, OverflowError, RecursionError, zlib.error) as error:
        raise InputError(_DAMAGED) from error
