"""Photos as DINOv2-small sees them. The network is only an encoder: the answer is still a vote of neighbours."""

import hashlib
import io
import threading
from pathlib import Path
from typing import Any, Self

import numpy as np
from cachetools import LRUCache, cached
from sklearn.base import BaseEstimator, TransformerMixin

from knn_core.errors import InputError
from knn_core.photos.form import Photos, Progress, each, stretch
from knn_core.photos.reading import read_picture

REPOSITORY, REVISION, FILE = "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056", "model.safetensors"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"


class Pretrained(TransformerMixin, BaseEstimator):
    """Photos in the stored form to unit vectors of 384 numbers. `weights` is the model's safetensors file."""

    def __init__(self, weights: Path, progress: Progress | None = None) -> None:
        self.weights, self.progress = weights, progress

    def fit(self, photos: Photos, labels: object = None) -> Self:
        return self

    def transform(self, photos: Photos) -> np.ndarray:
        from knn_core.photos import dinov2  # ONNX is slow to import, and the other encoders don't need it.

        network = self.network()

        def encode(photo: bytes) -> np.ndarray:
            vector = dinov2.embed(network, stretch(read_picture(photo), dinov2.SIDE))
            return vector / np.linalg.norm(vector)

        return np.stack(list(each(encode, photos, self.progress, "Encoding the photos")))

    def network(self) -> Any:
        if not self.weights.is_file():
            raise InputError("The pretrained encoder needs its weights (88 MB). Run knn-lab fetch pretrained first.")
        return _open(self.weights, self.weights.stat().st_mtime_ns)


def download(folder: Path, progress: Progress) -> None:
    """Fetch the weights from the model hub, at the pinned revision, into `folder`."""
    from huggingface_hub import errors, hf_hub_download
    from tqdm import tqdm

    class Report(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: object, **__: object) -> None:
            progress(self.n / (self.total or np.inf), "Downloading DINOv2-small")

    try:
        hf_hub_download(REPOSITORY, FILE, revision=REVISION, local_dir=folder, tqdm_class=Report)
    except Exception as error:  # The client lets the errors of its several transports through.
        if isinstance(error, OSError) and error.errno and not isinstance(error, errors.HfHubHTTPError):
            raise
        raise InputError("Couldn't download pretrained from the model hub. Check the network and try again.") from error


@cached(LRUCache(1), condition=threading.Condition())
def _open(weights: Path, changed: int) -> Any:
    from knn_core.photos import dinov2

    with weights.open("rb") as content:  # Other weights would give vectors that mean nothing beside the index's.
        if hashlib.file_digest(content, "sha256").hexdigest() != SHA256:
            raise InputError(f"{weights} is not DINOv2-small. Remove it, and run knn-lab fetch pretrained.")
    return dinov2.open_network(weights)
