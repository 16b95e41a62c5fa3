"""Rebuild a pen's path from the 8 points that UCI's pen digits keep of it.

The points are evenly spaced along the path, lifts of the pen included, and each axis is stretched to 0-100. Joining
them with lines gives a triangle for a crossed 7. So each digit borrows its curves, its lifts and its proportions
from the sketches that pass nearest to its points, bent to go through those points exactly.
"""

import cv2
import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial import KDTree

from scripts.build_digits_sketches import SKETCHES

STEPS = 71  # points along a path: every tenth is one of the 8


def trace(sketch: str) -> tuple[np.ndarray, np.ndarray]:
    """A sketch as many points (n, 2), and whether the pen is down on the way to each."""
    points: list[np.ndarray] = []
    down: list[bool] = []
    for stroke in sketch.split("/"):
        knots = np.empty((0, 2))
        for piece in stroke.split("|"):
            starts = not len(knots)
            knots = np.vstack([knots[-1:], [np.array(pair.split(","), float) for pair in piece.split()]])
            if starts and points:
                points.extend(np.linspace(points[-1], knots[0], 12)[1:])
                down.extend([False] * 11)
            along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(knots, axis=0), axis=1) ** 0.5)]
            points.extend(CubicSpline(along, knots, bc_type="natural")(np.linspace(0, along[-1], 8 * len(knots))))
            down.extend([True] * 8 * len(knots))
    return np.array(points), np.array(down)


def vary(points: np.ndarray, down: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A random variation of a traced sketch, as `STEPS` evenly spaced points."""
    waves = np.sin(points @ rng.normal(0, 0.03, (2, 6)) + rng.uniform(0, 2 * np.pi, 6))
    drift = np.sin(np.outer(np.linspace(0, 1, len(points)), [3, 6, 10]) + rng.uniform(0, 2 * np.pi, 3))
    bent = points + waves @ rng.normal(0, 3, (6, 2)) + drift @ rng.normal(0, 2, (3, 2))
    bent = bent @ np.array([[np.exp(rng.normal(0.03, 0.2)), rng.normal(0, 0.08)], [rng.normal(-0.08, 0.18), 1]])
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(bent, axis=0), axis=1))]
    first, last = np.abs(rng.normal(0, 0.02, 2))
    at = np.linspace(first, 1 - last, STEPS) * along[-1]
    path = np.c_[np.interp(at, along, bent[:, 0]), np.interp(at, along, bent[:, 1])]
    return path, np.interp(at - (at[1] - at[0]) / 2, along, down) > 0.5


def rebuild(rows: np.ndarray, digit: int, rng: np.random.Generator) -> list[list[np.ndarray]]:
    """The strokes of each of one digit's (n, 16) rows of points."""
    traced = [trace(sketch) for sketch in SKETCHES[digit]]
    styles = np.repeat(np.arange(len(traced)), 1500)
    paths, downs = map(np.array, zip(*(vary(*traced[style], rng) for style in styles), strict=True))
    corners, sizes = paths[:, ::10].min(axis=1, keepdims=True), np.ptp(paths[:, ::10], axis=1, keepdims=True)
    paths = (paths - corners) / sizes
    targets = rows.reshape(-1, 8, 2) / [100, -100] + [0, 1]
    _, nearest = KDTree(paths[:, ::10].reshape(-1, 16)).query(targets.reshape(-1, 16), 3)
    digits = []
    for target, near in zip(targets, nearest, strict=True):
        path = paths[near[styles[near] == styles[near[0]]]].mean(axis=0)
        path += CubicSpline(np.arange(0, STEPS, 10), target - path[::10], bc_type="natural")(np.arange(STEPS))
        digits.append(lifted(path * sizes[near[0]], downs[near[0]]))
    return digits


def lifted(path: np.ndarray, down: np.ndarray) -> list[np.ndarray]:
    """Cut a path into strokes where the pen is up."""
    return [stroke for stroke in np.split(path, np.flatnonzero(~down)) if len(stroke) > 1]


def roughen(strokes: list[np.ndarray], rng: np.random.Generator) -> list[np.ndarray]:
    """As a finger would write them: bent and slanted, each stroke a little off, its ends hooked, long or short."""
    size = np.ptp(np.vstack(strokes), axis=0).max()
    waves, phases, sway = rng.normal(0, 3 / size, (2, 5)), rng.uniform(0, 7, 5), rng.normal(0, 0.025 * size, (5, 2))
    linear = np.array([[np.exp(rng.normal(0, 0.2)), rng.normal(0, 0.12)], [rng.normal(0, 0.18), 1]])
    rough = []
    for stroke in strokes:
        stroke = stroke + rng.normal(0, 0.035 * size, 2)
        for chance in rng.random(2):
            stroke = stroke[::-1]
            if chance < 0.2:
                stroke = np.vstack([stroke, stroke[-1] + rng.normal(0, 0.07 * size, 2)])
            elif chance < 0.45:
                stroke = np.vstack([stroke, stroke[-1] + (stroke[-1] - stroke[-2]) * rng.uniform(0, 4)])
            elif chance < 0.65 and len(stroke) > 12:
                stroke = stroke[: -rng.integers(1, 4)]
        rough.append((stroke + np.sin(stroke @ waves + phases) @ sway) @ linear)
    return rough


def draw(strokes: list[np.ndarray], pen: int) -> np.ndarray:
    """Strokes as a mask of ink 112 pixels long."""
    points = np.vstack(strokes)
    corner, scale = points.min(axis=0), 112 / np.ptp(points, axis=0).max()
    lines = [((stroke - corner) * scale + 16).round().astype(np.int32) for stroke in strokes]
    return cv2.polylines(np.zeros((144, 144), np.uint8), lines, False, 1, pen) > 0
