"""The training digits: on a map, and one by one."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from knn_core.catalogue.digits import locate
from knn_core.problem import Answers
from knn_ui import answer, caches, fetching, figures, links, markup
from knn_ui.digits import pictures
from knn_ui.palette import NEUTRAL
from knn_ui.view import View

_MAPPED = 1500


def _shuffled(view: View) -> np.ndarray:
    return np.random.default_rng(0).permutation(len(view.model.train))


def browse(view: View) -> None:
    train, rows = view.model.train, _shuffled(view)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        digit = links.select("Digit", "digit", "all", ["all", *np.unique(train.labels).tolist()], width=160)
        rows = markup.paged(rows if digit == "all" else rows[train.labels[rows] == digit], f"digits.browse.{digit}")
    cards = (markup.card(pictures.item(train, row), view.palette.tag(train.labels[row])) for row in rows)
    st.html(f'<div data-knn="training">{markup.grid(cards)}</div>')
    st.caption(
        "The embedded pen and optical digits are redrawn from the 8 points or 8 × 8 cells that UCI publishes of each. "
        "The Textbook preset uses the book's own digits once they are downloaded."
    )
    fetching.button("digits")


def chart(view: View, asking: View, asked: Answers | None, place: int) -> None:
    """The map of `view`, with the drawing and the neighbours that it has in `asking`."""
    train, rows, palette = view.model.train, _shuffled(view)[:_MAPPED], view.palette
    mapped = train.take(rows)
    places = caches.shared(("digit map", caches.identity(view.model)), lambda: locate(mapped.items, mapped.vectors))

    def points(at: np.ndarray, name: str, **options: object) -> go.Scatter:
        return go.Scatter(x=at[:, 0], y=at[:, 1], name=name, hoverinfo="name", **{"mode": "markers"} | options)

    traces, names = [], []
    for digit in np.unique(train.labels[rows]):
        own = places[train.labels[rows] == digit]
        traces.append(points(own, digit, marker=figures.class_marker(palette, digit, size=6, opacity=0.45)))
        x, y = np.median(own, axis=0)
        names.append({"x": x, "y": y, "text": f"<b>{digit}</b>", "showarrow": False, "font": {"size": 28}})
    if asked is not None:
        found, known = asked.neighbours.take([place]), asking.model.train
        voters = [row for row, _, _ in answer.voters(found, found.vote(view.k, view.weights))]
        query, near = locate(asked.items[[place]]), locate(known.items[voters])
        rays = np.stack([np.broadcast_to(query, near.shape), near], axis=1).reshape(-1, 2)
        marker = {
            "color": [palette.colour(digit) for digit in known.labels[voters]],
            "symbol": [palette.symbol(digit) for digit in known.labels[voters]],
            "size": 14,
            "line": {"color": "#222", "width": 1.5},
        }
        traces.append(points(rays, "", mode="lines", line={"color": NEUTRAL}, showlegend=False))
        traces += [points(near, "Its neighbours", marker=marker), points(query, "Yours", marker=figures.QUERY_MARKER)]
    st.markdown(
        f"{len(rows):,} training digits, laid out by t-SNE so that alike strokes lie together. "
        "A flat map bends distances: the vote uses the true ones."
    )
    layout = {"xaxis": {"visible": False}, "yaxis": {"visible": False}, "annotations": names}
    figures.show(go.Figure(traces, layout), "digit-map", "A map of the training digits, with yours as a star", 560)
