"""One search of the tested items, and every score that follows from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from knn_core import scores
from knn_core.dataset import Dataset, take_items
from knn_core.errors import InputError
from knn_core.model import Model
from knn_core.neighbours import Neighbours


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Row i of `neighbours` belongs to item i of `test`, and its indices point into `model.train`."""

    model: Model
    test: Dataset
    neighbours: Neighbours

    def predictions(self, k: int, weights: str) -> np.ndarray:
        return self.neighbours.first(k).vote(k, weights).prediction

    def score(self, k: int, weights: str) -> scores.Accuracy | scores.Fit:
        labels, predicted = self.model.labels, self.predictions(k, weights)
        if labels.classes is None:
            return scores.fit(self.test.labels, predicted, float(labels.codes.mean()))
        return scores.accuracy(self.test.labels, predicted, str(labels.classes[labels.sizes.argmax()]))

    def curve(self, weights: str, ks: Sequence[int] | None = None) -> pd.Series:
        """Accuracy, or mean absolute error, indexed by k. The series is named "accuracy" or "mae"."""
        ks = range(1, self.neighbours.depth + 1) if ks is None else ks
        classes, answers, truth = self.model.labels.classes, self.neighbours.sweep(ks, weights), self.test.labels
        if classes is None:
            name, values = "mae", np.abs(answers - truth[:, None])
        else:
            name, values = "accuracy", answers == pd.Index(classes).get_indexer(truth)[:, None]
        return pd.Series(values.mean(axis=0), pd.Index(ks, name="k"), name=name)

    def best_k(self, weights: str) -> int:
        """The smallest k with the best score. Suggest it only from `cross_validate`, never from a hold-out."""
        curve = self.curve(weights)
        return int(curve.idxmin() if self.test.measured else curve.idxmax())

    def confusion(self, k: int, weights: str) -> pd.DataFrame:
        """Counts, with a row for each true class and a column for each answer."""
        classes = np.union1d(self.model.train.labels, self.test.labels)
        counts = confusion_matrix(self.test.labels, self.predictions(k, weights), labels=classes)
        return pd.DataFrame(counts, pd.Index(classes, name="true"), pd.Index(classes, name="answer"))

    def per_class(self, k: int, weights: str) -> pd.DataFrame:
        """Precision, recall and the number tested. A ratio of nothing is NaN."""
        counts = self.confusion(k, weights)
        right, tested = np.diag(counts), counts.sum(axis=1)
        return pd.DataFrame({"precision": right / counts.sum(axis=0), "recall": right / tested, "tested": tested})

    def cell(self, true: str, answer: str, k: int, weights: str) -> np.ndarray:
        """The rows of `test` in one cell of the confusion matrix."""
        return np.flatnonzero((self.test.labels == true) & (self.predictions(k, weights) == answer))

    def mistakes(self, k: int, weights: str) -> np.ndarray:
        """The rows of `test` with a wrong answer; for measurements, all rows from the largest error down."""
        predicted = self.predictions(k, weights)
        if self.test.measured:
            return np.argsort(-np.abs(predicted - self.test.labels), kind="stable")
        return np.flatnonzero(predicted != self.test.labels)


def hold_out(model: Model, test: Dataset, depth: int) -> Evaluation:
    """Search for items that `model` never saw, as deep as `depth` or the training set allows."""
    return Evaluation(model, test, model.neighbours(test.items, min(depth, len(model.train)), test.vectors))


def cross_validate(
    model: Model,
    depth: int,
    seed: int = 0,
    folds: int = 5,
    limit: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> Evaluation:
    """Test the tunable training items, about `limit` at most, each on a model and encoder fitted without its fold."""
    train = model.train
    parts = train.folds(folds, seed, limit)
    depth = min(depth, *(len(rows) for rows, _ in parts))
    found: list[Neighbours] = []
    bare = train if train.vectors is None else replace(train, items=np.empty((len(train), 0)))  # Less to copy a fold.
    for rows, queries in parts:
        if progress:
            progress(len(found) / len(parts))
        fold = Model(bare.take(rows), model.encoder, model.metric)
        vectors = None if train.vectors is None else train.vectors[queries]
        found.append(fold.neighbours(take_items(train.items, queries), depth, vectors).within(model.labels, rows))
    asked = np.concatenate([queries for _, queries in parts])
    order = asked.argsort()
    return Evaluation(model, train.take(asked[order]), Neighbours.join(found).take(order))


def leave_one_out(model: Model, depth: int) -> Evaluation:
    """Test each training item on all the others."""
    train = model.train
    if len(train) < 2:
        raise InputError("One item can't be scored against the others. Add at least one more.")
    if train.vectors is None or train.groups is not None:  # An encoder must be fitted without the item.
        return cross_validate(model, depth, folds=len(train))
    found = model.neighbours(train.items, min(depth + 1, len(train)), train.vectors)
    return Evaluation(model, train, found.without(np.arange(len(train))))


def evaluate(model: Model, test: Dataset | None, depth: int) -> Evaluation:
    """Score on the hold-out, or by leave-one-out where there is none."""
    return leave_one_out(model, depth) if test is None else hold_out(model, test, depth)
