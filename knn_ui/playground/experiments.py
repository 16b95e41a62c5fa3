"""The three experiments, each with one slider."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from knn_core.playground import experiments
from knn_core.playground.experiments import COMMON, LARGE_K, NOISE_COLUMNS, STRETCHES, K, Trial
from knn_core.playground.regions import Regions
from knn_core.playground.sets import EDGE, HELD_OUT
from knn_ui import caches, links, plane
from knn_ui.playground.panel import HELD_OUT_COLOUR, MARK_COLOUR, PALETTE, X, Y, figures

_INNER_RING = (0.2, 1.3)


def _steps(label: str, name: str, default: int, choices: Sequence[int]) -> int:
    return st.select_slider(label, choices, **links.bound(name, default, links.among(choices)))


def _regions(key: str, trial: Trial, x: plane.Axis = X, probe: tuple[float, float] | None = None) -> None:
    model, train = trial.model, trial.model.train

    def shade() -> str:
        regions = Regions.search(model, ((x.low, x.high), (Y.low, Y.high)), trial.k)
        return plane.picture(regions, trial.k, "uniform", PALETTE)

    star = None
    if probe:
        star = plane.Probe.among(model, probe, "Probe", model.neighbours(np.array([probe]), K), K, "uniform")
    points, regions = plane.Points(train.items, train.labels, PALETTE), caches.shared((key, train.fingerprint), shade)
    plane.show(key, f"The points and their decision regions for k = {trial.k}", x, Y, points, star, regions=regions)


def stretch() -> None:
    st.markdown("Measure **x** in smaller units. The picture is the same, but now x alone picks the neighbours.")
    factor = _steps("Stretch x by", "stretch", 20, STRETCHES)
    x, titles = plane.Axis("x", -EDGE * factor, EDGE * factor), ("Stretched", "Scaled back by z-score")
    trials = caches.shared(("stretch", factor), partial(experiments.stretch, factor))
    for column, title, trial in zip(st.columns(2, gap="medium"), titles, trials, strict=True):
        with column:
            figures({f"{title}: hold-out accuracy": f"{trial.score.accuracy:.1%}"})
            _regions(title.split()[0].lower(), trial, x, (_INNER_RING[0] * factor, _INNER_RING[1]))
    st.caption(f":material/database: Simulated points; k = {K}; {HELD_OUT} more are held out.")


def _by_columns() -> np.ndarray:
    """(len(NOISE_COLUMNS), 2) accuracy, and the nearest distance over the farthest."""
    trials = map(experiments.noise_columns, NOISE_COLUMNS)
    return np.array([(trial.score.accuracy, experiments.nearest_over_farthest(trial)) for trial in trials])


def noise() -> None:
    st.markdown("Add columns of pure noise. Every point ends up about as far as any other, so *nearest* means little.")
    count = _steps("Columns of noise", "columns", 20, NOISE_COLUMNS)
    trial = caches.shared(("columns", count), partial(experiments.noise_columns, count))
    results, step = caches.shared("columns", _by_columns), NOISE_COLUMNS.index(count)
    titles = ("Hold-out accuracy", "Nearest ÷ farthest distance")
    left, right = st.columns(2, gap="medium")
    with left:
        train, tested = trial.model.train, trial.tested
        voters = train.items[tested.neighbours.indices[0], :2]
        star = plane.Probe(tested.test.items[0, :2], "A held-out point", voters)
        points = plane.Points(train.items[:, :2], train.labels, PALETTE)
        plane.show("columns", "The two real columns, and one point's neighbours by all columns", X, Y, points, star)
    with right:
        note = f"Always guessing one class gets {trial.score.baseline:.0%}. The plane shows the two real columns."
        figures({title: f"{value:.1%}" for title, value in zip(titles, results[step], strict=True)}, note)
        lines = [plane.Line([(step, 0), (step, 1)], colour=MARK_COLOUR)] + [
            plane.Line(list(enumerate(values)), title, colour, dashed, (step, values[step]))
            for title, values, colour, dashed in zip(
                titles, results.T, (HELD_OUT_COLOUR, "currentColor"), (False, True), strict=True
            )
        ]
        marks = [(place, f"{columns:,}") for place, columns in enumerate(NOISE_COLUMNS)][::2]
        x = plane.Axis("Columns of noise", 0, len(NOISE_COLUMNS) - 1, marks=marks)
        alt = "Accuracy, and the nearest distance over the farthest, against the columns of noise"
        plane.show("convergence", alt, x, plane.Axis("", 0, 1, format=".0%"), lines=lines, height=340)
    st.caption(f":material/database: Simulated points; k = {K}; {HELD_OUT} more are held out.")


def rare() -> None:
    st.markdown(f"Make **B** rare. With k = {LARGE_K}, it is outvoted even at home, and accuracy hardly notices.")
    label = f"Points of B, among {COMMON} of A"
    count = links.slider(label, "rare", 12, experiments.FEWEST_RARE, experiments.MOST_RARE)
    trials = caches.shared(("rare", count), partial(experiments.rare_class, count))
    for column, trial in zip(st.columns(2, gap="medium"), trials, strict=True):
        with column:
            found, accuracy = f"{trial.recall('B'):.0%}", f"{trial.score.accuracy:.1%}"
            figures({f"k = {trial.k}: share of B found": found, "Hold-out accuracy": accuracy})
            _regions(f"rare{trial.k}", trial)
    st.caption(f":material/database: Simulated points; {trials[0].score.test:,} more are held out.")
