import cv2
import numpy as np
import pytest

from benchmarks.digits_hands import curves
from knn_core.catalogue import digits
from knn_core.digits.reading import from_picture


@pytest.fixture(scope="session")
def problem():
    return digits.load(digits.DEFAULTS)


@pytest.fixture(scope="session")
def model(problem):
    return problem.model(digits.DEFAULTS)


@pytest.fixture(scope="session")
def ask(problem, model):
    """The table of answers for a picture, one row a digit."""

    def answer(picture):
        found = problem.answer(model, from_picture(picture, digits.strangeness).bitmaps)
        return found.table(digits.DEFAULTS.k, digits.DEFAULTS.weights)

    return answer


@pytest.fixture(scope="session")
def read(ask):
    return lambda picture: "".join(ask(picture)["prediction"])


@pytest.fixture(scope="session")
def draw():
    """Hands side by side, as a grey picture of black on white."""

    def drawn(*hands, size=200, pen=12, at=(50, 40), shape=(280, 280), step=0.85):
        picture = np.full(shape, 255, np.uint8)
        for place, hand in enumerate(hands):
            lines = [(line * size / 100 + at + [place * step * size, 0]).astype(np.int32) for line in curves(hand)]
            cv2.polylines(picture, lines, False, 0, pen, cv2.LINE_AA)
        return picture

    return drawn
