"""The book's text bitmaps: 32 lines of 32 characters, 0 or 1, in files named LABEL_N.txt."""

import io
import json
import re
import zipfile
from collections.abc import Iterable
from pathlib import PurePosixPath

import numpy as np

from knn_core.dataset import Dataset
from knn_core.digits.shrinking import SIDE
from knn_core.errors import InputError
from knn_core.files import File

MAX_BYTES = 20_000
_FORM = f"A bitmap is {SIDE} lines of {SIDE} characters, each 0 or 1."
_BETWEEN = str.maketrans("", "", ' \t,;"\xa0\x1a')  # what an editor or a spreadsheet puts around the values
_NAME = re.compile(r"(.+?)_\d+\D*(\d+\)?)?")  # 7_12, and 7_12 (1) or "7_12 copy" as a file manager renames it


def is_bitmap(file: File) -> bool:
    return file.name.lower().endswith(".txt")


def read_bitmap(file: File) -> np.ndarray:
    """(32, 32) uint8. Messages don't name the file: the caller knows it."""
    if file.size > MAX_BYTES:
        raise InputError(f"The file is too large to be a bitmap. {_FORM}")
    content = file.read()
    lines = content.decode(json.detect_encoding(content), errors="replace").translate(_BETWEEN).splitlines()
    for number, line in enumerate(lines, 1):
        if stray := line.strip("01"):
            raise InputError(f"Line {number} holds {stray[0]!r}. {_FORM}")
        if line and len(line) != SIDE:
            raise InputError(f"Line {number} has {len(line)} characters. {_FORM}")
    pixels = np.frombuffer("".join(lines).encode(), np.uint8) - ord("0")
    if len(pixels) != SIDE * SIDE:
        raise InputError(f"The file has {len(pixels) // SIDE} lines. {_FORM}")
    if pixels.min() == pixels.max():
        raise InputError("The bitmap is blank. Mark the ink with 1 and the paper with 0.")
    return pixels.reshape(SIDE, SIDE)


def write_bitmap(bitmap: np.ndarray) -> str:
    return "".join("".join(map(str, row)) + "\n" for row in bitmap)


def read_labelled(files: Iterable[File]) -> tuple[Dataset, list[str]]:
    """The labelled bitmaps among `files`, and a line about each text file that was skipped.

    If some lie under trainingDigits/ and others under testDigits/, only the second kind can be held out.
    """
    found, skipped = [], []
    for file in filter(is_bitmap, files):
        try:
            found.append((read_bitmap(file), _label(PurePosixPath(file.name)), file.name))
        except InputError as error:
            skipped.append(f"{file.name}: {error}")
    if not found:
        raise InputError(skipped[0] if skipped else "There are no bitmaps here. Give text files named like 7_0.txt.")
    bitmaps, labels, names = map(np.array, zip(*found, strict=True))
    tests = np.array(["testdigits" in name.lower().split("/") for name in names])
    if tests.any() and not tests.all():
        return Dataset(bitmaps, labels, names, testable=tests, tunable=~tests), skipped
    return Dataset(bitmaps, labels, names), skipped


def _label(path: PurePosixPath) -> str:
    named = _NAME.fullmatch(path.stem)
    if named and (named[1].isdigit() or not path.parent.name.isdigit()):
        return named[1]
    if path.parent.name.lower() not in ("", "trainingdigits", "testdigits"):
        return path.parent.name
    raise InputError("Its name doesn't say which digit it is. Name it like 7_0.txt, for a 7.")


def write_labelled(bitmaps: Iterable[np.ndarray], labels: Iterable[str]) -> bytes:
    """A zip that `read_labelled` reads back."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (bitmap, label) in enumerate(zip(bitmaps, labels, strict=True)):
            archive.writestr(f"{label}_{number}.txt", write_bitmap(bitmap))
    return content.getvalue()
