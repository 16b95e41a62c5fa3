"""Encoders fitted on someone's own pictures."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

from knn_core import InputError, KNNClassifier
from knn_core.evaluation import cross_validate
from knn_core.files import File
from knn_core.photos import bovw
from knn_core.photos.bovw import VisualWords
from knn_core.photos.problem import photo_problem, read_photos
from knn_core.settings import Settings

SETTINGS = Settings(k=5, holdout=0.3)
NO_WEIGHTS = Path("unused")


@pytest.fixture(autouse=True)
def _small_samples(monkeypatch):
    monkeypatch.setattr(bovw, "_SAMPLE_PATCHES", 6000)


def drawing(kind, random):
    """Red rings, green rings or red boxes: shape alone can't tell all three apart, and nor can colour."""
    canvas = np.full((120, 160, 3), 200, np.uint8)
    colour = (20, 130, 20) if kind == "green rings" else (200, 40, 40)
    for x, y, size in random.integers((0, 0, 6), (160, 120, 20), (14, 3)).tolist():
        if kind == "red boxes":
            cv2.rectangle(canvas, (x - size, y - size), (x + size, y + size), colour, 2)
        else:
            cv2.circle(canvas, (x, y), size, colour, 2)
    return canvas


def as_files(contents):
    return [File(f"{n}.png", len(content), lambda content=content: content) for n, content in enumerate(contents)]


@pytest.fixture(scope="module")
def photos(saved):
    labels, random = ["red rings", "green rings", "red boxes"] * 40, np.random.default_rng(0)
    return read_photos(as_files([saved(drawing(kind, random)) for kind in labels]), labels, SETTINGS)[0]


def test_visual_words_learn_shape_and_colour_and_report_progress(photos):
    steps = []
    problem = photo_problem(photos, SETTINGS, NO_WEIGHTS, lambda share, doing: steps.append(doing))
    tested = problem.evaluate(SETTINGS)
    assert tested.score(5, "uniform").accuracy > 0.95
    assert tested.test.names.tolist() == photos.split(0.3, 0)[1].names.tolist()
    assert len(set(steps)) == 4
    steps.clear()
    found = problem.answer(tested.model, tested.model.train.items[:9]).neighbours
    assert found.indices[:, 0].tolist() == list(range(9))
    assert found.distances[:, 0].max() < 1e-3
    assert not steps


@pytest.mark.parametrize("features", ["sift", "bovw", "pretrained"])
def test_shuffled_labels_score_near_chance_everywhere(photos, request, features):
    weights = request.getfixturevalue("weights") if features == "pretrained" else NO_WEIGHTS
    some = photos.take(slice(48 if features == "pretrained" else None))
    shuffled = replace(some, labels=np.random.default_rng(1).permutation(some.labels))
    settings = replace(SETTINGS, features=features)
    tested = photo_problem(shuffled, settings, weights).evaluate(settings)
    assert tested.score(5, "uniform").accuracy < 0.65
    assert cross_validate(tested.model, 5).score(5, "uniform").accuracy < 0.65


def test_the_hold_out_has_no_effect_on_the_fit(photos):
    some = photos.take(slice(30))
    first = photo_problem(some, SETTINGS, NO_WEIGHTS).dataset
    swapped = replace(some, items=np.where(first.testable, photos.items[30:60], some.items))
    second = photo_problem(swapped, SETTINGS, NO_WEIGHTS).dataset
    np.testing.assert_allclose(first.vectors[~first.testable], second.vectors[~first.testable], atol=1e-4)


def test_identical_pictures_stay_together_and_bad_ones_are_named(photos, saved):
    contents = [*photos.items[:12], *photos.items[:12], b"", saved(np.zeros((9, 9), np.uint8))]
    twice, skipped = read_photos(as_files(contents), [*photos.labels[:12]] * 2 + ["a", "b"], SETTINGS)
    assert {name: why[:10] for name, why in skipped.items()} == {"24.png": "The file i", "25.png": "No texture"}
    dataset = photo_problem(twice, SETTINGS, NO_WEIGHTS).dataset
    for mask in dataset.testable, dataset.tunable:
        assert mask.any()
        assert (mask[:12] == mask[12:]).all()


def test_two_pictures_are_enough_to_predict_from(photos):
    settings = replace(SETTINGS, holdout=None)
    problem = photo_problem(photos.take([0, 1]), settings, NO_WEIGHTS)
    answers = problem.answer(problem.model(settings), photos.items[[0, 1]])
    assert answers.table(1, "uniform").prediction.tolist() == ["red rings", "green rings"]


def test_one_class_is_refused(photos):
    with pytest.raises(InputError, match="two classes"):
        photo_problem(photos.take([0, 3, 6]), SETTINGS, NO_WEIGHTS)


def test_visual_words_work_in_a_pipeline(photos):
    pipeline = make_pipeline(VisualWords(words=16), KNNClassifier(3)).fit(photos.items[:24], photos.labels[:24])
    assert pipeline.score(photos.items[24:48], photos.labels[24:48]) > 0.9
