from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_score, r2_score, recall_score

from knn_core import InputError, KNNClassifier
from knn_core.catalogue import dating
from knn_core.dataset import Dataset, fingerprint
from knn_core.distance import Metric
from knn_core.evaluation import cross_validate, leave_one_out
from knn_core.extended import Extended
from knn_core.model import Model
from knn_core.problem import Problem
from knn_core.scores import percent, wilson
from knn_core.settings import SCALINGS, Settings
from knn_core.tables.scaling import Scaler


def blobs(n=120, **more):
    random = np.random.default_rng(0)
    codes = np.arange(n) % 3
    items = random.normal(size=(n, 2)) + codes[:, None]
    return Dataset(items, np.array(list("abc"))[codes], np.arange(n).astype(str), **more)


@given(st.floats(0.05, 0.5), st.integers(0, 99))
def test_a_split_is_seeded_stratified_and_loses_nothing(holdout, seed):
    train, test = blobs().split(holdout, seed)
    assert sorted([*train.names, *test.names]) == sorted(blobs().names)
    assert 0 <= len(test) - holdout * 120 + 1e-6 <= 1
    assert np.ptp(np.unique(test.labels, return_counts=True)[1]) <= 1
    assert list(test.names) == list(blobs().split(holdout, seed)[1].names)


@given(st.floats(0.05, 0.9), st.integers(0, 99))
def test_groups_and_reserves_hold_in_every_split(holdout, seed):
    rows = np.arange(120)
    data = blobs(groups=rows % 60, testable=rows < 18, tunable=(rows >= 18) & (rows < 36))
    train, test = data.split(holdout, seed)
    assert test.testable.all()
    assert not set(train.groups) & set(test.groups)
    folds = train.folds(5, seed)
    assert sorted(np.concatenate([asked for _, asked in folds])) == list(np.flatnonzero(train.tunable))
    assert not any(set(train.groups[kept]) & set(train.groups[asked]) for kept, asked in folds)


def test_a_class_of_one_item_only_trains():
    data = blobs()
    data.labels[7] = "z"
    assert all("z" in data.split(0.5, seed)[0].labels for seed in range(10))


@given(st.integers(0, 999), st.integers(1, 59), st.integers(1, 30))
def test_an_extended_model_votes_as_one_fitted_on_everything(seed, cut, k):
    random = np.random.default_rng(seed)
    items, labels = random.integers(0, 3, (60, 2)).astype(float), random.choice(list("abcd"), 60)
    data = Dataset(items, labels, np.arange(60).astype(str))
    extended = Extended(Model(data.take(slice(cut)), Scaler("none"), Metric()), data.take(slice(cut, None)))
    ours, whole = (
        model.neighbours(items[:9], k).vote(k) for model in (extended, Model(data, Scaler("none"), Metric()))
    )
    np.testing.assert_allclose(ours.totals, whole.totals)
    assert list(ours.prediction) == list(whole.prediction)
    assert extended.train.items[[0, 59]].tolist() == items[[0, 59]].tolist()


def test_a_fingerprint_sees_every_value():
    pixels = np.zeros((1934, 1024), np.uint8)
    before = fingerprint(pixels)
    pixels[1000, 333] = 1
    assert fingerprint(pixels) != before
    assert fingerprint(pd.DataFrame({"a": [1]})) != fingerprint(pd.DataFrame({"b": [1]}))


def test_the_encoder_sees_only_training_items():
    tested = Problem(blobs(), Scaler("z-score"), None).evaluate(Settings())
    np.testing.assert_allclose(tested.model.encoder.offset_, tested.model.train.items.mean(axis=0))


@pytest.mark.parametrize("ready", [False, True])
def test_leave_one_out_and_cross_validation_equal_refitting(ready):
    data = blobs(30)
    data.labels[0] = "A"  # Missing from one fold's training part.
    data = replace(data, vectors=data.items if ready else None)
    model = Model(data, Scaler("none"), Metric())
    assert list(leave_one_out(model, 9).predictions(4, "uniform")) == list(
        KNNClassifier(4).fit(data.items, data.labels).predict(None)
    )
    answers = cross_validate(model, 9).predictions(4, "uniform")
    for kept, asked in data.folds(5, 0):
        expected = KNNClassifier(4).fit(data.items[kept], data.labels[kept]).predict(data.items[asked])
        assert list(answers[asked]) == list(expected)


def test_every_view_of_an_evaluation_agrees():
    tested = Problem(blobs(), Scaler(), None).evaluate(Settings(holdout=0.5))
    truth, answers = tested.test.labels, tested.predictions(4, "uniform")
    score, counts, table = tested.score(4, "uniform"), tested.confusion(4, "uniform"), tested.per_class(4, "uniform")
    assert score.accuracy == tested.curve("uniform")[4] == np.trace(counts) / 60
    assert score.errors == len(tested.mistakes(4, "uniform")) > 0
    assert score.baseline == pytest.approx(1 / 3)
    assert counts.loc["a", "b"] == len(tested.cell("a", "b", 4, "uniform")) > 0
    np.testing.assert_allclose(table.precision, precision_score(truth, answers, average=None))
    np.testing.assert_allclose(table.recall, recall_score(truth, answers, average=None))


def test_measurements_are_scored_beside_the_mean():
    data = blobs()
    tested = Problem(replace(data, labels=data.items.sum(axis=1)), Scaler(), None).evaluate(Settings())
    score = tested.score(5, "distance")
    assert score.r2 == pytest.approx(r2_score(tested.test.labels, tested.predictions(5, "distance")))
    assert score.mae == pytest.approx(tested.curve("distance")[5])
    assert score.mae < score.baseline / 3


def test_a_miss_is_never_rounded_to_a_full_score():
    assert [percent(share) for share in (1, 0.99981, 0.9996, 0.96)] == ["100.0%", "99.98%", "99.96%", "96.0%"]


def test_wilsons_interval():
    assert wilson(96, 100) == pytest.approx((0.9016, 0.9843), abs=1e-4)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_shuffled_labels_score_near_chance(scaling):
    settings = Settings(holdout=0.5, scaling=scaling, weights="distance")
    problem = dating.load(settings)
    labels = np.random.default_rng(0).permutation(problem.dataset.labels)
    tested = replace(problem, dataset=replace(problem.dataset, labels=labels)).evaluate(settings)
    for result in (tested, cross_validate(tested.model, 50)):
        assert result.curve("distance").between(0.25, 0.42).all()


def test_far_items_are_unfamiliar_and_usual_ones_are_not():
    problem = Problem(blobs(600), Scaler(), None)
    answers = problem.answer(problem.model(Settings()), np.array([[1.0, 1.0], [30.0, 0.0]]))
    assert list(answers.unfamiliar) == [False, True]


@pytest.mark.parametrize(("holdout", "seed"), [(0, 0), (1, 0), (np.nan, 0), (0.999, 0), (0.2, -1)])
def test_an_impossible_split_is_refused(holdout, seed):
    with pytest.raises(InputError):
        blobs().split(holdout, seed)
