"""New rows for a model of a table, matched to its columns by name and read as its columns were."""

from contextlib import suppress

import pandas as pd

from knn_core.errors import InputError
from knn_core.files import File
from knn_core.tables import values
from knn_core.tables.columns import find_column, listed
from knn_core.tables.reading import Table, open_table


def open_queries(file: File, known: Table, columns: list[str]) -> Table:
    """A table of new rows. A few rows say little about their own header, so the known table's names settle it."""
    for header in None, 1:
        with suppress(InputError):  # The last attempt reports whatever is wrong with the file.
            query = open_table(file, header)
            if query.header and any(find_column(name, query.frame.columns) for name in columns[:20]):
                return query
    # With none of those names in it, only words above numbers can be a header.
    numeric = any(known.frame[name].dtype.kind in "iufM" for name in columns)
    return open_table(file, None if numeric else 0)


def match_columns(query: Table, known: Table, columns: list[str], label: str) -> pd.DataFrame:
    """The `columns` of the known table, taken from the query. With no header, they are found by their place."""
    names = list(query.frame.columns)
    if query.header:
        sources = {name: find_column(name, names) for name in columns}
    else:
        everything = list(known.frame.columns)
        layouts = [everything, [name for name in everything if name != label], columns]
        layout = next((each for each in layouts if len(each) == len(names)), None)
        if layout is None:
            raise InputError(
                f"{query.name} has {len(names)} columns and no header, where {len(layouts[1])} are expected. "
                f"Add a first row that names them: {listed(columns)}."
            )
        sources = {name: source for name, source in zip(layout, names, strict=True) if name in columns}
    if missing := [name for name in columns if sources[name] is None]:
        raise InputError(f"{query.name} has no column {listed(missing)}. Add it; its cells may be empty.")
    return pd.DataFrame({name: _read_like(query, str(sources[name]), known, name) for name in columns})


def _read_like(query: Table, source: str, known: Table, name: str) -> pd.Series:
    cells, kind = query.cells[source], known.frame[name].dtype.kind
    if kind not in "iufM":
        return cells.mask(cells.isin(values.GAPS))
    if kind == "M":
        style = known.date_styles[name]
        own = query.frame[source]
        read = own if own.dtype.kind == "M" else values.to_dates(cells, style)
    else:
        read = values.to_numbers(cells, query.mark or values.decimal_mark(cells) or known.mark or ".")
    unread = cells[read.isna() & ~cells.isin(values.NUMBER_GAPS)]
    if len(unread):
        raise InputError(
            f'Row {unread.index[0] + 1} of {query.name} has "{unread.iloc[0][:40]}" under "{name}", which is not '
            f"{'a date such as 2024-01-31' if kind == 'M' else 'a number'}. Correct it, or leave the cell empty."
        )
    return read
