import io
import os

import numpy as np
import pytest
from PIL import Image

from knn_core import InputError, downloads
from knn_core.catalogue import places


@pytest.fixture(scope="session")
def saved():
    """`saved(pixels, "PNG")` gives a picture file's bytes."""

    def save(picture, kind="PNG", **options):
        picture = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
        picture.save(file := io.BytesIO(), kind, **options)
        return file.getvalue()

    return save


@pytest.fixture
def weights(request, monkeypatch):
    """DINOv2-small, fetched from the model hub once and then kept in pytest's cache."""
    monkeypatch.setenv("KNN_LAB_MODEL", os.environ.get("KNN_LAB_MODEL") or str(request.config.cache.mkdir("dinov2")))
    try:
        downloads.fetch("pretrained", lambda share, doing: None)
    except InputError as error:
        pytest.skip(f"needs the pretrained weights: {error}")
    return places.pretrained()
