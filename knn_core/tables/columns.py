"""The part each column plays: the label, a feature, something to leave out, or a giveaway."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from knn_core.errors import InputError
from knn_core.tables.values import NUMBER_GAPS

MAX_CODES = 20  # Whole numbers with at most this many distinct values are classes.
LABEL_WORDS = ("label", "target", "outcome", "species", "diagnosis", "survived", "churn", "class")
WEAK_LABEL_WORDS = ("y", "category", "result", "response", "quality", "grade", "rating", "price")


def find_column(wanted: str, names: Iterable[str]) -> str | None:
    """The column of that name or, failing that, the only one that differs from it in case, spaces or punctuation."""
    names = list(names)
    if wanted in names:
        return wanted
    alike = [name for name in names if "".join(_words(name)) == "".join(_words(wanted)) != ""]
    return alike[0] if len(alike) == 1 else None


def need_column(wanted: str, names: Iterable[str]) -> str:
    """As `find_column`, also by position from 1, and an error if there is none."""
    names = list(names)
    found = find_column(wanted, names)
    if found is None and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    if found is None:
        raise InputError(f'There is no column "{wanted}". Choose one of: {listed(names, 20)}.')
    return found


def listed(names: list[str], most: int = 8) -> str:
    return ", ".join(f'"{name}"' for name in names[:most]) + (f" and {len(names) - most} more" * (len(names) > most))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def unusable_columns(frame: pd.DataFrame) -> dict[str, str]:
    """The columns that say nothing about how alike two rows are, each with the reason."""
    reasons = {name: _why_unusable(name, column) for name, column in frame.items()}
    return {name: reason for name, reason in reasons.items() if reason}


def _why_unusable(name: str, column: pd.Series) -> str | None:
    text = column.dtype.kind not in "iufM"
    filled = column.dropna()
    if text and (real := filled[~filled.isin(NUMBER_GAPS)]).nunique() > 5:
        filled = real
    if filled.empty or (text and filled.nunique() == 1 and filled.iloc[0] in NUMBER_GAPS):
        return "empty"
    if not text and not _whole(filled):
        return "the same in every row" if filled.min() == filled.max() else None
    distinct, words = filled.nunique(), _words(name) or [""]
    if distinct == 1 and not (text and len(filled) < len(column)):  # A tick or a blank is a yes or a no.
        return "the same in every row"
    varied = distinct / len(filled)
    if text and distinct > 5 and pd.Series(filled.unique()[:1000]).str.count(" ").mean() >= 3:
        sparse_remarks = 2 * len(filled) < len(column) and filled.value_counts().min() == 1
        if sparse_remarks or varied > 0.3:
            return "free text"
    named_id = {words[0], words[-1]} & {"id", "uuid", "guid"} and (distinct > MAX_CODES or varied == 1)
    numbered = words[-1] in ("number", "no", "nr", "#") and distinct > MAX_CODES and varied > 0.3
    if text:
        telling = (varied > 0.5 and distinct > MAX_CODES) or (varied == 1 and distinct > 3)
    else:
        telling = varied == 1 and distinct >= 10 and filled.min() in (0, 1) and np.ptp(filled) == distinct - 1
    return "an identifier" if named_id or numbered or telling else None


def _whole(column: pd.Series) -> bool:
    return column.dtype.kind in "iu" or (column.dtype.kind == "f" and not (column.dropna().to_numpy() % 1).any())


def guess_task(column: pd.Series) -> str:
    """ "classify" for text, or for whole numbers with few distinct values; otherwise "regress"."""
    numeric = column.dtype.kind in "iuf"
    return "regress" if numeric and not (_whole(column) and column.nunique() <= MAX_CODES) else "classify"


def guess_label(frame: pd.DataFrame, unusable: Iterable[str]) -> str:
    """The column most likely to be the label, by its name, its place and what it holds."""
    skip = set(unusable)
    names = [name for name, kind in frame.dtypes.items() if name not in skip and kind.kind != "M"] or list(frame)
    text = [name for name in names if frame[name].dtype.kind not in "iufM"]
    exact = {"".join(_words(name)): name for name in frame.columns if frame[name].notna().any()}
    if "x" in exact:
        exact.pop("y", None)
    choices = [
        *(exact[word] for word in LABEL_WORDS if word in exact),
        *(name for name in reversed(names) if (_words(name) or [""])[-1] in LABEL_WORDS[:2]),
        *(name for name in names[-1:] if name in text),
        *(exact[word] for word in WEAK_LABEL_WORDS if word in exact),
        *(text if text == names[:1] or (len(text) == 1 and guess_task(frame[names[-1]]) == "regress") else []),
        names[-1],
    ]
    return choices[0]


def giveaways(features: pd.DataFrame, labels: np.ndarray) -> list[str]:
    """The columns that tell the label almost without fail, each by itself.

    Sorted by such a column, a row has nearly always the same label as the row before it.
    """
    rows = np.random.default_rng(0).permutation(len(labels))[:5000]
    measured = labels.dtype.kind == "f"
    y = pd.Series(labels[rows]).rank().to_numpy() if measured else pd.factorize(labels[rows])[0]

    def unlike(order: np.ndarray, pairs: np.ndarray | slice = slice(None)) -> np.ndarray:
        steps = np.diff(y[order])[pairs]
        return steps**2 if measured else steps != 0

    if len(rows) < 20 or not (by_chance := unlike(np.arange(len(rows))).mean()):
        return []
    found = []
    for name, column in features.iloc[rows].items():
        codes = pd.factorize(column, sort=True)[0]
        order = np.argsort(codes, kind="stable")
        if column.dtype.kind in "iufM":
            changes = unlike(order)
            excess = changes.sum() - unlike(np.argsort(y)).sum()
        else:
            changes = unlike(order, np.diff(codes[order]) == 0)
            excess = changes.sum()
        if 2 * len(changes) >= len(rows) and excess <= 0.02 * by_chance * len(changes):
            found.append(name)
    return found
