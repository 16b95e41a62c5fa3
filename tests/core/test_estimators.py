import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, LeaveOneOut, ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from knn_core import InputError, KNNClassifier, KNNRegressor, sweep_k
from knn_core.search import Index

X, y = load_iris(return_X_y=True)


@pytest.mark.parametrize(
    "estimator", [KNNClassifier(), KNNClassifier(3, "distance", "cosine"), KNNRegressor()], ids=str
)
def test_scikit_learn_accepts_the_estimators(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert len(results) > 40
    assert {result["status"] for result in results} <= {"passed", "skipped"}


def test_a_pipeline_can_be_grid_searched():
    grid = {"knnclassifier__n_neighbors": [5, 110], "knnclassifier__metric": ["euclidean", "manhattan"]}
    search = GridSearchCV(make_pipeline(StandardScaler(), KNNClassifier()), grid).fit(X, y)
    assert search.best_params_["knnclassifier__n_neighbors"] == 5
    assert search.best_score_ > 0.94


@pytest.mark.parametrize("cv", [5, "loo", ShuffleSplit(3, random_state=0)], ids=str)
def test_the_sweep_equals_a_grid_search(cv):
    ks = [8, 1, 2, 30]
    grid = GridSearchCV(KNNClassifier(), {"n_neighbors": ks}, cv=LeaveOneOut() if cv == "loo" else cv).fit(X, y)
    swept = sweep_k(X, y, ks, cv=cv)
    assert swept.index.tolist() == ks
    np.testing.assert_allclose(swept.accuracy, grid.cv_results_["mean_test_score"])


def test_the_sweep_searches_once_a_fold(monkeypatch):
    searches, search = [], Index.search
    monkeypatch.setattr(Index, "search", lambda *arguments: searches.append(1) or search(*arguments))
    sweep_k(X, y, range(1, 51))
    assert len(searches) == 5


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: KNNClassifier(0).fit(X, y), "at least 1"),
        (lambda: KNNClassifier(2.5).fit(X, y), "whole number"),
        (lambda: KNNClassifier(metric="taxi").fit(X, y), "no metric 'taxi'"),
        (lambda: KNNClassifier(weights="loud").fit(X, y), "weighting 'loud'"),
        (lambda: KNNClassifier(metric="minkowski", p=0).fit(X, y), "at least 1"),
        (lambda: KNNClassifier().fit(X * np.nan, y), "NaN"),
        (lambda: KNNClassifier().fit(X, X[:, 0]), "KNNRegressor"),
        (lambda: KNNClassifier(1).fit(X[:2], np.array(["a", None])), "gaps"),
        (lambda: KNNClassifier(1).fit(X[:2], [0, np.nan]), "NaN"),
        (lambda: KNNClassifier().fit(X, y).predict(X[:, :2]), "2 features"),
        (lambda: KNNRegressor(1).fit(X[:2], ["a", "b"]), "number"),
        (lambda: sweep_k(X, y, [121]), "k = 121.*120"),
        (lambda: sweep_k(X, y, []), "no k"),
        (lambda: sweep_k(X, y, [1], cv="many"), "cv"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
