"""Cats and dogs: the embedded index of the Oxford photos, under three encoders. It holds vectors, and no pixels."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from knn_core.catalogue import places
from knn_core.dataset import Dataset
from knn_core.errors import InputError
from knn_core.familiarity import Familiarity
from knn_core.model import Encoder, Model
from knn_core.neighbours import Neighbours
from knn_core.photos.bovw import VisualWords, familiarity
from knn_core.photos.form import read_items
from knn_core.photos.pretrained import Pretrained
from knn_core.photos.problem import chosen_features
from knn_core.photos.sift import SiftWords, as_shares
from knn_core.problem import Problem
from knn_core.settings import Settings

INDEX = places.EMBEDDED / "pets.csv"
VOCABULARIES = (5, 20, 100, 500)  # The sizes at which the index holds the textbook's encoder.
DEFAULTS = Settings(k=15, holdout=0.46, features="bovw")  # This hold-out is the whole of Oxford's test split.
TEXTBOOK = Settings(k=10, holdout=0.2, seed=21, features="sift", words=5, textbook=True)


def index_file(features: str) -> Path:
    return places.EMBEDDED / f"pets-{features}.npz"


@cache
def _index() -> pd.DataFrame:
    return pd.read_csv(INDEX, index_col="file")


def photo_names() -> list[str]:
    return list(_index().index)


@cache
def _breeds() -> dict[str, str]:
    return dict(_index().breed.str.replace("_", " ").str.title().items())


def breed(name: str) -> str:
    """The breed of an indexed photo, as one would write it."""
    return _breeds()[name]


def breeds(names: np.ndarray) -> np.ndarray:
    return np.array([breed(name) for name in names])


def photo(name: str) -> bytes | None:
    """An indexed photo in the stored form, if it has been downloaded."""
    path = places.oxford_photos() / name
    return path.read_bytes() if path.is_file() else None


def looks_like(model: Model, found: Neighbours, row: int, k: int) -> pd.Series:
    """Each breed's share of one query's k nearest, largest first. A neighbour counts 1/distance."""
    nearness = pd.Series(1 / found.distances[row, :k].clip(1e-9), breeds(model.train.names[found.indices[row, :k]]))
    return (nearness.groupby(level=0).sum() / nearness.sum()).sort_values(ascending=False, kind="stable")


def bovw_scores() -> pd.Series:
    """Test accuracy at the default k by size of vocabulary, as the build script measured it."""
    with np.load(index_file("bovw")) as arrays:
        words, accuracy = arrays["scores"].T
    return pd.Series(accuracy, words.astype(int))


class _AnyBreed(Familiarity):
    """A visitor's pet is seldom of Oxford's 37 breeds, so the usual distance is measured with a breed left out."""

    def measure(self, model: Model) -> float:
        by_breed = replace(model.train, groups=breeds(model.train.names))
        return super().measure(Model(by_breed, model.encoder, model.metric))


def _encoded(features: str, words: int) -> tuple[Encoder, np.ndarray]:
    with np.load(index_file(features)) as arrays:
        if features == "bovw":
            return VisualWords.from_arrays(arrays), arrays["vectors"]
        if features == "pretrained":
            return Pretrained(places.pretrained()), arrays["vectors"].astype(np.float32)
        if words not in VOCABULARIES:
            raise InputError(f"The pet index has no vocabulary of {words} words. Choose one of: {VOCABULARIES}.")
        encoder = SiftWords(words, TEXTBOOK.seed)
        encoder.centres_ = arrays[f"centres{words}"]
        return encoder, as_shares(arrays[f"counts{words}"])


def load(settings: Settings) -> Problem:
    """Scoring needs no download. Only new photos under `pretrained` need its weights."""
    index, features = _index(), chosen_features(settings)
    encoder, vectors = _encoded(features, 5 if settings.words is None else settings.words)
    names, testable = index.index.to_numpy(str), (index.split == "test").to_numpy()
    tunable = ~testable if features == "pretrained" else index.tunable.to_numpy()  # The network was fitted on none.
    source = f"The embedded index of {len(index):,} Oxford-IIIT Pet photos, half cats and half dogs."
    dataset = Dataset(names, index.label.to_numpy(str), names, source, None, testable, tunable, vectors)
    return Problem(dataset, encoder, read_items, familiarity=familiarity() if features == "bovw" else _AnyBreed())
