"""Training error beside the error on unseen points, from k = 1 to all the points."""

import numpy as np
import pandas as pd

from knn_core.dataset import Dataset
from knn_core.evaluation import Evaluation, hold_out
from knn_core.model import Model

TRAINING, HOLD_OUT, LEFT_OUT = "Training", "Hold-out", "Leave-one-out"


def ladder(size: int, rungs: int = 40) -> list[int]:
    """Values of k from 1 to `size`: every small one, then ever wider steps."""
    return np.unique(np.geomspace(1, size, rungs).round().astype(int)).tolist()


def evaluations(model: Model, test: Dataset | None) -> dict[str, Evaluation]:
    """On the training points, each its own nearest neighbour; then on `test`, or with none, by leave-one-out."""
    size = len(model.train)
    found = {TRAINING: hold_out(model, model.train, size)}
    if test is not None:
        found[HOLD_OUT] = hold_out(model, test, size)
    elif size > 1:
        found[LEFT_OUT] = Evaluation(model, model.train, found[TRAINING].neighbours.without(np.arange(size)))
    return found


def error_curve(tested: Evaluation, weights: str) -> pd.Series:
    """The share of wrong answers, indexed by the k of a `ladder`."""
    return 1 - tested.curve(weights, ladder(tested.neighbours.depth))
