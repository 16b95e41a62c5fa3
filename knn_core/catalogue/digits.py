"""Digits: the embedded handwriting, the book's own digits once downloaded, or a folder of text bitmaps."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from knn_core.catalogue import places
from knn_core.dataset import Dataset
from knn_core.digits.bitmaps import read_labelled
from knn_core.digits.encoders import PixelEncoder, StrokeEncoder
from knn_core.digits.reading import from_file
from knn_core.distance import Metric
from knn_core.errors import InputError
from knn_core.familiarity import DEPTH
from knn_core.files import File, list_files
from knn_core.model import Model
from knn_core.problem import Problem
from knn_core.settings import Settings

FEATURES = ("strokes", "pixels")
DEFAULTS = Settings(k=5, holdout=0.1, features="strokes")
TEXTBOOK = Settings(k=3, holdout=0.35, features="pixels", textbook=True)  # enough to hold out all of testDigits/


@dataclass(frozen=True, eq=False)
class Embedded:
    dataset: Dataset  # Its vectors are those of `encoder`.
    encoder: StrokeEncoder
    places: np.ndarray  # (n, 2) where each digit lies on the map.


@cache
def embedded() -> Embedded:
    with np.load(places.EMBEDDED / "digits.npz") as stored:
        labels = stored["labels"]
        dataset = Dataset(
            np.unpackbits(stored["bitmaps"], axis=-1),
            labels,
            np.array([f"{source} {row}" for row, source in enumerate(stored["sources"].tolist())]),
            f"{len(labels):,} embedded handwritten digits, from MNIST and UCI's pen and optical digits. "
            "The pen digits are redrawn from their recorded points.",
            testable=stored["testable"],
            tunable=stored["tunable"],
            vectors=stored["vectors"].astype(np.float32),
        )
        encoder = StrokeEncoder(stored["centre"], stored["projection"])
        return Embedded(dataset, encoder, stored["places"].astype(np.float32))


@cache
def _reference() -> Model:
    """All the embedded digits by their strokes. It parts numbers and draws the map the same way under any settings."""
    return Model(embedded().dataset, embedded().encoder, Metric())


def strangeness(bitmaps: np.ndarray) -> np.ndarray:
    return _reference().neighbours(bitmaps, DEPTH).distances.mean(axis=1)


def locate(bitmaps: np.ndarray, vectors: np.ndarray | None = None) -> np.ndarray:
    """(n, 2) places on the map. An embedded digit has its own; any other goes among its nearest embedded ones."""
    found = _reference().neighbours(bitmaps, DEPTH, vectors)
    pull = 1 / (found.distances[..., None] ** 4 + 1e-12)
    return (embedded().places[found.indices] * pull).sum(axis=1) / pull.sum(axis=1)


def read(file: File) -> np.ndarray:
    return from_file(file, strangeness).bitmaps


def load(settings: Settings) -> Problem:
    book = places.book("digits.zip")
    if settings.textbook and book.is_file():
        return load_files(list_files(book), settings, "The book's digits")
    known = embedded()
    dataset = known.dataset
    if settings.textbook:
        dataset = replace(dataset, source=f"{dataset.source} The book's own digits are not downloaded.")
    if _features(settings) == "pixels":
        return Problem(replace(dataset, vectors=None), PixelEncoder(), read)
    return Problem(dataset, known.encoder, read)


def load_files(files: list[File], settings: Settings, title: str = "Your bitmaps") -> Problem:
    """These get no ready-fitted projection, whose fit saw small copies of the book's test digits."""
    dataset, skipped = read_labelled(files)
    tests = 0 if dataset.testable is None else int(dataset.testable.sum())
    source = (
        f"{title}: {len(dataset) - tests:,} to train and {tests:,} to test." if tests else f"{title}: {len(dataset):,}."
    )
    encoder = PixelEncoder() if _features(settings) == "pixels" else StrokeEncoder()
    return Problem(replace(dataset, source=source), encoder, read, notes=[f"Skipped {why}" for why in skipped])


def _features(settings: Settings) -> str:
    if settings.features not in (None, *FEATURES):
        raise InputError(f"Digits have no features called {settings.features!r}. Choose strokes or pixels.")
    return settings.features or FEATURES[0]
