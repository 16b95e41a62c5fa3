"""Labelled items, and the seeded ways to divide them."""

import hashlib
import math
import pickle
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from knn_core.errors import InputError

Items = Any  # A DataFrame, or an array with one item along its first axis.


def take_items(items: Items, rows: np.ndarray | slice | list[int]) -> Items:
    return items.iloc[rows] if isinstance(items, pd.DataFrame) else items[rows]


def join_items(parts: list[Items]) -> Items:
    return pd.concat(parts, ignore_index=True) if isinstance(parts[0], pd.DataFrame) else np.concatenate(parts)


def fingerprint(*parts: Any) -> str:
    """A hash of every byte of arrays, tables and other picklable values."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, pd.DataFrame):
            digest.update(repr(part.dtypes.to_dict()).encode())
            part = pd.util.hash_pandas_object(part, index=False).to_numpy()
        if isinstance(part, np.ndarray) and part.dtype != object:
            digest.update(f"{part.dtype}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).data)
        else:
            digest.update(pickle.dumps(part))
    return digest.hexdigest()


@dataclass(frozen=True, eq=False)
class Dataset:
    items: Items
    labels: np.ndarray  # Text for classes; floats are measurements, for regression.
    names: np.ndarray
    source: str = ""  # A sentence that says which data this is.
    groups: np.ndarray | None = None  # Items of one group stay on one side of every split.
    testable: np.ndarray | None = None  # Mask of the items that may be held out; by default all.
    tunable: np.ndarray | None = None  # Mask of the items that cross-validation may ask about; by default all.
    vectors: np.ndarray | None = None  # The items as a ready-fitted encoder gives them.
    ordered: bool = False  # Hold out the first items rather than a seeded sample.

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def measured(self) -> bool:
        return self.labels.dtype.kind == "f"

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.items, self.source, self.ordered, *self._columns().values())

    def _columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("labels", "names", "groups", "testable", "tunable", "vectors")}

    def take(self, rows: np.ndarray | slice | list[int]) -> Self:
        columns: dict[str, Any] = {name: None if all_ is None else all_[rows] for name, all_ in self._columns().items()}
        return replace(self, items=take_items(self.items, rows), **columns)

    def _mask(self, mask: np.ndarray | None) -> np.ndarray:
        return np.ones(len(self), bool) if mask is None else mask

    def _group_codes(self) -> np.ndarray:
        return np.arange(len(self)) if self.groups is None else pd.factorize(self.groups, use_na_sentinel=False)[0]

    def _leaders(self, groups: np.ndarray, mask: np.ndarray | None) -> np.ndarray:
        """One row in `mask` for each group that has any."""
        rows = np.flatnonzero(self._mask(mask))
        return rows if self.groups is None else np.sort(rows[np.unique(groups[rows], return_index=True)[1]])

    def _part(self, groups: np.ndarray, leaders: np.ndarray, mask: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """The rows outside the leaders' groups, and the rows in `mask` inside them."""
        inside = np.isin(groups, groups[leaders])
        return np.flatnonzero(~inside), np.flatnonzero(inside & self._mask(mask))

    @cached_property
    def reserve(self) -> float:
        """The largest share that can be held out."""
        groups = self._group_codes()
        return len(self._leaders(groups, self.testable)) / (groups.max() + 1)

    def split(self, holdout: float, seed: int) -> tuple[Self, Self]:
        """(train, test), stratified by class. The hold-out is a share of the groups, up to the whole `reserve`."""
        if not 0 < holdout < 1:
            raise InputError(f"The hold-out ratio must lie between 0 and 1, such as 0.2, not {holdout:g}.")
        if not 0 <= seed < 2**32:
            raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {seed}.")
        groups = self._group_codes()
        leaders = self._leaders(groups, self.testable)
        wanted = max(1, math.ceil(holdout * (groups.max(initial=-1) + 1) - 1e-9))
        chosen = leaders[:wanted] if self.ordered or wanted >= len(leaders) else self._sample(leaders, wanted, seed)
        train, test = self._part(groups, chosen, self.testable)
        if not len(train) or not len(test):
            raise InputError(
                f"Holding out {holdout:.0%} leaves nothing to train or test on. Add items or hold out less."
            )
        return self.take(train), self.take(test)

    def _sample(self, rows: np.ndarray, wanted: int, seed: int) -> np.ndarray:
        if not self.measured:
            _, codes, counts = np.unique(self.labels[rows], return_inverse=True, return_counts=True)
            common, classes = counts[codes] > 1, np.count_nonzero(counts > 1)  # A class of one item only trains.
            if 0 < classes <= min(wanted, common.sum() - wanted):
                return train_test_split(rows[common], test_size=wanted, random_state=seed, stratify=codes[common])[1]
        return train_test_split(rows, test_size=wanted, random_state=seed)[1]

    def folds(self, count: int, seed: int, limit: int | None = None) -> list[tuple[np.ndarray, np.ndarray]]:
        """(train rows, query rows) for cross-validation on the tunable items, with about `limit` queries at most."""
        groups, random = self._group_codes(), np.random.default_rng(seed)
        leaders = random.permutation(self._leaders(groups, self.tunable))
        if not len(leaders) or groups.max() < 1:
            raise InputError("There are too few training items to cross-validate. Add some, or hold out less.")
        leaders = leaders[np.argsort(self.labels[leaders], kind="stable")]  # Dealing these out stratifies the folds.
        count = min(count, len(leaders))
        parts = [self._part(groups, leaders[fold::count], self.tunable) for fold in range(count)]
        most = None if limit is None else -(-limit // count)
        return [(train, np.sort(random.permutation(queries)[:most])) for train, queries in parts]
