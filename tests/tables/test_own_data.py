import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from knn_core import InputError, find_data
from knn_core.catalogue import own_pictures
from knn_core.catalogue.own_pictures import classes_of
from knn_ui.cli import main


@pytest.fixture
def run(capsys):
    def command(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return command


@pytest.fixture
def table(tmp_path):
    x = np.random.default_rng(0).normal(size=100).round(4)
    frame = pd.DataFrame(
        {"x": x, "who": np.arange(100) % 10, "size": (5 * x) ** 2, "code": np.where(x > 0, "01", "02")}
    )
    frame.to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


@pytest.fixture
def folder(tmp_path, pattern):
    for seed in range(24):
        kind = ("stripes", "spots")[seed % 2]
        (tmp_path / "pictures" / kind).mkdir(parents=True, exist_ok=True)
        for name in f"{seed}.png", f"{seed} copy.jpg":
            (tmp_path / "pictures" / kind / name).write_bytes(pattern(kind, seed))
    (tmp_path / "pictures/spots/empty.jpg").touch()
    (tmp_path / "pictures/README.txt").write_text("My pictures")
    return tmp_path / "pictures"


def test_evaluate_a_table(run, table):
    status, out, err = run("evaluate", table, "--json")
    result = json.loads(out)
    assert (status, result["train"], result["test"], result["label"]) == (0, 80, 20, "code")
    assert result["accuracy"] > 0.85
    assert '"x" gives "code" away' in err
    result = json.loads(run("evaluate", table, "--json", "--label", "size", "--group", "who", "--holdout", "0.25")[1])
    assert (result["test"], result["task"]) == (30, "regress")
    assert result["mae"] < result["baseline"] / 2


def test_predict_spells_classes_as_the_table_does(run, table, tmp_path):
    (tmp_path / "new.csv").write_text("size;X;who\n25;1,0;3\n25;-1,0;3\n9e9;-500;3\n")
    answers = pd.read_csv(io.StringIO(run("predict", table, tmp_path / "new.csv")[1]), dtype=str)
    assert answers["input"].tolist() == ["1", "2", "3"]
    assert answers["prediction"].tolist() == ["01", "02", "02"]
    assert answers["unfamiliar"].tolist() == ["false", "false", "true"]


def test_a_tiny_table_needs_no_k(run, tmp_path):
    (tmp_path / "tiny.csv").write_text("x,y,class\n1,5,a\n2,6,a\n8,1,b\n9,2,b\n")
    out = run("predict", tmp_path / "tiny.csv", tmp_path / "tiny.csv")[1]
    assert pd.read_csv(io.StringIO(out))["prediction"].tolist() == ["a", "a", "b", "b"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label", "nope"], 'no column "nope"'),
        (["--features", "bovw"], "not for a table"),
        (["--k", "401"], "k = 401"),
    ],
)
def test_bad_options_exit_with_one_line(run, table, options, message):
    status, out, err = run("evaluate", table, *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_zip_of_one_table_is_that_table(table, tmp_path):
    with zipfile.ZipFile(tmp_path / "table.zip", "w") as archive:
        archive.write(table, "data/table.csv")
        archive.writestr("README.txt", "About")
    data = find_data(tmp_path / "table.zip")
    assert len(data.load(data.defaults()).dataset) == 100


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        ("pets/cats/a.jpg pets/dogs/big/b.jpg pets/cover.jpg", ["cats", "dogs", None]),
        ("train/cat.1.jpg train/Cat.2.jpg train/dog.12.jpg test1/5.jpg", ["cat", "cat", "dog", None]),
        ("train/a/1.png train/b/1.png test/a/1.png", ["a", "b", "a"]),
        ("great_dane_12.jpg pug7.jpg IMG_0001.jpg", ["great_dane", "pug", None]),
        ("one/cat.1.jpg one/dog.1.jpg two/cat.2.jpg two/dog.2.jpg", ["cat", "dog", "cat", "dog"]),
        ("cats/cat.1.jpg cats/dog.9.jpg dogs/dog.1.jpg", ["cats", "cats", "dogs"]),
        ("3_0.png 10_1.png", ["3", "10"]),
    ],
)
def test_classes_come_from_folders_or_names(names, classes):
    assert classes_of(names.split()) == classes


def test_identical_pictures_stay_together_and_bad_files_are_listed(folder):
    data = find_data(folder)
    problem = data.load(data.defaults())
    tested = problem.evaluate(data.defaults())
    assert len(problem.dataset) == 48
    assert not set(tested.test.items) & set(tested.model.train.items)
    assert tested.score(5, "uniform").accuracy > 0.8
    assert "Skipped spots/empty.jpg" in " ".join(problem.notes)


def test_predict_from_a_folder_of_pictures(run, folder, tmp_path, pattern):
    (tmp_path / "new.png").write_bytes(pattern("spots", 99))
    assert pd.read_csv(io.StringIO(run("predict", folder, tmp_path / "new.png")[1]))["prediction"].tolist() == ["spots"]


def test_one_class_or_too_many_pictures_is_refused(folder, monkeypatch):
    one = find_data(folder / "spots")
    with pytest.raises(InputError, match="two or more classes"):
        one.load(one.defaults())
    monkeypatch.setattr(own_pictures, "MAX_PICTURES", 10)
    with pytest.raises(InputError, match="over the limit"):
        find_data(folder).load(one.defaults())


def test_the_books_digits_keep_their_split(run, shared):
    result = json.loads(run("evaluate", shared / "book/digits.zip", "--json", "--features", "pixels", "--k", 3)[1])
    assert (result["train"], result["test"], result["errors"]) == (1934, 946, 10)


def test_the_textbook_preset_gives_the_books_result_on_the_books_table(run, shared):
    result = json.loads(run("evaluate", shared / "book" / "datingTestSet.txt", "--preset", "textbook", "--json")[1])
    assert (result["errors"], result["test"]) == (4, 100)
