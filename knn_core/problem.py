"""What a loader returns, and the path from it to a score or an answer. Pages and commands both take this path."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from knn_core.dataset import Dataset, Items
from knn_core.distance import Metric
from knn_core.evaluation import Evaluation, evaluate
from knn_core.familiarity import DEPTH, Familiarity
from knn_core.files import File
from knn_core.model import Encoder, Model
from knn_core.neighbours import Neighbours
from knn_core.settings import MAX_K, Settings


@dataclass(frozen=True, eq=False)
class Answers:
    """New items and their neighbours. Any k up to the depth of the search is only a recount."""

    model: Model
    items: Items
    vectors: np.ndarray
    neighbours: Neighbours
    familiarity: Familiarity

    @property
    def unfamiliar(self) -> np.ndarray:
        return self.familiarity.flags(self.model, self.vectors, self.neighbours)

    def table(self, k: int, weights: str) -> pd.DataFrame:
        """One row an item: prediction, vote_share (empty for measurements) and unfamiliar."""
        vote = self.neighbours.vote(k, weights)
        share = np.nan if self.model.train.measured else vote.winning_share.round(6)
        return pd.DataFrame({"prediction": vote.prediction, "vote_share": share, "unfamiliar": self.unfamiliar})


@dataclass(frozen=True, eq=False)
class Problem:
    dataset: Dataset
    encoder: Encoder
    read: Callable[[File], Items]  # One query file as items.
    familiarity: Familiarity = field(default_factory=Familiarity)
    notes: Sequence[str] = ()  # What was skipped, left out or assumed in reading the data, in plain text.

    def model(self, settings: Settings, train: Dataset | None = None) -> Model:
        """A model of `train`, or of the whole dataset."""
        return Model(self.dataset if train is None else train, self.encoder, Metric(settings.metric, settings.p))

    def fit(self, settings: Settings) -> tuple[Model, Dataset | None]:
        """A model of the training part, and the hold-out if the settings have one."""
        if settings.holdout is None:
            return self.model(settings), None
        train, test = self.dataset.split(settings.holdout, settings.seed)
        return self.model(settings, train), test

    def evaluate(self, settings: Settings, depth: int = MAX_K) -> Evaluation:
        """Split, fit and search. The result serves every k up to `depth`, with either weighting."""
        return evaluate(*self.fit(settings), depth)

    def answer(self, model: Model, items: Items, depth: int = MAX_K, vectors: np.ndarray | None = None) -> Answers:
        """Encode and search new items, as deep as `depth` or the training set allows."""
        vectors = model.encode(items) if vectors is None else vectors
        found = model.neighbours(items, min(max(depth, DEPTH), len(model.train)), vectors)
        return Answers(model, items, vectors, found, self.familiarity)
