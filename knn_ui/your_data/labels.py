"""Labels beside what their neighbours say: possible mislabels, or for measurements, predicted against actual."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import plotly.graph_objects as go
import streamlit as st

from knn_core import tuning
from knn_ui import answer, caches, figures
from knn_ui.palette import COLOURS, NEUTRAL
from knn_ui.spreadsheet import csv_download
from knn_ui.view import View
from knn_ui.your_data.picking import choose_row
from knn_ui.your_data.waiting import stoppable

_POINTS = 2000


def tab(view: View) -> dict[str, Callable[[], None]]:
    return {"Labels": partial(_against_actual if view.model.train.measured else _mislabels, view)}


def _against_actual(view: View) -> None:
    tested = view.evaluation
    step = -(-len(tested.test) // _POINTS)
    actual, predicted = tested.test.labels[::step], tested.predictions(view.tested_k, view.weights)[::step]
    ends = [actual.min(), actual.max()]
    points = go.Scatter(
        x=actual,
        y=predicted,
        text=tested.test.names[::step],
        mode="markers",
        marker={"color": COLOURS[0], "opacity": 0.7},
        hovertemplate="%{text}<br>actual %{x}<br>predicted %{y:.4g}<extra></extra>",
    )
    line = go.Scatter(x=ends, y=ends, mode="lines", line={"color": NEUTRAL, "dash": "dash"}, hoverinfo="skip")
    layout = {"xaxis": figures.axis("Actual"), "yaxis": figures.axis("Predicted"), "showlegend": False}
    some = f" The chart shows one in {step}." * (step > 1)
    st.markdown(f"**Predicted against actual**, for the held-out rows. A perfect estimate lies on the line.{some}")
    figures.show(go.Figure([line, points], layout), "own.actual", "Predicted against actual values", 460)


def _mislabels(view: View) -> None:
    problem, settings = view.problem, view.settings
    checked = stoppable(
        "own.mislabels",
        caches.identity(view.model),
        "Asking each item's neighbours",
        lambda progress: tuning.check_labels(problem, settings, progress),
    )
    if checked is None:
        return
    k = min(view.k, checked.neighbours.depth)
    doubts = tuning.doubtful_labels(checked, k)
    st.markdown(
        f"**Possible mislabels: {len(doubts):,} of {len(checked.test):,}.** "
        f"Under {tuning.DOUBT:.0%} of their {k} nearest agree with their label. Some are only unusual."
    )
    if len(checked.test) < len(problem.dataset):
        st.caption(
            "Only the pictures that the encoder didn't learn from can be checked. The pretrained one checks all."
        )
    if doubts.empty:
        return
    left, right = st.columns([9, 11], gap="large")
    with left:
        row = doubts.index[choose_row(doubts, "own.doubts", "agree", "Items whose neighbours disagree with them")]
        download = partial(csv_download, doubts)
        st.download_button("Download the list", download, "mislabels.csv", "text/csv", on_click="ignore")
    with right:
        whole = View(problem, replace(settings, k=k, weights="uniform"), checked.model, view.draw)
        st.html(answer.item(whole, checked.test, row), width=160 if view.draw else "stretch")
        title = f"{checked.test.names[row]} is labelled {checked.test.labels[row]}, but its neighbours say"
        answer.verdict(whole, checked.neighbours, row, title)
        answer.neighbours(whole, checked.neighbours, row)
