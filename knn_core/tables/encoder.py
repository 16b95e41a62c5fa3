"""Turn rows of numbers, dates, categories and gaps into vectors."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

from knn_core import settings
from knn_core.errors import InputError
from knn_core.tables.scaling import Scaler
from knn_core.tables.trend import learn_trend
from knn_core.tables.values import spelling_key
from knn_core.tables.weights import learn_weights

SCALINGS = ("learned", *reversed(settings.SCALINGS))
MAX_LEVELS = 50  # The commonest values of a category get a dimension each. The rest, and unseen ones, share the origin.
LEVEL_CELLS = 100_000_000  # A very long table keeps fewer, so that its vectors fit in memory.
WEIGHT_ROWS, TREND_ROWS = 2500, 10_000  # The most rows that each is learned from.
LEARNING_CELLS = 1_500_000
_BLOCK = 4096


class TableEncoder(TransformerMixin, BaseEstimator):
    """A transformer for DataFrames. Gaps in numbers and dates take the median, and categories are one-hot.

    `scaling` is "none", "min-max", "z-score" or "learned". The last draws in long tails, takes z-scores, weighs each
    column by what it says about the labels, and adds a few dimensions along which the labels change most.
    Once fitted, `weights_` holds the weights by column name, and `owners_[i]` is the position in it of the column
    behind dimension i. The added dimensions come last and have no owner.
    """

    def __init__(self, scaling: str = "learned") -> None:
        self.scaling = scaling

    def fit(self, X: pd.DataFrame, y: ArrayLike | None = None) -> Self:
        if self.scaling not in SCALINGS:
            raise InputError(f"There is no scaling {self.scaling!r}. Choose one of: {', '.join(SCALINGS)}.")
        self.numeric_ = [name for name, kind in X.dtypes.items() if kind.kind in "iufM"]
        numbers = self._numbers(X)
        numbers[:, np.isnan(numbers).all(axis=0)] = 0
        self.medians_ = np.nanmedian(numbers, axis=0)
        self.spreads_ = np.nanmean(np.abs(numbers - self.medians_), axis=0)
        self.scaler_ = Scaler("z-score" if self.scaling == "learned" else self.scaling).fit(self._filled(numbers))
        text = X.columns.difference(self.numeric_, sort=False)
        most = int(np.clip(LEVEL_CELLS // (len(X) * max(1, len(text))), 5, MAX_LEVELS))
        self.levels_ = {name: _levels(X[name], most) for name in text}
        widths = [1] * len(self.numeric_) + [max(1, len(levels)) for levels in self.levels_.values()]
        self.owners_ = np.repeat(np.arange(len(widths)), widths)
        self.weights_ = pd.Series(1.0, index=[*self.numeric_, *text])
        self.trend_ = np.zeros((len(self.owners_), 0))
        if self.scaling == "learned" and y is not None:
            rows = _sample(X, np.asarray(y), int(np.clip(LEARNING_CELLS // len(self.owners_), 500, TREND_ROWS)))
            vectors, labels = self.transform(X.iloc[rows]), np.asarray(y)[rows]
            self.weights_[:] = learn_weights(vectors[:WEIGHT_ROWS], self.owners_, labels[:WEIGHT_ROWS])
            self.trend_ = learn_trend(vectors * self.weights_.to_numpy()[self.owners_], labels)
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        """Vectors (rows, dimensions). Columns are found by name."""
        if missing := [name for name in self.weights_.index if name not in X.columns]:
            raise InputError(f'The table has no column "{missing[0]}". Add it; its cells may be empty.')
        vectors, start = np.zeros((len(X), sum(self.trend_.shape))), len(self.numeric_)
        vectors[:, :start] = self.scaler_.transform(self._filled(self._numbers(X)))
        for name, levels in self.levels_.items():
            codes, keys = _keys(X[name])
            places = levels.get_indexer(keys)[codes]
            vectors[np.flatnonzero(places >= 0), start + places[places >= 0]] = 1
            start += max(1, len(levels))
        vectors[:, : len(self.owners_)] *= self.weights_.to_numpy()[self.owners_]
        return self.add_trend(vectors)

    def add_trend(self, vectors: np.ndarray) -> np.ndarray:
        """Work out the added dimensions from the others, in place."""
        owned = len(self.owners_)
        # A matrix product would round differently from batch to batch, and a row would then miss its own twin.
        for start in range(0, len(vectors) if self.trend_.size else 0, _BLOCK):
            block = vectors[start : start + _BLOCK]
            added = np.zeros((self.trend_.shape[1], len(block)))
            for values, factors in zip(block.T, self.trend_, strict=False):
                added += factors[:, None] * values
            block[:, owned:] = added.T
        return vectors

    def _numbers(self, X: pd.DataFrame) -> np.ndarray:
        """The numeric columns, with dates as days and NaN for gaps."""
        part = X[self.numeric_]
        for name in [name for name, kind in part.dtypes.items() if kind.kind == "M"]:
            # Not in nanoseconds, which reach only from 1677 to 2262.
            part[name] = (part[name].to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
        numbers = part.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
        numbers[np.isinf(numbers)] = np.nan
        return numbers

    def _filled(self, numbers: np.ndarray) -> np.ndarray:
        np.copyto(numbers, self.medians_, where=np.isnan(numbers))
        if self.scaling != "learned":
            return numbers
        # Straight near the median and logarithmic far from it, so that one huge value doesn't flatten the rest.
        numbers -= self.medians_
        numbers /= np.where(self.spreads_ > 0, 1.5 * self.spreads_, 1)
        return np.arcsinh(numbers, out=numbers)


def _keys(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """A code for each cell, and what each code spells. A gap is a value of its own."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    return codes, ["" if pd.isna(value) else spelling_key(str(value)) for value in distinct.tolist()]


def _levels(column: pd.Series, most: int) -> pd.Index:
    """The commonest values; none if the column is constant, so that it adds to no distance."""
    codes, keys = _keys(column)
    counts = pd.Series(np.bincount(codes), keys).groupby(level=0).sum().sort_values(ascending=False, kind="stable")
    return counts.index[: most if len(counts) > 1 else 0]


def _sample(X: pd.DataFrame, labels: np.ndarray, count: int) -> np.ndarray:
    """Distinct rows in a scrambled order that depends on what they hold, not on the order of rows or columns."""
    hashes = pd.util.hash_array(labels.astype(object))
    for _, column in X.items():
        hashes = hashes + pd.util.hash_array(pd.util.hash_pandas_object(column, index=False).to_numpy())
    return np.unique(hashes, return_index=True)[1][:count]
