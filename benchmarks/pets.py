"""Accuracy and speed of the three photo encoders: python -m benchmarks.pets [--only accuracy speed fitting]

It needs `knn-lab fetch pretrained`, and the reference photos.
"""

import argparse
import resource
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster.vq import kmeans, vq

from benchmarks.timing import heading, race, row
from knn_core import KNNClassifier
from knn_core.batches import answer_files
from knn_core.catalogue import pets, places
from knn_core.evaluation import Evaluation
from knn_core.files import File, as_file, list_files
from knn_core.model import Model
from knn_core.photos.problem import photo_problem, read_photos
from knn_core.photos.sift import keypoints
from knn_core.problem import Problem
from knn_core.scores import Accuracy, wilson
from knn_core.settings import Settings

ENCODERS = {
    "Textbook, 5 words": replace(pets.TEXTBOOK, holdout=pets.DEFAULTS.holdout),
    "`bovw`": pets.DEFAULTS,
    "`pretrained`": replace(pets.DEFAULTS, features="pretrained"),
}


def _rate(right: np.ndarray) -> str:
    low, high = wilson(int(right.sum()), len(right))
    return f"{right.mean():.1%} ({low:.1%} to {high:.1%})"


def _recalls(truth: np.ndarray, answers: np.ndarray) -> str:
    return " / ".join(f"{(answers[truth == name] == name).mean():.1%}" for name in ("cat", "dog"))


def _answers(problem: Problem, model: Model, folder: Path, settings: Settings) -> pd.DataFrame:
    """A row for each file. One that is refused gets no prediction, and so counts as wrong."""
    tables = []
    for batch in answer_files(problem, model, list_files(folder), settings.k):
        assert batch.answers
        table = batch.answers.table(settings.k, settings.weights).set_axis(batch.origins)
        tables.append(table.reindex(range(len(batch.files))).assign(truth=[file.name[:3] for file in batch.files]))
    return pd.concat(tables)


def _breeds_right(tested: Evaluation, k: int) -> np.ndarray:
    guesses = [pets.looks_like(tested.model, tested.neighbours, at, k).index[0] for at in range(len(tested.test))]
    return np.array(guesses) == pets.breeds(tested.test.names)


def accuracy(data: Path) -> None:
    columns = ("Oxford test", "Cat / dog recall", "Breed", "Everyday photos", "Cat / dog recall")
    heading("Trained on trainval", "Encoder", *columns, "Flagged: everyday", "Flagged: not pets")
    for title, settings in ENCODERS.items():
        problem = pets.load(settings)
        tested = problem.evaluate(settings)
        truth, answers = tested.test.labels, tested.predictions(settings.k, settings.weights)
        everyday, others = (_answers(problem, tested.model, data / n, settings) for n in ("everyday-pets", "not-pets"))
        row(
            title,
            _rate(truth == answers),
            _recalls(truth, answers),
            f"{_breeds_right(tested, settings.k).mean():.1%}",
            _rate((everyday.truth == everyday.prediction).to_numpy()),
            _recalls(everyday.truth.to_numpy(), everyday.prediction.to_numpy()),
            *(f"{table.unfamiliar.eq(True).mean():.1%}" for table in (everyday, others)),
        )


def speed(data: Path) -> None:
    heading("Speed", "Encoder", "A 12-megapixel JPEG to its answer, ms", "`knn-lab predict` on 1,000 photos, s")
    large = as_file(data / "uploads" / "pug_12mp.jpg")

    def answer(problem: Problem, model: Model, k: int) -> None:
        problem.answer(model, problem.read(large)).table(k, "uniform")

    for title, settings in ENCODERS.items():
        problem = pets.load(settings)
        one = race({title: partial(answer, problem, problem.fit(settings)[0], settings.k)}, repeats=7)[title]
        command = [str(Path(sys.executable).with_name("knn-lab")), "predict", "pets", str(data / "everyday-pets")]
        start = time.perf_counter()
        subprocess.run([*command, "--features", str(settings.features)], check=True, capture_output=True)
        row(title, one, f"{time.perf_counter() - start:.1f}")


def _fit(files: list[File], labels: list[str], seed: int = 0) -> float:
    settings = replace(pets.DEFAULTS, holdout=0.2, seed=seed)
    problem = photo_problem(read_photos(files, labels, settings)[0], settings, places.pretrained())
    score = problem.evaluate(settings).score(settings.k, settings.weights)
    assert isinstance(score, Accuracy)
    return score.accuracy


def _oxford(data: Path) -> tuple[list[File], list[str]]:
    chosen = pd.read_csv(data / "oxford-pets" / "split.csv").sample(5000, random_state=21)
    return [as_file(data / "oxford-pets" / "images" / name) for name in chosen.file], list(chosen.label)


def fitting(data: Path) -> None:
    heading("`bovw` fitted on a folder, split 80/20", "Photos", "Accuracy", "Seconds", "Peak memory so far, MB")
    everyday = list_files(data / "everyday-pets")
    jobs = {
        "1,000 everyday, mean of 3 seeds": (everyday, [file.name[:3] for file in everyday], 3),
        "5,000 Oxford": (*_oxford(data), 1),
    }
    for title, (files, labels, seeds) in jobs.items():
        start = time.perf_counter()
        score = np.mean([_fit(files, labels, seed) for seed in range(seeds)])
        seconds, peak = (time.perf_counter() - start) / seeds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        row(title, f"{score:.1%}", f"{seconds:.1f}", f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):,.0f}")


def recipe(data: Path) -> None:
    """The peer for `fitting`: SIFT on each photo, then SciPy's k-means on all the descriptors. It takes minutes."""
    heading("The textbook's recipe done plainly, split 80/20", "Photos", "Accuracy", "Seconds")
    (files, labels), start = _oxford(data), time.perf_counter()
    described = [keypoints(file.read())[1].astype(np.float32) for file in files]
    centres = kmeans(np.concatenate(described), 5, iter=20, rng=21)[0]
    shares = [np.bincount(vq(photo, centres)[0], minlength=5) / max(1, len(photo)) for photo in described]
    score = KNNClassifier(10).fit(shares[:4000], labels[:4000]).score(shares[4000:], labels[4000:])
    row("5,000 Oxford", f"{score:.1%}", f"{time.perf_counter() - start:.1f}")


def main() -> None:
    parts = {part.__name__: part for part in (fitting, accuracy, speed, recipe)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", nargs="+", choices=parts, default=["fitting", "accuracy", "speed"])
    options = parser.parse_args()
    for name in options.only:
        parts[name](options.data)


if __name__ == "__main__":
    main()
