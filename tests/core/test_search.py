"""The fast search and vote against a plain float64 one, written as the rules read."""

import math
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knn_core import KNNClassifier, KNNRegressor
from knn_core.distance import Metric
from knn_core.labels import Labels
from knn_core.search import Index

METRICS = [
    Metric("euclidean"),
    Metric("manhattan"),
    Metric("chebyshev"),
    Metric("minkowski", 1.5),
    Metric("minkowski", 3),
    Metric("minkowski", 9),
    Metric("cosine"),
    Metric("hamming"),
]
KINDS = {
    "normal": lambda random, shape: random.normal(size=shape),
    "float32": lambda random, shape: random.random(shape, np.float32),
    "grid": lambda random, shape: random.integers(-2, 3, shape).astype(float),
    "tenths": lambda random, shape: random.integers(0, 4, shape) / 10,
    "bits": lambda random, shape: random.integers(0, 2, shape, np.uint8),
    "float bits": lambda random, shape: random.integers(0, 2, shape).astype(float),
    "bytes": lambda random, shape: random.integers(0, 256, shape, np.uint8),
    "copies": lambda random, shape: random.normal(size=(6, shape[1]))[random.integers(0, 6, shape[0])],
    "offset": lambda random, shape: random.normal(size=shape) + np.eye(1, shape[1]) * 1e4,
    "uneven": lambda random, shape: random.normal(size=shape) * 10.0 ** random.integers(-1, 2, shape[1]),
    "huge": lambda random, shape: random.normal(size=shape) * 1e25,
    "tiny": lambda random, shape: random.normal(size=shape) * 1e-25,
    "outliers": lambda random, shape: (
        random.normal(size=shape) * np.where(random.random((shape[0], 1)) < 0.05, 1e21, 1)
    ),
}


def plain_distances(train, query, metric):
    train, query = train.astype(float), query.astype(float)
    gaps = np.abs(train - query)
    if metric.name == "hamming":
        return (gaps > 0).mean(axis=1)
    if metric.name == "cosine":
        lengths, length = np.linalg.norm(train, axis=1), np.linalg.norm(query)
        if length == 0:
            return (lengths > 0).astype(float)
        gaps = train / np.where(lengths > 0, lengths, 1)[:, None] - query / length
        halves = (gaps**2).sum(axis=1) / 2
        return np.where(lengths > 0, np.where(halves < 1e-28, 0, halves), 1)
    power = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}.get(metric.name, metric.p)
    return np.linalg.norm(gaps, power, axis=1)


def plain_ballots(distances, k, weights):
    kth = np.sort(distances)[k - 1]
    tied = np.abs(distances - kth) <= 1e-9 * kth
    closer = (distances < kth) & ~tied
    ballots = closer + tied * (k - closer.sum()) / tied.sum()
    if weights == "uniform":
        return ballots
    return ballots * (distances == 0) if distances.min() == 0 else ballots / distances


def plain_winner(distances, labels, ballots):
    totals = {name: ballots[labels == name].sum() for name in set(labels)}
    leaders = [name for name, total in totals.items() if math.isclose(total, max(totals.values()))]
    nearest = {name: distances[labels == name].min() for name in leaders}
    leaders = [name for name in leaders if math.isclose(nearest[name], min(nearest.values()))]
    return min(leaders, key=lambda name: (-Counter(labels)[name], name))


