"""Tables with a known set of numeric columns, such as the textbook's."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from knn_core.errors import InputError
from knn_core.files import Source
from knn_core.tables.reading import open_table


def _key(name: object) -> str:
    return "".join(filter(str.isalnum, str(name).casefold()))


def numeric_columns(frame: pd.DataFrame, columns: Sequence[str], origin: str) -> pd.DataFrame:
    """`frame[columns]` as finite floats. `origin` names the table in messages."""
    numbers = frame[list(columns)].apply(pd.to_numeric, errors="coerce").astype(float).reset_index(drop=True)
    rows, places = np.nonzero(~np.isfinite(numbers.to_numpy()))
    if len(rows):
        raise InputError(f'Row {rows[0] + 1} of {origin} has no number for "{columns[places[0]]}". Fill it in.')
    return numbers


def read_numeric(source: Source, columns: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The wanted columns as numbers, and the other columns as the file spells them.

    They are found by name. A table that uses none of the names must start with them, in order.
    """
    table = open_table(source)
    present = {_key(name): name for name in table.frame.columns}
    found = [present.get(_key(name)) for name in columns]
    if not any(found) and len(columns) <= table.frame.shape[1] <= len(columns) + 1:
        found = list(table.frame.columns[: len(columns)])
    if not all(found):
        missing = ", ".join(f'"{name}"' for name, match in zip(columns, found, strict=True) if not match)
        raise InputError(f"{table.name} has no column {missing}. It needs: {', '.join(columns)}.")
    wanted = table.frame[found].set_axis(list(columns), axis=1)
    return numeric_columns(wanted, columns, table.name), table.cells.drop(columns=found)
