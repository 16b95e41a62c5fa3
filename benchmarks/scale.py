"""Time and peak memory at the usual size and at ten times that: `uv run -m benchmarks.scale`. Linux only."""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from PIL import Image

from benchmarks.rig import KNN_LAB
from benchmarks.timing import heading, row

# Timed from inside, so that making the data doesn't count.
_SEARCH = """
import sys, time, numpy as np
from knn_core import KNNClassifier
rows, columns = map(int, sys.argv[1:])
random = np.random.default_rng(0)
X, y, queries = random.random((rows, columns)), random.integers(10, size=rows), random.random((10_000, columns))
start = time.perf_counter()
KNNClassifier(10).fit(X, y).predict(queries)
print(time.perf_counter() - start)
"""


def _run(*command: object) -> tuple[str, float, float]:
    """What it printed, its seconds and its peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        printed, (_, status, usage) = process.stdout.read(), os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed.")
    return printed, time.perf_counter() - start, usage.ru_maxrss / 1e3


def search(data: Path) -> None:
    heading("Fit, then predict 10,000 simulated rows", "Training rows x columns", "Their MB", "Seconds", "Peak MB")
    for rows, columns in (100_000, 8), (1_000_000, 8), (20_000, 100), (200_000, 100):
        printed, _, peak = _run(sys.executable, "-c", _SEARCH, rows, columns)
        row(f"{rows:,} x {columns}", f"{rows * columns * 8 / 1e6:.0f}", f"{float(printed):.2f}", f"{peak:,.0f}")


def photos(data: Path) -> None:
    """There are too few real photos, so each is cropped several ways. That serves for time, not for accuracy."""
    heading("`knn-lab evaluate FOLDER`", "Photos", "Seconds", "Peak MB")
    index = pd.read_csv(data / "oxford-pets/split.csv").sample(frac=1, random_state=0)
    with tempfile.TemporaryDirectory() as folder:
        for first, count in (0, 2500), (2500, 25_000):
            for number in range(first, count):
                margin, place = divmod(number, len(index))
                source = Image.open(io.BytesIO((data / "oxford-pets/images" / index.file.iloc[place]).read_bytes()))
                source.crop((4 * margin, 0, 256, 256)).save(Path(folder, f"{index.label.iloc[place]}.{number}.jpg"))
            _, seconds, peak = _run(KNN_LAB[0], "evaluate", folder)
            row(f"{count:,}", f"{seconds:.0f}", f"{peak:,.0f}")


PARTS = {"search": search, "photos": photos}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    for part in options.parts:
        PARTS[part](options.data)
