"""How good a set of answers is, beside the simplest guess."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np


@dataclass(frozen=True)
class Accuracy:
    test: int
    errors: int
    accuracy: float
    interval: tuple[float, float]  # Wilson's, at 95%.
    baseline: float  # The accuracy of always guessing `largest`.
    largest: str  # The largest training class.


@dataclass(frozen=True)
class Fit:
    test: int
    mae: float
    r2: float | None  # None where the tested values don't vary.
    baseline: float  # The mean absolute error of always guessing the training mean.


def percent(share: float) -> str:
    """One decimal, or as many as it takes not to round a miss up to 100%."""
    places = next((places for places in range(1, 7) if share >= 1 or round(100 * share, places) < 100), 7)
    return f"{share:.{places}%}"


def wilson(right: int, n: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf(0.975)
    centre, spread = right + z * z / 2, z * (right * (n - right) / n + z * z / 4) ** 0.5
    return (centre - spread) / (n + z * z) if right else 0.0, (centre + spread) / (n + z * z) if right < n else 1.0


def accuracy(truth: np.ndarray, predicted: np.ndarray, largest: str) -> Accuracy:
    n, right = len(truth), int((truth == predicted).sum())
    return Accuracy(n, n - right, right / n, wilson(right, n), float((truth == largest).mean()), largest)


def fit(truth: np.ndarray, predicted: np.ndarray, mean: float) -> Fit:
    r2 = float(1 - np.mean((truth - predicted) ** 2) / truth.var()) if np.ptp(truth) else None
    return Fit(len(truth), float(np.abs(truth - predicted).mean()), r2, float(np.abs(truth - mean).mean()))
