"""The embedded index and its three encoders."""

import csv
import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from knn_core import InputError
from knn_core.catalogue import pets
from knn_core.evaluation import cross_validate
from knn_core.files import as_file
from knn_core.photos.form import as_items, stored_form
from knn_core.photos.pretrained import Pretrained
from knn_core.photos.reading import read_picture
from knn_ui.cli import main

FEATURES = ["sift", "bovw", "pretrained"]


def opened(features, request=None):
    if request and features == "pretrained":
        request.getfixturevalue("weights")
    settings = replace(pets.DEFAULTS, features=features)
    problem = pets.load(settings)
    return problem, problem.evaluate(settings)


def answers(problem, model, paths):
    return problem.answer(model, np.concatenate([problem.read(as_file(path)) for path in paths]))


@pytest.mark.parametrize(("features", "least"), [("bovw", 0.85), ("pretrained", 0.995)])
def test_accuracy_on_the_test_split_with_nothing_downloaded(features, least):
    _, tested = opened(features)
    score, recall = tested.score(pets.DEFAULTS.k, "uniform"), tested.per_class(pets.DEFAULTS.k, "uniform").recall
    assert (score.test, score.baseline) == (2000, 0.5)
    assert score.accuracy >= least
    assert abs(recall["cat"] - recall["dog"]) <= 0.05


def test_pretrained_names_the_breed():
    _, tested = opened("pretrained")
    guesses = [pets.looks_like(tested.model, tested.neighbours, row, 15).index[0] for row in range(0, 2000, 2)]
    assert np.mean(guesses == pets.breeds(tested.test.names[::2])) >= 0.87


def test_the_textbook_preset_is_barely_above_a_coin(capsys):
    assert main(["evaluate", "pets", "--preset", "textbook", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["k"], result["words"], result["train"], result["test"]) == (10, 5, 3488, 872)
    assert result["baseline"] < result["accuracy"] < 0.68


def test_the_index_keeps_oxfords_split_and_tunes_on_training_photos_only(shared):
    oxford = pd.read_csv(shared / "oxford-pets/split.csv", index_col="file")
    _, tested = opened("bovw")
    assert set(tested.test.names) == set(oxford.index[oxford.split == "test"])
    assert (oxford.label[tested.model.train.names] == tested.model.train.labels).all()
    assert tested.model.labels.sizes.tolist() == [[1180, 1180]]
    checked = cross_validate(tested.model, 15)
    assert set(oxford.split[checked.test.names]) == {"trainval"}
    # Photos that the projection had seen would score nearly 100%.
    assert abs(checked.score(15, "uniform").accuracy - tested.score(15, "uniform").accuracy) < 0.05


@pytest.mark.parametrize("features", FEATURES)
def test_a_training_photo_finds_itself(shared, request, features):
    problem, tested = opened(features, request)
    rows = [0, 700, 1500, 2359]
    paths = [shared / "oxford-pets/images" / name for name in tested.model.train.names[rows]]
    found = answers(problem, tested.model, paths).neighbours
    assert found.indices[:, 0].tolist() == rows
    assert (found.distances[:, 0] < 0.25 * found.distances[:, 1]).all()


@pytest.mark.parametrize(("features", "step", "least"), [("bovw", 4, 0.8), ("pretrained", 20, 0.96)])
def test_everyday_photos(shared, request, features, step, least):
    problem, tested = opened(features, request)
    paths = sorted((shared / "everyday-pets").iterdir())[::step]
    table = answers(problem, tested.model, paths).table(pets.DEFAULTS.k, "uniform")
    assert (table.prediction == [path.name[:3] for path in paths]).mean() >= least
    assert table.unfamiliar.mean() <= 0.04


def test_a_car_is_not_a_dog(shared, request):
    problem, tested = opened("pretrained", request)
    paths = sorted((shared / "not-pets").iterdir())
    cars = [path for path in paths if path.stem.endswith(("minibus", "police_van", "tractor"))]
    flags = answers(problem, tested.model, cars + paths[::8]).unfamiliar
    assert cars
    assert flags[: len(cars)].all()
    assert flags.mean() >= 0.9


def test_our_network_equals_the_reference_implementation(shared, weights):
    reference = np.load(Path(__file__).with_name("dinov2_reference.npz"))
    ours = Pretrained(weights).transform([stored_form(shared / "oxford-pets/images" / n) for n in reference["names"]])
    theirs = reference["vectors"] / np.linalg.norm(reference["vectors"], axis=1, keepdims=True)
    np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_missing_or_other_weights_are_refused(tmp_path):
    encoder = Pretrained(tmp_path / "model.safetensors")
    with pytest.raises(InputError, match="fetch pretrained"):
        encoder.transform([b""])
    encoder.weights.write_bytes(b"other weights")
    with pytest.raises(InputError, match="is not DINOv2-small"):
        encoder.transform([b""])


def test_the_heat_map_adds_up_to_the_real_encoding_and_lies_on_the_pet(shared, saved):
    encoder = pets.load(pets.DEFAULTS).encoder
    picture = np.full((256, 512, 3), 128, np.uint8)
    picture[:, :256] = read_picture(shared / "oxford-pets/images/Abyssinian_1.jpg")
    photo = stored_form(saved(picture))
    pull, (cat, dog) = encoder.pull(photo, "dog", "cat"), encoder.transform([photo])[0, :2]
    assert pull.sum() == pytest.approx(dog - cat, abs=1e-3)
    assert pull[:, :128].std() > 2 * pull[:, 160:].std()


def test_visual_words_ignore_a_mirror(shared, saved):
    picture = read_picture(shared / "uploads/boxer_26.jpg")
    photos = [stored_form(saved(np.ascontiguousarray(view))) for view in (picture, picture[:, ::-1], picture[::-1])]
    plain, mirrored, upside_down = pets.load(pets.DEFAULTS).encoder.transform(photos)
    assert np.linalg.norm(plain - mirrored) < 0.3 * np.linalg.norm(plain - upside_down)


def test_the_textbook_never_votes_on_an_empty_histogram(saved):
    ramp = stored_form(saved(np.tile(np.arange(256, dtype=np.uint8), (256, 1))))
    with pytest.raises(InputError, match="No texture found"):
        pets.load(pets.TEXTBOOK).encoder.transform(as_items([ramp]))


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (["--features", "strokes"], "no features called"),
        (["--words", "20"], "--features sift"),
        (["--features", "sift", "--words", "7"], "no vocabulary of 7"),
        (["--model", "nowhere"], "no model.safetensors"),
    ],
)
def test_settings_that_mean_nothing_here_are_refused(capsys, options, why):
    assert main(["evaluate", "pets", *options]) == 2
    assert why in capsys.readouterr().err


