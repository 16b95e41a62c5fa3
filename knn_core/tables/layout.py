"""Where the table sits in a grid: its header, and the titles, units, totals and notes around it."""

import re

import numpy as np
import pandas as pd

from knn_core.errors import InputError
from knn_core.tables.grid import Grid
from knn_core.tables.values import NUMBER_GAPS, is_value, to_numbers

SAMPLE_CELLS = 100_000
TOTAL = r"(?i)(?:(?:grand |sub)?totals?|sum|summe|gesamt|totale|average|mean):?"


def find_table(grid: Grid, name: str, header: int | None) -> tuple[pd.DataFrame, int, list[str]]:
    """The data under its column names, the header's row number (0 for none), and notes on what was skipped."""
    cells = grid.cells
    top = _Top(cells.iloc[: max(40, min(300, SAMPLE_CELLS // cells.shape[1]))])
    if header is None:
        header, start = top.find_header()
    elif header and header not in cells.index:
        raise InputError(f"Row {header} of {name} is empty. Choose the row that holds the column names, or 0 for none.")
    else:
        start = header + 1 if header else top.first_wide_row()
    while header and top.is_units(start):
        start += 1
    body = cells.loc[start:]
    skipped = {row: "is above the table" for row in cells.loc[: start - 1].index if row != header}
    skipped |= {row: "looks like units" for row in skipped if 0 < header < row}
    skipped |= _not_data(body, cells.loc[header] if header else None)
    body = body.drop([row for row in skipped if row >= start]) if max(skipped, default=0) >= start else body
    if body.empty:
        raise InputError(f"{name} has column names but no rows. Choose a file with data under the names.")
    notes = [f"Row {row} {why} and was skipped: {_quote(cells.loc[row])}" for row, why in list(skipped.items())[:5]]
    if len(skipped) > 5:
        notes.append(f"{len(skipped) - 5} more such rows were skipped.")

    names = list(cells.loc[header]) if header else [""] * cells.shape[1]
    lengths = grid.lengths[body.index]
    usual = int(lengths.mode().iloc[0])
    if header and grid.lengths[header] == usual - 1 and body[usual - 1].ne("").any() and body[0].is_unique:
        names = ["", *names[:-1]]  # R writes no name above its row names
    width = max(usual, int(grid.lengths[header]) if header else 0)
    notes += _check_lengths(body, lengths, usual, width, name, grid.separator)
    keep = [c for c in range(width) if names[c] or body[c].ne("").any() or (header and c == usual)]
    return body[keep].set_axis(_distinct([names[c] for c in keep]), axis=1), header, notes


class _Top:
    """The first rows of a grid, and what each looks like beside the rows below it."""

    def __init__(self, cells: pd.DataFrame) -> None:
        self.rows, self.text = cells.index, cells.to_numpy(dtype=object)
        flat = pd.Series(self.text.ravel(), dtype="str")
        self.filled = self.text != ""
        self.value = is_value(flat).to_numpy().reshape(cells.shape)
        self.word = ~self.value & ~flat.isin(NUMBER_GAPS).to_numpy().reshape(cells.shape)
        lower = slice(len(cells) // 2, None)
        self.measured = self.value[lower].sum(axis=0) > 2 * self.word[lower].sum(axis=0)
        self.usual = float(np.median(self.filled[lower].sum(axis=1)))
        self.width = int((self.filled[lower].mean(axis=0) > 0).sum())

    def is_units(self, row: int) -> bool:
        """Whether a row under the header has words such as "mm", or only dashes, where the others have numbers."""
        if row not in self.rows or not self.measured.any():
            return False
        i = self.rows.get_loc(row)
        if any(re.search(r"^\W*\d|\d\d", cell) for cell in self.text[i, self.measured]) or self._recurs(i):
            return False
        return bool(self.word[i, self.measured].any() or not "".join(self.text[i]).strip("-–"))

    def find_header(self) -> tuple[int, int]:
        """The row numbers of the header (0 for none) and of the first row of data."""
        candidates = []
        for i in range(min(40, len(self.rows))):
            if self._is_wide(i):
                if not self._is_data(i):
                    candidates.append(i)
                elif self.filled[i].sum() >= self.usual:
                    break
        if not candidates:
            return 0, self.first_wide_row()
        best = min(candidates, key=self._unlikeness)
        return self.rows[best], self.rows[best] + 1

    def first_wide_row(self) -> int:
        sparse_data = self.value[:, self.measured].any(axis=1) & (self.filled.sum(axis=1) > 1)
        rows = (row for i, row in enumerate(self.rows) if self._is_wide(i) or (sparse_data[i] and not self._is_note(i)))
        return next(rows, self.rows[0])

    def _is_note(self, i: int) -> bool:
        first = self.text[i, 0]
        return first.endswith(":") or first.startswith(("sep=", "```"))

    def _is_wide(self, i: int) -> bool:
        filled = self.filled[i].sum()
        unnamed_index = filled == 1 and self.width == 2 and not self.filled[i, 0]
        return (2 * filled > self.usual or unnamed_index) and not self._is_note(i)

    def _recurs(self, i: int) -> bool:
        """Whether most of the row's text is found again in the same columns, as a category is and a name is not."""
        columns = self.word[i] & ~self.measured
        same = self.text[:, columns] == self.text[i, columns]
        if self.word[i, self.measured].any():  # a header that is repeated further down proves nothing
            same = same[(self.text != self.text[i]).any(axis=1)]
        else:
            same = np.delete(same, i, axis=0)
        return bool(columns.any() and 2 * same.any(axis=0).sum() >= columns.sum())

    def _is_data(self, i: int) -> bool:
        words, values = self.word[i, self.measured].sum(), self.value[i, self.measured].sum()
        if self._recurs(i) and words <= values:
            return True
        return bool(values and not words and not self._counts_up(i))

    def _counts_up(self, i: int) -> bool:
        """Whether the row's numbers are names, such as 0, 1, 2 or 2021, 2022: evenly spaced, unlike the next row's."""
        if i + 1 == len(self.rows) or self.value[i].sum() < 2:
            return False
        this, below = (to_numbers(pd.Series(self.text[j, self.value[i]], dtype="str"), ".") for j in (i, i + 1))
        steps = np.diff(this)
        if not steps[0] > 0 or not np.allclose(steps, steps[0]):
            return False
        if np.allclose(np.diff(below), steps[0]) or (self.text[i + 1 :] == self.text[i]).any(axis=0).all():
            return False
        years, positions = 1900 < this.iloc[0] < 2100, this.iloc[0] == 0 and len(steps) > 1
        return bool(len(steps) > 4 or (steps[0] == 1 and (years or positions)))

    def _unlikeness(self, i: int) -> tuple[bool, bool, bool]:
        """Smallest for the likeliest header: a name for each column, no two alike, and data right under it."""
        names = self.text[i, self.filled[i]]
        blank_below = i + 1 < len(self.rows) and self.rows[i + 1] > self.rows[i] + 1
        if not self.measured.any():  # among rows of text, only a title can be told from a header
            return (
                len(names) < self.usual - 1,
                blank_below and i + 2 < len(self.rows) and len(names) != self.width,
                False,
            )
        return len(set(names)) < 0.75 * self.width, blank_below, len(set(names)) != self.width


def _not_data(body: pd.DataFrame, header: pd.Series | None) -> dict[int, str]:
    """Rows among or below the data that are not data, each with the reason."""
    found: dict[int, str] = {}
    if body.shape[1] < 2:
        return found
    if header is not None:
        first = int(header.ne("").argmax())
        again = body[body[first] == header[first]]
        found |= dict.fromkeys(again.index[(again == header).all(axis=1)] if len(again) else [], "repeats the header")
    comments = body[body[0].str.startswith(("#", "```"))]
    if 2 * len(comments) < len(body):
        found |= dict.fromkeys(comments.index[(comments.iloc[:, 1:] == "").all(axis=1)], "is a comment")
    for row in body.index[:0:-1][:10]:
        cells = body.loc[row].astype("str")
        totals = [c for c in cells.index[cells.str.fullmatch(TOTAL)] if (body[c] == cells[c]).sum() == 1]
        if totals:
            found[row] = "looks like a total"
        elif cells.iloc[1:].eq("").all() and not is_value(cells[:1]).any() and _is_footnote(cells[0], body[0]):
            found[row] = "looks like a footnote"
        elif row not in found:
            break
    return found


def _is_footnote(text: str, column: pd.Series) -> bool:
    return (column == text).sum() == 1 and (" " in text or is_value(column[:100]).mean() > 0.5)


def _check_lengths(
    body: pd.DataFrame, lengths: pd.Series, usual: int, width: int, name: str, separator: str | None
) -> list[str]:
    """Refuse rows whose cells may have slid into the wrong columns, and note the rows that stop early."""
    long, short = body.index[body.iloc[:, width:].ne("").any(axis=1)], lengths.index[lengths < usual]
    if len(long) or (len(short) and separator == " "):
        row = (long if len(long) else short)[0]
        remedy = "Put quotation marks around a value that holds the separator" if len(long) else "Write ? for each gap"
        raise InputError(f"Row {row} of {name} has {lengths[row]} cells where the others have {usual}. {remedy}.")
    if not len(short):
        return []
    return [f"Rows that stop early: {len(short):,}, the first at row {short[0]}. Their last cells were read as gaps."]


def _distinct(names: list[str]) -> list[str]:
    """A name for every column, no two the same."""
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        base = unique = " ".join(name.split()) or f"column {position}"
        copy = 1
        while unique in taken:
            copy += 1
            unique = f"{base} ({copy})"
        taken[unique] = None
    return list(taken)


def _quote(cells: pd.Series) -> str:
    text = " ".join(" ".join(cells).split())
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'
