"""The search, the k sweep and one query, beside scikit-learn and FAISS: `uv run --group bench -m benchmarks.search`."""

import argparse
import gzip
import io
import statistics
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import faiss
import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.timing import Times, heading, race, row
from knn_core import KNNClassifier, sweep_k

K = 10


class Shape(NamedTuple):
    name: str
    train: np.ndarray
    labels: np.ndarray
    queries: np.ndarray

    def __str__(self) -> str:
        return f"{len(self.train):,} x {len(self.queries):,} x {self.train.shape[1]:,}, {self.name}"


def _cut(name: str, values: np.ndarray, labels: np.ndarray, train: int) -> Shape:
    values = np.ascontiguousarray(values, dtype=np.float64)
    return Shape(name, values[:train], np.unique(labels, return_inverse=True)[1][:train], values[train:])


def simulated(train: int, queries: int, columns: int, uniform: bool = False) -> Shape:
    """Ten overlapping Gaussian clusters, or a uniform cloud."""
    random, n = np.random.default_rng(columns), train + queries
    labels = random.integers(10, size=n)
    values = random.random((n, columns)) if uniform else random.normal(size=(10, columns))[labels]
    values += 0 if uniform else random.normal(size=(n, columns))
    return _cut("simulated", values, labels, train)


def book_digits(data: Path) -> Shape:
    with zipfile.ZipFile(io.BytesIO((data / "book/digits.zip").read_bytes())) as archive:
        names = sorted((name for name in archive.namelist() if name.endswith(".txt")), reverse=True)
        bits = np.array([np.frombuffer(b"".join(archive.read(name).split()), np.uint8) - ord("0") for name in names])
    return _cut("book digits (0/1)", bits, np.array([Path(name).name[0] for name in names]), 1934)


def shapes(data: Path) -> Iterator[Shape]:
    yield simulated(200_000, 10_000, 3, uniform=True)
    letters = pd.read_csv(data / "tables/letter-recognition.data", header=None)
    yield _cut("letters", letters.iloc[:, 1:].to_numpy(), letters[0].to_numpy(str), 16_000)
    yield book_digits(data)
    pixels, labels = (
        np.frombuffer(gzip.decompress((data / "mnist" / name).read_bytes()), np.uint8, offset=offset)
        for name, offset in (("t10k-images-idx3-ubyte.gz", 16), ("t10k-labels-idx1-ubyte.gz", 8))
    )
    yield _cut("MNIST", pixels.reshape(-1, 784), labels, 8000)
    for size in [
        (2300, 1500, 384),
        (800, 200, 4),
        (50_000, 5000, 2),
        (30_000, 3000, 6),
        (20_000, 2000, 10),
        (10_000, 2000, 32),
        (50_000, 1000, 100),
        (5000, 1000, 1000),
    ]:
        yield simulated(*size)


def _fit_predict(estimator: Callable[[], Any], shape: Shape) -> None:
    estimator().fit(shape.train, shape.labels).predict(shape.queries)


def _contenders(shape: Shape, **metric: Any) -> dict[str, Callable[[], object]]:
    """Ours, and each of scikit-learn's settings that could be its best."""
    settings = [("brute", None), ("brute", -1)] if shape.train.shape[1] > 4 or len(shape.train) < 5000 else []
    if shape.train.shape[1] <= 16 and metric.get("metric") not in ("cosine", "hamming"):
        settings += [("kd_tree", None), ("kd_tree", -1)]
    estimators = {"ours": partial(KNNClassifier, K, **metric)} | {
        f"sklearn {algorithm} {jobs}": partial(KNeighborsClassifier, K, algorithm=algorithm, n_jobs=jobs, **metric)
        for algorithm, jobs in settings
    }
    return {name: partial(_fit_predict, estimator, shape) for name, estimator in estimators.items()}


def _best(times: dict[str, Times]) -> Times:
    return min((time for name, time in times.items() if name.startswith("sklearn")), key=lambda time: time.median)


