"""The first view: one sheet to play on, the probe's vote, and error against k."""

import numpy as np
import streamlit as st

from knn_core.playground import curves
from knn_core.playground.sets import HELD_OUT
from knn_core.settings import Settings
from knn_ui import answer, controls, links, plane, text
from knn_ui.playground import sheet as sheets
from knn_ui.playground import tools
from knn_ui.playground.panel import HELD_OUT_COLOUR, MARK_COLOUR, PALETTE, Panel, X, Y, k_slider
from knn_ui.playground.sheet import flag

_PLAYING = "playground.playing"  # While k is being swept, the k on show. Any other k ends the sweep.
_JUST_DRAWN = "playground.drawn"
_FRAMES, _FRAME_SECONDS = 24, 0.45


def _toggle_play() -> None:
    if not st.session_state.pop(_PLAYING, None):
        st.session_state[_PLAYING] = 1
        links.update({"k": 1})


def _play_button(k: int, size: int) -> bool:
    if not (playing := st.session_state.get(_PLAYING) == k):
        st.session_state.pop(_PLAYING, None)
    label, icon = ("Stop", ":material/stop:") if playing else ("Play", ":material/play_arrow:")
    st.button(label, key="playground.play", icon=icon, on_click=_toggle_play, disabled=size < 2)
    return playing


@st.fragment(run_every=_FRAME_SECONDS)
def _next_frame(k: int, size: int) -> None:
    if st.session_state.pop(_JUST_DRAWN, False):  # This call is part of the page's own run, not the timer's.
        return
    following = next((rung for rung in curves.ladder(max(size, 1), _FRAMES) if rung > k), None)
    st.session_state[_PLAYING] = following
    links.update({"k": following or k})
    st.rerun()


def _error_chart(panel: Panel) -> None:
    tested, weights = panel.evaluations, panel.weights
    swept = panel.kept("curves", lambda: {n: curves.error_curve(e, weights) for n, e in tested.items()}, weights)
    top = max(0.1, *(curve.max() for curve in swept.values()), *panel.errors.values()) * 1.08
    lines = [plane.Line([(panel.k, 0), (panel.k, top)], colour=MARK_COLOUR)]
    for name, curve in swept.items():
        errors, label, dot = curve.to_dict(), f"{name} error", None
        if (now := panel.errors.get(name)) is not None:
            errors[panel.k], label, dot = now, f"{label} {now:.1%}", (panel.k, now)
        training = name == curves.TRAINING
        lines.append(
            plane.Line(sorted(errors.items()), label, "currentColor" if training else HELD_OUT_COLOUR, training, dot)
        )
    x, y = plane.Axis("k", 1, max(len(panel.sheet.points), 2), log=True), plane.Axis("Error", 0, top, format=".0%")
    plane.show("errors", "Training and unseen error against k", x, y, lines=lines, height=190)


def _details(panel: Panel) -> None:
    tools.typed(panel.sheet)
    if len(panel.sheet.points):
        answer.neighbours(panel.view, panel.found)


def section() -> None:
    left, right = st.columns(2, gap="medium", vertical_alignment="bottom")
    with left, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        sheet = sheets.controls()
        with st.popover("Metric"):
            chosen = controls.distance(Settings())
    with right, st.container(horizontal=True, vertical_alignment="bottom"):
        k = k_slider(size := len(sheet.points))
        playing = _play_button(k, size)
    panel = Panel(sheet, Settings(k, **chosen), tools.probe())

    left, right = st.columns(2, gap="medium")
    with right:
        st.markdown("Move the star to see who votes, or change the points. Press **Play** to sweep k.")
        pointer = tools.toolbar(sheet)
    with left:
        if size:
            panel.draw(pointer)
        else:
            nothing = plane.Points([], np.array([], str), PALETTE)
            plane.show("sheet", "A blank sheet", X, Y, nothing, plane.Probe(panel.probe, "Probe"), pointer=pointer)
    with right:
        if size:
            with st.container():  # One element or two, so that the chart below keeps its place.
                panel.verdict()
            _error_chart(panel)
        else:
            st.info("The sheet is blank. Choose **Add** and a class, then click or tap the plane.")
        tested = f" The hold-out is {HELD_OUT} more simulated points." * (sheet.held_out is not None)
        st.caption(f":material/database: {text.plain(sheet.points.source + tested)}")
        tools.files(sheet)
    with (details := st.expander("The probe's coordinates and neighbours", **flag("details"))):
        if details.open:
            _details(panel)
    if playing:
        st.session_state[_JUST_DRAWN] = True
        _next_frame(k, size)
