"""The rules of the vote. They look only at distances and labels, so the order of rows never matters.

- Items tied at the k-th distance share the remaining votes equally.
- With distance weights a vote counts 1/distance, and exact matches decide alone.
- A tied vote goes to the class with the nearest voter, then the larger training class, then the first name.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np

from knn_core.distance import TIE
from knn_core.errors import InputError
from knn_core.settings import WEIGHTS

if TYPE_CHECKING:
    from knn_core.neighbours import Neighbours

_CELLS = 1 << 18  # Values in one block of a sweep.


class Settled(IntEnum):
    OUTRIGHT = 0
    NEAREST_VOTER = 1
    LARGER_CLASS = 2
    FIRST_NAME = 3


@dataclass(frozen=True, eq=False)
class Vote:
    """The vote of each query for one k. `ballots` and `unlisted` add up to `totals`."""

    prediction: np.ndarray  # (q,) class names, or estimates.
    winner: np.ndarray  # (q,) class codes, or estimates.
    totals: np.ndarray  # (q, width) the tally of votes.
    ballots: np.ndarray  # (q, depth) the vote of each listed neighbour; 0 if it has none.
    unlisted: np.ndarray  # (q,) the vote of each tied item past the listed ones.
    settled: np.ndarray  # (q,) values of `Settled`.

    @property
    def shares(self) -> np.ndarray:
        """(q, classes) each class's share of the vote."""
        return self.totals / self.totals.sum(axis=1, keepdims=True)

    @property
    def winning_share(self) -> np.ndarray:
        return self.shares.max(axis=1)


def check_k(k: object, available: int) -> None:
    if not isinstance(k, int | np.integer) or isinstance(k, bool) or k < 1:
        raise InputError(f"k must be a whole number of at least 1, not {k!r}.")
    if k > available:
        raise InputError(
            f"k = {k} needs at least {k} training items, but n_samples = {available}. Lower k or train on more."
        )


def check_weights(weights: object) -> None:
    if weights not in WEIGHTS:
        raise InputError(f"There is no vote weighting {weights!r}. Choose one of: {', '.join(WEIGHTS)}.")


def count(found: Neighbours, k: int, weights: str) -> Vote:
    check_k(k, found.depth)
    labels, (n, depth) = found.labels, found.distances.shape
    strength = _strength(found.distances, weights)
    ballots, unlisted = strength.copy(), np.zeros(n)
    ballots[:, k:] = 0
    crowded = _crowded(found, ks := np.array([k]))
    if len(crowded):
        closer, reach, part, past = _cut(found.take(crowded), ks)
        places = np.arange(depth)
        ballots[crowded] = strength[crowded] * np.where(places < closer, 1, part * (places < reach))
        unlisted[crowded] = strength[crowded, -1] * (part * past)[:, 0]
    totals = labels.tally(np.arange(n).repeat(depth), found.indices.ravel(), n, ballots.ravel())
    if len(crowded):
        totals += unlisted[:, None] * found.beyond
    winner, settled = (column[:, 0] for column in _decide(found, totals.T[:, :, None]))
    return Vote(labels.name(winner), winner, totals, ballots, unlisted, settled)


