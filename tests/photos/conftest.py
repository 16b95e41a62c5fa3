import io

import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="session")
def saved():
    """`saved(pixels, "PNG")` gives a picture file's bytes."""

    def save(picture, kind="PNG", **options):
        picture = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
        picture.save(file := io.BytesIO(), kind, **options)
        return file.getvalue()

    return save
