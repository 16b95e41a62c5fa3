"""A text file or a spreadsheet as a grid of text cells, before anything is known about its header or its columns."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from knn_core.errors import InputError
from knn_core.files import MAX_UNPACKED_BYTES, File

MAX_BYTES = 300 * 10**6
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
SPREADSHEET_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SAMPLE_CHARACTERS = 20_000
BATCH_CELLS = 200_000


@dataclass(frozen=True)
class Grid:
    """The rows that hold anything, trimmed and padded with "", and indexed by their row number in the file."""

    cells: pd.DataFrame
    lengths: pd.Series  # how many cells each row had before padding
    separator: str | None = None  # None for a spreadsheet
    sheets: tuple[str, ...] = ()  # the sheets that hold anything, the one that was read first


def read_grid(file: File, sheet: str | None = None) -> Grid:
    """The cells of a file. Of a spreadsheet, `sheet` is read, or else the largest visible one."""
    if file.size > MAX_BYTES:
        raise InputError(f"{file.name} is over the limit of {MAX_BYTES // 10**6} MB for a table. Use a part of it.")
    data = file.read()
    if len(data) < 4:
        raise InputError(f"{file.name} is empty. Choose a file that holds a table.")
    if data.startswith(SPREADSHEET_SIGNATURES):
        return _read_sheet(file.name, data, sheet)
    _check_size(file.name, rows=data.count(b"\n"))
    encoding = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).original_encoding
    text = io.TextIOWrapper(io.BytesIO(data), encoding=encoding or "utf-8", errors="replace")
    sample = text.read(SAMPLE_CHARACTERS).lstrip("\ufeff")
    if re.search(r"[\x01-\x08]|\0[^\0]\0[^\0]\0", sample) or sample.startswith("%PDF"):
        raise InputError(f"{file.name} is neither text nor a spreadsheet. Save the table as CSV (UTF-8) or Excel.")
    if re.match(r'\s*(?:\[\s*[{[]|\{\s*"|<[?!a-z][^>,;]*>\s*<)', sample):
        raise InputError(f"{file.name} looks like JSON, XML or a web page. Save the table as CSV or Excel.")
    separator, quote = _dialect(sample)
    text.seek(0)
    return Grid(*_stack(file.name, _split(file.name, text, separator, quote)), separator)


def _dialect(sample: str) -> tuple[str, str | None]:
    """The separator and the quote character of the first lines."""
    whole = sample.rpartition("\n")[0] or sample if len(sample) >= SAMPLE_CHARACTERS - 1 else sample
    lines = [line.strip(" ") for line in whole.replace("\0", "").split("\n") if line.strip()][:100]
    sample = re.sub(" +", " ", "\n".join(lines))
    # Commas that only ever sit inside a number, with something else between the numbers, are decimal marks.
    without_numbers = re.sub(r"(?<![^\s;|])[-+]?[\d.]+,\d+(?![^\s;|])", "0", sample)
    if "," not in re.sub(r'"[^"]*"', "", without_numbers) and re.search(r"0[;\t| ]|[;\t| ]0", without_numbers):
        sample = without_numbers
    # Spaces separate only where no other separator is on most lines: they also sit inside names and dates.
    common = [mark for mark in ",;\t|" if 2 * sum(mark in line for line in sample.split("\n")) > len(lines)]
    found = clevercsv.Detector().detect(sample, delimiters=common or list(",;\t| ")) if sample else None
    separator = (found and found.delimiter) or [*common, ","][0]
    stray_quotes = found is not None and not found.quotechar and '"' in sample and separator != ","
    return separator, None if stray_quotes else "'" if found and found.quotechar == "'" else '"'


def _split(name: str, lines: Iterable[str], separator: str, quote: str | None) -> Iterator[list[str]]:
    lines = (line.lstrip("\ufeff").rstrip(" \n") + "\n" for line in lines)
    if separator == " ":
        lines = (line.replace("\t", " ").strip().removeprefix("# ") for line in lines)
    quoting = csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE
    rows = csv.reader(lines, delimiter=separator, quotechar=quote, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
    done = 0
    try:
        for row in rows:
            done = rows.line_num
            yield row
    except csv.Error as error:
        raise InputError(
            f"Line {done + 1} of {name} can't be split into cells ({error}). Check its quotation marks, "
            "or save the table again as CSV or Excel."
        ) from error


def _read_sheet(name: str, data: bytes, wanted: str | None) -> Grid:
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**9} GB. Use a part of it.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        names = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown]
        sheets = [book.get_sheet_by_name(title, load_merged_cells=False) for title in names]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{name} is not a readable spreadsheet. Save it again with no password, or as CSV.") from error
    sheets = sorted((s for s in sheets if s.height), key=lambda s: (s.name != wanted, -s.height * s.width))
    if not sheets:
        raise InputError(f"{name} is empty. Choose a file that holds a table.")
    _check_size(name, sheets[0].height, sheets[0].width)
    rows = ([_spell(cell) for cell in row] for row in sheets[0].iter_rows())
    return Grid(*_stack(name, rows), sheets=tuple(sheet.name for sheet in sheets))


def _spell(cell: object) -> str:
    """A spreadsheet cell as the spreadsheet would write it in a CSV."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _stack(name: str, rows: Iterator[list[str]]) -> tuple[pd.DataFrame, pd.Series]:
    """Gather rows into Arrow columns a batch at a time, so that a cell is never held long as a Python string."""
    batches, lengths, count, width = [], [], 0, 1
    while batch := list(islice(rows, min(count + 100, max(100, BATCH_CELLS // width)))):
        sizes = np.fromiter(map(len, batch), np.int32, len(batch))
        count, width = count + len(batch), max(width, int(sizes.max()))
        _check_size(name, count, width)
        for short in np.flatnonzero(sizes < width):
            batch[short] += [""] * (width - sizes[short])
        flat = _tidy(pa.array(batch, pa.list_(pa.large_string())).flatten())
        by_column = flat.take(np.arange(len(flat)).reshape(-1, width).T.ravel())
        batches.append([by_column.slice(column * len(batch), len(batch)) for column in range(width)])
        filled = pc.binary_length(flat).to_numpy().reshape(-1, width).any(axis=1)
        lengths.append(np.where(filled, sizes, 0))
    if not any(sizes.any() for sizes in lengths):
        raise InputError(f"{name} is empty. Choose a file that holds a table.")
    blank = pa.scalar("", pa.large_string())
    columns = {
        str(c): pa.chunked_array([b[c] if c < len(b) else pa.repeat(blank, len(b[0])) for b in batches])
        for c in range(width)
    }
    length = pd.Series(np.concatenate(lengths), index=pd.RangeIndex(1, count + 1))
    cells = pa.table(columns).to_pandas().set_axis(range(width), axis=1).set_axis(length.index)
    return (cells, length) if length.all() else (cells[length > 0], length[length > 0])


def _tidy(cells: pa.Array) -> pa.Array:
    """One spelling for text that looks the same: accents composed, ordinary spaces, none at either end."""
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.replace_substring_regex(cells, "[\u00a0\u202f\u2009]", " ")
        cells = pa.array(pd.Series(cells, dtype="str").str.normalize("NFC"), pa.large_string())
    return pc.utf8_trim(cells, " \t\n\0\u200b\u3000")


def _check_size(name: str, rows: int, columns: int = 0) -> None:
    if rows > MAX_ROWS + 1:
        raise InputError(f"{name} has more rows than the limit of {MAX_ROWS:,}. Use a sample of them.")
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has more columns than the limit of {MAX_COLUMNS:,}. Keep the ones that matter.")
