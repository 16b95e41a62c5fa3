"""From anyone's labelled pictures to a `Problem`, with each picture encoded once."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from knn_core.dataset import Dataset
from knn_core.errors import InputError
from knn_core.familiarity import Familiarity
from knn_core.files import File
from knn_core.model import Encoder
from knn_core.photos.bovw import VisualWords, familiarity
from knn_core.photos.form import NO_TEXTURE, Progress, as_items, each, read_items, stored_form
from knn_core.photos.pretrained import Pretrained
from knn_core.photos.sift import SiftWords, keypoints
from knn_core.problem import Problem
from knn_core.settings import Settings

FEATURES = ("sift", "bovw", "pretrained")
MAX_WORDS = 2000
_MOST_TAUGHT = 5000  # The most photos that an encoder is fitted on, which bounds its time and memory.
_TUNABLE_SHARE, _MOST_TUNABLE = 0.2, 400


def chosen_features(settings: Settings) -> str:
    features = settings.features or ("sift" if settings.textbook else "bovw")
    if features not in FEATURES:
        raise InputError(f"Photos have no features called {features!r}. Choose one of: {', '.join(FEATURES)}.")
    if settings.words is not None and features != "sift" and not settings.textbook:
        raise InputError("The number of words belongs to the textbook's encoder. Add --features sift.")
    if settings.words is not None and not 2 <= settings.words <= MAX_WORDS:
        raise InputError(f"A vocabulary needs from 2 to {MAX_WORDS:,} words, not {settings.words}.")
    return features


def read_photos(
    files: Sequence[File], labels: Sequence[str], settings: Settings, progress: Progress | None = None
) -> tuple[Dataset, dict[str, str]]:
    """The readable pictures, with identical ones in one group; and why each other file was skipped, by its name."""
    needs_keypoints = chosen_features(settings) == "sift"

    def read(file: File) -> bytes | str:
        try:
            photo = stored_form(file.read())
        except InputError as error:
            return str(error)
        return NO_TEXTURE if needs_keypoints and not len(keypoints(photo)[0]) else photo

    results = list(each(read, files, progress, "Reading the pictures"))
    good = np.array([isinstance(result, bytes) for result in results], bool)
    photos, names = as_items([r for r in results if isinstance(r, bytes)]), np.array([f.name for f in files], str)
    source = f"Your {len(photos):,} pictures."
    dataset = Dataset(photos, np.array(labels, str)[good], names[good], source, groups=pd.factorize(photos)[0])
    return dataset, {file.name: why for file, why in zip(files, results, strict=True) if isinstance(why, str)}


def photo_problem(photos: Dataset, settings: Settings, weights: Path, progress: Progress | None = None) -> Problem:
    """Split `photos` as `settings` say, fit the encoder on the training part, and encode everything.

    The result serves any k, metric and weighting. Its hold-out is fixed, so call again for another hold-out ratio,
    seed or encoder. To train on everything, pass `holdout=None`. `weights` is used by `pretrained` alone.
    """
    features = chosen_features(settings)
    if len(np.unique(photos.labels)) < 2:
        raise InputError("The readable pictures are of fewer than two classes. Add pictures of another class.")
    rows = replace(photos, items=np.arange(len(photos)))
    train, test = (rows, rows.take([])) if settings.holdout is None else rows.split(settings.holdout, settings.seed)
    encoder: Encoder
    if features == "pretrained":
        encoder, taught = Pretrained(weights, progress), train.take([])
    else:
        taught = _teachers(train, settings.seed)
        seed, words = settings.seed, settings.words or 5
        encoder = VisualWords(seed=seed, progress=progress) if features == "bovw" else SiftWords(words, seed, progress)
    unseen = np.setdiff1d(rows.items, taught.items)
    parts = [encoder.fit_transform(photos.items[taught.items], taught.labels)] if len(taught) else []
    parts += [encoder.transform(photos.items[unseen])] if len(unseen) else []
    vectors = np.concatenate(parts)[np.concatenate([taught.items, unseen]).argsort()]
    groups = rows.items if photos.groups is None else photos.groups
    testable = np.isin(rows.items, test.items)
    tunable = ~np.isin(groups, groups[np.concatenate([taught.items, test.items])])
    dataset = replace(photos, groups=groups, testable=testable, tunable=tunable, vectors=vectors)
    flag = familiarity() if features == "bovw" else Familiarity()
    return Problem(dataset, encoder.set_params(progress=None), read_items, familiarity=flag)


def _teachers(train: Dataset, seed: int) -> Dataset:
    """The training photos that the encoder may learn from. The rest are kept for cross-validation to ask about."""
    share = max(min(_TUNABLE_SHARE, _MOST_TUNABLE / len(train)), 1 - _MOST_TAUGHT / len(train))
    if len(train if train.groups is None else np.unique(train.groups)) > 1:
        taught = replace(train, testable=None, ordered=False).split(share, seed)[0]
        if set(taught.labels) == set(train.labels):
            return taught
    return train  # So few that none can be spared.
