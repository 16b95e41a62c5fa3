"""A form for one new row. It starts as a held-out row, so the page opens on a worked example."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from knn_core.dataset import Dataset
from knn_ui import caches, text
from knn_ui.view import View

FIELDS = 40
_CHOICES = 200


def _field(name: str, value: Any, known: pd.Series, **options: Any) -> None:
    label, value = text.plain(name), None if pd.isna(value) else value
    if known.dtype.kind == "M":
        timed = (known.dropna() != known.dropna().dt.normalize()).any()
        widget: Any = st.datetime_input if timed else st.date_input
        ends = pd.Timestamp(1, 1, 1), pd.Timestamp(9999, 1, 1)
        widget(label, value, *ends, **options | {"width": 200 if timed else options["width"]})
    elif known.dtype.kind in "iuf":
        step = 1.0 if known.dtype.kind != "f" else 0.1
        st.number_input(
            label,
            value=None if value is None else float(value),
            step=step,
            format="%.12g",
            placeholder="A gap",
            **options,
        )
    else:
        common = caches.private(
            f"own.choices.{name}", options["key"], lambda: list(known.value_counts().index[:_CHOICES])
        )
        choices = sorted({*common, value} - {None})
        st.selectbox(label, choices, None if value is None else choices.index(value), placeholder="A gap", **options)


def new_row(view: View, example: Dataset) -> tuple[pd.DataFrame, bool]:
    """The row in the form, and whether the visitor has changed it. Their changes outlive a change of settings."""
    known, row = view.model.train.items, example.items.copy()
    edits: dict[str, Any] = caches.private("own.edits", tuple(known.dtypes.items()), dict)

    def keep(name: str, key: str) -> None:
        edits[name] = st.session_state[key]

    st.markdown(f"**Try a row.** It starts as {example.names[0]}, which is held out.")
    with st.container(height=310 if known.shape[1] > 6 else "content", border=known.shape[1] > 6, horizontal=True):
        for name in known.columns[:FIELDS]:
            if name in edits:
                kind = known[name].dtype
                row[name] = pd.Series([edits[name]], row.index, float if kind.kind in "iu" else kind)
            key = f"own.field.{hash((name, example.names[0], caches.identity(view.problem)))}"
            _field(name, row[name].iloc[0], known[name], key=key, on_change=partial(keep, name, key), width=135)
    if known.shape[1] > FIELDS:
        st.caption(f"The form shows the first {FIELDS} columns. To set all {known.shape[1]:,}, use the New rows tab.")
    return row, any(name in edits for name in known.columns)
