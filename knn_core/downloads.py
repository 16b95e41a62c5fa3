"""Fetch the original data on request. A download is checked, lands whole or not at all, and resumes if cut off."""

import hashlib
import shutil
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

import requests
from filelock import FileLock

from knn_core.catalogue import places
from knn_core.errors import InputError

Progress = Callable[[float, str], None]  # The share done, and what is being done.


@dataclass(frozen=True)
class Remote:
    url: str
    size: int
    sha256: str


_BOOK = (
    "https://raw.githubusercontent.com/pbharrin/machinelearninginaction/6d71774805b945016a57df97c2f59d8cf2b4b1fd/Ch02/"
)
REMOTES = {
    "datingTestSet.txt": Remote(
        _BOOK + "datingTestSet.txt", 34_725, "12fcb4ef350db66f1c5825ee964c64c5f5e694128588f5e173bc06618c2dfef2"
    ),
    "datingTestSet2.txt": Remote(
        _BOOK + "datingTestSet2.txt", 26_067, "f5c40a4d82cfd4153e138fce8f5d2089283190ca8f183ee6519af0c3073227e5"
    ),
    "digits.zip": Remote(
        _BOOK + "digits.zip", 739_988, "9ee323365ed2894388a1579c86c1e71c9743f849867ffaa9e392aa9788e94093"
    ),
    "images.tar.gz": Remote(
        "https://thor.robots.ox.ac.uk/~vgg/data/pets/images.tar.gz",
        791_918_971,
        "67195c5e1c01f1ab5f9b6a5d22b8c27a580d896ece458917e61d459337fa318d",
    ),
}


def _fetch_file(target: Path, progress: Progress) -> None:
    if target.is_file():
        return
    remote, part = REMOTES[target.name], target.with_name(target.name + ".part")
    target.parent.mkdir(parents=True, exist_ok=True)
    have = part.stat().st_size if part.is_file() else 0
    if have < remote.size:
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
        with requests.get(remote.url, headers=headers, stream=True, timeout=30) as response:
            response.raise_for_status()
            with part.open("ab" if response.status_code == requests.codes.partial_content else "wb") as file:
                for chunk in response.iter_content(1 << 16):
                    file.write(chunk)
                    if file.tell() > remote.size:
                        break
                    progress(file.tell() / remote.size, f"Downloading {target.name}")
    with part.open("rb") as content:
        intact = hashlib.file_digest(content, "sha256").hexdigest() == remote.sha256
    if not intact:
        part.unlink()
        raise InputError(f"{target.name} arrived damaged: its SHA-256 is wrong. Try again.")
    part.replace(target)


def _fetch_book(names: tuple[str, ...], progress: Progress) -> None:
    for name in names:
        _fetch_file(places.book(name), progress)


def _fetch_photos(progress: Progress) -> None:
    """Keep the photos that the embedded index names, in their stored form."""
    from knn_core.catalogue.pets import photo_names
    from knn_core.photos.form import stored_form

    folder = places.oxford_photos()
    archive, part = folder.with_name("images.tar.gz"), folder.with_name("images.part")
    _fetch_file(archive, progress)
    shutil.rmtree(part, ignore_errors=True)
    part.mkdir()
    missing = set(photo_names())
    total = len(missing)
    with tarfile.open(archive, "r|gz") as members:
        for member in members:
            name = PurePosixPath(member.name).name
            if name in missing and member.isfile() and (content := members.extractfile(member)):
                (part / name).write_bytes(stored_form(content.read()))
                missing.remove(name)
                progress(1 - len(missing) / total, "Resizing the photos")
    if missing:
        raise InputError(f"The archive lacks {len(missing)} of the indexed photos, such as {min(missing)}.")
    part.replace(folder)
    archive.unlink()


def _fetch_weights(progress: Progress) -> None:
    from knn_core.photos.pretrained import download

    download(places.pretrained().parent, progress)


@dataclass(frozen=True)
class Download:
    title: str
    size: str
    without: str  # What the product uses until then.
    paths: Callable[[], list[Path]]  # These all exist only once it is complete.
    fetch: Callable[[Progress], None]

    @property
    def done(self) -> bool:
        return all(path.exists() for path in self.paths())


def _from_book(title: str, size: str, without: str, *names: str) -> Download:
    return Download(title, size, without, lambda: [places.book(name) for name in names], partial(_fetch_book, names))


DOWNLOADS = {
    "dating": _from_book(
        "Helen's real dating table", "61 kB", "a simulated table", "datingTestSet.txt", "datingTestSet2.txt"
    ),
    "digits": _from_book("The textbook's digits", "740 kB", "real handwriting from three other sets", "digits.zip"),
    "pets": Download(
        "The Oxford pet photos",
        "792 MB",
        "an index of the photos, with no pixels",
        lambda: [places.oxford_photos()],
        _fetch_photos,
    ),
    "pretrained": Download(
        "The pretrained photo encoder", "88 MB", "visual words", lambda: [places.pretrained()], _fetch_weights
    ),
}


def fetch(name: str, progress: Progress) -> None:
    """Download `name` unless it is there. A second caller, in any process, waits for the first."""
    download, folder = DOWNLOADS[name], places.downloads()
    if download.done:
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{name}.lock"):
            if not download.done:
                download.fetch(progress)
    except requests.HTTPError as error:
        status = error.response.status_code if error.response is not None else "an error"
        raise InputError(f"Couldn't download {name}: its server answered {status}. Try again later.") from error
    except requests.RequestException as error:
        raise InputError(
            f"Couldn't download {name}: the connection failed or was cut off. Check the network and try again."
        ) from error
    except OSError as error:
        raise InputError(
            f"Can't save to {folder}: {error.strerror or error}. Free some space, or point KNN_LAB_DATA elsewhere."
        ) from error