def sweep(found: Neighbours, ks: np.ndarray, weights: str) -> np.ndarray:
    """The same count as running totals, so that one pass serves every k."""
    check_k(ks.min(), found.depth)
    check_k(ks.max(), found.depth)
    step = max(1, _CELLS // (found.labels.width * found.depth))
    blocks = (found.take(slice(start, start + step)) for start in range(0, len(found), step))
    return np.concatenate([_decide(block, _running_totals(block, ks, weights))[0] for block in blocks])


def _running_totals(found: Neighbours, ks: np.ndarray, weights: str) -> np.ndarray:
    """Tallies (width, q, len(ks))."""
    strength = _strength(found.distances, weights)
    running = np.zeros((found.labels.width, len(found), found.depth + 1))
    np.cumsum(found.labels.each(found.indices) * strength, axis=2, out=running[:, :, 1:])
    totals = running.take(ks, axis=2)
    crowded = _crowded(found, ks)
    if len(crowded):
        closer, reach, part, past = _cut(found.take(crowded), ks)
        flat, starts = running.reshape(len(running), -1), crowded[:, None] * (found.depth + 1)
        unlisted = (found.beyond[crowded].T * strength[crowded, -1])[:, :, None] * past
        whole = flat.take(starts + closer, axis=1)
        totals[:, crowded] = whole + part * (flat.take(starts + reach, axis=1) - whole + unlisted)
    return totals


def _strength(distances: np.ndarray, weights: str) -> np.ndarray:
    """What a whole vote counts for each neighbour."""
    check_weights(weights)
    if weights == "uniform":
        return np.ones(distances.shape)
    return np.where(distances[:, :1] == 0, distances == 0, 1 / np.maximum(distances, 1e-200))


def _crowded(found: Neighbours, ks: np.ndarray) -> np.ndarray:
    """The queries where a tie runs past any of the k-th neighbours. For the rest, the first k vote whole."""
    inner = ks[ks < found.depth]
    level = found.distances.take(inner, axis=1) <= found.distances.take(inner - 1, axis=1) * (1 + TIE)
    if not np.count_nonzero(level) and not np.count_nonzero(found.beyond):
        return np.empty(0, np.intp)
    return (level.any(axis=1) | found.beyond.any(axis=1)).nonzero()[0]


def _cut(found: Neighbours, ks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Where the tie at each k-th distance lies, as four arrays (q, len(ks)).

    The first `closer` neighbours vote whole. Those up to `reach`, and the unlisted ones if `past`, get `part` each.
    """
    kth, distances = found.distances[:, ks - 1], found.distances.T[:, :, None]
    closer = (distances < kth * (1 - TIE)).sum(axis=0, dtype=np.int32)
    reach = (distances <= kth * (1 + TIE)).sum(axis=0, dtype=np.int32)
    past = reach == found.depth
    tied = reach - closer + past * found.labels.voters(found.beyond)[:, None]
    return closer, reach, (ks - closer) / tied, past


def _decide(found: Neighbours, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Winners and how each was settled, (q, m), from tallies (width, q, m)."""
    settled = np.zeros(totals.shape[1:], np.int8)
    if found.labels.classes is None:
        return totals[1] / totals[0], settled
    leading = totals >= totals.max(axis=0) * (1 - TIE)
    winner = leading.argmax(axis=0)
    rows, columns = (leading.sum(axis=0, dtype=np.int32) > 1).nonzero()
    if len(rows):
        torn, places = np.unique(rows, return_inverse=True)
        nearest = np.where(leading[:, rows, columns].T, _nearest_by_class(found.take(torn))[places], np.inf)
        by_voter = nearest <= nearest.min(axis=1, keepdims=True) * (1 + TIE)
        sizes = np.where(by_voter, np.broadcast_to(found.sizes, found.beyond.shape)[rows], -1)
        by_size = sizes == sizes.max(axis=1, keepdims=True)
        winner[rows, columns] = by_size.argmax(axis=1)
        settled[rows, columns] = Settled.NEAREST_VOTER + (by_voter.sum(axis=1) > 1) + (by_size.sum(axis=1) > 1)
    return winner, settled


def _nearest_by_class(found: Neighbours) -> np.ndarray:
    """(q, classes) the distance to each class's nearest neighbour."""
    nearest = np.where(found.beyond > 0, found.distances[:, -1:], np.inf).ravel()
    cells = np.arange(len(found))[:, None] * found.labels.width + found.labels.codes[found.indices]
    np.minimum.at(nearest, cells.ravel(), found.distances.ravel())
    return nearest.reshape(found.beyond.shape)
