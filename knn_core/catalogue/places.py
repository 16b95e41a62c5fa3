"""Where data lives: the embedded defaults, and the folder for downloads."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries data/ inside the package; a checkout keeps it beside it.
EMBEDDED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


def downloads() -> Path:
    return Path(os.environ.get("KNN_LAB_DATA") or user_cache_path("knn-lab", appauthor=False)).expanduser()


def book(name: str) -> Path:
    """One of the textbook's files, which exists only once downloaded."""
    return downloads() / "book" / name


def oxford_photos() -> Path:
    """The folder of 256x256 photos, which exists only once all are downloaded."""
    return downloads() / "oxford-pets" / "images"


def pretrained() -> Path:
    """DINOv2-small's weights: in the folder that KNN_LAB_MODEL names, or else among the downloads."""
    return Path(os.environ.get("KNN_LAB_MODEL") or downloads() / "pretrained").expanduser() / "model.safetensors"
