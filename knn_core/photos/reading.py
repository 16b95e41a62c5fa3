"""The one picture decoder: a file as people save it in, upright 8-bit pixels out."""

import io
import warnings
from os import PathLike
from pathlib import Path
from typing import IO

import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from knn_core.errors import InputError

PictureFile = str | PathLike[str] | bytes | IO[bytes]

MAX_BYTES = 200_000_000
MAX_PIXELS = 250_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP")
SUFFIXES = tuple(".jpg .jpeg .jfif .png .webp .avif .heic .heif .hif .tif .tiff .gif .bmp".split())  # noqa: SIM905

pillow_heif.register_heif_opener()
# Pillow's own limit is below what phones make. Past ours we refuse, so its warning would only say it twice.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

_TOO_MANY_PIXELS = f"The picture has more than {MAX_PIXELS // 10**6} megapixels. Save a smaller copy."


def read_picture(file: PictureFile, *, size: int | None = None, keep_alpha: bool = False) -> np.ndarray:
    """Decode a path, bytes or a binary file to an upright (height, width, 3) uint8 RGB array.

    Transparent parts become white, unless `keep_alpha` asks for (height, width, 4) RGBA. With `size`, a large picture
    comes back reduced, at its own aspect ratio, with neither side below `size`. An animation gives its first frame.
    The format is told from the content, never from the name. Messages don't name the file: the caller knows it.
    """
    content = file_content(file)
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            if size:
                opened.draft(None, (size, size))
            ImageOps.exif_transpose(opened, in_place=True)
            picture = _eight_bit(opened)
            if size and (factor := min(picture.size) // size) > 1:
                picture = picture.reduce(factor)
            if keep_alpha:
                return np.array(picture.convert("RGBA"))
            if picture.mode == "RGBA":
                picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
            return np.array(picture)
    except Image.DecompressionBombError:
        raise InputError(_TOO_MANY_PIXELS) from None
    except Image.UnidentifiedImageError:
        raise InputError("The file is not a picture. Use JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF or BMP.") from None
    except Exception as error:  # each decoder has its own ways to fail on a damaged file
        raise InputError("The picture is damaged or cut short. Save or copy it again.") from error


def file_content(file: PictureFile) -> bytes:
    """The bytes of a picture file that is neither empty nor over the limit."""
    if isinstance(file, str | PathLike):
        try:
            with Path(file).open("rb") as stream:
                return file_content(stream)
        except OSError as error:
            raise InputError(f"The file can't be opened ({error.strerror}). Check its path.") from error
    source = io.BytesIO(file) if isinstance(file, bytes) else file
    length = source.seek(0, io.SEEK_END)
    if length > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 10**6} MB. Save a smaller copy.")
    if not length:
        raise InputError("The file is empty. Save or copy it again.")
    source.seek(0)
    return source.read()


def _eight_bit(picture: Image.Image) -> Image.Image:
    """As RGB or RGBA. Pillow would clip deeper greys at 255, so those are scaled by the depth that they use."""
    if picture.mode.startswith(("I", "F")):
        values = np.nan_to_num(np.asarray(picture, dtype=np.float32), posinf=0, neginf=0).clip(0)
        brightest = float(values.max())
        white = next((top for top in (1, 255, 4095, 65535) if brightest <= top), brightest)
        picture = Image.fromarray((values * (255 / white)).round().astype(np.uint8))
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)
