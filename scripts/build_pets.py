"""Rebuild data/pets*.npz from the Oxford photos: python -m scripts.build_pets [--only sift bovw pretrained]

Nothing is fitted on the test split. The `pretrained` file needs `knn-lab fetch pretrained` first.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from knn_core import KNNClassifier
from knn_core.catalogue import pets, places
from knn_core.photos.bovw import WORDS, VisualWords
from knn_core.photos.form import as_items
from knn_core.photos.pretrained import Pretrained
from knn_core.photos.sift import SiftWords

TUNABLE = 150  # Training photos of each class that no fit sees.
SMALLER_VOCABULARIES = (5, 20, 100)


def plan(split: Path) -> pd.DataFrame:
    """Each photo's roles. The index has every training cat and as many dogs, evenly by breed; the rest only teach."""
    photos = pd.read_csv(split)
    training = photos[photos.split == "trainval"].sample(frac=1, random_state=0)
    by_breed = training.assign(turn=training.groupby("breed").cumcount()).sort_values("turn", kind="stable")
    place = by_breed.groupby("label").cumcount().reindex(photos.index)
    test, tunable = photos.split == "test", place < TUNABLE
    indexed = test | (place < training.label.value_counts().min())
    return photos.assign(test=test, tunable=tunable, indexed=indexed, teaches=~test & ~tunable)


def sift(roles: pd.DataFrame, photos: np.ndarray) -> dict[str, np.ndarray]:
    described = SiftWords().describe(photos[roles.indexed])
    arrays: dict[str, np.ndarray] = {}
    teaching = [described[row] for row in np.flatnonzero(roles.teaches[roles.indexed])]
    for words in pets.VOCABULARIES:
        encoder = SiftWords(words, pets.TEXTBOOK.seed).learn(teaching)
        arrays |= {f"centres{words}": encoder.centres_, f"counts{words}": encoder.counts(described).astype(np.uint16)}
    return arrays


def bovw(roles: pd.DataFrame, photos: np.ndarray) -> dict[str, np.ndarray]:
    """The encoder and its vectors, and the test accuracy that smaller vocabularies reach."""
    labels, breeds, scores = roles.label.to_numpy(str), roles.breed.to_numpy(str), []
    teaches, train, unseen = roles.teaches, roles.indexed & ~roles.test, roles.test | roles.tunable
    for words in (*SMALLER_VOCABULARIES, WORDS):
        encoder = VisualWords(words)
        taught = encoder.fit_transform(photos[teaches], labels[teaches], breeds[teaches])
        vectors = np.zeros((len(photos), taught.shape[1]), np.float32)
        vectors[teaches], vectors[unseen] = taught, encoder.transform(photos[unseen])
        voter = KNNClassifier(pets.DEFAULTS.k).fit(vectors[train], labels[train])
        scores.append((words, voter.score(vectors[roles.test], labels[roles.test])))
    return {**encoder.to_arrays(), "vectors": vectors[roles.indexed], "scores": np.array(scores)}


def pretrained(roles: pd.DataFrame, photos: np.ndarray) -> dict[str, np.ndarray]:
    return {"vectors": Pretrained(places.pretrained()).transform(photos[roles.indexed]).astype(np.float16)}


def main() -> None:
    stages = {"sift": sift, "bovw": bovw, "pretrained": pretrained}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--oxford", type=Path, default=Path("../shared/data/oxford-pets"), help="images/ and split.csv")
    parser.add_argument("--only", nargs="+", choices=stages, default=list(stages), help="keep the other files")
    options = parser.parse_args()
    roles = plan(options.oxford / "split.csv")
    roles.loc[roles.indexed, ["file", "label", "breed", "split", "tunable"]].to_csv(pets.INDEX, index=False)
    photos = as_items([(options.oxford / "images" / name).read_bytes() for name in roles.file])
    for name in options.only:
        np.savez_compressed(pets.index_file(name), allow_pickle=False, **stages[name](roles, photos))
        print(pets.index_file(name), flush=True)


if __name__ == "__main__":
    main()
