"""The drawing canvas, with an Undo and a Clear that a finger can reach. A drawing outlives a change of page."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import cv2
import numpy as np
import streamlit as st
from scipy.interpolate import CubicSpline

from knn_ui import markup

SIZE, PEN = 280, 12
_KEY = "digits.canvas"
_EXAMPLE = ([(78, 74), (130, 62), (200, 56)], [(200, 56), (156, 142), (126, 230)], [(104, 152), (156, 144), (208, 142)])


@dataclass
class Pad:
    strokes: list[dict[str, Any]] = field(default_factory=list)  # As the canvas describes them.
    picture: bytes | None = None  # The PNG of those strokes.
    start: dict[str, Any] = field(default_factory=dict)  # The canvas loads this whenever it changes.
    used: bool = False
    changed: bool = False

    def show(self, strokes: list[dict[str, Any]]) -> None:
        self.strokes, self.picture = strokes, self.picture if strokes else None
        self.start = {"objects": strokes, "revision": self.start.get("revision", 0) + 1}

    def keep(self, count: int) -> None:
        self.used = True
        self.show(self.strokes[:count])


@cache
def example() -> np.ndarray:
    """An invented crossed 7, as a grey picture."""
    curves = [CubicSpline([0, 0.5, 1], stroke)(np.linspace(0, 1, 20)).astype(np.int32) for stroke in _EXAMPLE]
    return cv2.polylines(np.full((SIZE, SIZE), 255, np.uint8), curves, False, 0, PEN, cv2.LINE_AA)


@cache
def _paper(with_example: bool) -> str:
    return markup.data_url(np.maximum(example(), 215 if with_example else 255))


def draw() -> Pad:
    from streamlit_drawable_canvas import st_canvas  # It can only be imported inside a running app.

    pad: Pad = st.session_state.setdefault("digits.pad", Pad())
    if _KEY not in st.session_state:  # The canvas is new on the page.
        pad.show(pad.strokes)

    def note() -> None:
        pad.changed = pad.used = True

    with st.container(height=SIZE + 8, border=False):  # This clips the canvas's own toolbar, which needs a mouse.
        drawn = st_canvas(
            stroke_width=PEN,
            background_image=_paper(not pad.used),
            width=SIZE,
            height=SIZE,
            initial_drawing=pad.start,
            return_image_data=True,
            key=_KEY,
            on_change=note,
        )
    if pad.changed:
        pad.changed, pad.strokes = False, (drawn.json_data or {}).get("objects", [])
        pad.picture = drawn.image_bytes if pad.strokes else None
    with st.container(horizontal=True, width=SIZE):
        st.button("Undo", icon=":material/undo:", on_click=pad.keep, args=(-1,), width="stretch")
        st.button("Clear", icon=":material/ink_eraser:", on_click=pad.keep, args=(0,), width="stretch")
    return pad
