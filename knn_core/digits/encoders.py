"""Two ways to turn (n, 32, 32) bitmaps into vectors."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from knn_core.digits.directions import edges_and_bends


class PixelEncoder(TransformerMixin, BaseEstimator):
    """The textbook's: the 1,024 pixels in a row."""

    def fit(self, bitmaps: np.ndarray, labels: np.ndarray | None = None) -> Self:
        return self

    def transform(self, bitmaps: np.ndarray) -> np.ndarray:
        return bitmaps.reshape(len(bitmaps), -1).astype(np.float32)


class StrokeEncoder(TransformerMixin, BaseEstimator):
    """Edges and bends of the straightened digit; with a ready-fitted `centre` and `projection`, a short vector."""

    def __init__(self, centre: np.ndarray | None = None, projection: np.ndarray | None = None) -> None:
        self.centre = centre
        self.projection = projection

    def fit(self, bitmaps: np.ndarray, labels: np.ndarray | None = None) -> Self:
        return self

    def transform(self, bitmaps: np.ndarray) -> np.ndarray:
        vectors = edges_and_bends(bitmaps)
        if self.projection is None:
            return vectors
        vectors = (vectors - self.centre) @ self.projection
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors.astype(np.float16).astype(np.float32)  # as they are stored, so a training digit finds itself
