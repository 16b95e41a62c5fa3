"""Accuracy and speed of the Digits scenario, on embedded data with default settings.

python -m benchmarks.digits [--data FOLDER] [--fonts FOLDER]
"""

import argparse
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import digits_sets as sets
from knn_core.catalogue import digits, places
from knn_core.digits.ink import find_ink
from knn_core.digits.reading import from_picture
from knn_core.digits.shrinking import to_bitmap
from knn_core.settings import Settings

PIXELS = replace(digits.DEFAULTS, k=digits.TEXTBOOK.k, features="pixels")


def read(labelled: Iterable[tuple[np.ndarray, str]]) -> tuple[list[np.ndarray], np.ndarray]:
    """The bitmaps of each picture, found as the page finds them, and the labels."""
    pairs = [(from_picture(picture, digits.strangeness).bitmaps, label) for picture, label in labelled]
    return [bitmaps for bitmaps, _ in pairs], np.array([label for _, label in pairs])


def answers(bitmaps: np.ndarray, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    problem = digits.load(settings)
    found = problem.answer(problem.model(settings), bitmaps, settings.k)
    return found.neighbours.vote(settings.k, settings.weights).prediction, found.unfamiliar


def score(name: str, target: float, readings: list[np.ndarray], labels: np.ndarray) -> None:
    """A picture that is read as several digits counts as an error."""
    whole, first = np.array([len(bitmaps) == 1 for bitmaps in readings]), np.array([b[0] for b in readings])
    (predicted, flagged), (plain, _) = answers(first, digits.DEFAULTS), answers(first, PIXELS)
    right = whole & (predicted == labels)
    print(
        f"{name:8} {right.mean():.2%} (target {target:.1%}): {np.sum(~right)} errors in {len(labels):,}, "
        f"{np.sum(~whole)} of them cut in two; {flagged.mean():.1%} unfamiliar; "
        f"plain pixels {np.mean(whole & (plain == labels)):.2%}"
    )


def flagged(name: str, pictures: Iterable[np.ndarray]) -> None:
    _, flags = answers(np.array([to_bitmap(find_ink(picture)) for picture in pictures]), digits.DEFAULTS)
    print(f"{name}: {flags.mean():.0%} of {len(flags):,} unfamiliar")


def speed(bitmaps: np.ndarray) -> None:
    problem = digits.load(digits.DEFAULTS)
    model, seconds = problem.model(digits.DEFAULTS), []
    for bitmap in bitmaps:
        start = time.perf_counter()
        problem.answer(model, bitmap[None]).table(digits.DEFAULTS.k, digits.DEFAULTS.weights)
        seconds.append(time.perf_counter() - start)
    print(f"Bitmap to answer: median {1000 * np.median(seconds):.1f} ms (target 30)")
    start = time.perf_counter()
    problem.evaluate(digits.DEFAULTS)
    print(f"Hold-out score: {1000 * (time.perf_counter() - start):.0f} ms")
    print(f"Embedded digits: {(places.EMBEDDED / 'digits.npz').stat().st_size / 1e6:.1f} MB (target 8)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default="../shared/data", help="holds pendigits/, optdigits/ and mnist/")
    parser.add_argument("--fonts", type=Path, default="/usr/share/fonts", help="TrueType fonts for the letters")
    arguments = parser.parse_args()
    optical, labels = sets.optical_digits(arguments.data)
    score("Pen", 0.99, *read(sets.pen_digits(arguments.data)))
    score("Optical", 0.994, list(optical[:, None]), labels)
    score("MNIST", 0.988, *read(sets.mnist_digits(arguments.data)))
    flagged("Simulated scribbles", sets.scribbles(1000))
    flagged("Letters from fonts", sets.printed(sets.LETTERS, sorted(arguments.fonts.rglob("*.ttf"))))
    speed(optical[:200])


if __name__ == "__main__":
    main()
