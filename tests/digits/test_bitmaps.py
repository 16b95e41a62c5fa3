import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knn_core.digits.bitmaps import read_bitmap, read_labelled, write_bitmap, write_labelled
from knn_core.errors import InputError
from knn_core.files import File, list_files

BITMAP = np.tri(32, dtype=np.uint8)
TEXT = write_bitmap(BITMAP)


def file(content, name="7_0.txt"):
    content = content.encode() if isinstance(content, str) else content
    return File(name, len(content), lambda: content)


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.strip(),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        "\n" + TEXT.replace("\n", "  \n\n"),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        "\n".join(",".join(line) for line in TEXT.split()),
    ],
    ids=range(8),
)
def test_a_bitmap_as_people_save_it(content):
    assert (read_bitmap(file(content)) == BITMAP).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has 0 lines"),
        (TEXT[:-33], "has 31 lines"),
        (TEXT + TEXT, "has 64 lines"),
        (TEXT[1:], "Line 1 has 31 characters"),
        (TEXT[:40] + "2" + TEXT[41:], "Line 2 holds '2'"),
        (b"\x89PNG\r\n", "Line 1 holds"),
        (TEXT.replace("1", "0"), "blank"),
        (TEXT * 30, "too large"),
    ],
    ids=range(8),
)
def test_a_malformed_bitmap_names_its_fault(content, cause):
    with pytest.raises(InputError, match=cause):
        read_bitmap(file(content))


@given(st.lists(st.sampled_from("0123456789"), min_size=1, max_size=12), st.integers(0, 99))
def test_a_zip_reads_back(labels, seed):
    bitmaps = np.random.default_rng(seed).integers(2, size=(len(labels), 32, 32), dtype=np.uint8)
    content = io.BytesIO(write_labelled(bitmaps, labels))
    content.name = "saved.zip"
    dataset, skipped = read_labelled(list_files(content))
    assert not skipped
    assert dict(zip(map(bytes, dataset.items), dataset.labels, strict=True)) == dict(
        zip(map(bytes, bitmaps), labels, strict=True)
    )


@pytest.mark.parametrize(
    ("name", "label"),
    [("01_3.txt", "01"), ("a/7_12 (1).TXT", "7"), ("7_0 copy 2.txt", "7"), ("4/first.txt", "4"), ("4/scan_1.txt", "4")],
)
def test_the_label_comes_from_the_name_or_the_folder(name, label):
    assert read_labelled([file(TEXT, name)])[0].labels.tolist() == [label]


def test_bad_files_are_listed_and_the_rest_are_kept():
    dataset, skipped = read_labelled([file(TEXT), file("Notes", "README.txt"), file(TEXT, "seven.txt")])
    assert dataset.names.tolist() == ["7_0.txt"]
    assert [line.split(":")[0] for line in skipped] == ["README.txt", "seven.txt"]


def test_the_books_folders_keep_their_split():
    names = [f"digits/{part}Digits/{label}_{n}.txt" for part in ("test", "training") for label in "12" for n in (0, 1)]
    train, test = read_labelled([file(TEXT, name) for name in names])[0].split(0.5, seed=3)
    assert (test.names.tolist(), train.names.tolist()) == (names[:4], names[4:])