def test_predict_lists_bad_files_skips_litter_and_reads_the_rest(shared, saved, tmp_path, capsys):
    dog, cat = (shared / "uploads" / name for name in ("boxer_98.jpg", "Abyssinian_228.jpg"))
    files = {
        "a.jpg": dog.read_bytes(),
        "b.jpg": b"",
        "c.jpg": dog.read_bytes()[:9000],
        "d.jpg": saved(read_picture(cat)),
    }
    litter = dict.fromkeys(["__MACOSX/._a.jpg", "._a.jpg", ".DS_Store", "Thumbs.db"], b"litter")
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        for name, content in (files | litter).items():
            archive.writestr(name, content)
    assert main(["predict", "pets", str(tmp_path / "photos.zip")]) == 0
    printed = capsys.readouterr()
    rows = {Path(row["input"]).name: row["prediction"] for row in csv.DictReader(io.StringIO(printed.out))}
    assert rows == {"a.jpg": "dog", "b.jpg": "", "c.jpg": "", "d.jpg": "cat"}
    assert [("b.jpg" in line, "c.jpg" in line) for line in printed.err.splitlines()] == [(True, False), (False, True)]


def test_visual_words_flag_some_other_things_and_few_pets(shared):
    problem, tested = opened("bovw")
    others = answers(problem, tested.model, sorted((shared / "not-pets").iterdir())[1::2]).unfamiliar
    held_out = problem.answer(tested.model, tested.test.items, vectors=tested.test.vectors).unfamiliar
    assert others.mean() > 0.1
    assert held_out.mean() < 0.04


def test_a_hub_that_refuses_gives_one_line_and_leaves_no_weights(tmp_path):
    class Refuse(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Refuse) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "*", "no_proxy": "*"}
        settings |= dict.fromkeys(["HF_HOME", "HF_HUB_CACHE", "KNN_LAB_DATA"], str(tmp_path))
        command = [Path(sys.executable).with_name("knn-lab"), "fetch", "pretrained"]
        result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        hub.shutdown()
    assert result.returncode == 2
    assert ["from the model hub" in line for line in result.stderr.splitlines()] == [True]
    assert not list(tmp_path.rglob("model.safetensors"))
