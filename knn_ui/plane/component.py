"""The bridge to plane.js: layers go out as plain data, and gestures come back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from knn_ui.plane.layers import Axis, Line, Points, Probe

Tool = Literal["probe", "add", "drag", "erase"]
Place = tuple[float, float]

_HTML = '<div class="legend"></div>\n<div class="frame"><img alt="" hidden><svg role="img"></svg></div>'
_JS, _CSS = (Path(__file__).with_name(name).read_text("utf-8") for name in ("plane.js", "plane.css"))


@dataclass(frozen=True)
class Gesture:
    tool: Tool
    place: Place  # Where it ended.
    touched: Sequence[Place]  # The point that was dragged, or those erased. Row numbers could be out of date.


@dataclass(frozen=True)
class Pointer:
    """What the mouse or a finger does. With "add", a point can be dragged too."""

    tool: Tool
    handle: Callable[[Gesture], object]  # Called before the page runs, once for each gesture, in order.
    decimals: int = 2
    adding: str = ""  # The class of an added point.


def _pairs(places: ArrayLike) -> list[list[float]]:
    return np.asarray(places, dtype=float).reshape(-1, 2).round(6).tolist()


def _axis(axis: Axis) -> dict[str, Any]:
    return {"title": axis.title, "low": axis.low, "high": axis.high, "log": axis.log, "ticks": axis.ticks}


def _points(points: Points, adding: str) -> dict[str, Any]:
    classes, palette = sorted({*map(str, points.labels), adding} - {""}), points.palette
    return {
        "classes": [{"name": name, "colour": palette.colour(name), "symbol": palette.symbol(name)} for name in classes],
        "places": _pairs(points.places),
        "codes": np.searchsorted(classes, points.labels.astype(str)).tolist(),
        "names": list(map(str, points.names)),
        "hollow": points.hollow,
    }


def show(
    key: str,
    alt: str,
    x: Axis,
    y: Axis,
    points: Points | None = None,
    probe: Probe | None = None,
    *,
    behind: Points | None = None,
    regions: str = "",
    lines: Sequence[Line] = (),
    pointer: Pointer | None = None,
    height: int | None = None,
) -> None:
    """Draw a plane: square, or as wide as there is room for if it has a `height`. `regions` comes from `picture`."""
    handled = f"{key}.handled"

    def handle() -> None:
        # The browser repeats each gesture until it hears that it was handled, so a quick second one loses nothing.
        for gesture in st.session_state[key].get("gestures") or ():
            if pointer and gesture["id"] > st.session_state.get(handled, 0):
                pointer.handle(Gesture(gesture["tool"], tuple(gesture["place"]), list(map(tuple, gesture["touched"]))))
                st.session_state[handled] = gesture["id"]

    data = {
        "key": key,
        "alt": alt,
        "x": _axis(x),
        "y": _axis(y),
        "height": height,
        "regions": regions,
        "points": points and _points(points, pointer.adding if pointer else ""),
        "behind": behind and _points(behind, ""),
        "lines": [vars(line) | {"places": _pairs(line.places)} for line in lines],
        "probe": probe
        and {
            "place": _pairs(probe.place)[0],
            "name": probe.name,
            "voters": _pairs(probe.voters),
            "outline": [_pairs(path) for path in probe.outline],
        },
        "pointer": pointer and {"tool": pointer.tool, "decimals": pointer.decimals, "adding": pointer.adding},
        "handled": st.session_state.get(handled, 0),
    }
    st.components.v2.component("knn_plane", html=_HTML, css=_CSS, js=_JS)(data=data, key=key, on_gestures_change=handle)
