import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import digits_sets
from benchmarks.digits_hands import HANDS
from knn_core.catalogue import digits
from knn_core.digits.reading import from_picture
from knn_core.errors import InputError


def bitmap(picture):
    (only,) = from_picture(picture, digits.strangeness).bitmaps
    return only


def transparent(grey, colour=0):
    return np.dstack([np.full((*grey.shape, 3), colour, np.uint8), 255 - grey])


def photo(grey, ruled=False, desk=False, shadow=False):
    """Simulated: blue pen on cream paper, lit from one side, with noise and JPEG's blocks."""
    ink = 1 - cv2.resize(grey, (1200, 1200))[..., None] / 255
    paper = np.full((1200, 1200, 3), (235, 228, 210), np.uint8)
    for y in range(60, 1200, 150) if ruled else ():
        cv2.line(paper, (0, y), (1200, y + 25), (165, 180, 205), 5, cv2.LINE_AA)
    if desk:
        paper[:70] = paper[:, -110:] = (60, 45, 30)
    down, across = np.mgrid[:1200, :1200]
    light = (1 - 0.45 * across / 1200) * np.where(shadow & (down + across // 3 > 900), 0.6, 1)
    lit = (paper * (1 - ink) + ink * (35, 45, 110)) * light[..., None]
    noisy = (lit + np.random.default_rng(0).normal(0, 5, lit.shape)).clip(0, 255).astype(np.uint8)
    return cv2.imdecode(cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], cv2.IMREAD_COLOR)


@pytest.mark.parametrize("pen", [3, 12, 18])
@pytest.mark.parametrize("hand", HANDS)
def test_every_usual_hand_is_read_and_familiar(ask, draw, hand, pen):
    table = ask(transparent(draw(hand, pen=pen)))
    assert table["prediction"].tolist() == [hand[0]]
    assert not table["unfamiliar"].any()


@given(st.integers(40, 260), st.floats(0, 1), st.floats(0, 1), st.floats(0, 1), st.sampled_from(["7", "7 crossed"]))
def test_size_place_and_pen_do_not_change_a_seven(read, draw, size, across, down, weight, hand):
    at = (across * (280 - 0.65 * size), down * (280 - size))
    assert read(draw(hand, size=size, at=at, pen=1 + round(weight * size / 6))) == "7"


@pytest.mark.parametrize("dot", [(250, 30), (15, 260), (215, 150)])
@pytest.mark.parametrize("hand", ["1 narrow", "4 open", "7"])
def test_a_stray_dot_changes_nothing(draw, hand, dot):
    assert (bitmap(cv2.circle(draw(hand), dot, 7, 0, -1)) == bitmap(draw(hand))).mean() > 0.995


def test_a_short_bar_beside_a_five_is_not_a_stray_dot(draw):
    body = draw("5 with its bar apart", pen=6)
    body[:60, 95:] = 255
    assert (bitmap(cv2.line(body.copy(), (105, 44), (135, 40), 0, 6)) != bitmap(body)).sum() > 10


FORMS = {
    "black on transparent": transparent,
    "white on transparent": lambda grey: transparent(grey, 255),
    "white on black": lambda grey: 255 - grey,
    "pencil": lambda grey: (190 + grey * 0.2).astype(np.uint8),
    "chalk": lambda grey: (200 - grey * 0.55).astype(np.uint8),
    "a sheet with a transparent margin": lambda grey: np.pad(
        cv2.cvtColor(grey, cv2.COLOR_GRAY2RGBA), ((30, 30), (30, 30), (0, 0))
    ),
    "cropped tight": lambda grey: grey[np.ix_((grey < 128).any(axis=1), (grey < 128).any(axis=0))],
    "far away": lambda grey: np.pad(grey, 700, constant_values=255),
    "in a frame": lambda grey: np.pad(grey, 6),
    "photo": photo,
    "photo of ruled paper": lambda grey: photo(grey, ruled=True),
    "photo with the desk": lambda grey: photo(grey, desk=True),
    "a tilted sheet on a desk": lambda grey: np.minimum(
        np.pad(grey, 160, constant_values=255),
        cv2.fillConvexPoly(
            np.full((600, 600), 70, np.uint8), np.array([[110, 150], [440, 110], [480, 450], [150, 490]]), 230
        ),
    ),
    "photo with a shadow": lambda grey: photo(grey, shadow=True),
    "photo of a blackboard": lambda grey: 255 - photo(grey),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("hand", ["2", "8"])
def test_any_ink_on_any_ground_gives_the_same_bitmap(read, draw, hand, form):
    clean = draw(hand, pen=6)
    picture = FORMS[form](clean)
    one, other = bitmap(clean), bitmap(picture)
    assert (one & other).sum() / (one | other).sum() > 0.75
    assert read(picture) == hand


@pytest.mark.parametrize(
    "picture",
    [
        np.zeros((280, 280, 4), np.uint8),
        np.full((50, 80, 3), 130, np.uint8),
        np.zeros((1, 1, 3), np.uint8),
        photo(np.full((280, 280), 255, np.uint8)),
        photo(np.full((280, 280), 255, np.uint8), ruled=True),
    ],
    ids=["empty canvas", "flat", "one pixel", "blank paper", "blank ruled paper"],
)
def test_nothing_written_gets_no_prediction(read, picture):
    with pytest.raises(InputError, match="No writing"):
        read(picture)


@given(st.integers(1, 300), st.integers(1, 300), st.sampled_from([3, 4]), st.floats(0, 1), st.integers(0, 99))
def test_any_picture_gives_inked_bitmaps_or_a_message(height, width, channels, density, seed):
    picture = (np.random.default_rng(seed).random((height, width, channels)) < density**4).astype(np.uint8) * 255
    try:
        bitmaps = from_picture(picture, digits.strangeness).bitmaps
    except InputError:
        return
    assert bitmaps.shape[1:] == (32, 32)
    assert bitmaps.any(axis=(1, 2)).all()


@pytest.mark.parametrize(
    "hands",
    [
        ["4 open", "2"],
        ["1 narrow", "1 narrow"],
        ["1 narrow", "0"],
        ["0", "0", "7 crossed"],
        ["5 with its bar apart", "4 in two strokes apart", "1 narrow"],
        ["8 as two rings", "5 with its bar apart", "3"],
        list("0235678"),
    ],
    ids=" ".join,
)
def test_digits_side_by_side_are_a_number(read, draw, hands):
    picture = draw(*hands, size=100, pen=6, at=(20, 30), shape=(160, 40 + 85 * len(hands)))
    assert read(picture) == "".join(hand[0] for hand in hands)


@pytest.mark.parametrize("x", [4, 40])
def test_a_stroke_from_edge_to_edge_of_the_canvas_counts(read, draw, x):
    assert read(transparent(cv2.line(draw("0", at=(130, 40)), (x, 0), (x, 280), 0, 12))) == "10"


def test_a_page_of_writing_is_refused(read, draw):
    with pytest.raises(InputError, match="Crop it"):
        read(draw(*["7"] * 24, size=30, pen=2, at=(5, 5), shape=(40, 640)))


def test_most_scribbles_and_letters_are_unfamiliar(ask):
    scribbles, letters = digits_sets.scribbles(40, seed=2), digits_sets.printed(list("EKMNWXkmw"), [])
    assert np.mean([ask(picture)["unfamiliar"].any() for picture in scribbles]) > 0.6
    assert np.mean([ask(picture)["unfamiliar"].any() for picture in letters]) > 0.6
