"""Answer many query files at once. One bad file never sinks the rest."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from knn_core.dataset import Items, join_items
from knn_core.errors import InputError
from knn_core.files import File
from knn_core.model import Model
from knn_core.problem import Answers, Problem
from knn_core.threads import in_parallel

_BATCH = 64  # Files held in memory at a time.


@dataclass(frozen=True, eq=False)
class Batch:
    files: Sequence[File]
    problems: dict[int, str]  # Why a file could not be read, by its place in `files`.
    origins: np.ndarray  # The place in `files` that each answer came from.
    answers: Answers | None  # None if no file could be read.


def answer_files(
    problem: Problem, model: Model, files: Sequence[File], depth: int, progress: Callable[[int], object] | None = None
) -> Iterator[Batch]:
    """Read, encode and search `files` a batch at a time. `progress` hears how many each batch held."""

    def encode(file: File) -> tuple[Items, np.ndarray] | str:
        try:
            items = problem.read(file)
            return items, model.encode(items)
        except InputError as error:
            return str(error)

    for start in range(0, len(files), _BATCH):
        batch = files[start : start + _BATCH]
        results = dict(enumerate(in_parallel(encode, batch)))
        read = {place: result for place, result in results.items() if not isinstance(result, str)}
        answers = None
        if read:
            items, vectors = zip(*read.values(), strict=True)
            answers = problem.answer(model, join_items(list(items)), depth, np.concatenate(vectors))
        origins = np.repeat(np.array(list(read), int), [len(vectors) for _, vectors in read.values()])
        yield Batch(batch, {place: why for place, why in results.items() if isinstance(why, str)}, origins, answers)
        if progress:
            progress(len(batch))
