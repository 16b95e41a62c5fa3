import csv
import io
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest
from sklearn.datasets import load_digits

from benchmarks import digits as benchmark
from benchmarks import digits_sets
from knn_core.catalogue import digits, places
from knn_core.digits.bitmaps import write_bitmap
from knn_core.digits.corrections import Corrections, corrected
from knn_core.digits.reading import from_picture
from knn_core.errors import InputError
from knn_core.files import File, list_files
from knn_ui.cli import main


def test_the_textbook_makes_10_errors_in_946(downloaded):
    tested = digits.load(digits.TEXTBOOK).evaluate(digits.TEXTBOOK, 3)
    assert (len(tested.model.train), len(tested.test), len(tested.mistakes(3, "uniform"))) == (1934, 946, 10)


def test_only_the_textbook_preset_uses_the_books_digits(downloaded):
    assert digits.load(digits.DEFAULTS).dataset is digits.embedded().dataset
    strokes = digits.load(replace(digits.TEXTBOOK, features="strokes"))
    assert len(strokes.dataset) == 2880
    assert strokes.encoder.projection is None


def test_without_the_download_the_textbook_preset_says_so():
    problem = digits.load(digits.TEXTBOOK)
    assert "not downloaded" in problem.dataset.source
    assert problem.encoder.transform(problem.dataset.items[:1]).shape == (1, 1024)


def test_the_embedded_set_is_small_and_holds_no_optical_test_digit():
    dataset = digits.embedded().dataset
    assert (places.EMBEDDED / "digits.npz").stat().st_size < 8e6
    assert len(dataset) == 5000 + 7494 + 3823
    assert not (dataset.testable & dataset.tunable).any()
    counts = dataset.items.reshape(-1, 8, 4, 8, 4).sum(axis=(2, 4), dtype=np.uint8)
    assert not set(map(bytes, counts)) & set(map(bytes, load_digits().data.astype(np.uint8)))


def test_the_stored_vectors_are_the_encoders(model):
    assert np.abs(model.encode(model.train.items[::100]) - model.vectors[::100]).max() < 1e-3


def test_the_hold_out_is_read_and_rarely_flagged(problem):
    tested = problem.evaluate(digits.DEFAULTS)
    assert tested.score(digits.DEFAULTS.k, "uniform").accuracy > 0.985
    assert problem.familiarity.flags(tested.model, tested.test.vectors, tested.neighbours).mean() <= 0.02


@pytest.mark.parametrize("features", digits.FEATURES)
def test_shuffled_labels_score_near_chance(features):
    settings = replace(digits.DEFAULTS, features=features, holdout=0.03)
    problem = digits.load(settings)
    shuffled = replace(problem.dataset, labels=np.random.default_rng(0).permutation(problem.dataset.labels))
    assert replace(problem, dataset=shuffled).evaluate(settings, 5).score(5, "uniform").accuracy < 0.15


@pytest.mark.parametrize(("settings", "least"), [(digits.DEFAULTS, 0.98), (benchmark.PIXELS, 0.85)])
def test_pen_digits_drawn_on_a_canvas(shared, settings, least):
    readings, labels = benchmark.read(islice(digits_sets.pen_digits(shared), 400))
    assert (benchmark.answers(np.concatenate(readings), settings)[0] == labels).mean() >= least


def test_unknown_features_are_refused():
    with pytest.raises(InputError, match="strokes or pixels"):
        digits.load(replace(digits.DEFAULTS, features="bovw"))


def test_a_correction_is_a_neighbour_of_the_next_such_drawing(problem, model, draw):
    first, second = (from_picture(draw("7 with a hook", size=size), digits.strangeness).bitmaps for size in (200, 150))
    mine = Corrections()
    mine.add(first, ["4"])
    mine.add(first, ["9"])
    own_problem, own_model = corrected(problem, model, mine.dataset())
    nearest = own_problem.answer(own_model, second).neighbours.indices[0, 0]
    assert (own_model.train.names[nearest], own_model.train.labels[nearest], len(mine)) == ("yours", "9", 1)
    assert own_problem.dataset is problem.dataset
    assert len(model.train) == len(own_model.train) - 1


def test_corrections_can_be_saved_restored_and_removed(model):
    mine, restored = Corrections(), Corrections()
    mine.add(model.train.items[:2], ["3", "8"])
    saved = mine.zipped()
    assert restored.add_files(list_files(File("corrections.zip", len(saved), lambda: saved))) == []
    assert restored.dataset().fingerprint == mine.dataset().fingerprint
    with pytest.raises(InputError, match="not a digit"):
        restored.add(model.train.items[2:4], ["1", "cat"])
    restored.remove(model.train.items[0])
    assert restored.dataset().labels.tolist() == ["8"]


def test_the_map_puts_a_drawing_among_its_class(draw):
    known = digits.embedded()
    place = digits.locate(from_picture(draw("6"), digits.strangeness).bitmaps)
    assert known.dataset.labels[np.linalg.norm(known.places - place, axis=1).argmin()] == "6"
    assert digits.locate(known.dataset.items[:5]) == pytest.approx(known.places[:5], abs=0.01)


def test_predict_gives_one_row_a_picture(tmp_path, draw, capsys):
    cv2.imwrite(str(tmp_path / "a.png"), 255 - draw("3"))
    cv2.imwrite(str(tmp_path / "b.jpg"), draw("0", "4 open", "2", size=90, pen=6, at=(15, 90)))
    (tmp_path / "c.txt").write_text(write_bitmap(from_picture(draw("8"), digits.strangeness).bitmaps[0]))
    (tmp_path / "d.jpg").write_text("Not a picture")
    cv2.imwrite(str(tmp_path / "e.png"), draw())
    assert main(["predict", "digits", str(tmp_path)]) == 0
    printed = capsys.readouterr()
    assert [row["prediction"] for row in csv.DictReader(io.StringIO(printed.out))] == ["3", "042", "8", "", ""]
    assert len(printed.err.splitlines()) == 2
