"""The textbook's own results for the two tables."""

import io
from dataclasses import replace

import pandas as pd
import pytest

from knn_core import InputError
from knn_core.catalogue import dating, movies
from knn_core.catalogue.places import EMBEDDED
from scripts import build_tables


def test_the_film_is_a_romance():
    problem = movies.load(movies.TEXTBOOK)
    found = problem.answer(problem.model(movies.TEXTBOOK), pd.DataFrame({"fights": [60], "kisses": [100]})).neighbours
    assert found.vote(3).prediction[0] == "Romance"
    assert found.vote(3).totals.tolist() == [[1, 2]]
    assert found.distances[0, :3] == pytest.approx([56.09, 59.01, 106.44], abs=0.005)


@pytest.mark.parametrize("name", ["datingTestSet.txt", "datingTestSet2.txt"])
def test_helens_errors(shared, name):
    def errors(settings, ks):
        tested = dating.from_file(shared / "book" / name, settings, "").evaluate(settings)
        assert list(tested.model.labels.classes) == ["didntLike", "largeDoses", "smallDoses"]
        return [tested.score(k, "uniform").errors for k in ks]

    assert errors(dating.TEXTBOOK, [1, 3, 4, 5]) == [8, 5, 4, 5]
    assert errors(replace(dating.TEXTBOOK, scaling="none"), [4]) == [20]


def test_the_embedded_dating_table_says_that_it_is_simulated():
    assert dating.load(dating.DEFAULTS).dataset.source.startswith("Simulated")


@pytest.mark.parametrize("name", ["movies", "dating"])
def test_the_script_rebuilds_the_embedded_tables(name):
    pd.testing.assert_frame_equal(
        pd.read_csv(EMBEDDED / f"{name}.csv"), getattr(build_tables, name)().reset_index(drop=True)
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1\t2\t3\n4\t5\t6\n", "class"),
        ("1\t2\t3\ta\n4\t\t6\tb\n7\t8\t9\ta\n", r'Row 2 .* "games"'),
        ("miles,games,verdict\n1,2,a\n3,4,b\n", "ice_cream"),
    ],
)
def test_a_bad_dating_table_names_its_fault(content, cause):
    with pytest.raises(InputError, match=cause):
        dating.from_file(io.BytesIO(content.encode()), dating.DEFAULTS, "")


def test_a_dating_class_typed_in_several_ways_is_one_class():
    rows = ["didntLike", "didntLike", "didntlike", "DidntLike.", "largeDoses"]
    table = "".join(f"{number}00\t{number}.5\t0.{number}\t{label}\n" for number, label in enumerate(rows, 1))
    labels = dating.from_file(io.BytesIO(table.encode()), dating.DEFAULTS, "").dataset.labels
    assert labels.tolist() == ["didntLike"] * 4 + ["largeDoses"]
