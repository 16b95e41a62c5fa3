"""Films, by their counts of fights and kisses."""

import numpy as np
import pandas as pd

from knn_core.catalogue.places import EMBEDDED
from knn_core.dataset import Dataset
from knn_core.errors import InputError
from knn_core.problem import Problem
from knn_core.settings import Settings
from knn_core.tables.numeric import numeric_columns, read_numeric
from knn_core.tables.scaling import Scaler

COLUMNS = ("fights", "kisses")
DEFAULTS = Settings(k=3, holdout=None)
TEXTBOOK = Settings(k=3, holdout=None, textbook=True)


def films(textbook: bool) -> pd.DataFrame:
    """The embedded table: title, fights, kisses and genre."""
    table = pd.read_csv(EMBEDDED / "movies.csv")
    return table[~table["invented"] | (not textbook)].drop(columns="invented")


def from_table(table: pd.DataFrame, settings: Settings, source: str) -> Problem:
    if table.empty:
        raise InputError("The table has no films. Add at least one.")
    genres = table["genre"].fillna("").astype(str).str.strip().to_numpy(str)
    if not all(genres):
        raise InputError(f"Row {np.argmax(genres == '') + 1} of the table has no genre. Fill it in.")
    items = numeric_columns(table, COLUMNS, "the table")
    dataset = Dataset(items, genres, table["title"].fillna("Untitled").to_numpy(str), source)
    return Problem(dataset, Scaler(settings.scaling or "none"), lambda file: read_numeric(file, COLUMNS)[0])


def load(settings: Settings) -> Problem:
    table = films(settings.textbook)
    invented = len(table) - len(films(textbook=True))
    source = "The textbook's four films" + (f" and {invented} invented ones." if invented else ".")
    return from_table(table, settings, source)
