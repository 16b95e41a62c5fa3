"""Bring numeric columns to a common scale."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

from knn_core.errors import InputError
from knn_core.settings import SCALINGS


class Scaler(TransformerMixin, BaseEstimator):
    """ "none", "min-max" or "z-score". When scaling, a column that is constant in training adds to no distance."""

    def __init__(self, scaling: str = "z-score") -> None:
        self.scaling = scaling

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        if self.scaling not in SCALINGS:
            raise InputError(f"There is no scaling {self.scaling!r}. Choose one of: {', '.join(SCALINGS)}.")
        values = np.asarray(X, dtype=np.float64)
        span = np.ptp(values, axis=0)
        if self.scaling == "none":
            self.offset_, self.scale_ = np.zeros_like(span), np.ones_like(span)
        elif self.scaling == "min-max":
            self.offset_, self.scale_ = values.min(axis=0), np.where(span > 0, span, np.inf)
        else:
            self.offset_, self.scale_ = values.mean(axis=0), np.where(span > 0, values.std(axis=0), np.inf)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        return (np.asarray(X, dtype=np.float64) - self.offset_) / self.scale_
