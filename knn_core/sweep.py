"""Cross-validated accuracy for many values of k, from one search a fold."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv
from sklearn.utils import check_X_y

from knn_core.distance import Metric
from knn_core.errors import InputError
from knn_core.estimators import class_labels
from knn_core.neighbours import Neighbours
from knn_core.search import Index
from knn_core.threads import in_parallel
from knn_core.vote import check_k

_SMALL = 1 << 21  # Values. Folds of a larger table fill the cores by themselves, and take turns to save memory.


def sweep_k(
    X: ArrayLike,
    y: ArrayLike,
    ks: Iterable[int],
    cv: Any = 5,
    *,
    weights: str = "uniform",
    metric: str = "euclidean",
    p: float = 2,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """A table indexed by k, whose "accuracy" is the mean over folds, as `GridSearchCV` gives for `KNNClassifier`.

    `X` is (n_samples, n_features) and `y` is (n_samples,). `cv` is a number of stratified folds, "loo" for
    leave-one-out, or a scikit-learn splitter, which is given `groups`.
    """
    ks, distance = list(ks), Metric(metric, p)
    if not ks:
        raise InputError("There is no k to try. Give at least one.")
    try:
        vectors, values = check_X_y(X, y, ensure_all_finite=False)
        labels = class_labels(values)
        alone = isinstance(cv, str) and cv == "loo"
        folds = [] if alone else list(check_cv(cv, labels.codes, classifier=True).split(vectors, labels.codes, groups))
    except ValueError as error:
        raise InputError(str(error)) from error
    for k in ks:
        check_k(k, min((len(train) for train, _ in folds), default=len(vectors) - 1))

    def accuracy(found: Neighbours, test: np.ndarray) -> np.ndarray:
        return (found.sweep(ks, weights) == labels.codes[test, None]).mean(axis=0)

    def score(fold: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        train, test = fold
        return accuracy(Index(vectors[train], labels.take(train), distance).search(vectors[test], max(ks)), test)

    if alone:
        rows = np.arange(len(vectors))
        scores = [accuracy(Index(vectors, labels, distance).search(vectors, max(ks) + 1).without(rows), rows)]
    else:
        scores = in_parallel(score, folds) if vectors.size < _SMALL else [score(fold) for fold in folds]
    return pd.DataFrame({"accuracy": np.mean(scores, axis=0)}, index=pd.Index(ks, name="k"))
