"""The search and the vote as scikit-learn estimators."""

from typing import Any, Self, TypeGuard

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from knn_core.distance import TIE, Metric
from knn_core.errors import InputError
from knn_core.labels import Labels
from knn_core.neighbours import Neighbours
from knn_core.search import Index
from knn_core.vote import Vote, check_k, check_weights


def class_labels(y: np.ndarray) -> Labels:
    try:
        labels = Labels.of(y)
    except TypeError as error:
        raise InputError("The labels mix text with numbers or gaps. Give every row a label of one type.") from error
    if y.dtype.kind not in "iubU" and type_of_target(labels.classes, input_name="y") not in ("binary", "multiclass"):
        raise InputError("Unknown label type: continuous or mixed. Give classes, or use KNNRegressor for measurements.")
    return labels


def _plain(values: object, dimensions: int, kinds: str = "fiub") -> TypeGuard[np.ndarray]:
    """An array that needs no validation, which would take longer than a small search."""
    return type(values) is np.ndarray and values.ndim == dimensions and values.dtype.kind in kinds and values.size > 0


class _KNN(BaseEstimator):
    def __init__(self, n_neighbors: int = 5, weights: str = "uniform", metric: str = "euclidean", p: float = 2) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.metric = metric
        self.p = p

    def _validated(self, *data: Any, **options: Any) -> Any:
        try:
            return validate_data(self, *data, ensure_all_finite=False, **options)  # The index checks for NaN.
        except ValueError as error:
            raise InputError(str(error)) from error

    def _fit(self, X: np.ndarray, labels: Labels) -> Self:
        check_k(self.n_neighbors, np.iinfo(np.intp).max)
        check_weights(self.weights)
        self._index = Index(X, labels, Metric(self.metric, self.p))
        self._vectors, self.n_samples_fit_ = X, len(X)
        return self

    def _search(self, X: ArrayLike | None, k: int) -> Neighbours:
        if not hasattr(self, "_index"):
            check_is_fitted(self, "_index")
        if X is None:
            check_k(k, self.n_samples_fit_ - 1)
            return self._index.search(self._vectors, k + 1).without(np.arange(self.n_samples_fit_))
        if not _plain(X, 2) or X.shape[1] != self.n_features_in_ or hasattr(self, "feature_names_in_"):
            X = self._validated(X, reset=False)
        return self._index.search(np.asarray(X), k)

    def _vote(self, X: ArrayLike | None) -> Vote:
        return self._search(X, self.n_neighbors).vote(self.n_neighbors, self.weights)

    def kneighbors(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[np.ndarray, np.ndarray] | np.ndarray:
        """Distances and training indices, each (n_queries, k), nearest first.

        With no `X`, the neighbours of each training row other than itself. Of the rows tied at the k-th distance,
        only enough to make k are listed, though all of them vote.
        """
        found = self._search(X, self.n_neighbors if n_neighbors is None else n_neighbors)
        return (found.distances, found.indices) if return_distance else found.indices

    def predict(self, X: ArrayLike | None) -> np.ndarray:
        """One answer for each row of `X` (n_queries, n_features); with None, by leave-one-out."""
        return self._vote(X).prediction


class KNNClassifier(ClassifierMixin, _KNN):
    """Exact k-nearest-neighbour classification, whose answers don't depend on the order of rows or columns.

    Parameters
    ----------
    n_neighbors : how many neighbours vote. Rows tied at the last distance share the remaining votes.
    weights : "uniform", or "distance" for 1/distance, where exact matches decide alone.
    metric : "euclidean", "manhattan", "chebyshev", "minkowski", "cosine" or "hamming".
    p : Minkowski's power, at least 1. The other metrics don't use it.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """`X` is (n_samples, n_features) and `y` is (n_samples,)."""
        if _plain(X, 2) and _plain(y, 1, "iubU") and len(X) == len(y) and not hasattr(self, "feature_names_in_"):
            vectors, values, self.n_features_in_ = X, y, X.shape[1]
        else:
            vectors, values = self._validated(X, y)
        labels = class_labels(values)
        self.classes_ = labels.classes
        return self._fit(vectors, labels)

    def predict_proba(self, X: ArrayLike | None) -> np.ndarray:
        """Shares of the vote (n_queries, n_classes). A tie's winner is lifted by a hair, so that argmax finds it."""
        vote = self._vote(X)
        shares, tied = vote.shares, vote.settled.nonzero()[0]
        shares[tied, vote.winner[tied]] = shares[tied].max(axis=1) * (1 + TIE * 1e-6)
        return shares


class KNNRegressor(RegressorMixin, _KNN):
    """The weighted mean of the neighbours' values, with the parameters and the rules of `KNNClassifier`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """`X` is (n_samples, n_features) and `y` is (n_samples,)."""
        vectors, values = self._validated(X, y, y_numeric=True)
        if values.dtype.kind not in "fiub" or not np.isfinite(values).all():
            raise InputError("Regression needs a finite number as every label. Use KNNClassifier for classes.")
        return self._fit(vectors, Labels.of(values, measured=True))
