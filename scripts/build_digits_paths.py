"""Rebuild a pen's path from the 8 points that UCI's pen digits keep of it.

The points are evenly spaced along the path, lifts of the pen included, and each axis is stretched to 0-100. Joining
them with lines gives a triangle for a crossed 7. So each digit borrows its curves, its lifts and its proportions
from the sketches below that pass nearest to its points, bent to go through those points exactly.
"""

import cv2
import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial import KDTree

STEPS = 71  # points along a path: every tenth is one of the 8

# The usual ways to write each digit: x,y with y down. "|" is a corner and "/" lifts the pen.
SKETCHES = {
    0: [
        "35,0 10,20 0,60 25,100 55,75 62,30 40,2 22,8",
        "12,18 0,60 25,100 55,75 62,30 40,0 8,22",
        "40,0 10,20 0,60 25,100 55,75 62,30 40,5 12,18 2,50",
        "25,15 3,55 22,100 55,75 62,25 42,0 20,15",
        "30,0 58,25 55,75 25,100 0,65 8,20 36,2",
    ],
    1: [
        "10,0 4,50 0,100",
        "0,45 22,25 40,0 | 34,50 30,100",
        "0,22 22,0 | 20,50 18,100",
        "0,70 28,38 48,0 | 47,50 48,100",
        "5,30 30,0 | 28,50 27,98 / 0,100 28,98 58,98",
        "0,40 22,22 38,0 | 33,50 30,98 / 8,100 30,99 52,98",
        "10,25 30,0 | 30,50 28,96 | 2,100 | 30,97 60,98",
        "28,0 27,50 26,98 / 0,100 28,98 56,98",
    ],
    2: [
        "3,25 25,0 52,18 40,58 0,98 | 35,96 70,98",
        "5,20 30,0 52,25 38,72 12,100 0,88 15,76 42,92 70,96",
        "15,35 10,15 32,0 48,25 30,70 0,98 | 30,90 68,100",
        "0,8 30,0 48,12 28,55 5,90 25,100 68,94",
        "0,3 28,0 56,2 | 30,50 2,98 | 35,98 66,98",
    ],
    3: [
        "5,14 30,0 52,17 40,38 20,46 | 48,52 60,76 35,99 0,90",
        "3,2 30,0 55,1 | 38,20 20,42 | 48,46 58,74 32,99 0,90",
        "12,25 15,8 36,0 46,18 22,45 | 50,52 55,80 25,100 0,96",
        "3,8 30,0 45,15 28,42 52,62 42,90 0,100",
    ],
    4: [
        "25,0 10,35 0,62 | 35,62 68,60 / 48,28 46,65 44,100",
        "30,0 10,35 2,60 28,66 62,58 / 52,38 45,70 40,100",
        "10,0 4,25 3,48 28,52 52,42 56,8 | 53,55 50,100",
        "35,0 12,32 2,58 28,62 52,50 58,36 | 48,68 42,100",
        "45,0 22,32 0,65 | 35,65 70,64 / 47,0 47,50 47,100",
        "6,0 4,25 0,52 | 30,52 62,50 / 50,0 49,50 48,100",
        "45,100 46,50 46,0 | 22,34 0,66 | 35,66 68,65",
        "30,0 12,30 0,55 | 25,56 50,55 | 48,78 46,100",
    ],
    5: [
        "14,4 10,24 7,44 | 32,38 56,60 42,94 0,90 / 14,4 40,1 66,0",
        "16,8 10,30 14,43 42,48 50,75 26,100 2,92 / 12,8 42,3 72,0",
        "15,5 12,25 12,42 | 38,46 46,72 26,98 8,96 / 18,8 45,4 68,0",
        "62,0 38,1 14,2 | 10,23 7,44 | 32,38 56,60 42,94 0,90",
        "62,0 28,6 10,28 32,44 52,66 36,95 0,96",
        "14,2 38,1 62,0 / 14,2 10,23 7,44 | 32,38 56,60 42,94 0,90",
        "14,2 38,1 62,0 | 38,2 14,4 | 10,23 7,44 | 32,40 54,62 40,94 0,92",
    ],
    6: [
        "48,0 18,22 0,68 22,100 54,82 44,54 18,58 2,76",
        "45,0 16,32 2,75 24,100 54,80 42,60 20,72 16,98",
        "55,8 38,0 10,28 2,72 26,100 56,78 36,54 0,64",
        "40,0 14,35 2,78 26,100 55,82 45,64 20,70",
    ],
    7: [
        "0,3 30,1 58,0 | 38,50 22,100",
        "0,3 28,2 52,0 | 38,50 24,100 / 8,54 36,52 66,50",
        "0,18 3,2 | 28,2 54,0 | 40,50 28,100 / 10,56 38,54 66,52",
        "0,10 25,0 46,10 40,55 26,100 / 6,60 36,56 68,54",
        "0,3 28,2 52,0 | 40,50 28,100 | 14,74 8,58 | 36,55 66,52",
        "0,22 2,2 | 30,1 58,0 | 42,50 32,100",
    ],
    8: [
        "52,14 30,0 6,18 28,46 52,76 28,100 3,80 28,48 54,14",
        "35,0 8,16 28,46 50,76 26,100 3,80 30,46 54,18 34,0",
        "48,22 45,4 18,4 12,26 42,60 42,92 12,98 10,70 40,40 64,16",
        "8,12 30,0 52,16 28,48 3,80 28,100 52,78 28,46 6,14",
        "28,46 52,18 30,0 6,18 28,46 52,76 28,100 3,80 28,48",
        "10,14 16,36 46,66 40,96 10,96 10,68 42,36 48,8 26,0 6,16",
        "30,0 8,20 28,44 50,22 30,0 / 28,44 2,72 28,100 55,72 28,44",
    ],
    9: [
        "52,12 30,0 3,22 18,46 44,34 54,10 | 54,55 40,94 4,92",
        "52,10 30,0 3,22 18,46 44,34 54,8 | 50,55 46,100",
        "48,34 22,46 2,26 26,0 54,20 52,66 30,98 0,92",
        "40,0 12,8 4,34 30,42 52,18 | 54,55 40,90 20,100 0,94",
        "50,30 20,42 3,22 28,0 54,12 46,55 34,100",
        "54,22 42,2 12,8 6,36 32,42 54,24 | 50,66 28,98 0,96",
    ],
}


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


def draw(strokes: list[np.ndarray], pen: int) -> np.ndarray:
    """Strokes as a mask of ink 112 pixels long."""
    points = np.vstack(strokes)
    corner, scale = points.min(axis=0), 112 / np.ptp(points, axis=0).max()
    lines = [((stroke - corner) * scale + 16).round().astype(np.int32) for stroke in strokes]
    return cv2.polylines(np.zeros((144, 144), np.uint8), lines, False, 1, pen) > 0
