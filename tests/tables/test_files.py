import io
import zipfile

import pytest

from knn_core import files
from knn_core.errors import InputError
from knn_core.files import list_files

CONTENT = {"cat/10.jpg": b"ten", "cat/2.jpg": b"two", "dog/1.jpg": b"one"}
LITTER = {"__MACOSX/cat/._2.jpg": b"", "cat/._2.jpg": b"", ".DS_Store": b"", "dog/Thumbs.db": b""}


def upload(name, data):
    file = io.BytesIO(data)
    file.name = name
    return file


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in content.items():
            archive.writestr(name, data)
    return upload("pets.ZIP", buffer.getvalue())


def test_a_folder_a_zip_and_uploads_list_alike(tmp_path):
    everything = CONTENT | LITTER
    for name, data in everything.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    for source in tmp_path, zipped(everything), [upload(*item) for item in everything.items()]:
        listed = [(file.name, file.read()) for file in list_files(source)]
        assert listed == [("cat/2.jpg", b"two"), ("cat/10.jpg", b"ten"), ("dog/1.jpg", b"one")]


def test_a_zips_paths_never_reach_the_disk(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    assert [file.read() for file in list_files(zipped({"../a.txt": b"a"}))] == [b"a"]
    assert [path.name for path in tmp_path.rglob("*")] == ["inner"]


@pytest.mark.parametrize(("limit", "message"), [("MAX_FILES", "more files"), ("MAX_UNPACKED_BYTES", "unpacks to")])
def test_limits_are_refused_before_anything_is_read(monkeypatch, limit, message):
    monkeypatch.setattr(files, limit, 2)
    with pytest.raises(InputError, match=message):
        list_files(zipped(CONTENT))


def test_a_missing_path_and_a_broken_zip_are_named(tmp_path):
    with pytest.raises(InputError, match="no file at"):
        list_files(tmp_path / "absent")
    with pytest.raises(InputError, match=r"pets\.zip is not a readable zip"):
        list_files(upload("pets.zip", zipped(CONTENT).getvalue()[:-30]))
