"""Damage good inputs at random and feed them to our readers: `uv run -m benchmarks.fuzz`.

Each case has a cap on its time, and the process a cap on its memory. Only a result or an `InputError` passes.
"""

import argparse
import io
import random
import resource
import signal
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable

import numpy as np
import psutil

from benchmarks.timing import heading, row
from knn_core import InputError, read_table
from knn_core.catalogue import movies
from knn_core.digits.bitmaps import read_bitmap, read_labelled, write_bitmap
from knn_core.files import File, list_files
from knn_core.playground import coding
from knn_core.playground.edits import Edits

SECONDS, EXTRA_MEMORY = 2, 2**30
_BITMAP = write_bitmap(np.eye(32, dtype=np.uint8)).encode()
_TROUBLE = (
    b"\0",
    b"\xff\xff\xff\xff",
    b"\r",
    b"\n",
    b'"',
    b",",
    b"\xef\xbb\xbf",
    b"\xff\xfe",
    b"null",
    b"[]",
    b"1e999",
)


def _file(name: str, content: bytes) -> File:
    return File(name, len(content), lambda: content)


def _zips() -> list[bytes]:
    packed = []
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA):
        with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
            for name in ("trainingDigits/1_0.txt", "testDigits/é/2_0.txt"):
                archive.writestr(zipfile.ZipInfo(name), _BITMAP, method)
        packed.append(content.getvalue())
    return packed


_EDITS = coding.write_edits(Edits(((1.5, -2, 0), (0, 0, 1)), frozenset({3, 7})))
_FILMS = coding.write_films(movies.checked(movies.films(textbook=True)))
# The last two damage what lies inside a link's check sum, which random damage to its text would never get past.
READERS: dict[str, tuple[list[bytes], Callable[[bytes], object]]] = {
    "bitmaps": ([_BITMAP], lambda content: read_bitmap(_file("7_0.txt", content))),
    "zips": (_zips(), lambda content: read_labelled(list_files(_file("digits.zip", content)))),
    "tables": (
        [b'a,b,c\n1,2.5,x\n3,4,"y, z"\n5,,x\n', b"Title\n\nday;n\n31.01.2024;1,5\n01.02.2024;2\n"],
        lambda content: read_table(_file("table.csv", content)),
    ),
    "links": ([_EDITS.encode()], lambda content: coding.read_edits(content.decode("latin-1"))),
    "points in a link": ([coding._unseal(_EDITS)], lambda content: coding.read_edits(coding._seal(content))),
    "films in a link": (
        [zlib.decompress(coding._unseal(_FILMS))],
        lambda content: coding.read_films(coding._seal(zlib.compress(content))),
    ),
}


def damaged(good: bytes, luck: random.Random) -> bytes:
    content = bytearray(good)
    for _ in range(luck.choice([1, 1, 2, 5])):
        start = luck.randint(0, len(content))
        piece = luck.choice(
            [luck.randbytes(1), luck.randbytes(2), luck.choice(_TROUBLE), b"", content[start:][:20] * 9]
        )
        content[start : start + luck.choice([len(piece), len(piece), 0, 5, len(content)])] = piece
    return bytes(content)


def outcome(name: str, seed: int) -> str:
    """Raises whatever a reader should not."""
    (samples, read), luck = READERS[name], random.Random(seed)
    try:
        read(damaged(luck.choice(samples), luck))
    except InputError:
        return "refused"
    return "read"


def main() -> None:
    class OutOfTime(BaseException):
        """No reader can mistake this for bad input."""

    def ring(*_: object) -> None:
        raise OutOfTime

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    cases, faults = parser.parse_args().cases, []
    outcome("tables", 0)  # Load the libraries before the cap is set.
    signal.signal(signal.SIGALRM, ring)
    resource.setrlimit(resource.RLIMIT_DATA, (psutil.Process().memory_info().vms + EXTRA_MEMORY,) * 2)
    heading(f"{cases:,} damaged inputs each", "Reader", "Read", "Refused", "Faults")
    for name in READERS:
        counts: Counter[str] = Counter()
        for seed in range(cases):
            signal.alarm(SECONDS)
            try:
                counts[outcome(name, seed)] += 1
            except (Exception, OutOfTime) as error:
                faults.append(f"{name}, seed {seed}: {error!r}")
            signal.alarm(0)
        row(name, *(f"{count:,}" for count in (counts["read"], counts["refused"], cases - counts.total())))
    sys.exit("\n".join(faults[:30]) or 0)


if __name__ == "__main__":
    main()
