import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knn_core import InputError
from knn_core.playground import coding
from knn_core.playground.edits import MOST_PLACED, Edits
from knn_core.playground.sets import EDGE, MOST_POINTS, SETS, Recipe

RECIPE = Recipe(points=20)
hundredths = st.integers(-100 * EDGE, 100 * EDGE).map(lambda steps: steps / 100)
placed = st.lists(st.tuples(hundredths, hundredths, st.integers(0, 4)), max_size=30).map(tuple)
edits = st.builds(Edits, placed, st.frozensets(st.integers(0, MOST_POINTS - 1), max_size=30))


def rows(edits, recipe=RECIPE):
    points = edits.dataset(recipe)
    return [(x, y, label) for (x, y), label in zip(points.items.to_numpy().tolist(), points.labels, strict=True)]


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize("shape", [name for name in SETS if name != "blank"])
def test_the_sliders_mean_what_they_say(shape, classes):
    clean = Recipe(shape, 300, classes, noise=2, wrong=0)
    (places, codes), (_, spoiled) = clean.draw(), replace(clean, wrong=0.2).draw()
    assert np.abs(places).max() <= EDGE
    assert len(set(codes)) == (min(classes, 4) if shape == "xor" else classes)
    assert np.count_nonzero(codes != spoiled) == 60
    assert (replace(clean, points=50).draw()[0] == places[:50]).all()
    assert len({*map(tuple, places)} & {*map(tuple, clean.draw(held_out=True)[0])}) < 3


def test_add_move_and_erase():
    first, second, *rest = rows(Edits())
    edits = Edits().add((1.234, -9), 1).move(RECIPE, first[:2], (3, 3)).erase(RECIPE, second[:2])
    assert rows(edits) == [*rest, (1.23, -5, "B"), (3, 3, first[2])]
    assert rows(edits.move(RECIPE, (1.23, -5), (0, 0)).erase(RECIPE, (3, 3))) == [*rest, (0, 0, "B")]
    assert edits.move(RECIPE, (4.99, 4.99), (0, 0)) == edits.erase(RECIPE, (4.99, 4.99)) == edits


def test_hand_placed_points_outlast_the_sliders():
    assert rows(Edits().add((1, 2), 4), Recipe(points=10, noise=2, seed=3))[-1] == (1, 2, "E")


def test_the_fullest_sheet_fits_a_link_and_takes_no_more():
    full = Edits(((1.0, 1.0, 0),) * MOST_PLACED, frozenset(range(MOST_POINTS)))
    assert len(coding.write_edits(full)) == 4004
    assert full.move(RECIPE, (1, 1), (2, 2)).placed[-1] == (2, 2, 0)
    with pytest.raises(InputError, match="at most 500"):
        full.add((0, 0), 0)
    with pytest.raises(InputError, match="damaged"):
        coding.read_edits(coding.write_edits(Edits((*full.placed, (0, 0, 0)))))


@given(edits)
def test_a_link_gives_back_the_very_same_points(edits):
    assert coding.read_edits(coding.write_edits(edits)) == edits


@given(edits, st.data())
def test_a_cut_or_mistyped_link_is_refused(edits, data):
    text = coding.write_edits(edits)
    place = data.draw(st.integers(0, len(text) - 1))
    letter = data.draw(st.sampled_from("AZaz09-_ é=%").filter(lambda letter: letter != text[place]))
    for damaged in (text[:place], text[:place] + letter + text[place + 1 :], text + letter):
        with pytest.raises(InputError, match="damaged"):
            coding.read_edits(damaged)


@given(st.text() | st.binary().map(coding._seal))
def test_any_text_gives_points_or_a_refusal(text):
    with suppress(InputError):
        assert np.abs(coding.read_edits(text).dataset(RECIPE).items.to_numpy()).max() <= EDGE


@pytest.mark.parametrize(
    "content",
    [b"[" * 50_000, b" " * 10**7, b"3", b"[1,2,3,4]", b"[[],[],[],[]]", b'[["a"],[1e999],[1],["b"]]', b"\xff"]
    + [b'[["a"],[%s],[1],["b"]]' % count for count in (b"9" * 400, b"[1]", b"{}", b"null", b"-1", b'"x"')],
    ids=range(13),
)
def test_a_sealed_table_of_nonsense_is_refused(content):
    with pytest.raises(InputError, match="damaged"):
        coding.read_films(coding._seal(zlib.compress(content)))