def _faiss_flat(train: np.ndarray, queries: np.ndarray) -> None:
    index = faiss.IndexFlatL2(train.shape[1])
    index.add(train)
    index.search(queries, K)


def euclidean(data: Path, repeats: int) -> None:
    columns = ("Training x queries x columns", "Ours", "scikit-learn", "Faster by", "FAISS flat", "Our time over its")
    heading("Fit and predict, Euclidean, k = 10 (ms)", *columns)
    gains = []
    for shape in shapes(data):
        contenders = _contenders(shape)
        if shape.train.shape[1] >= 16:  # FAISS gets its own float32 for free, and is not asked to vote.
            contenders["faiss"] = partial(_faiss_flat, shape.train.astype(np.float32), shape.queries.astype(np.float32))
        times = race(contenders, repeats)
        ours, flat = times["ours"], times.get("faiss")
        gains.append(_best(times).median / ours.median)
        row(
            shape,
            ours,
            _best(times),
            f"{gains[-1]:.1f}x",
            flat or "",
            f"{ours.median / flat.median:.2f}" if flat else "",
        )
    row("Geometric mean", "", "", f"{statistics.geometric_mean(gains):.1f}x", "", "")


def other_metrics(data: Path, repeats: int) -> None:
    names = ("manhattan", "chebyshev", "minkowski", "cosine", "hamming")
    heading("Times faster than scikit-learn, by metric (p = 3)", "Training x queries x columns", *names)
    sizes = [(4000, 1000, 3), (10_000, 500, 8), (10_000, 500, 16), (5000, 300, 64), (2000, 200, 500)]
    digits = book_digits(data)
    for shape in [*(simulated(*size) for size in sizes), digits._replace(queries=digits.queries[:200])]:
        races = (race(_contenders(shape, metric=name, p=3), repeats) for name in names)
        row(shape, *(f"{_best(times).median / times['ours'].median:.1f}x" for times in races))


def sweep(data: Path, repeats: int) -> None:
    heading("Accuracy for k = 1 to 50, 5 folds (ms)", "Data", "sweep_k", "GridSearchCV", "Faster by")
    dating, digits = np.loadtxt(data / "book/datingTestSet2.txt"), book_digits(data)
    tables = {"Dating": (dating[:, :3] / np.ptp(dating[:, :3], axis=0), dating[:, 3]), "Book digits": digits[1:3]}
    for name, (X, y) in tables.items():
        ks = range(1, 51)
        grids = {
            f"sklearn {jobs}": partial(
                GridSearchCV(KNeighborsClassifier(), {"n_neighbors": ks}, n_jobs=jobs, refit=False).fit, X, y
            )
            for jobs in (None, -1)
        }
        times = race({"ours": partial(sweep_k, X, y, ks), **grids}, min(repeats, 3))
        row(name, times["ours"], _best(times), f"{_best(times).median / times['ours'].median:.0f}x")


def one_query(data: Path, repeats: int) -> None:
    heading("One query on a fitted model (ms)", "Training x queries x columns", "Ours", "scikit-learn", "Faster by")
    for shape in (simulated(1000, 1, 3), simulated(16_000, 1, 16), simulated(2300, 1, 384), book_digits(data)):
        shape = shape._replace(queries=shape.queries[:1])
        models = {"ours": KNNClassifier(K)}
        models |= {f"sklearn {name}": KNeighborsClassifier(K, algorithm=name) for name in ("brute", "kd_tree")}
        asks = {name: partial(m.fit(shape.train, shape.labels).predict, shape.queries) for name, m in models.items()}
        times = race(asks, repeats, calls=100)
        row(shape, times["ours"], _best(times), f"{_best(times).median / times['ours'].median:.1f}x")


PARTS = {"euclidean": euclidean, "metrics": other_metrics, "sweep": sweep, "one": one_query}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    for part in options.parts:
        PARTS[part](options.data, options.repeats)
