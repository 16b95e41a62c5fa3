"""Digits that one person has labelled for themselves, and a model that also knows them."""

from dataclasses import replace

import numpy as np

from knn_core.dataset import Dataset
from knn_core.digits.bitmaps import read_labelled, write_labelled
from knn_core.digits.shrinking import SIDE
from knn_core.errors import InputError
from knn_core.extended import Extended
from knn_core.files import File
from knn_core.model import Model
from knn_core.problem import Problem

DIGITS = tuple("0123456789")
MAX_CORRECTIONS = 5000


class Corrections:
    """A bitmap has one label at most, so correcting it again changes that label."""

    def __init__(self) -> None:
        self._labels: dict[bytes, str] = {}

    def __len__(self) -> int:
        return len(self._labels)

    def add(self, bitmaps: np.ndarray, labels: list[str]) -> None:
        """All of them, or none."""
        if strangers := set(labels) - set(DIGITS):
            raise InputError(f"{min(strangers)!r} is not a digit. Name each file like 7_0.txt, for a 7.")
        merged = self._labels | {bitmap.tobytes(): label for bitmap, label in zip(bitmaps, labels, strict=True)}
        if len(merged) > MAX_CORRECTIONS:
            raise InputError(f"That would pass the limit of {MAX_CORRECTIONS:,} corrections. Add fewer.")
        self._labels = merged

    def add_files(self, files: list[File]) -> list[str]:
        """Returns a line about each file that was skipped."""
        if len(files) > MAX_CORRECTIONS:
            raise InputError(f"There are more files than the limit of {MAX_CORRECTIONS:,} corrections. Add fewer.")
        dataset, skipped = read_labelled(files)
        self.add(dataset.items, dataset.labels.tolist())
        return skipped

    def remove(self, bitmap: np.ndarray) -> None:
        self._labels.pop(bitmap.tobytes(), None)

    def dataset(self) -> Dataset:
        bitmaps = np.frombuffer(b"".join(self._labels), np.uint8).reshape(-1, SIDE, SIDE)
        return Dataset(bitmaps, np.array(list(self._labels.values()), str), np.full(len(self), "yours"))

    def zipped(self) -> bytes:
        return write_labelled(self.dataset().items, self._labels.values())


def corrected(problem: Problem, model: Model, extra: Dataset) -> tuple[Problem, Model]:
    """A model that also trains on `extra`. The problem's data, and so its scores, stay as they are."""
    familiarity = replace(problem.familiarity, thresholds={model.metric.name: problem.familiarity.threshold(model)})
    return replace(problem, familiarity=familiarity), Extended(model, extra)
