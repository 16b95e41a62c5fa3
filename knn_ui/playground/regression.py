"""Regression, as a curve through points."""

from functools import partial

import numpy as np
import streamlit as st

from knn_core.playground.regression import POINTS, XS, Regression, truth
from knn_core.playground.sets import HELD_OUT
from knn_core.scores import Fit
from knn_core.settings import WEIGHTS, Settings
from knn_ui import caches, links, plane
from knn_ui.palette import COLOURS, NEUTRAL, Palette
from knn_ui.playground import tools
from knn_ui.playground.panel import X, figures, k_slider

_NAME = "Training points"


def section() -> None:
    st.markdown("To predict a number, take the mean of the neighbours' values. Click the plot to ask at another **x**.")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        k = k_slider(POINTS)
        noise = links.slider("Noise", "scatter", 0.6, 0.0, 2.0, step=0.05)
        weights = links.segments("Vote weighting", "weights", Settings.weights, WEIGHTS)
        x = tools.coordinate("x")
    fitted = caches.shared(("regression", noise), partial(Regression.search, noise))
    model, score = fitted.tested.model, fitted.tested.score(k, weights)
    assert isinstance(score, Fit)
    places, found = np.column_stack([model.train.items, model.train.labels]), model.neighbours(np.array([[x]]), POINTS)
    vote = found.vote(k, weights)
    plane.show(
        "regression",
        f"Points scattered about a wave, and the curve of estimates for k = {k}",
        X,
        plane.Axis.around("y", [*model.train.labels, -4, 4]),
        plane.Points(places, np.full(POINTS, _NAME), Palette([_NAME])),
        plane.Probe((x, vote.prediction[0]), "Probe", places[found.indices[vote.ballots > 0]]),
        lines=[
            plane.Line(np.column_stack([XS, truth(XS)])[::10], "The truth", NEUTRAL, dashed=True),
            plane.Line(np.column_stack([XS, fitted.curve(k, weights)]), "The estimate", COLOURS[1]),
        ],
        pointer=plane.Pointer("probe", lambda gesture: links.update({"x": gesture.place[0]})),
        height=380,
    )
    shown = {"Estimate at the probe": f"{vote.prediction[0]:.2f}", "Hold-out mean absolute error": f"{score.mae:.2f}"}
    figures(shown, f"Always guessing the mean is off by {score.baseline:.2f}.")
    st.caption(f":material/database: {POINTS} simulated points; {HELD_OUT} more are held out.")
