"""A learned vocabulary of patches, and the Fisher vector that says how a photo's patches differ from its words."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csc_array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from knn_core.photos.patches import Patches

_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Vocabulary:
    mean: np.ndarray  # (length,) of the descriptors.
    axes: np.ndarray  # (length, depth) their principal axes, half whitened.
    signs: np.ndarray  # (depth,) -1 for the axes that a mirror negates, else 1.
    centres: np.ndarray  # (words, depth + 3) the words, as `points`.
    spreads: np.ndarray  # (words, depth + 3)
    shares: np.ndarray  # (words,) how common each is.

    @classmethod
    def learn(cls, sample: Patches, mirror: np.ndarray, depth: int, words: int, seed: int) -> Self:
        """Principal axes of the sample and its mirror image, then k-means."""
        mean, covariance = sample.values.mean(axis=0), np.cov(sample.values.T)
        variances, axes = np.linalg.eigh(covariance + covariance[mirror][:, mirror])
        variances, axes = variances[: -depth - 1 : -1].clip(variances[-1] * 1e-6 + _TINY), axes[:, : -depth - 1 : -1]
        signs = np.where((axes * axes[mirror]).sum(axis=0) < 0, -1, 1).astype(np.float32)
        axes = (axes * (variances / variances.mean()) ** -0.25).astype(np.float32)
        wordless = cls((mean + mean[mirror]) / 2, axes, signs, *[np.empty(0)] * 3)
        points = wordless.points(sample)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Plain pictures repeat patches.
            found = KMeans(words, init="random", n_init=1, max_iter=15, random_state=seed).fit(points)
        counts = np.bincount(found.labels_, minlength=words).clip(1).astype(np.float32)
        members = _members(found.labels_, np.ones(len(points), np.float32), words)
        scatter = members @ (points - found.cluster_centers_[found.labels_]) ** 2 / counts[:, None]
        spreads = np.sqrt(0.9 * scatter + 0.05 * points.var(axis=0) + 1e-6)
        return replace(wordless, centres=found.cluster_centers_, spreads=spreads, shares=counts / counts.sum())

    def points(self, patches: Patches) -> np.ndarray:
        """(n, depth + 3): what a patch shows, then where and how large it is. Its mirror image gives the same point."""
        depth = len(self.signs)
        points = np.empty((len(patches.values), depth + 3), np.float32)
        for rows in _blocks(len(points)):
            looks = patches.values[rows] @ self.axes
            looks -= self.mean @ self.axes
            looks *= np.where(looks[:, [self.signs.argmin()]] < 0, self.signs, 1)
            sizes = 0.5 / np.sqrt(np.einsum("ij,ij->i", looks, looks) + 1e-3)
            np.multiply(looks, sizes[:, None], out=points[rows, :depth])
        x, y, width = patches.places.T
        points[:, depth:] = 0.4 * np.column_stack([np.abs(x - 0.5), y, 0.3 * np.log2(width)])
        return points

    def words(self, points: np.ndarray) -> np.ndarray:
        """(n,) the nearest word to each point."""
        words, halves = np.empty(len(points), np.intp), (self.centres**2).sum(axis=1) / 2
        for rows in _blocks(len(points)):
            closeness = points[rows] @ self.centres.T
            closeness -= halves
            words[rows] = closeness.argmax(axis=1)
        return words

    def fisher(self, patches: Patches) -> np.ndarray:
        """A unit vector: for each word, how far the mean and the spread of its patches are from the usual."""
        return _normalise(self._sums(patches)[2]).ravel()

    def credit(self, patches: Patches, direction: np.ndarray) -> np.ndarray:
        """(n,) each patch's part of `fisher(patches) @ direction`. The parts add up to it."""
        words, offsets, sums = self._sums(patches)
        rates = np.divide(
            _normalise(sums) * direction.reshape(sums.shape), sums, out=np.zeros_like(sums), where=sums != 0
        )
        terms = np.hstack([offsets, (offsets**2 - 1) * 0.5**0.5])
        return np.einsum("ij,ij->i", terms, rates[words]) * patches.weights / np.sqrt(self.shares)[words]

    def _sums(self, patches: Patches) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each patch's word and its offset from it in spreads, and the first two moments of those offsets by word."""
        offsets = self.points(patches)
        words = self.words(offsets)
        offsets -= self.centres[words]
        offsets /= self.spreads[words]
        members = _members(words, patches.weights, len(self.centres))
        mass = np.bincount(words, patches.weights, len(self.centres)).astype(np.float32)[:, None]
        sums = np.hstack([members @ offsets, (members @ (offsets * offsets) - mass) * 0.5**0.5])
        return words, offsets, sums / np.sqrt(self.shares)[:, None]


def _blocks(count: int) -> Iterator[slice]:
    """Few enough rows at a time to stay in the processor's cache."""
    return (slice(start, start + 512) for start in range(0, count, 512))


def _members(words: np.ndarray, weights: np.ndarray, size: int) -> csc_array:
    """(size, n): multiplying by it adds up weighted rows by word."""
    return csc_array((weights, words, np.arange(len(words) + 1)), (size, len(words)))


def _normalise(sums: np.ndarray) -> np.ndarray:
    """Square roots keep one repeated pattern, such as a carpet, from drowning the rest."""
    roots = np.copysign(np.sqrt(np.abs(sums)), sums)
    return roots / (np.linalg.norm(roots) + _TINY)
