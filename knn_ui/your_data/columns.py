"""Which columns matter, and a scatter matrix of the chosen ones."""

from html import escape

import pandas as pd
import streamlit as st

from knn_core import tuning
from knn_core.tables.problem import TableProblem
from knn_ui import caches, figures, markup, text
from knn_ui.palette import NEUTRAL
from knn_ui.view import View
from knn_ui.your_data.waiting import stoppable

_BARS = 20
_POINTS = 2000


def _importance(view: View) -> pd.Series | None:
    """Measured at the k it was first asked at, so that moving k searches nothing."""
    measured = view.model.train.measured
    found = stoppable(
        "own.importance",
        caches.identity(view.model),
        "Shuffling each column",
        lambda progress: (view.k, tuning.importance(view.model, view.k, view.weights, view.settings.seed, progress)),
    )
    if found is None:
        return None
    k, harm = found
    st.markdown(f"**{'Error gained' if measured else 'Accuracy lost'} when a column is shuffled**")
    most = max(harm.iloc[0], 1e-12)
    bars = [
        (escape(name), max(0, value / most), text.number(value) if measured else f"{100 * value:.1f} points", NEUTRAL)
        for name, value in harm[:_BARS].items()
    ]
    st.html(f'<div data-knn="importance">{markup.bars(bars)}</div>')
    cut = f" These are the top {_BARS} of {len(harm):,}." * (len(harm) > _BARS)
    caution = "Small values are noise, and columns that agree cover for each other."
    st.caption(f"Cross-validated on training rows, with k = {k}. {caution}{cut}")
    return harm


def section(view: View, problem: TableProblem) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        harm = _importance(view)
    train = view.model.train
    if len(problem.columns) < 2:
        return
    with right:
        ranked = problem.columns if harm is None else list(harm.index)
        numeric_first = sorted(ranked[:8], key=lambda name: train.items[name].dtype.kind not in "iuf")
        key = f"own.matrix.{hash(tuple(problem.columns))}"
        chosen = st.multiselect("Plot these columns", problem.columns, numeric_first[:3], key=key, max_selections=6)
        if len(chosen) < 2:
            st.caption("Choose two or more.")
            return
        step = -(-len(train) // _POINTS)
        rows = train.items[chosen].iloc[::step]
        for name in rows.select_dtypes("str"):
            rows[name] = rows[name].fillna("(gap)").map(text.in_chart)
        figure = figures.scatter_matrix(rows, train.labels[::step], view.palette)
        figures.show(figure, "own.scatter", "Each pair of the chosen columns, coloured by the label", 520)
        if step > 1:
            st.caption(f"The chart shows one training row in {step}.")
