"""Invented ways to write each digit, for tests and timings. The build of the embedded data does not use them."""

import numpy as np
from scipy.interpolate import CubicSpline

# The name starts with the digit. Points are x,y with y down, and ";" starts another curve.
HANDS = {
    "0": "33,2 8,28 6,72 30,99 57,70 58,26 30,0",
    "0 left open": "26,6 5,35 8,82 34,98 60,62 56,20 42,4",
    "1 narrow": "31,0 30,50 29,100",
    "1 leaning back": "20,0 30,50 41,100",
    "1 with a long upstroke": "0,62 24,33 44,0; 44,0 43,50 42,100",
    "1 with a flag and a base": "10,24 32,0; 32,0 32,100; 6,100 58,100",
    "2": "4,24 28,0 55,22 34,64 2,99; 2,99 62,98",
    "2 with a loop": "6,22 32,1 54,28 34,84 12,99 3,86 20,76 44,90 64,98",
    "3": "4,12 30,0 53,20 24,47; 24,47 58,70 36,99 2,88",
    "3 with a flat top": "4,0 56,0; 56,0 24,40; 24,40 58,66 36,99 2,90",
    "4 open": "10,0 4,56; 4,56 64,55; 49,4 48,100",
    "4 closed": "46,0 0,68; 0,68 66,68; 46,0 46,100",
    "4 in two strokes apart": "14,0 2,56; 2,56 40,56; 54,8 52,100",
    "5": "58,0 12,1; 12,1 7,45; 7,45 34,38 58,66 34,99 2,88",
    "5 with its bar apart": "12,6 7,46; 7,46 34,40 56,68 32,99 2,88; 26,3 68,0",
    "6": "48,1 16,26 4,72 28,99 56,78 36,53 6,68",
    "6 with a straight back": "40,0 18,38 6,78 28,100 54,80 38,57 12,62",
    "7": "0,1 60,0; 60,0 22,100",
    "7 crossed": "0,2 58,0; 58,0 24,100; 14,52 64,51",
    "7 with a hook": "2,30 2,2; 2,2 58,1; 58,1 42,52 34,100",
    "8": "52,16 30,0 8,20 30,47 55,76 30,100 4,77 30,47 52,16",
    "8 as two rings": "30,0 10,20 30,42 50,20 30,0; 30,46 4,72 30,100 56,72 30,46",
    "9 with a straight tail": "54,14 30,0 4,24 26,47 54,22; 55,8 52,100",
    "9 with a curved tail": "54,16 30,0 4,24 26,47 55,24; 55,14 54,68 32,99 5,88",
}


def curves(name: str) -> list[np.ndarray]:
    """One hand as lines of many points, 100 units tall."""
    knots = [np.array([pair.split(",") for pair in curve.split()], float) for curve in HANDS[name].split(";")]
    return [CubicSpline(range(len(k)), k)(np.linspace(0, len(k) - 1, 4 * len(k))) for k in knots]
