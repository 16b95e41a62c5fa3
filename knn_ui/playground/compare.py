"""Two settings side by side, on the points of the first view."""

import streamlit as st

from knn_core.settings import Settings
from knn_ui import controls, text
from knn_ui.playground import sheet as sheets
from knn_ui.playground import tools
from knn_ui.playground.panel import Panel, figures, k_slider

_STARTS = {"": Settings(), "2": Settings(k=45)}  # By the suffix of their parameters.


def section() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        sheet = sheets.controls()
        pointer = tools.toolbar(sheet)
    if not len(sheet.points):
        st.info("The sheet is blank. Choose a set, or add points under **Explore**.")
        return
    for column, (side, start) in zip(st.columns(2, gap="medium"), _STARTS.items(), strict=True):
        with column:
            row = st.container(horizontal=True, vertical_alignment="bottom", gap="small")
            with row:
                k = k_slider(len(sheet.points), f"k{side}", start.k)
            with row.popover("Metric"):
                panel = Panel(sheet, Settings(k, **controls.distance(start, suffix=side)), tools.probe(), side)
            panel.draw(pointer)
            metric = panel.metric.name.title() + f", p = {panel.metric.p:g}" * (panel.metric.name == "minkowski")
            errors = {f"{name} error": f"{error:.1%}" for name, error in panel.errors.items()}
            figures(errors, f"k = {k}; {metric}; {panel.weights} weights.")
            panel.verdict()
    tools.typed(sheet)
    st.caption(f":material/database: {text.plain(sheet.points.source)}")
