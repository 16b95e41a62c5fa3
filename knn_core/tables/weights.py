"""Learn how much each column should count, so that rows near each other have the same label.

This is neighbourhood components analysis with one weight a column: each row picks a neighbour with odds of
exp(-distance²), and the weights climb the log-chance that the pick shares its label. A prior pulls them towards equal,
so a small table stays close to plain z-scores.
"""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

STEPS = 40
QUERIES = 256  # Rows that pick a neighbour in one step.
RATE = 0.4
PRIOR = 3.0  # Counts against the number of rows.
HOPELESS = 0.02  # A row whose chance is below this stops pulling, so that a mislabel can't bend the weights.
BANDWIDTH = 0.1  # Two measurements are "the same label" when their ranks are about this share of the rows apart.


def learn_weights(vectors: np.ndarray, owners: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A factor for each table column, with a mean square of 1. `vectors[:, i]` belongs to column `owners[i]`."""
    n, columns = len(vectors), owners.max() + 1
    if n < 10 or columns < 2:
        return np.ones(columns)
    points = vectors.astype(np.float32)
    squares = points * points
    measured = labels.dtype.kind == "f"
    targets = (rankdata(labels) / n / BANDWIDTH).astype(np.float32) if measured else pd.factorize(labels)[0]
    # The logarithm of each squared weight, then that of their common scale.
    logs = np.append(np.zeros(columns), np.log(2 / np.sqrt(columns)))
    momentum, energy = np.zeros_like(logs), np.zeros_like(logs)
    for step in range(1, STEPS + 1):
        asked = (np.arange(min(QUERIES, n)) + step * QUERIES) % n
        weights = np.exp(logs[:-1] + logs[-1])[owners].astype(np.float32)
        closeness = (points[asked] * (2 * weights)) @ points.T - squares @ weights
        closeness[np.arange(len(asked)), asked] = -np.inf
        picks = np.exp(np.maximum(closeness - closeness.max(axis=1, keepdims=True), -40))
        picks /= picks.sum(axis=1, keepdims=True)
        alike = np.exp(-np.abs(targets[asked, None] - targets)) if measured else targets[asked, None] == targets
        right = picks * alike
        chance = right.sum(axis=1, keepdims=True)
        pull = (right - picks * chance) / (chance + HOPELESS)
        by_vector = weights * (pull.sum(axis=0) @ squares - 2 * ((pull @ points) * points[asked]).sum(axis=0))
        by_column = np.bincount(owners, by_vector, columns) / len(asked)
        slope = np.append(by_column + PRIOR * logs[:-1] / n, by_column.sum())
        # Adam's steps, with half of each column's step size shared, so that a column with no signal barely moves.
        momentum, energy = 0.7 * momentum + 0.3 * slope, 0.9 * energy + 0.1 * slope**2
        size = np.append((energy[:-1] + energy[:-1].mean()) / 2, energy[-1]) / (1 - 0.9**step)
        logs -= RATE * (1 - (step - 1) / STEPS) * momentum / (1 - 0.7**step) / (np.sqrt(size) + 1e-9)
    squared = np.exp(logs[:-1])
    return np.sqrt(squared / squared.mean())
