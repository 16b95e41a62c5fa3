"""Helen's dating table: her real rows once downloaded, and a simulation until then."""

from dataclasses import replace

import numpy as np

from knn_core.catalogue.places import EMBEDDED, book
from knn_core.dataset import Dataset
from knn_core.errors import InputError
from knn_core.files import Source, as_file
from knn_core.problem import Problem
from knn_core.settings import Settings
from knn_core.tables.numeric import read_numeric
from knn_core.tables.scaling import Scaler
from knn_core.tables.values import respellings

COLUMNS = ("miles", "games", "ice_cream")
CLASSES = {"1": "didntLike", "2": "smallDoses", "3": "largeDoses"}
DEFAULTS = Settings(k=9, holdout=0.2, scaling="z-score")
TEXTBOOK = Settings(k=4, holdout=0.1, scaling="min-max", textbook=True)


def from_file(file: Source, settings: Settings, source: str) -> Problem:
    """Either of the book's two files, or a table like them: the three numbers, then the class."""
    file = as_file(file)
    items, rest = read_numeric(file, COLUMNS)
    if rest.shape[1] != 1:
        raise InputError(f"{file.name} needs one column with the class beside its three numbers, not {rest.shape[1]}.")
    labels = rest.iloc[:, 0].fillna("").astype(str)
    if (labels == "").any():
        raise InputError(f"Row {np.argmax(labels == '') + 1} of {file.name} has no class. Fill it in or remove it.")
    labels = labels.replace(CLASSES if labels.isin(CLASSES).all() else respellings(labels))
    names = np.char.add("Row ", np.arange(1, len(items) + 1).astype(str))
    dataset = Dataset(items, labels.to_numpy(str), names, ordered=settings.textbook)
    dataset = replace(dataset, source=source.format(rows=len(dataset)))
    return Problem(dataset, Scaler(settings.scaling or "none"), lambda query: read_numeric(query, COLUMNS)[0])


def load(settings: Settings) -> Problem:
    if (real := book("datingTestSet.txt")).is_file():
        return from_file(real, settings, "Helen's {rows:,} real rows, downloaded from the textbook.")
    return from_file(EMBEDDED / "dating.csv", settings, "Simulated data: {rows:,} rows shaped like Helen's table.")
