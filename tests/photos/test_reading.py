import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from knn_core import InputError
from knn_core.photos import reading
from knn_core.photos.form import open_photo, stored_form
from knn_core.photos.reading import read_picture

QUARTERS = np.array([[(220, 30, 30), (30, 200, 30)], [(30, 30, 220), (240, 240, 240)]], np.uint8)
PICTURE = QUARTERS.repeat(32, axis=0).repeat(48, axis=1)
# What a camera stores for each EXIF orientation.
TURNS = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_90", 8: "ROTATE_270"}


def gap(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize("kind", reading.FORMATS)
def test_every_format_gives_the_same_pixels(saved, kind):
    assert gap(read_picture(saved(PICTURE, kind)), PICTURE) < 6


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", TURNS)
def test_pictures_open_upright(saved, kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    turned = Image.fromarray(PICTURE).transpose(Image.Transpose[TURNS[orientation]])
    assert gap(read_picture(saved(turned, kind, exif=exif.tobytes())), PICTURE) < 6


def test_cmyk_is_not_inverted(saved):
    assert gap(read_picture(saved(Image.fromarray(PICTURE).convert("CMYK"), "JPEG")), PICTURE) < 6


@pytest.mark.parametrize(("kind", "dtype", "white"), [("PNG", "u2", 65535), ("TIFF", "u2", 4095), ("TIFF", "f4", 1)])
def test_deep_greys_are_scaled_and_not_clipped(saved, kind, dtype, white):
    ramp = np.tile(np.arange(256), (4, 1))
    assert gap(read_picture(saved((ramp / 255 * white).astype(dtype), kind))[:, :, 0], ramp) < 0.5


def test_transparency_is_white_unless_kept(saved):
    ink = np.zeros((4, 4, 4), np.uint8)
    ink[0, :, 3] = 255
    assert read_picture(saved(ink))[:, 0, 0].tolist() == [0, 255, 255, 255]
    assert (read_picture(saved(ink), keep_alpha=True) == ink).all()


def test_a_path_bytes_and_a_used_file_agree_whatever_the_name(saved, tmp_path):
    (path := tmp_path / "really a png.jpg").write_bytes(saved(PICTURE))
    (used := io.BytesIO(saved(PICTURE))).read()
    assert all((read_picture(file) == PICTURE).all() for file in (path, str(path), saved(PICTURE), used))


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_large_picture_is_reduced_but_not_below_the_size_asked(saved, kind):
    assert read_picture(saved(PICTURE.repeat(16, 0).repeat(16, 1), kind), size=256).shape == (256, 384, 3)


@pytest.mark.parametrize("kind", reading.FORMATS)
def test_a_file_cut_short_is_refused(saved, kind):
    content = saved(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8), kind)
    with pytest.raises(InputError, match=r"cut short|not a picture"):
        read_picture(content[: len(content) // 2])


@pytest.mark.parametrize(("content", "why"), [(b"", "empty"), (b"Dear diary", "not a picture")])
def test_what_is_no_picture_is_refused(content, why):
    with pytest.raises(InputError, match=why):
        read_picture(content)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [16_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(saved, side):
    content = saved(PICTURE)
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    with pytest.raises(InputError, match="250 megapixels"):
        read_picture(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])


def test_a_phones_200_megapixels_are_read(saved):
    assert read_picture(saved(Image.new("L", (16320, 12240), 90), "JPEG"), size=256).shape == (306, 408, 3)


def test_too_many_bytes_are_refused(saved, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 50)
    with pytest.raises(InputError, match="larger than"):
        read_picture(saved(PICTURE))


@pytest.mark.parametrize("size", [(1, 1), (300, 200)])
@pytest.mark.parametrize("colour", ["black", "orange"])
def test_a_flat_picture_has_no_texture(saved, size, colour):
    with pytest.raises(InputError, match="No texture found"):
        stored_form(saved(Image.new("RGB", size, colour), "JPEG"))


def test_the_stored_form_is_a_square_jpeg_that_stays_as_it_is(saved):
    photo = stored_form(saved(PICTURE))
    assert gap(read_picture(photo), QUARTERS.repeat(128, 0).repeat(128, 1)) < 6
    assert stored_form(photo) == photo


def test_real_uploads_open_and_the_model_sees_the_preview(shared):
    for path in (shared / "uploads").iterdir():
        small = [np.array(Image.fromarray(x).resize((16, 16))) for x in _both(path)]
        assert gap(*small) < 3, path.name


def _both(path):
    picture, photo = open_photo(path)
    return picture, read_picture(photo)


def test_real_rotated_photos_open_upright(shared):
    upright, *turned = (read_picture(shared / f"uploads/exif_Landscape_{n}.jpg", size=64) for n in (1, 3, 6))
    assert all(gap(upright, picture) < 5 for picture in turned)
    height, width, _ = read_picture(shared / "uploads/arrow.heic", size=64).shape
    assert height > width
