"""The Dating page's own inputs, charts and tabs."""

from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knn_core.catalogue import dating
from knn_core.distance import Metric
from knn_core.problem import Answers, Problem
from knn_core.settings import Settings
from knn_ui import answer, caches, fetching, figures, links, markup, plane, text, uploads
from knn_ui.palette import NEUTRAL
from knn_ui.view import View

TITLES = {"miles": "Flyer miles a year", "games": "Video games, % of time", "ice_cream": "Ice cream, litres a week"}
_SHORT = {"miles": "Miles", "games": "Games, %", "ice_cream": "Ice cream, l"}
_SYMBOLS_3D = {"triangle-up": "diamond", "diamond": "square-open", "triangle-down": "diamond-open"}
_CAMERA = {"eye": {"x": 0.55, "y": -1.65, "z": 2.1}}  # From above, where the classes lie apart.
_UPLOAD = "dating.upload"
_DRAWN = 3000  # The most rows in a chart.


def problem(settings: Settings) -> Problem:
    """The visitor's table if it can be read and split, and otherwise the usual one."""
    with st.container(), text.errors_shown():
        if files := uploads.kept(_UPLOAD):
            read = partial(dating.from_file, files[0], settings, "Your {rows:,} uploaded rows.")
            own = caches.private("dating", (uploads.identity(files), settings.scaling, settings.textbook), read)
            caches.fitted(own, settings)  # A later refusal would end the page above its uploader.
            return own
    return caches.problem("dating", settings)


def person() -> pd.DataFrame:
    miles = links.number(TITLES["miles"], "miles", 25_000, 0, 10**7, step=1000)
    games = links.number(TITLES["games"], "games", 6.5, 0.0, 100.0, step=0.5)
    ice_cream = links.number(TITLES["ice_cream"], "ice_cream", 0.8, 0.0, 100.0, step=0.1)
    return pd.DataFrame([[miles, games, ice_cream]], columns=dating.COLUMNS, dtype=float)


def _drawn(view: View) -> tuple[pd.DataFrame, np.ndarray]:
    train = view.model.train
    step = -(-len(train) // _DRAWN)
    if step > 1:
        st.caption(f"The chart shows one training row in {step}.")
    return train.items.iloc[::step].rename(columns=_SHORT), train.labels[::step]


def matrix(view: View, asked: Answers) -> None:
    rows, labels = _drawn(view)
    query = asked.items.rename(columns=_SHORT)
    figure = caches.private(
        "matrix",
        caches.identity(asked),
        lambda: figures.scatter_matrix(rows, labels, view.palette, query, "New person"),
    )
    figures.show(figure, "matrix", "Each pair of the three features, by class, with the new person as a star", 480)


def close_up(view: View, asked: Answers) -> None:
    """The new person among their voters, by the two columns that tell the classes apart."""
    found, train, query = asked.neighbours, view.model.train, asked.items.to_numpy()[0, :2]
    near = [row for row, _, _ in answer.voters(found, found.vote(view.k, view.weights))]
    places = train.items.iloc[near, :2].to_numpy()
    x, y = (plane.Axis.around(title, [query[i], *places[:, i]]) for i, title in enumerate(list(_SHORT.values())[:2]))
    points = plane.Points(places, train.labels[near], view.palette, train.names[near])
    star = plane.Probe(query, "New person", places)
    plane.show("close-up", "The new person, joined to the neighbours that voted", x, y, points, star, height=250)


def in_3d(view: View, asked: Answers) -> None:
    def points(rows: np.ndarray, name: str, **options: object) -> go.Scatter3d:
        return go.Scatter3d(x=rows[:, 0], y=rows[:, 1], z=rows[:, 2], name=name, **{"mode": "markers"} | options)

    def marker(name: str, **more: object) -> dict[str, object]:
        symbol = view.palette.symbol(name)
        return {"color": view.palette.colour(name), "symbol": _SYMBOLS_3D.get(symbol, symbol), **more}

    (rows, labels), train, query = _drawn(view), view.model.train, asked.items.to_numpy()
    near = [row for row, _, _ in answer.voters(asked.neighbours, asked.neighbours.vote(view.k, view.weights))]
    voters = train.items.iloc[near].to_numpy()
    rays = np.stack([np.broadcast_to(query, voters.shape), voters], axis=1).reshape(-1, 3)
    traces = [points(rays, "To its neighbours", mode="lines", line={"color": NEUTRAL, "width": 4})]
    for name in np.unique(labels):
        faint, bold = marker(name, size=3, opacity=0.3), marker(name, size=5)
        traces.append(points(rows[labels == name].to_numpy(), text.in_chart(name), marker=faint))
        traces.append(points(voters[train.labels[near] == name], text.in_chart(name), marker=bold, showlegend=False))
    traces.append(points(query, "New person", marker=figures.QUERY_MARKER | {"symbol": "circle", "size": 9}))
    scene = {
        f"{letter}axis": {"title": title, "nticks": 5} for letter, title in zip("xyz", _SHORT.values(), strict=True)
    }
    st.markdown("Drag to turn the cloud. Lines join the new person to the neighbours that voted.")
    figure = go.Figure(traces, {"scene": scene | {"aspectmode": "cube", "camera": _CAMERA}, "uirevision": "keep"})
    figures.show(figure, "cloud", "The training rows in three dimensions, with the new person's neighbours", 520)


def scaling(view: View, asked: Answers) -> None:
    tested, metric = view.evaluation, Metric(view.settings.metric, view.settings.p)

    def shares() -> np.ndarray:
        others = np.random.default_rng(0).integers(len(view.model.vectors), size=len(tested.test))
        return metric.contributions(view.model.encode(tested.test.items), view.model.vectors[others])

    near = view.model.vectors[asked.neighbours.indices[0, : view.k]]
    panels = {
        "Between two people at random": caches.private("shares", caches.identity(tested.neighbours), shares),
        "Between the new person and their neighbours": metric.contributions(asked.vectors.repeat(view.k, 0), near),
    }
    st.markdown(
        "How much of the distance each column supplies. Miles run to tens of thousands and ice cream to two, "
        "so with no scaling, miles alone pick the neighbours."
    )
    for column, (title, values) in zip(st.columns(2, gap="large"), panels.items(), strict=True):
        rows = [(name, share, f"{share:.1%}", NEUTRAL) for name, share in zip(TITLES.values(), values, strict=True)]
        column.html(f"<b>{title}</b>{markup.bars(rows)}")


def data() -> None:
    fetching.button("dating")
    st.markdown("Upload `datingTestSet.txt` or `datingTestSet2.txt`, or any table of the three numbers and a class.")
    uploads.uploader("A dating table", _UPLOAD)
