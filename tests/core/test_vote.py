"""Small inputs that break other kNN tools."""

import numpy as np
import pytest

from knn_core import InputError, KNNClassifier, sweep_k
from knn_core.distance import Metric
from knn_core.labels import Labels
from knn_core.search import Index
from knn_core.tables.scaling import Scaler
from knn_core.vote import Settled


def vote(train, labels, query, k, weights="uniform"):
    index = Index(np.array(train, float), Labels.of(np.array(list(labels))), Metric())
    return index.search(np.array([query], float), k).vote(k, weights)


@pytest.mark.parametrize(("train", "labels"), [([[1, 0], [0, 1]], "ab"), ([[0, 1], [1, 0]], "ba")])
def test_equidistant_rows_tie_whatever_their_order(train, labels):
    result = vote(train, labels, [0, 0], 1)
    assert (result.prediction[0], result.settled[0]) == ("a", Settled.FIRST_NAME)
    assert result.shares.tolist() == [[0.5, 0.5]]


def test_a_tied_vote_goes_to_the_nearest_voter():
    result = vote([[1], [9]], "za", [0], 2)
    assert (result.prediction[0], result.settled[0]) == ("z", Settled.NEAREST_VOTER)


def test_then_to_the_larger_class():
    result = vote([[1], [-1], [50]], "azz", [0], 2)
    assert (result.prediction[0], result.settled[0]) == ("z", Settled.LARGER_CLASS)


def test_ties_share_the_remaining_votes():
    assert vote([[1], [2], [-2], [2], [7]], "abbca", [0], 2).totals[0] == pytest.approx([1, 2 / 3, 1 / 3])


def test_exact_matches_decide_alone_under_distance_weights():
    assert vote([[0], [1e-9], [1e-9]], "abb", [0], 3, "distance").shares.tolist() == [[1, 0]]


def test_an_unscaled_time_column_keeps_its_precision():
    rows = np.random.default_rng(0).random((100, 16))
    rows[:, 0] = 1.7e9 + np.arange(100)
    distances, indices = KNNClassifier(1).fit(rows, np.arange(100) % 2).kneighbors(rows)
    assert indices[:, 0].tolist() == list(range(100))
    assert not distances.any()


@pytest.mark.parametrize("columns", [1, 40])
def test_close_float32_values_are_not_equal(columns):
    train, query = np.zeros((2, 1, columns), np.float32)
    train[0, 0], query[0, 0] = 0.7125930, 0.7123166
    assert KNNClassifier(1).fit(train, [0]).kneighbors(query)[0][0, 0] == pytest.approx(0.000276, abs=1e-6)


def test_every_copy_shares_the_vote():
    random = np.random.default_rng(0)
    distinct, which, labels = random.normal(size=(12, 5)), random.integers(0, 12, 5000), random.integers(0, 3, 5000)
    expected = [np.bincount(labels[which == row]) / np.sum(which == row) for row in range(12)]
    for order in (np.arange(5000), random.permutation(5000)):
        shares = KNNClassifier(5).fit(distinct[which[order]], labels[order]).predict_proba(distinct)
        np.testing.assert_allclose(shares, expected)


def test_leave_one_out_drops_a_row_but_not_its_twins():
    rows, labels = [[0], [0], [0], [5], [5]], list("aabcc")
    model = KNNClassifier(1).fit(rows, labels)
    np.testing.assert_allclose(model.predict_proba(None)[:3], [[0.5, 0.5, 0], [0.5, 0.5, 0], [1, 0, 0]])
    assert sweep_k(rows, labels, [1], cv="loo").accuracy[1] == 0.8


def test_k_above_the_training_size_is_refused():
    rows = np.arange(384.0)[:, None]
    with pytest.raises(InputError, match=r"k = 401.*384"):
        KNNClassifier(401).fit(rows, np.arange(384) % 2).predict(rows)


@pytest.mark.parametrize("scaling", ["min-max", "z-score"])
def test_a_column_constant_in_training_adds_nothing(scaling):
    scaler = Scaler(scaling).fit([[0.1, 1], [0.1, 2], [0.1, 3]])
    assert scaler.transform([[0.1, 2], [99, 2]])[:, 0].tolist() == [0, 0]


def test_a_zero_vector_has_a_cosine_distance():
    model = KNNClassifier(2, metric="cosine").fit([[0, 0], [3, 4]], ["a", "b"])
    np.testing.assert_allclose(model.kneighbors([[0, 0], [6, 8]])[0], [[0, 1], [0, 1]])


def test_a_large_p_does_not_overflow():
    model = KNNClassifier(1, metric="minkowski", p=400).fit([[0, 0], [9e4, 9e4]], ["a", "b"])
    assert model.kneighbors([[1e3, 10]])[0][0, 0] == pytest.approx(1e3)
