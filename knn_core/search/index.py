"""Training vectors, ready to be searched."""

from functools import partial

import numpy as np

from knn_core.distance import Metric, as_vectors
from knn_core.errors import InputError
from knn_core.labels import Labels
from knn_core.neighbours import Neighbours
from knn_core.search.bits import Bits, pack
from knn_core.search.candidates import PAIRS, Screen
from knn_core.search.copies import Copies
from knn_core.search.matches import Matches, count_unmatched
from knn_core.search.product import Product
from knn_core.search.scan import Scan
from knn_core.search.tree import Tree
from knn_core.threads import CORES, in_parallel
from knn_core.vote import check_k

_WORTH_A_THREAD = 1e6  # Nanoseconds of work.


def _general_screen(vectors: np.ndarray, metric: Metric) -> Screen:
    if metric.power == 0:
        return Matches(vectors)
    return Product(vectors, metric) if metric.power == 2 else Scan(vectors, metric)


def _screen_for(vectors: np.ndarray, metric: Metric) -> Screen:
    if Tree.suits(vectors, metric):
        return Tree(vectors, metric)
    if (words := pack(vectors)) is not None:
        return Bits(words, vectors.shape[1], metric, partial(_general_screen, vectors, metric))
    return _general_screen(vectors, metric)


class Index:
    def __init__(self, vectors: np.ndarray, labels: Labels, metric: Metric) -> None:
        """`vectors` is (n, d), with one of `labels` a row."""
        if not vectors.size:
            raise InputError("There is nothing to train on. Give at least one item with at least one column.")
        self.labels, self.metric = labels, metric
        self._size, self._columns = vectors.shape
        embedded = metric.embed(as_vectors(vectors))
        self._copies = Copies.find(embedded, labels)
        self._screen = _screen_for(self._copies.distinct if self._copies else embedded, metric)

    def search(self, queries: np.ndarray, k: int) -> Neighbours:
        """The k nearest training rows to each of `queries` (q, d), and the tally of further ties."""
        check_k(k, self._size)
        if not len(queries):
            raise InputError("There is nothing to classify. Give at least one item.")
        if queries.shape[1] != self._columns:
            raise InputError(f"The model knows {self._columns} columns, but the query has {queries.shape[1]}.")
        queries = as_vectors(queries)
        count = -(-len(queries) // max(1, min(self._screen.block, PAIRS // (4 * k))))
        if len(queries) * self._screen.cost > CORES * _WORTH_A_THREAD:
            count = min(len(queries), -(-count // CORES) * CORES)
        if count == 1:
            return self._search_block(queries, k)
        return Neighbours.join(in_parallel(lambda block: self._search_block(block, k), np.array_split(queries, count)))

    def _search_block(self, queries: np.ndarray, k: int) -> Neighbours:
        found = self._screen(self.metric.embed(queries), min(k, len(self._copies.distinct)) if self._copies else k)
        if found is None:
            return Neighbours.join([self._search_block(half, k) for half in np.array_split(queries, 2)])
        nearest = self._copies.expand(found, k) if self._copies else Neighbours.nearest(*found, k, self.labels)
        return count_unmatched(nearest) if self.metric.power == 0 else nearest
