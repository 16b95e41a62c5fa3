"""A user's own data: a table, labelled photos or digit bitmaps, as a file, a folder, a zip or uploads."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from knn_core.errors import InputError
from knn_core.files import File, Source, list_files
from knn_core.photos.reading import SUFFIXES
from knn_core.problem import Problem
from knn_core.settings import Settings
from knn_core.tables.columns import listed
from knn_core.tables.problem import DEFAULTS, table_problem
from knn_core.tables.reading import open_table

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".data", ".dat", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TEXTBOOK = Settings(k=4, holdout=0.1, scaling="min-max", textbook=True)  # The recipe for Helen's table.


@dataclass(frozen=True, eq=False)
class OwnData:
    kind: str  # "table", "photos" or "digits"
    files: list[File]

    def defaults(self, textbook: bool = False) -> Settings:
        """The settings to start from. `textbook` gives the recipe for this kind of data."""
        if self.kind == "table":
            return TEXTBOOK if textbook else DEFAULTS
        return _pictures().defaults(self.kind, self.files, textbook)

    def load(self, settings: Settings, progress: Callable[[float, str], None] | None = None) -> Problem:
        """`progress(share, text)` hears how far the work on photos has come, and may raise to stop it.

        Photos are encoded here, by a fit that never sees the hold-out: load them again for another split.
        """
        if self.kind == "table":
            return table_problem(open_table(self.files[0]), settings)
        return _pictures().load(self.kind, self.files, settings, progress)


def _pictures() -> ModuleType:
    return import_module("knn_core.catalogue.own_pictures")  # A table doesn't wait for OpenCV.


def find_data(sources: Source | Iterable[Source]) -> OwnData:
    """Tell what kind of data the files are, by their names. Stray files beside pictures or a table are ignored."""
    files = list_files(sources)

    def ending(suffixes: str | tuple[str, ...]) -> list[File]:
        return [file for file in files if file.name.lower().endswith(suffixes)]

    photos, texts, sheets = ending(SUFFIXES), ending(".txt"), ending(TABLE_SUFFIXES)
    bitmaps = [file for file in texts if 32 * 32 <= file.size <= 20_000]
    if len(photos) > 1 and 2 * len(photos) >= len(bitmaps):
        return OwnData("photos", photos)
    if len(bitmaps) > max(2, len(sheets)):
        return OwnData("digits", texts)
    found = sheets or texts or [file for file in files if file not in photos]
    if len(found) > 1:
        raise InputError(f"There are several files here ({listed([file.name for file in found], 4)}). Give one table.")
    if not found:
        what = "One picture is not enough" if photos else "There are no files here"
        raise InputError(f"{what}. Give a table, or a folder or zip of pictures with one subfolder for each class.")
    return OwnData("table", found)
