import csv
import io
import json
import subprocess
import sys

import pytest

from knn_ui.cli import main


def run(capsys, *arguments):
    status = main([str(argument) for argument in arguments])
    return status, *capsys.readouterr()


@pytest.mark.parametrize(("name", "errors", "test"), [("dating", 4, 100), ("digits", 10, 946)])
def test_the_textbook_results(downloaded, capsys, name, errors, test):
    assert f"{errors} errors in {test}" in run(capsys, "evaluate", name, "--preset", "textbook")[1]
    result = json.loads(run(capsys, "evaluate", name, "--preset", "textbook", "--json")[1])
    assert (result["errors"], result["test"], result["accuracy"]) == (errors, test, pytest.approx(1 - errors / test))


def test_options_override_the_preset(downloaded, capsys):
    out = run(capsys, "evaluate", "dating", "--preset", "textbook", "--scaling", "none", "--json")[1]
    assert json.loads(out)["errors"] == 20


@pytest.mark.parametrize("content", ["kisses,Fights\n100,60\n2,110\n", "60,100\n110,2\n"])
def test_predict_matches_columns_by_name_or_by_place(capsys, tmp_path, content):
    (tmp_path / "films.csv").write_text(content)
    status, out, _ = run(capsys, "predict", "movies", tmp_path / "films.csv", "--preset", "textbook")
    assert status == 0
    assert out.splitlines() == [
        "input,prediction,vote_share,unfamiliar",
        "1,Romance,0.666667,false",
        "2,Action,0.666667,false",
    ]


def test_a_bad_file_among_good_ones_gets_an_empty_row(capsys, tmp_path):
    (tmp_path / "a.csv").write_text("")
    (tmp_path / "b.csv").write_text("fights,kisses\n1,99\n")
    status, out, err = run(capsys, "predict", "movies", tmp_path)
    rows = [(row["input"], row["prediction"]) for row in csv.DictReader(io.StringIO(out))]
    assert (status, rows) == (0, [(str(tmp_path / "a.csv"), ""), (f"{tmp_path / 'b.csv'}:1", "Romance")])
    assert len(err.splitlines()) == 1
    assert "a.csv" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate dating --k 801", "k = 801"),
        ("evaluate dating --k 0", "at least 1"),
        ("evaluate dating --k many", "--k"),
        ("evaluate dating --holdout 20", "between 0 and 1"),
        ("evaluate dating --metric taxi", "taxi"),
        ("evaluate dating --scaling log", "log"),
        ("evaluate dating --features pixels", "--features"),
        ("evaluate movies --k 24", "k = 24"),
        ("evaluate nowhere", "nowhere"),
        ("predict movies nowhere.csv", "nowhere.csv"),
        ("fetch everything", "everything"),
        ("--port 99999", "port"),
    ],
)
def test_bad_input_exits_2_with_one_line(capsys, arguments, cause):
    status, out, err = run(capsys, *arguments.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-c", "from knn_ui.cli import main; main(['--help'])"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "evaluate" in done.stdout
    assert not {"numpy", "pandas", "streamlit"} & {line.split()[-1] for line in done.stderr.splitlines()}
