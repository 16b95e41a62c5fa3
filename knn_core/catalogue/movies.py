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
FIELDS = ["title", *COLUMNS, "genre"]
DEFAULTS = Settings(k=3, holdout=None, scaling="none")
TEXTBOOK = Settings(k=3, holdout=None, scaling="none", textbook=True)
MOST_FILMS, MOST_SCENES, LONGEST_NAME = 100, 9999, 40


def _embedded() -> pd.DataFrame:
    return pd.read_csv(EMBEDDED / "movies.csv")


def films(textbook: bool) -> pd.DataFrame:
    """The embedded table: title, fights, kisses and genre."""
    table = _embedded()
    return checked(table[~table["invented"] | (not textbook)])


def origins(table: pd.DataFrame) -> pd.Series:
    """For each film, by its title: "textbook", "invented" or "yours"."""
    known = _embedded().set_index("title")["invented"].map({False: "textbook", True: "invented"})
    return table["title"].map(known).fillna("yours")


def checked(table: pd.DataFrame) -> pd.DataFrame:
    """A tidy copy of a table that someone may have edited. Rows with nothing in them are left out."""
    titles, genres = (table[name].astype("string").fillna("").str.strip() for name in ("title", "genre"))
    blank = ((titles == "") & (genres == "") & table[list(COLUMNS)].isna().all(axis=1)).to_numpy(bool)
    if not 0 < (count := np.count_nonzero(~blank)) <= MOST_FILMS:
        raise InputError(f"The table has {count} films. Give it from 1 to {MOST_FILMS}.")
    counts = table[list(COLUMNS)].astype(object)
    counts[blank] = 0
    counts = numeric_columns(counts, COLUMNS, "the table")
    faults = {
        "has no genre. Fill it in": genres == "",
        f"has a count below 0 or above {MOST_SCENES:,}. Correct it": ((counts < 0) | (counts > MOST_SCENES)).any(
            axis=1
        ),
        f"has a name of over {LONGEST_NAME} letters. Shorten it": np.maximum(titles.str.len(), genres.str.len())
        > LONGEST_NAME,
    }
    for fault, rows in faults.items():
        if len(wrong := np.flatnonzero(rows.to_numpy(bool) & ~blank)):
            raise InputError(f"Row {wrong[0] + 1} of the table {fault}.")
    genres = genres.groupby(genres.str.casefold().to_numpy()).transform("first")  # "action" is no new genre.
    tidy = counts.assign(title=titles.replace("", "Untitled").to_numpy(str), genre=genres.to_numpy(str))
    return tidy.loc[~blank, FIELDS].reset_index(drop=True)


def from_table(table: pd.DataFrame, settings: Settings) -> Problem:
    """`table` has been `checked`."""
    counts = origins(table).value_counts()
    kinds = {"textbook": "from the textbook", "invented": "invented", "yours": "of your own"}
    parts = ", ".join(f"{counts[origin]} {words}" for origin, words in kinds.items() if origin in counts)
    source = f"Films{'' if table.equals(films(settings.textbook)) else ', as edited'}: {parts}."
    dataset = Dataset(table[list(COLUMNS)], table["genre"].to_numpy(str), table["title"].to_numpy(str), source)
    return Problem(dataset, Scaler(settings.scaling or "none"), lambda file: read_numeric(file, COLUMNS)[0])


def load(settings: Settings) -> Problem:
    return from_table(films(settings.textbook), settings)
