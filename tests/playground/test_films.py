import math
import re

import numpy as np
import pandas as pd
import pytest

from knn_core import InputError
from knn_core.catalogue import movies
from knn_core.distance import Metric
from knn_core.playground.coding import read_films, write_films
from knn_ui.movies.arithmetic import working


def with_row(*row):
    return pd.DataFrame([*movies.films(textbook=True).to_numpy().tolist(), row], columns=movies.FIELDS)


def test_the_textbooks_film_is_a_romance():
    problem = movies.load(movies.TEXTBOOK)
    found = problem.model(movies.TEXTBOOK).neighbours(np.array([[60, 100]]), 3)
    assert found.distances[0].round(2).tolist() == [56.09, 59.01, 106.44]
    assert (found.vote(3).prediction[0], found.vote(3).totals[0].tolist()) == ("Romance", [1, 2])


def test_the_source_says_which_films_are_invented_or_edited():
    assert movies.load(movies.DEFAULTS).dataset.source == "Films: 4 from the textbook, 20 invented."
    mine = movies.from_table(movies.checked(with_row("Mine", 1, 2, "Drama")), movies.TEXTBOOK)
    assert mine.dataset.source == "Films, as edited: 4 from the textbook, 1 of your own."


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("A", None, 2, "Drama"), 'no number for "fights"'),
        (("A", 1, np.inf, "Drama"), 'no number for "kisses"'),
        (("A", 1, 2, " "), "no genre"),
        (("A", -1, 2, "Drama"), "below 0"),
        (("A", 1, 1e50, "Drama"), "above 9,999"),
        (("A" * 41, 1, 2, "Drama"), "over 40"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(row, cause):
    with pytest.raises(InputError, match=f"^Row 5 of the table .*{cause}"):
        movies.checked(with_row(*row))


def test_a_blank_row_is_no_film_and_a_table_needs_one():
    assert movies.checked(with_row(None, None, None, None)).equals(movies.films(textbook=True))
    with pytest.raises(InputError, match="0 films"):
        movies.checked(movies.films(textbook=True).iloc[:0])


def test_a_genre_in_another_case_joins_the_one_already_there():
    assert movies.checked(with_row("A", 1, 2, " romance"))["genre"].iloc[-1] == "Romance"


@pytest.mark.parametrize("name", ["None", "=1+1", '<b>"é"</b>', "007"])
def test_a_link_gives_back_the_very_same_films(name):
    table = movies.checked(with_row(name, 3, 4, name))
    assert read_films(write_films(table)).equals(table)


def test_the_largest_table_fits_a_link():
    random = np.random.default_rng(0)
    names = ["".join(map(chr, random.integers(0x4E00, 0x9FFF, 40))) for _ in range(200)]
    table = pd.DataFrame({"title": names[:100], "fights": 9999, "kisses": range(100), "genre": names[100:]})
    assert read_films(write_films(movies.checked(table))).equals(movies.checked(table))


@pytest.mark.parametrize("name", ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"])
def test_each_step_of_the_working_comes_to_the_distance(name):
    metric, pair = Metric(name, 3), np.array([[60.0, 100.0], [108.0, 5.0]])
    text = re.sub(r"\|(.+?)\|", r"abs(\1)", re.sub(r"(?<=\d),(?=\d)", "", working(metric, *pair)))
    for sign, python in {"−": "-", "×": "*", "²": "**2", "√": "sqrt", "<sup>": "**(", "</sup>": ")"}.items():
        text = text.replace(sign, python)
    for step in text.split("="):
        assert eval(step, {"sqrt": math.sqrt}) == pytest.approx(metric.between(*metric.embed(pair)))
