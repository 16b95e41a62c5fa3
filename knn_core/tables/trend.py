"""The directions in which the label changes, found by a ridge regression. Distance along them counts extra."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.linear_model import RidgeCV

MAX_DIRECTIONS = 30


def learn_trend(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A projection (dimensions, directions) whose output varies as much as `vectors`, or less if it predicts ill."""
    n, dimensions = vectors.shape
    measured = labels.dtype.kind == "f"
    targets = rankdata(labels)[:, None] if measured else pd.get_dummies(labels).to_numpy(np.float64)
    if n < 10 or dimensions < 2 or not targets.var(axis=0).any() or not vectors.var(axis=0).any():
        return np.zeros((dimensions, 0))
    ridge = RidgeCV(n * np.logspace(-3, 1, 7)).fit(vectors, targets)
    explained = 1 + ridge.best_score_ / targets.var(axis=0).mean()  # R², with each row left out in turn.
    if explained <= 0:
        return np.zeros((dimensions, 0))
    # The same distances in fewer numbers: the scores of c classes span at most c - 1 directions.
    axes, lengths, _ = np.linalg.svd(ridge.coef_.reshape(-1, dimensions).T, full_matrices=False)
    projection = (axes * lengths)[:, : min(MAX_DIRECTIONS, max(1, targets.shape[1] - 1))]
    balance = vectors.var(axis=0).sum() / (vectors @ projection).var(axis=0).sum()
    return projection * np.sqrt(balance * min(1, 4 * explained))
