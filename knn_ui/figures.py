"""Plotly figures that more than one page draws."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knn_ui.palette import COLOURS, NEUTRAL, Palette
from knn_ui.text import in_chart

QUERY_MARKER = {"symbol": "star", "size": 20, "color": "#ffd400", "line": {"color": "#222", "width": 1.5}}


def show(figure: go.Figure, key: str, alt: str, height: int = 380) -> None:
    """Draw a chart in the house style, with text that reads from the back of a room."""
    figure.update_layout(
        height=height,
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
        font={"size": 15},
        legend={
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "font": {"size": 15},
            "itemsizing": "constant",
        },
    )
    if not any(trace.type == "scatter3d" for trace in figure.data):
        figure.update_layout(dragmode=False)  # So that a finger on the chart still scrolls the page.
    st.plotly_chart(figure, key=key, alt=alt, config={"displayModeBar": False})


def axis(title: object, **more: Any) -> dict[str, Any]:
    return {"title": {"text": in_chart(title), "font": {"size": 15}}, "tickfont": {"size": 14}, **more}


def class_marker(palette: Palette, name: object, **more: Any) -> dict[str, Any]:
    return {"color": palette.colour(name), "symbol": palette.symbol(name), **more}


def scatter_matrix(
    table: pd.DataFrame, labels: np.ndarray, palette: Palette, query: pd.DataFrame | None = None, called: str = "New"
) -> go.Figure:
    """Each pair of numeric columns, by class or shaded by measurement. A `query` row appears as a star."""

    def trace(rows: pd.DataFrame, name: str, marker: dict[str, Any]) -> go.Splom:
        dimensions = [{"label": in_chart(title), "values": values.to_numpy()} for title, values in rows.items()]
        return go.Splom(dimensions=dimensions, name=name, marker=marker, showupperhalf=False, diagonal_visible=False)

    if labels.dtype.kind == "f":
        traces = [trace(table, "Training", {"color": labels, "colorscale": "Viridis", "showscale": True, "size": 5})]
    else:
        traces = [
            trace(table[labels == name], in_chart(name), class_marker(palette, name, size=6, opacity=0.75))
            for name in np.unique(labels)
        ]
    style = {"title": {"font": {"size": 15}}, "tickfont": {"size": 13}, "zeroline": False}
    numbers = ["", *range(2, table.shape[1] + 1)]
    layout = {f"{letter}axis{number}": style for letter in "xy" for number in numbers}
    return go.Figure(traces if query is None else [*traces, trace(query, called, QUERY_MARKER)], layout)


def k_curves(curves: Mapping[str, pd.Series], k: int, title: str, percent: bool = True) -> go.Figure:
    """Scores against k, with a line at the present k."""
    dashes: Sequence[str] = ("solid", "dash", "dot")
    traces = [
        go.Scatter(x=curve.index, y=curve, name=name, mode="lines+markers", line={"color": colour, "dash": dash})
        for (name, curve), colour, dash in zip(curves.items(), COLOURS, dashes, strict=False)
    ]
    line = {"type": "line", "x0": k, "x1": k, "y0": 0, "y1": 1, "yref": "paper", "line": {"color": NEUTRAL}}
    layout = {"xaxis": axis("k"), "yaxis": axis(title, tickformat=".1%" if percent else ""), "shapes": [line]}
    return go.Figure(traces, layout | {"hovermode": "x unified", "showlegend": True})
