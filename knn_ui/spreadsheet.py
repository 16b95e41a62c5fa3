"""CSV that a spreadsheet opens as text and numbers, never as formulas."""

import re

import pandas as pd

_FORMULA = re.compile(r"(?![-+]?\d+(?:\.\d+)?$)(?:\s*[=@]|\s*[-+].|[\t\r])", re.DOTALL)


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def csv_text(table: pd.DataFrame, header: bool = True) -> str:
    """Text that would start a formula gets a leading apostrophe. Yes-or-no columns read true or false."""
    safe = table.copy()
    for place, (_, column) in enumerate(table.items()):
        if pd.api.types.is_bool_dtype(column):
            safe.isetitem(place, column.map({True: "true", False: "false"}))
        elif not pd.api.types.is_numeric_dtype(column):
            safe.isetitem(place, column.map(_inert))
    return safe.rename(columns=_inert).to_csv(index=False, header=header, lineterminator="\n")


def csv_download(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    return csv_text(table).encode("utf-8-sig")
