"""Read a table as people save it: CSV, TSV, space-separated text or a spreadsheet."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from knn_core.files import Source, as_file
from knn_core.tables import values
from knn_core.tables.grid import read_grid
from knn_core.tables.layout import find_table

MOST = 0.9
"""A column is of numbers, or of dates, when this share of its filled cells are. The rest become gaps, with a note."""


@dataclass(frozen=True)
class Table:
    """A table as it was read. Both frames are indexed from 0."""

    name: str
    frame: pd.DataFrame  # numbers, dates and text, with NaN or NaT for gaps
    cells: pd.DataFrame  # the same, as the file spells it
    header: int  # the file's row that holds the column names, or 0 for none
    mark: str | None = None  # the decimal mark, if any number proves it
    date_styles: dict[str, str] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # everything that was skipped, merged or assumed, in plain text


def read_table(path_or_file: Source, header: int | None = None, sheet: str | None = None) -> pd.DataFrame:
    """The table in a file, with columns of numbers, dates or text. `attrs["notes"]` lists what was skipped or assumed.

    `header` is the row of the file that holds the column names, from 1, or 0 for none; it is found if not given.
    Columns with no name become "column 1", "column 2" and so on. Of a spreadsheet, the largest sheet is the default.
    """
    table = open_table(path_or_file, header, sheet)
    table.frame.attrs["notes"] = list(table.notes)
    return table.frame


def open_table(source: Source, header: int | None = None, sheet: str | None = None) -> Table:
    """As `read_table`, keeping how the file was read."""
    file = as_file(source)
    grid = read_grid(file, sheet)
    cells, header, notes = find_table(grid, file.name, header)
    if len(grid.sheets) > 1:
        notes.insert(0, f'Read the sheet "{grid.sheets[0]}", one of {len(grid.sheets)}.')
    sample = cells.iloc[:: max(1, cells.size // 20_000)]
    proven = "." if grid.separator is None else values.decimal_mark(pd.Series(sample.to_numpy().ravel(), dtype="str"))
    reader = _ColumnReader(proven, grid.separator, notes)
    frame = pd.DataFrame({name: reader.read(name, column) for name, column in cells.items()})
    frame, cells = frame.reset_index(drop=True), cells.reset_index(drop=True)
    return Table(file.name, frame, cells, header, proven, reader.date_styles, grid.sheets, tuple(notes))


def _narrowed(numbers: np.ndarray, index: pd.Index) -> pd.Series:
    """Integers, if all are whole and none is missing."""
    whole = (np.abs(numbers) < 2**53).all() and not (numbers % 1).any()
    return pd.Series(numbers.astype(np.int64) if whole else np.where(np.isinf(numbers), np.nan, numbers), index)


@dataclass
class _ColumnReader:
    proven_mark: str | None
    separator: str | None
    notes: list[str]
    date_styles: dict[str, str] = field(default_factory=dict)

    def read(self, name: str, cells: pd.Series) -> pd.Series:
        plain = values.plain_numbers(cells)
        doubtful = r"^0[0-9]" if self.proven_mark == "." else r"^0[0-9]|\."  # a code, or perhaps thousands
        if plain is not None and np.isfinite(plain).any() and not cells.str.contains(doubtful).any():
            return _narrowed(plain, cells.index)
        filled = ~cells.isin(values.NUMBER_GAPS)
        sample = cells[filled].iloc[:: max(1, int(filled.sum()) // 300)]
        if len(sample) and sample.str.contains(r"\p{Nd}").mean() > 0.5:
            for parse, noun in (self._numbers, "numbers"), (self._dates, "dates"):
                parsed = parse(name, cells, sample)
                if parsed is not None and self._mostly_read(name, cells[filled & parsed.isna()], parsed, noun):
                    return parsed
        text = cells.mask(cells.isin(values.GAPS))
        if merged := values.respellings(text):
            rare, usual = next(iter(merged.items()))
            more = f", and {len(merged) - 1} more spellings likewise" if len(merged) > 1 else ""
            self.notes.append(f'In "{name}", "{rare}" was read as "{usual}"{more}.')
        return text.replace(merged) if merged else text

    def _mostly_read(self, name: str, unread: pd.Series, parsed: pd.Series, noun: str) -> bool:
        if unread.empty:
            return True
        # Among a few distinct codes, such as 1, 2 and "3+", a word that recurs is one more code.
        codes = parsed.nunique() <= 20 and unread.duplicated().any()
        if codes or len(unread) > max(1, (1 - MOST) * (len(unread) + parsed.count())) or parsed.count() < 4:
            return False
        self.notes.append(
            f'"{name}" holds {noun}, so other values were read as gaps: {len(unread):,} in all, '
            f'such as "{unread.iloc[0][:40]}" in row {unread.index[0]}.'
        )
        return True

    def _numbers(self, name: str, cells: pd.Series, sample: pd.Series) -> pd.Series | None:
        mark = self.proven_mark or "."
        if sample.str.contains(r"[.,]\d{3}(?:\D|$)").any():
            mark = values.decimal_mark(cells) if mark == "," or sample.str.contains(",").any() else self.proven_mark  # type: ignore[assignment]
            mark = mark or self.proven_mark or self._assume_mark(name, sample)
        if values.to_numbers(sample, mark).notna().mean() <= 0.5:
            return None
        numbers = values.to_numbers(cells, mark)
        if sample.str.fullmatch(r"0\d+").any() and numbers.nunique() <= 20:
            return None  # codes such as 01 and 02 keep their spelling
        return _narrowed(numbers.to_numpy(), cells.index)

    def _assume_mark(self, name: str, sample: pd.Series) -> str:
        """Settle values such as 1,234 where nothing else in the file does, and say so."""
        both_ways = sample[sample.str.contains(r"\d[.,]\d{3}(?:\D|$)") & values.is_value(sample)]
        if both_ways.empty or both_ways.str.fullmatch(values.DATE).any():
            return "."
        example = both_ways.iloc[0]
        if "," not in example and self.separator != ";":
            return "."
        # Beside whole numbers under 1,000, three digits after every mark are thousands.
        thousands = sample.str.fullmatch(r"\d{3}").any() or ("," in example and self.separator != ";")
        mark = "," if ("," in example) != bool(thousands) else "."
        self.notes.append(
            f'In "{name}", {example} was read as {values.to_numbers(both_ways[:1], mark).iloc[0]:g}. '
            "If that is wrong, save the file as Excel, or with no thousands separators."
        )
        return mark

    def _dates(self, name: str, cells: pd.Series, sample: pd.Series) -> pd.Series | None:
        styles = values.date_styles(cells) if sample.str.fullmatch(values.DATE).mean() > 0.5 else []
        if len(styles) > 1:
            self.notes.append(
                f'"{name}" was read as text: in dates such as {sample.iloc[0]}, the day or the month could be first. '
                "Write them as 2024-01-31."
            )
        if len(styles) != 1:
            return None
        self.date_styles[name] = styles[0]
        return values.to_dates(cells, styles[0])
