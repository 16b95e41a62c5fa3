"""A user's labelled photos or digit bitmaps: their classes, from their paths, and the problem they make."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath
from unicodedata import normalize

import numpy as np

from knn_core.catalogue import digits, pets, places
from knn_core.errors import InputError
from knn_core.files import File
from knn_core.photos.form import Progress
from knn_core.photos.problem import chosen_features, photo_problem, read_photos
from knn_core.problem import Problem
from knn_core.settings import Settings

MAX_PICTURES = 50_000
_TEST = re.compile(r"test(?:ing)?(?:[ _-]?(?:set|data|images|digits)|\d)?", re.IGNORECASE)
_PART = re.compile(
    rf"{_TEST.pattern}|(?:train(?:ing)?|val(?:id(?:ation)?)?)(?:[ _-]?(?:set|data|images))?", re.IGNORECASE
)
_NUMBERED = re.compile(r"(.+?)(?:[._ -]+\(?|(?<=[^\W\d]))\d+\)?(?: ?\(\d+\)|[ _-]+copy(?: \d+)?)?", re.IGNORECASE)
_CAMERA = re.compile(r"(?:img|dsc[nf]?|pxl|image|photo|picture|screenshot|p)(?![a-z]).*", re.IGNORECASE)


def classes_of(names: list[str]) -> list[str | None]:
    """Each path's class: the first folder that tells the paths apart, or else the name before its number.

    Folders such as train/ and test/ are never classes. A file that shows no class gets None.
    """
    paths = [PurePosixPath(normalize("NFC", name)) for name in names]
    folders = [[part for part in path.parts[:-1] if not _PART.fullmatch(part)] for path in paths]
    by_folder: list[str | None] = [None] * len(paths)
    for depth in range(max(map(len, folders))):
        level = [parts[depth] if depth < len(parts) else None for parts in folders]
        if len(set(level) - {None}) > 1:
            by_folder = level
            break
    found = (None if _CAMERA.fullmatch(path.stem) else _NUMBERED.fullmatch(path.stem) for path in paths)
    spellings: dict[str, str] = {}
    by_name = [match and spellings.setdefault(match[1].casefold(), match[1]) for match in found]
    inside = defaultdict(set)
    for folder, name in zip(by_folder, by_name, strict=True):
        inside[folder].add(name)
    # Folders that each hold the same mix of cat.N and dog.N are batches, not classes.
    mixes = list(inside.values())
    batches = len(mixes[0]) > 1 and None not in mixes[0] and all(mix == mixes[0] for mix in mixes)
    dotted = all(re.fullmatch(r".+\.\d+", path.stem) for path in paths)
    return by_name if not any(by_folder) or (batches and dotted) else by_folder


def _in_test_folder(names: list[str] | np.ndarray) -> np.ndarray | None:
    """Which paths lie in a folder such as test/ or testDigits/, if some do and some don't."""
    tests = np.array([any(map(_TEST.fullmatch, name.split("/")[:-1])) for name in names])
    return tests if tests.any() and not tests.all() else None


def defaults(kind: str, files: list[File], textbook: bool) -> Settings:
    """The scenario's own, with the whole of a test folder held out, and a k that a small class can win with."""
    scenario, names = pets if kind == "photos" else digits, [file.name for file in files]
    start = replace(scenario.TEXTBOOK if textbook else scenario.DEFAULTS, holdout=0.2)
    classes = classes_of(names)
    if kind == "photos":
        names = [name for name, label in zip(names, classes, strict=True) if label]
    if (tests := _in_test_folder(names)) is not None and (kind == "photos" or "testdigits/" in " ".join(names).lower()):
        start = replace(start, holdout=min(0.99, math.ceil(100 * tests.mean() + 1) / 100))
    return start if textbook else replace(start, k=max(1, min(start.k, len(names) // len(set(classes)) // 3)))


def load(kind: str, files: list[File], settings: Settings, progress: Progress | None) -> Problem:
    if len(files) > MAX_PICTURES:
        raise InputError(f"There are {len(files):,} pictures, over the limit of {MAX_PICTURES:,}. Use a part of them.")
    if kind == "digits":
        return digits.load_files(files, settings)
    classes = classes_of([file.name for file in files])
    labelled = [(file, label) for file, label in zip(files, classes, strict=True) if label]
    if len(distinct := {label for _, label in labelled}) < 2 or len(distinct) == len(labelled) > 2:
        raise InputError(
            "The pictures' paths don't sort them into two or more classes. "
            "Put each class in a subfolder of its own, or name the files like cat.12.jpg."
        )
    photos, skipped = read_photos([file for file, _ in labelled], [label for _, label in labelled], settings, progress)
    skipped |= {file.name: "Its path shows no class." for file, label in zip(files, classes, strict=True) if not label}
    notes = [f"Skipped {name}: {why}" for name, why in skipped.items()]
    if photos.groups is not None and (copies := len(photos) - len(set(photos.groups))):
        notes.insert(0, f"Copies of another picture: {copies:,}. Each stays on its side of every split.")
    if (tests := _in_test_folder(photos.names)) is not None:
        source = f"Your {len(photos):,} pictures, of which the {tests.sum():,} in the test folder can be held out."
        photos = replace(photos, testable=tests, source=source)
    if chosen_features(settings) != "pretrained":
        return replace(photo_problem(photos, settings, places.pretrained(), progress), notes=notes)
    # The network learns nothing from these photos, so one encoding serves every split.
    problem = photo_problem(photos, replace(settings, holdout=None), places.pretrained(), progress)
    return replace(problem, dataset=replace(photos, vectors=problem.dataset.vectors), notes=notes)
