"""Read a table from a file."""

import io

import pandas as pd

from knn_core.errors import InputError
from knn_core.files import Source, as_file


def read_table(path_or_file: Source) -> pd.DataFrame:
    """The table in a file. Columns of a file with no header are named "column 1", "column 2" and so on."""
    file = as_file(path_or_file)
    try:
        first = pd.read_csv(io.BytesIO(file.read()), sep=None, engine="python", header=None, nrows=1)
        headless = any(pd.api.types.is_numeric_dtype(kind) for kind in first.dtypes)
        names = [f"column {i + 1}" for i in range(first.shape[1])] if headless else None
        return pd.read_csv(io.BytesIO(file.read()), sep=None, engine="python", names=names)
    except Exception as error:
        raise InputError(f"{file.name} is not a table. Save it as CSV.") from error
