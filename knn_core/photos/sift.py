"""The textbook's bag of words: SIFT at detected keypoints, k-means, and the share of each word."""

from typing import Self

import cv2
import numpy as np
from scipy.cluster.vq import kmeans, vq
from sklearn.base import BaseEstimator, TransformerMixin

from knn_core.errors import InputError
from knn_core.photos.form import NO_TEXTURE, SIDE, Photos, Progress, each
from knn_core.photos.reading import read_picture

_SAMPLE = 20_000  # Descriptors to cluster.


def keypoints(photo: bytes) -> tuple[np.ndarray, np.ndarray]:
    """Places (n, 3), as x, y and width in shares of the side, and descriptors (n, 128) uint8. There may be none."""
    found, descriptors = cv2.SIFT.create().detectAndCompute(cv2.cvtColor(read_picture(photo), cv2.COLOR_RGB2GRAY), None)
    places = np.array([(*point.pt, point.size) for point in found]).reshape(-1, 3) / SIDE
    return places, (descriptors if found else np.empty((0, 128))).astype(np.uint8)


class SiftWords(TransformerMixin, BaseEstimator):
    """Photos in the stored form to histograms that add up to 1. A photo with no keypoint is refused."""

    def __init__(self, words: int = 5, seed: int = 21, progress: Progress | None = None) -> None:
        self.words, self.seed, self.progress = words, seed, progress

    def fit(self, photos: Photos, labels: object = None) -> Self:
        return self.learn(self.describe(photos))

    def fit_transform(self, photos: Photos, labels: object = None) -> np.ndarray:
        described = self.describe(photos)
        return self.learn(described).histograms(described)

    def transform(self, photos: Photos) -> np.ndarray:
        return self.histograms(self.describe(photos))

    def describe(self, photos: Photos) -> list[np.ndarray]:
        return list(each(lambda photo: keypoints(photo)[1], photos, self.progress, "Finding keypoints"))

    def learn(self, described: list[np.ndarray]) -> Self:
        sample = np.concatenate(described)
        if len(sample) < self.words:
            raise InputError(f"The photos have only {len(sample)} keypoints. Use fewer words, or more photos.")
        sample = sample[np.random.default_rng(self.seed).permutation(len(sample))[:_SAMPLE]].astype(np.float32)
        # The recipe restarts 20 times. Larger vocabularies vary less from one start to the next, and cost more.
        self.centres_ = kmeans(sample, self.words, iter=max(1, min(20, 100 // self.words)), rng=self.seed)[0]
        return self

    def assign(self, descriptors: np.ndarray) -> np.ndarray:
        """(n,) the nearest word to each descriptor."""
        if not len(descriptors):
            raise InputError(NO_TEXTURE)
        return vq(descriptors.astype(np.float32), self.centres_)[0]

    def counts(self, described: list[np.ndarray]) -> np.ndarray:
        return np.stack([np.bincount(self.assign(photo), minlength=len(self.centres_)) for photo in described])

    def histograms(self, described: list[np.ndarray]) -> np.ndarray:
        return as_shares(self.counts(described))


def as_shares(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(axis=1, keepdims=True)
