"""The distance from the new film to each of the others, written out."""

from html import escape

import numpy as np
import streamlit as st

from knn_core.distance import Metric
from knn_core.problem import Answers
from knn_ui.view import View

_RUNNERS_UP = 3
_ROW = "display:flex;flex-wrap:wrap;gap:0 1rem;padding:.3rem 0;border-top:1px solid #80808035"
_IN_WORDS = {
    "euclidean": "Square the gap in fights and the gap in kisses, add them, and take the root.",
    "manhattan": "Add the gap in fights to the gap in kisses.",
    "chebyshev": "Take the larger of the gap in fights and the gap in kisses.",
    "minkowski": "Raise both gaps to the power p, add them, and take the p-th root.",
    "cosine": "Take 1 minus the cosine of the angle between the two films, as seen from (0, 0).",
    "hamming": "Take the share of the two counts that differ at all. Lines where one matches are too thin to shade.",
}


def working(metric: Metric, new: np.ndarray, old: np.ndarray) -> str:
    """HTML: the sum whose result is the distance between two films."""
    pairs, gaps = list(zip(new, old, strict=True)), np.abs(new - old)
    bars = [f"|{a:g} − {b:g}|" for a, b in pairs]
    if metric.name == "euclidean":
        squares = " + ".join(f"({a:g} − {b:g})²" for a, b in pairs)
        return f"√({squares}) = √({gaps[0] ** 2:,.10g} + {gaps[1] ** 2:,.10g})"
    if metric.name == "manhattan":
        return f"{' + '.join(bars)} = {gaps[0]:g} + {gaps[1]:g}"
    if metric.name == "chebyshev":
        return f"max({', '.join(bars)}) = max({gaps[0]:g}, {gaps[1]:g})"
    if metric.name == "minkowski":
        return f"({' + '.join(f'{bar}<sup>{metric.p:g}</sup>' for bar in bars)})<sup>1/{metric.p:g}</sup>"
    if metric.name == "hamming":
        return ", ".join(f"{a:g} {'=' if a == b else '≠'} {b:g}" for a, b in pairs) + f": {np.count_nonzero(gaps)} / 2"
    if not (new.any() and old.any()):
        return "(0, 0) has no direction, so this is fixed"
    lengths = " × ".join(f"√({fights:g}² + {kisses:g}²)" for fights, kisses in (new, old))
    return f"1 − ({' + '.join(f'{a:g} × {b:g}' for a, b in pairs)}) / ({lengths})"


def section(view: View, asked: Answers) -> None:
    found, train, metric = asked.neighbours, view.model.train, Metric(view.settings.metric, view.settings.p)
    voters = int(np.count_nonzero(found.vote(view.k, view.weights).ballots))
    rows, digits = [], 4 if metric.name == "cosine" else 2
    for place, row in enumerate(found.indices[0, : voters + _RUNNERS_UP]):
        steps = working(metric, asked.vectors[0], view.model.vectors[row])
        film = f"{view.palette.tag(train.labels[row])}: {escape(train.names[row])}{' (no vote)' * (place >= voters)}"
        distance = f"{steps} =&nbsp;<b>{found.distances[0, place]:,.{digits}f}</b>"
        cells = f'<span style="flex:0 1 22rem">{film}</span><span>{distance}</span>'
        rows.append(f'<div style="{_ROW};opacity:{1 if place < voters else 0.7}">{cells}</div>')
    st.html(f'<p>{_IN_WORDS[metric.name]}</p><div data-knn="arithmetic">{"".join(rows)}</div>')
