"""Move the probe, and add, drag and erase points: by mouse, finger or keyboard."""

from functools import partial

import numpy as np
import streamlit as st

from knn_core.distance import Metric
from knn_core.errors import InputError
from knn_core.playground.edits import Edits
from knn_core.playground.sets import CLASSES, EDGE, SETS, Recipe
from knn_ui import links, plane, spreadsheet, text
from knn_ui.playground.panel import PALETTE
from knn_ui.playground.sheet import Sheet, can_undo, change, edits_in_link, undo

_PROBE, _EDGE = {"x": 2.5, "y": 1.0}, float(EDGE)


def coordinate(name: str) -> float:
    return links.number(f"Probe {name}", name, _PROBE[name], -_EDGE, _EDGE, step=0.25, width=150)


def probe() -> tuple[float, float]:
    """Where the probe is. Its inputs may be out of sight."""
    x, y = (links.read(name, start, links.within(-_EDGE, _EDGE)) for name, start in _PROBE.items())
    return x, y


def handle(recipe: Recipe, adding: str, gesture: plane.Gesture) -> None:
    if gesture.tool == "probe":
        links.update(dict(zip("xy", gesture.place, strict=True)))
        return
    edits = edits_in_link()
    try:
        if gesture.tool == "add":
            edits = edits.add(gesture.place, CLASSES.index(adding))
        for place in gesture.touched if gesture.tool != "add" else ():
            edits = edits.erase(recipe, place) if gesture.tool == "erase" else edits.move(recipe, place, gesture.place)
    except InputError as error:
        st.toast(text.plain(error), icon=":material/error:")
    change(edits)


def toolbar(sheet: Sheet) -> plane.Pointer:
    """What a press on the plane does; and Undo."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        start: plane.Tool = "probe" if SETS[sheet.recipe.shape] else "add"
        choices: list[plane.Tool] = ["probe", "add", "drag", "erase"]
        tool = links.segments("Tool", "tool", start, choices, format_func=str.title, label_visibility="collapsed")
        st.button("Undo", icon=":material/undo:", on_click=undo, disabled=not can_undo())
        adding = links.read("class", CLASSES[0], links.among(CLASSES))
        if tool == "add":
            classes = CLASSES[: max(sheet.recipe.classes, CLASSES.index(adding) + 1)]
            links.segments(
                "Class to add", "class", CLASSES[0], classes, format_func=_marked, label_visibility="collapsed"
            )
    return plane.Pointer(tool, partial(handle, sheet.recipe, adding), adding=adding if tool == "add" else "")


def _marked(name: str) -> str:
    return f':color[{PALETTE.glyph(name)}]{{foreground="{PALETTE.colour(name)}"}} {name}'


def _erase_nearest(sheet: Sheet) -> None:
    places = sheet.points.items.to_numpy()
    nearest = places[Metric().between(places, np.array(probe())).argmin()]
    handle(sheet.recipe, "", plane.Gesture("erase", probe(), [nearest]))


def typed(sheet: Sheet) -> None:
    """The keyboard's way to move the probe, and to add and erase points."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        for name in _PROBE:
            coordinate(name)
        for name in CLASSES[: sheet.recipe.classes]:
            st.button(f"Add {name} here", on_click=_add_at_probe, args=(sheet, name))
        st.button("Erase the nearest", on_click=_erase_nearest, args=(sheet,), disabled=not len(sheet.points))


def _add_at_probe(sheet: Sheet, name: str) -> None:
    handle(sheet.recipe, name, plane.Gesture("add", probe(), []))


def files(sheet: Sheet) -> None:
    """Download the points, or drop the edits."""

    def csv() -> bytes:
        return spreadsheet.csv_download(sheet.points.items.assign(**{"class": sheet.points.labels}))

    with st.container(horizontal=True, gap="small"):
        empty = not len(sheet.points)
        icon = ":material/download:"
        st.download_button(
            "Download CSV", csv, "simulated-points.csv", "text/csv", on_click="ignore", icon=icon, disabled=empty
        )
        st.button("Clear my edits", on_click=change, args=(Edits(),), disabled=not sheet.edits)
