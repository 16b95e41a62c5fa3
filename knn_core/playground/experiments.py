"""Three ways that kNN goes wrong, each as a function of one number. The data is simulated, from fixed seeds."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knn_core.dataset import Dataset
from knn_core.distance import Metric
from knn_core.evaluation import Evaluation, hold_out
from knn_core.model import Model
from knn_core.playground.sets import Recipe, as_dataset, on_sheet
from knn_core.scores import Accuracy
from knn_core.tables.scaling import Scaler

K = 5
STRETCHES = (1, 2, 3, 5, 10, 20, 50, 100, 1000)
NOISE_COLUMNS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
COMMON, FEWEST_RARE, MOST_RARE = 200, 2, 100
SMALL_K, LARGE_K = 3, 41

_RINGS = Recipe("circles", points=150, noise=0.5, wrong=0)
_MOONS = Recipe("moons", points=200, noise=0.4, wrong=0)


@dataclass(frozen=True, eq=False)
class Trial:
    """A Euclidean model with equal votes, and how it does on a hold-out."""

    tested: Evaluation
    k: int

    @classmethod
    def run(cls, train: Dataset, test: Dataset, k: int = K, scaling: str = "none") -> Self:
        return cls(hold_out(Model(train, Scaler(scaling), Metric()), test, k), k)

    @property
    def model(self) -> Model:
        return self.tested.model

    @property
    def score(self) -> Accuracy:
        score = self.tested.score(self.k, "uniform")
        assert isinstance(score, Accuracy)
        return score

    def recall(self, name: str) -> float:
        """The share of this class's held-out points that are given its name."""
        return float(np.mean(self.tested.predictions(self.k, "uniform")[self.tested.test.labels == name] == name))


def stretch(factor: float) -> tuple[Trial, Trial]:
    """Two rings with x multiplied by `factor`: as they are, and scaled back by z-score."""
    drawn = (_RINGS.draw(held_out) for held_out in (False, True))
    train, test = (as_dataset(places * [factor, 1], codes) for places, codes in drawn)
    return Trial.run(train, test), Trial.run(train, test, scaling="z-score")


def noise_columns(count: int) -> Trial:
    """Two moons, followed by `count` columns of pure noise that are as widely spread as the moons."""

    def widened(held_out: bool) -> Dataset:
        points = as_dataset(*_MOONS.draw(held_out))
        noise = np.random.default_rng([1, held_out]).normal(0, spread, (count, len(points))).T
        return replace(points, items=np.hstack([points.items, noise]))

    spread = _MOONS.draw()[0].std()
    return Trial.run(widened(False), widened(True))


def nearest_over_farthest(trial: Trial) -> float:
    """A held-out point's distance to its nearest training point as a share of that to its farthest, on average."""
    distances = trial.model.neighbours(trial.tested.test.items, len(trial.model.train)).distances
    return float(np.mean(distances[:, 0] / distances[:, -1]))


def rare_class(rare: int) -> tuple[Trial, Trial]:
    """`rare` points of B in a patch among `COMMON` of A, at a small k and a large one. Ten times as many are tested."""

    def draw(times: int) -> Dataset:
        common = np.random.default_rng([2, times]).uniform(-4.8, 4.8, (COMMON * times, 2))
        patch = np.random.default_rng([3, times]).normal([1.5, 1], 0.45, (rare * times, 2))
        return as_dataset(on_sheet(np.vstack([common, patch])), np.repeat([0, 1], [len(common), len(patch)]))

    train, test = draw(1), draw(10)
    return Trial.run(train, test, SMALL_K), Trial.run(train, test, LARGE_K)
