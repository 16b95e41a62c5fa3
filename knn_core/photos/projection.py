"""A linear map from tens of thousands of numbers to a few, in which photos of one class lie together."""

import numpy as np
from scipy.linalg import solve
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.extmath import randomized_svd

RIDGE = 0.3
LOOKS = 12  # Axes learned without labels, so that neighbours also look alike.


def learn_projection(
    vectors: np.ndarray, labels: np.ndarray, kinds: np.ndarray | None, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """(mean, axes) such that `(vectors - mean) @ axes` projects. `vectors` (n, length) is centred in place.

    The first axes, one a class in sorted order, are ridge regressions on the labels, with the classes weighted equally.
    Then come regressions on the finer `kinds` (breeds), if given, and the leading principal axes. The last axis
    points along the mean: it says how much a photo is like the average one.
    """
    weights = compute_sample_weight("balanced", labels).astype(np.float32)
    mean = weights @ vectors / weights.sum()
    vectors -= mean
    gram = vectors @ vectors.T  # With far fewer photos than numbers, everything is solved among the photos.
    classes = _indicators(labels)
    targets = [classes]
    if kinds is not None:
        finer = _indicators(kinds)
        targets.append(finer - classes @ (classes.T @ finer / classes.sum(axis=0)[:, None]))
    solved = solve(gram + np.diag(RIDGE / weights), np.hstack(targets), assume_a="pos", overwrite_a=True)
    principal, strengths, _ = randomized_svd(gram, max(1, min(LOOKS, len(gram) - 1)), random_state=seed)
    by_class, by_kind = np.hsplit(solved, [classes.shape[1]])
    blocks = [(by_class, 1.0), (by_kind, 1.0), (principal / np.sqrt(strengths + 1e-6), 0.5)]
    scaled = [block * size / (np.sqrt((gram @ block).var(axis=0).sum()) + 1e-6) for block, size in blocks]
    return mean, np.column_stack([vectors.T @ np.hstack(scaled), mean / (np.linalg.norm(mean) + 1e-6)])


def _indicators(labels: np.ndarray) -> np.ndarray:
    return (labels[:, None] == np.unique(labels)).astype(np.float32)
