"""Everything a person can choose, as one hashable value. Pages, links and the command line all fill it in."""

from dataclasses import dataclass

METRICS = ("euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "hamming")
WEIGHTS = ("uniform", "distance")
SCALINGS = ("none", "min-max", "z-score")
MAX_K = 50  # Pages search this deep once, so moving k only recounts votes.


@dataclass(frozen=True)
class Settings:
    """`None` marks a setting that the scenario doesn't have, or works out for itself."""

    k: int = 5
    holdout: float | None = 0.2  # None scores by leave-one-out.
    seed: int = 0
    metric: str = "euclidean"
    p: float = 2.0
    weights: str = "uniform"
    scaling: str | None = None
    features: str | None = None
    words: int | None = None
    textbook: bool = False  # The textbook's own data and split.
    label: str | None = None
    group: str | None = None
    task: str | None = None
