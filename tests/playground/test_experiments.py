import numpy as np
import pytest

from knn_core import KNNClassifier, KNNRegressor
from knn_core.distance import Metric
from knn_core.model import Model
from knn_core.playground import curves, experiments
from knn_core.playground.regression import POINTS, XS, Regression
from knn_core.playground.sets import Recipe, as_dataset
from knn_core.tables.scaling import Scaler


def test_stretching_hurts_and_scaling_undoes_it():
    (plain, rescaled), (stretched, scaled_back) = experiments.stretch(1), experiments.stretch(1000)
    assert stretched.score.accuracy < plain.score.accuracy - 0.15
    assert scaled_back.score == rescaled.score
    assert scaled_back.score.accuracy > 0.95


def test_noise_columns_bring_accuracy_to_chance_and_distances_together():
    trials = [experiments.noise_columns(count) for count in (0, 10, 1000)]
    accuracies = [trial.score.accuracy for trial in trials]
    ratios = [experiments.nearest_over_farthest(trial) for trial in trials]
    assert accuracies[0] > 0.95 > accuracies[1] > 0.6 > accuracies[2]
    assert ratios[0] < 0.1 < ratios[1] < 0.85 < ratios[2]


def test_a_large_k_erases_a_rare_class_but_not_a_common_one():
    small, large = experiments.rare_class(12)
    assert large.recall("B") == 0
    assert large.score.accuracy == large.score.baseline > 0.9
    assert small.recall("B") > 0.5
    assert experiments.rare_class(100)[1].recall("B") > 0.9


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_error_curves_are_the_classifiers(weights):
    recipe = Recipe(points=60)
    train, test = as_dataset(*recipe.draw()), as_dataset(*recipe.draw(held_out=True))
    model = Model(train, Scaler("none"), Metric())
    tested = curves.evaluations(model, test) | curves.evaluations(model, None)
    asked = {curves.TRAINING: train.items, curves.HOLD_OUT: test.items, curves.LEFT_OUT: None}
    for name, items in asked.items():
        curve = curves.error_curve(tested[name], weights)
        assert (curve.index[0], curve.index[-1]) == (1, 59 if items is None else 60)
        for k in curve.index[::4]:
            predicted = KNNClassifier(k, weights).fit(train.items, train.labels).predict(items)
            assert curve[k] == pytest.approx(np.mean(predicted != tested[name].test.labels))


def test_the_regression_curve_runs_from_every_point_to_their_mean():
    fitted = Regression.search(0.6)
    train = fitted.tested.model.train
    assert fitted.curve(1, "uniform")[np.searchsorted(XS, train.items[:, 0])] == pytest.approx(train.labels)
    assert fitted.curve(POINTS, "uniform") == pytest.approx(train.labels.mean())
    regressor = KNNRegressor(7, "distance").fit(train.items, train.labels)
    assert fitted.curve(7, "distance") == pytest.approx(regressor.predict(XS[:, None]))