@st.composite
def problems(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows, columns = draw(st.sampled_from([1, 2, 9, 70, 400])), draw(st.sampled_from([1, 2, 3, 7, 20, 70]))
    values = KINDS[draw(st.sampled_from(sorted(KINDS)))](random, (rows + 7, columns))
    queries = np.concatenate([values[rows:], values[:2]])
    k, weights = draw(st.integers(1, min(rows, 30))), draw(st.sampled_from(["uniform", "distance"]))
    return values[:rows], random.choice(list("abc"), rows), queries, k, weights


def assert_equals_plain(train, labels, queries, k, weights, metric):
    found = Index(train, Labels.of(labels), metric).search(queries, k)
    vote = found.vote(k, weights)
    for row, query in enumerate(queries):
        distances = plain_distances(train, query, metric)
        np.testing.assert_allclose(found.distances[row], np.sort(distances)[:k], rtol=1e-9)
        np.testing.assert_allclose(found.distances[row], distances[found.indices[row]], rtol=1e-9)
        assert len(set(found.indices[row])) == k
        ballots = plain_ballots(distances, k, weights)
        np.testing.assert_allclose(vote.totals[row], [ballots[labels == c].sum() for c in np.unique(labels)], 1e-7)
        assert vote.prediction[row] == plain_winner(distances, labels, ballots)


@pytest.mark.parametrize("metric", METRICS, ids=str)
@given(problems())
def test_search_and_vote_equal_the_plain_ones(metric, problem):
    assert_equals_plain(*problem, metric)


@pytest.mark.parametrize("metric", METRICS, ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_data_across_tiles_and_threads(metric, kind, monkeypatch):
    monkeypatch.setattr("knn_core.search.sieve.TILE", 64)
    monkeypatch.setattr("knn_core.search.index._WORTH_A_THREAD", 0)
    random = np.random.default_rng(1)
    values = KINDS[kind](random, (1530, 24))
    assert_equals_plain(values[:1500], random.choice(list("abc"), 1500), values[1490:], 7, "uniform", metric)


@pytest.mark.parametrize("metric", METRICS, ids=str)
@pytest.mark.parametrize("train_kind", ["bits", "grid", "tiny", "float32"])
@pytest.mark.parametrize("query_kind", ["normal", "bytes", "huge"])
def test_queries_unlike_the_training_set(metric, train_kind, query_kind):
    random = np.random.default_rng(2)
    train, queries = KINDS[train_kind](random, (90, 40)), KINDS[query_kind](random, (5, 40))
    assert_equals_plain(train, random.choice(list("ab"), 90), queries, 4, "uniform", metric)


@pytest.mark.parametrize("metric", METRICS, ids=str)
@given(problems(), st.integers(0, 99))
def test_the_order_of_rows_and_columns_never_matters(metric, problem, seed):
    train, labels, queries, k, weights = problem
    random = np.random.default_rng(seed)
    rows, columns = random.permutation(len(train)), random.permutation(train.shape[1])
    one = KNNClassifier(k, weights, metric.name, metric.p).fit(train, labels)
    other = KNNClassifier(k, weights, metric.name, metric.p).fit(train[rows][:, columns], labels[rows])
    assert list(one.predict(queries)) == list(other.predict(queries[:, columns]))
    np.testing.assert_allclose(one.predict_proba(queries), other.predict_proba(queries[:, columns]), atol=1e-8)
    assert list(one.classes_[one.predict_proba(queries).argmax(axis=1)]) == list(one.predict(queries))


@given(problems(), st.booleans())
def test_one_deep_search_serves_every_smaller_k(problem, measured):
    train, labels, queries, depth, weights = problem
    values = np.random.default_rng(0).normal(size=len(train)) if measured else labels
    index = Index(train, Labels.of(values, measured), Metric())
    deep, ks = index.search(queries, depth), range(1, depth + 1)
    swept = deep.sweep(ks, weights)
    for k in ks:
        expected = index.search(queries, k).vote(k, weights).winner
        np.testing.assert_allclose(deep.vote(k, weights).winner, expected, atol=1e-9)
        np.testing.assert_allclose(deep.first(k).vote(k, weights).winner, expected, atol=1e-9)
        np.testing.assert_allclose(deep.first(k).vote(k, weights).totals, deep.vote(k, weights).totals, atol=1e-9)
        np.testing.assert_allclose(swept[:, k - 1], expected, atol=1e-9)


@given(problems())
def test_regression_is_the_mean_of_the_same_ballots(problem):
    train, _, queries, k, weights = problem
    values = np.random.default_rng(0).normal(size=len(train))
    expected = [
        np.average(values, weights=plain_ballots(plain_distances(train, q, Metric()), k, weights)) for q in queries
    ]
    np.testing.assert_allclose(KNNRegressor(k, weights).fit(train, values).predict(queries), expected, atol=1e-8)


@given(problems())
def test_leave_one_out_equals_fitting_without_the_row(problem):
    train, labels, _, k, weights = problem
    if k < len(train):
        answers = KNNClassifier(k, weights).fit(train, labels).predict(None)
        for row in range(min(len(train), 12)):
            others = KNNClassifier(k, weights).fit(np.delete(train, row, 0), np.delete(labels, row))
            assert answers[row] == others.predict(train[row : row + 1])[0]


@pytest.mark.parametrize("metric", ["euclidean", "hamming"])
def test_memory_is_bounded_by_the_block_even_when_everything_ties(metric, monkeypatch):
    monkeypatch.setattr("knn_core.threads.CORES", 1)
    random = np.random.default_rng(0)
    train, queries = random.normal(size=(20_000, 20)), random.normal(size=(2_500, 20))
    model = KNNClassifier(metric=metric).fit(train, random.integers(0, 2, len(train)))
    tracemalloc.start()
    model.predict(queries)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(train) * len(queries) * 8 / 4
