"""A table and a choice of label, as a problem for the one evaluation path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from knn_core.dataset import Dataset
from knn_core.distance import LARGEST
from knn_core.errors import InputError
from knn_core.files import Source, as_file
from knn_core.problem import Problem
from knn_core.settings import Settings
from knn_core.tables import values
from knn_core.tables.columns import giveaways, guess_label, guess_task, listed, need_column, unusable_columns
from knn_core.tables.encoder import TableEncoder
from knn_core.tables.queries import match_columns, open_queries
from knn_core.tables.reading import Table

DEFAULTS = Settings(k=10, weights="distance", scaling="learned")
TASKS = ("classify", "regress")
MAX_CLASSES = 1000


@dataclass(frozen=True, eq=False, kw_only=True)
class TableProblem(Problem):
    """The dataset's items keep the table's index, and are named by row, counting the rows of data from 1."""

    table: Table
    label: str
    left_out: dict[str, str]  # Columns that are not used, and why.
    unlabelled: pd.DataFrame  # Rows with no label, ready to be asked about.

    @property
    def columns(self) -> list[str]:
        return list(self.dataset.items.columns)

    @cached_property
    def warnings(self) -> list[str]:
        """Reasons, in plain text, to doubt the score."""
        found = giveaways(self.dataset.items, self.dataset.labels)
        advice = "Leave it out unless you will know it before the label."
        return [f'"{name}" gives "{self.label}" away by itself. {advice}' for name in found[:5]]


def table_problem(
    table: Table, settings: Settings = DEFAULTS, columns: Sequence[str] | None = None, sample: int | None = None
) -> TableProblem:
    """Use `settings.label`, `.task` and `columns`, or guess them. `sample` keeps at most that many labelled rows."""
    frame = table.frame
    if frame.shape[1] < 2:
        raise InputError(f"{table.name} has one column. A table needs a label and at least one more, such as 5.1,cat.")
    group = None if settings.group is None else need_column(settings.group, frame.columns)
    chosen = None if columns is None else [need_column(name, frame.columns) for name in columns]
    unusable = unusable_columns(frame.drop(columns=chosen or []))
    if settings.label is None:
        label = guess_label(frame, [*unusable, group or ""])
    else:
        label = need_column(settings.label, frame.columns)
    if label == group:
        raise InputError(f'"{label}" can\'t be both the label and the group. Choose another column for one of them.')
    others = frame.columns.difference([label, group], sort=False)
    used = list(others.difference(list(unusable), sort=False) if chosen is None else others[others.isin(chosen)])
    left_out = {name: unusable.get(name, "by choice") for name in others.difference(used, sort=False)}
    if not used:
        dropped = f" (left out: {listed(list(left_out))})" if left_out else ""
        raise InputError(f'No column is left to predict "{label}" from{dropped}. Add one of numbers or categories.')

    labels = _labels(table, label, settings.task)
    rows = np.flatnonzero(labels.notna())
    source = f"{table.name}: {len(rows):,} labelled rows."
    if sample is not None and len(rows) > sample:
        source = f"{table.name}: a random sample of {sample:,} of its {len(rows):,} labelled rows."
        rows = np.sort(np.random.default_rng(0).choice(rows, sample, replace=False))
    dataset = Dataset(
        frame[used].iloc[rows],
        labels.iloc[rows].to_numpy(np.float64 if labels.dtype.kind == "f" else object),
        np.char.add("row ", (rows + 1).astype(f"U{len(str(len(frame)))}")),
        source,
        groups=None if group is None else _groups(table, group)[rows],
        ordered=settings.textbook,
    )

    def read(file: Source) -> pd.DataFrame:
        return match_columns(open_queries(as_file(file), table, used), table, used, label)

    encoder, unlabelled = TableEncoder(settings.scaling or "learned"), frame.loc[labels.isna(), used]
    notes = (*table.notes, *_notes(dataset, left_out, len(unlabelled)))
    return TableProblem(
        dataset, encoder, read, notes=notes, table=table, label=label, left_out=left_out, unlabelled=unlabelled
    )


def _notes(dataset: Dataset, left_out: dict[str, str], unlabelled: int) -> Iterator[str]:
    for reason in dict.fromkeys(left_out.values()):
        yield f"Left out ({reason}): {listed([name for name, why in left_out.items() if why == reason], 20)}."
    if unlabelled:
        yield f"Left out (no label): {unlabelled:,} row{'s' * (unlabelled > 1)}."
    if not dataset.measured:
        counts = pd.Series(dataset.labels).value_counts()
        if lone := list(counts.index[counts == 1]):
            yield f"A class with one row can't be both learned and tested: {listed(lone)}."


def _labels(table: Table, name: str, task: str | None) -> pd.Series:
    """Floats, or classes as the file spells them; NaN for none."""
    column, cells = table.frame[name], table.cells[name]
    numeric, task = column.dtype.kind in "iuf", task or guess_task(column)
    if task not in TASKS:
        raise InputError(f"There is no task {task!r}. Choose one of: {', '.join(TASKS)}.")
    if column.isna().all():
        raise InputError(f'The label "{name}" is empty. Choose another column as the label.')
    if task == "regress":
        labels = column.astype(np.float64) if numeric else values.to_numbers(cells, table.mark or ".")
        if not numeric and len(words := cells[labels.isna() & ~cells.isin(values.NUMBER_GAPS)]):
            raise InputError(f'"{name}" holds values such as "{words.iloc[0][:40]}", not measurements. Classify it.')
        if labels.abs().max() > LARGEST:
            raise InputError(f'"{name}" holds values beyond ±{LARGEST:g}. Correct or rescale them.')
    elif numeric:
        # 1 and 1.0 are one class. A word among the numbers, such as "None", is a class too.
        words = cells.mask(cells.isin(set(values.NUMBER_GAPS) - {"None", "none", "NONE"}))
        labels = cells.groupby(column).transform("min").fillna(words)
    else:
        labels = cells.where(column.notna()) if column.dtype.kind == "M" else column
    distinct = labels.nunique()
    if distinct < 2:
        raise InputError(f'The label "{name}" has only one value. Choose a label with two or more.')
    if task == "classify" and (distinct > MAX_CLASSES or (distinct == labels.count() and distinct > 20)):
        remedy = "Treat it as a measurement (regress)" if numeric else "Choose another column as the label"
        raise InputError(f'"{name}" has {distinct:,} different values, too many for classes. {remedy}.')
    return labels


def _groups(table: Table, name: str) -> np.ndarray:
    """A code for each row's group. A row with none is a group by itself."""
    column = table.frame[name]
    too_long = column.dtype.kind == "f" and column.abs().max() >= 2**53  # Floats would merge such identifiers.
    codes = pd.factorize(table.cells[name].where(column.notna()) if too_long else column)[0]
    codes = np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)
    if not codes.any():
        raise InputError(f'Every row has the same "{name}", so no group can be held out. Choose another group column.')
    return codes
