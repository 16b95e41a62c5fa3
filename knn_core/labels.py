"""The training labels, in the form that votes are counted in."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Labels:
    """Classes, or measurements for regression.

    A *tally* has one column a class. For measurements it has two: the number of voters and the sum of their values.
    """

    classes: np.ndarray | None  # Sorted names; None for measurements.
    codes: np.ndarray  # (n,) positions in `classes`, or the measurements themselves.

    @classmethod
    def of(cls, values: np.ndarray, measured: bool = False) -> Self:
        if measured:
            return cls(None, np.asarray(values, dtype=np.float64))
        if values.dtype.kind == "i" and len(values) and 0 <= values.min() <= values.max() < len(values):
            present = np.bincount(values) > 0  # Small whole numbers need no sorting.
            return cls(present.nonzero()[0].astype(values.dtype), (present.cumsum() - 1)[values])
        classes = np.sort(np.unique_values(values))
        return cls(classes, np.searchsorted(classes, values))

    @property
    def width(self) -> int:
        return 2 if self.classes is None else len(self.classes)

    @cached_property
    def sizes(self) -> np.ndarray:
        """The tally (1, width) of the whole training set."""
        return self.tally(np.zeros(len(self.codes), np.intp), slice(None), 1)

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, codes=self.codes[rows])

    def name(self, codes: np.ndarray) -> np.ndarray:
        return codes if self.classes is None else self.classes[codes]

    def tally(
        self, rows: np.ndarray, items: np.ndarray | slice, n: int, weights: np.ndarray | None = None
    ) -> np.ndarray:
        """Tallies (n, width), where the training item `items[i]` counts `weights[i]` (or 1) in row `rows[i]`."""
        codes = self.codes[items]
        if self.classes is None:
            sums = codes if weights is None else codes * weights
            return np.column_stack([np.bincount(rows, weights, n), np.bincount(rows, sums, n)]).astype(np.float64)
        return np.bincount(rows * self.width + codes, weights, n * self.width).reshape(n, self.width)

    def sparse_tally(self, rows: np.ndarray, items: np.ndarray, n: int) -> csr_array:
        """As `tally`, for when n x classes would be too large to hold."""
        if self.classes is None:
            return csr_array(self.tally(rows, items, n))
        return csr_array((np.ones(len(rows)), (rows, self.codes[items])), shape=(n, self.width))

    def each(self, items: np.ndarray) -> np.ndarray:
        """The tally of each item by itself, (width, *items.shape)."""
        codes = self.codes[items]
        if self.classes is None:
            return np.stack([np.ones_like(codes), codes])
        return np.equal.outer(np.arange(self.width), codes)

    def voters(self, tallies: np.ndarray) -> np.ndarray:
        """How many items each of the tallies (n, width) counts."""
        return tallies[:, 0] if self.classes is None else tallies.sum(axis=1)
