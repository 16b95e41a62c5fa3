"""The files of a folder, a zip or a set of uploads, listed by name and read on demand."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from natsort import natsorted, ns

from knn_core.errors import InputError

MAX_FILES = 100_000
MAX_FILE_BYTES = 500 * 10**6
MAX_UNPACKED_BYTES = 4 * 10**9
LITTER = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "$recycle.bin"}


@dataclass(frozen=True)
class File:
    """One file. `name` is its path with forward slashes, relative to the folder or zip that holds it."""

    name: str
    size: int
    fetch: Callable[[], bytes]

    def read(self) -> bytes:
        """The file's bytes, read afresh on each call. Safe to call from several threads."""
        if self.size > MAX_FILE_BYTES:
            raise InputError(f"{self.name} is over the limit of {MAX_FILE_BYTES // 10**6} MB a file. Use a part of it.")
        try:
            return self.fetch()
        except OSError as error:
            raise InputError(f"Can't read {self.name}: {error.strerror or error}. Check the file.") from error


Source = str | os.PathLike[str] | IO[bytes] | IO[str] | File
"""A path, an open or uploaded file, or a `File`."""


def as_file(source: Source) -> File:
    """One file, not unpacked even if it is a zip."""
    if isinstance(source, File):
        return source
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            raise InputError(f"There is no file at {path}. Check the path.")
        return File(path.name, path.stat().st_size, path.read_bytes)
    content = source.getvalue() if isinstance(source, io.BytesIO) else source.read()
    data = content.encode() if isinstance(content, str) else content
    return File(str(getattr(source, "name", "the file")).replace("\\", "/"), len(data), lambda: data)


def list_files(sources: Source | Iterable[Source]) -> list[File]:
    """Every file in a folder, a zip, a single file, or a list of those, in natural order (cat.2 before cat.10).

    Hidden files and what macOS and Windows leave in folders are skipped. Nothing is written to disk.
    """
    single = isinstance(sources, str | os.PathLike | File) or hasattr(sources, "read")
    files: list[File] = []
    for source in [sources] if single else sources:  # type: ignore[union-attr]
        for file in _expand(source):  # type: ignore[arg-type]
            files.append(file)
            if len(files) > MAX_FILES:
                raise InputError(f"There are more files than the limit of {MAX_FILES:,}. Use a part of them.")
    return natsorted(files, key=lambda file: file.name, alg=ns.IGNORECASE)


def _expand(source: Source) -> Iterator[File]:
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):  # noqa: PTH112
        yield from _walk(Path(source))
        return
    file = as_file(source)
    if not isinstance(source, str | os.PathLike) and _is_litter(file.name):
        return
    if not file.name.lower().endswith(".zip"):
        yield file
    else:
        yield from _unzip(
            file.name, Path(source) if isinstance(source, str | os.PathLike) else io.BytesIO(file.fetch())
        )


def _walk(root: Path) -> Iterator[File]:
    seen = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        seen.add(Path(folder).resolve())
        subfolders[:] = [s for s in subfolders if not _is_litter(s) and Path(folder, s).resolve() not in seen]
        for name in names:
            path = Path(folder, name)
            if not _is_litter(name) and path.is_file():
                yield File(path.relative_to(root).as_posix(), path.stat().st_size, path.read_bytes)


def _unzip(name: str, source: Path | io.BytesIO) -> Iterator[File]:
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"{name} is not a readable zip: it may be cut short. Zip the folder again.") from error
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB. Use a part of it."
        )
    for member in archive.infolist():
        path = member.filename.replace("\\", "/")
        if not path.endswith("/") and not _is_litter(path):
            yield File(path, member.file_size, partial(_unpack, archive, member))


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more than the declared size is unpacked. zipfile can promise that only for the two usual methods."""
    name = member.filename
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"Can't unpack {name}: its compression is unusual. Zip it again with the default, Deflate.")
    try:
        with archive.open(member) as packed:
            return packed.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        raise InputError(f"Can't unpack {name}: it is damaged or has a password. Zip it again.") from error


def _is_litter(path: str) -> bool:
    parts = [part for part in PurePosixPath(path).parts if part != ".."]
    return any(part.startswith((".", "~$")) or part.lower() in LITTER for part in parts)
