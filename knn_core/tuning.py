"""Questions that cross-validation answers: the best settings, the columns that matter, and doubtful labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from knn_core.dataset import Dataset
from knn_core.evaluation import Evaluation, cross_validate
from knn_core.model import Model
from knn_core.problem import Problem
from knn_core.settings import MAX_K, WEIGHTS, Settings
from knn_core.tables.encoder import SCALINGS, TableEncoder

Progress = Callable[[float], object]
"""Told the share of the work that is done. It may raise to stop the work."""

METRICS = ("euclidean", "manhattan", "cosine")
DOUBT = 0.3  # A label with less of its neighbours' vote than this is doubtful.
QUERIES = 1500  # The most training rows that each candidate is scored on.
SHUFFLES = 40_000  # The most rows to search for when measuring importance.


def rescaled(problem: Problem, settings: Settings) -> Problem:
    """The problem under `settings.scaling`, if it is a table's."""
    if settings.scaling and isinstance(problem.encoder, TableEncoder):
        return replace(problem, encoder=TableEncoder(settings.scaling))
    return problem


def best_settings(
    problem: Problem, train: Dataset, settings: Settings, progress: Progress | None = None
) -> pd.DataFrame:
    """Cross-validate on `train` alone. One row for each scaling, metric and weighting with its best k, the best first.

    The last column is "accuracy" or "mae". Among equals, the earlier and so more usual choice comes first.
    """
    scalings: Sequence[str | None] = SCALINGS if isinstance(problem.encoder, TableEncoder) else [None]
    candidates, rows = list(product(scalings, METRICS)), []
    for done, (scaling, metric) in enumerate(candidates):
        if progress:
            progress(done / len(candidates))
        trial = replace(settings, scaling=scaling, metric=metric)
        checked = cross_validate(rescaled(problem, trial).model(trial, train), MAX_K, settings.seed, limit=QUERIES)
        for weights in WEIGHTS:
            k, curve = checked.best_k(weights), checked.curve(weights)
            rows.append({"scaling": scaling, "metric": metric, "weights": weights, "k": k, curve.name: curve[k]})
    found = pd.DataFrame(rows).dropna(axis=1)
    return found.sort_values(found.columns[-1], ascending=train.measured, kind="stable", ignore_index=True)


def importance(model: Model, k: int, weights: str, seed: int = 0, progress: Progress | None = None) -> pd.Series:
    """For each column of a table, the accuracy lost, or the error gained, when its values are shuffled; largest first.

    It is cross-validated on the training rows, so choosing columns by it doesn't spoil the hold-out.
    """
    train, names, random = model.train, model.encoder.weights_.index, np.random.default_rng(seed)
    budget = int(np.clip(SHUFFLES // len(names), 50, 3000))
    folds = train.folds(5, seed, limit=budget)
    asked = sum(len(queries) for _, queries in folds)
    repeats, harm = max(1, budget // asked), np.zeros(len(names))
    for number, (rows, queries) in enumerate(folds):
        fold, test = Model(train.take(rows), model.encoder, model.metric), train.take(np.tile(queries, repeats))
        vectors = fold.encode(test.items)
        before = _loss(fold, vectors, test.labels, k, weights)
        for position, name in enumerate(names):
            if progress:
                progress((number + position / len(names)) / len(folds))
            shuffled, encoder = vectors.copy(), fold.encoder
            dimensions = np.flatnonzero(encoder.owners_ == encoder.weights_.index.get_loc(name))
            shuffled[:, dimensions] = fold.vectors[np.ix_(random.integers(len(rows), size=len(test)), dimensions)]
            harm[position] += _loss(fold, encoder.add_trend(shuffled), test.labels, k, weights) - before
    return pd.Series(harm / (asked * repeats), names).sort_values(ascending=False, kind="stable")


def _loss(model: Model, vectors: np.ndarray, labels: np.ndarray, k: int, weights: str) -> float:
    k = min(k, len(model.train))
    answers = model.neighbours(None, k, vectors).vote(k, weights).prediction
    return float(np.sum(np.abs(answers - labels) if model.train.measured else answers != labels))


def check_labels(problem: Problem, settings: Settings, progress: Progress | None = None) -> Evaluation:
    """The neighbours of every item, held out or not, each from a model that never saw its label."""
    data = problem.dataset
    if data.testable is not None and data.tunable is not None:  # Only the reserves are new to a ready-fitted encoder.
        data = replace(data, tunable=data.testable | data.tunable)
    return cross_validate(problem.model(settings, data), MAX_K, settings.seed, progress=progress)


def doubtful_labels(checked: Evaluation, k: int) -> pd.DataFrame:
    """Tested items whose own class gets under `DOUBT` of their k neighbours' votes, the most doubtful first.

    Indexed by row of `checked.test`, with the item's name and label, the neighbours' answer and the label's share.
    """
    vote, test = checked.neighbours.vote(min(k, checked.neighbours.depth)), checked.test
    own = pd.Index(checked.model.labels.classes).get_indexer(test.labels)
    share = np.where(own >= 0, vote.shares[np.arange(len(test)), own], 0)
    found = pd.DataFrame({"item": test.names, "label": test.labels, "neighbours say": vote.prediction, "agree": share})
    return found[(share < DOUBT) & (vote.prediction != test.labels)].sort_values("agree", kind="stable")
