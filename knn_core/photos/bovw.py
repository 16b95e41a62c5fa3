"""Visual words that work: dense patches of shape and colour, Fisher vectors, and a projection learned on the labels."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Self

import cv2
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from knn_core.familiarity import Familiarity
from knn_core.neighbours import Neighbours
from knn_core.photos.form import SIDE, Photos, Progress, each
from knn_core.photos.patches import COLOUR, SHAPE, Patches
from knn_core.photos.projection import learn_projection
from knn_core.photos.reading import read_picture
from knn_core.photos.vocabulary import Vocabulary

WORDS = 256
_KINDS = ((SHAPE, 64, 1, 1.0), (COLOUR, 32, 4, 0.3))  # Describer, axes kept, divisor of the words, weight.
_SAMPLE_PHOTOS, _SAMPLE_PATCHES = 400, 60_000


class VisualWords(TransformerMixin, BaseEstimator):
    """Photos in the stored form to short vectors. Fitting holds about 150 kB a photo in memory.

    The projection all but memorises the photos it is fitted on: judge it only on others.
    """

    def __init__(self, words: int = WORDS, seed: int = 0, progress: Progress | None = None) -> None:
        self.words, self.seed, self.progress = words, seed, progress

    def fit(self, photos: Photos, labels: np.ndarray, kinds: np.ndarray | None = None) -> Self:
        self.fit_transform(photos, labels, kinds)
        return self

    def fit_transform(self, photos: Photos, labels: np.ndarray, kinds: np.ndarray | None = None) -> np.ndarray:
        """`kinds` are optional finer labels, such as breeds."""
        self.vocabularies_ = self._learn_words(photos)
        length = sum(2 * vocabulary.centres.size for vocabulary in self.vocabularies_)
        described = each(self._fisher, photos, self.progress, "Describing the photos")
        vectors = np.fromiter(described, (np.float32, length), len(photos))
        if self.progress:
            self.progress(1.0, "Learning what tells the classes apart")
        self.classes_ = np.unique(labels)
        self.mean_, axes = learn_projection(vectors, np.asarray(labels), kinds, self.seed)
        self.axes_ = axes.astype(np.float16).astype(np.float32)  # As `to_arrays` keeps them.
        return vectors @ self.axes_

    def transform(self, photos: Photos) -> np.ndarray:
        def encode(photo: bytes) -> np.ndarray:
            return (self._fisher(photo) - self.mean_) @ self.axes_

        return np.stack(list(each(encode, photos, self.progress, "Encoding the photos")))

    def shape_words(self, photo: bytes) -> tuple[Patches, np.ndarray]:
        """A photo's patches of shape, and the word of each."""
        patches, vocabulary = SHAPE.describe(read_picture(photo)), self.vocabularies_[0]
        return patches, vocabulary.words(vocabulary.points(patches))

    def pull(self, photo: bytes, towards: str, against: str) -> np.ndarray:
        """(256, 256): how far each pixel moves the photo's vector towards one class's axis and off another's.

        Each patch's part is spread over its square, so the map adds up to the difference of those two coordinates.
        """
        first, second = np.searchsorted(self.classes_, [towards, against])
        direction, pixels = self.axes_[:, first] - self.axes_[:, second], read_picture(photo)
        parts = np.split(direction, [2 * self.vocabularies_[0].centres.size])
        corners = np.zeros((SIDE + 1, SIDE + 1))
        for (describer, _, _, weight), vocabulary, part in zip(_KINDS, self.vocabularies_, parts, strict=True):
            patches = describer.describe(pixels)
            left, top, right, bottom = boxes(patches.places, SIDE, SIDE).T
            density = vocabulary.credit(patches, weight * part) / ((right - left) * (bottom - top))
            for rows, columns, sign in (top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1):
                np.add.at(corners, (rows, columns), sign * density)
        return cv2.integral(corners)[1:-1, 1:-1] - self.mean_ @ direction / SIDE**2

    def to_arrays(self) -> dict[str, np.ndarray]:
        """The fitted state, for `numpy.savez`."""
        words = {
            f"{name}{n}": array for n, each_ in enumerate(self.vocabularies_) for name, array in vars(each_).items()
        }
        return {"classes": self.classes_, "mean": self.mean_, "axes": self.axes_.astype(np.float16), **words}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        encoder = cls(len(arrays["centres0"]))
        encoder.classes_, encoder.mean_ = arrays["classes"], arrays["mean"]
        encoder.axes_ = arrays["axes"].astype(np.float32)
        encoder.vocabularies_ = [
            Vocabulary(*(arrays[f"{field.name}{n}"] for field in fields(Vocabulary))) for n in range(len(_KINDS))
        ]
        return encoder

    def _learn_words(self, photos: Photos) -> list[Vocabulary]:
        chosen = np.random.default_rng(self.seed).permutation(len(photos))[:_SAMPLE_PHOTOS]

        def sample(row: int) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
            random, pixels, drawn = np.random.default_rng([self.seed, row]), read_picture(photos[row]), []
            for describer, _, divisor, _ in _KINDS:
                patches = describer.describe(pixels)
                odds = patches.weights.astype(float) + 1e-9
                rows = random.choice(len(odds), _SAMPLE_PATCHES // divisor // len(chosen), p=odds / odds.sum())
                drawn.append((patches.values[rows], patches.places[rows], patches.weights[rows]))
            return drawn

        by_kind = zip(*each(sample, chosen, self.progress, "Learning the words"), strict=True)
        samples = [Patches(*map(np.concatenate, zip(*drawn, strict=True))) for drawn in by_kind]
        return [
            Vocabulary.learn(patches, describer.mirror, depth, max(1, self.words // divisor), self.seed)
            for patches, (describer, depth, divisor, _) in zip(samples, _KINDS, strict=True)
        ]

    def _fisher(self, photo: bytes) -> np.ndarray:
        pixels, pairs = read_picture(photo), zip(_KINDS, self.vocabularies_, strict=True)
        return np.concatenate([weight * words.fisher(kind.describe(pixels)) for (kind, _, _, weight), words in pairs])


def familiarity() -> Familiarity:
    """Strange photos land between the classes, close to real ones, so distance can't flag them. The last axis can."""
    return Familiarity(_unlike_the_average)


def _unlike_the_average(vectors: np.ndarray, found: Neighbours) -> np.ndarray:
    return -vectors[:, -1]


def boxes(places: np.ndarray, width: int, height: int) -> np.ndarray:
    """(n, 4) the left, top, right and bottom pixels of patches' squares, on a picture of this size."""
    centres, half = places[:, :2], places[:, 2:] / 2
    return (np.hstack([centres - half, centres + half]).clip(0, 1) * [width, height, width, height]).round().astype(int)
