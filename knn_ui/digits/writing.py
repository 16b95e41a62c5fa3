"""What the visitor asks about: a drawing or an uploaded file."""

import streamlit as st

from knn_core.catalogue.digits import strangeness
from knn_core.digits.reading import Writing, from_file, from_picture
from knn_core.photos.reading import SUFFIXES, read_picture
from knn_ui import caches, text, uploads
from knn_ui.digits import canvas


def ask() -> tuple[Writing | None, bool]:
    """The writing, if there is any that can be read, and whether it is the opening example."""
    how = st.segmented_control(
        "Input",
        ["Draw", "Upload"],
        default="Draw",
        required=True,
        key="digits.input",
        persist_state="session",
        label_visibility="collapsed",
        width=canvas.SIZE,
    )
    with text.errors_shown():
        return _drawn() if how == "Draw" else (_uploaded(), False)
    return None, False


def _drawn() -> tuple[Writing | None, bool]:
    pad = canvas.draw()
    if not pad.used:
        return caches.shared("example digit", lambda: from_picture(canvas.example(), strangeness)), True
    if (png := pad.picture) is None:
        return None, False
    return caches.private("drawing", png, lambda: from_picture(read_picture(png, keep_alpha=True), strangeness)), False


def _uploaded() -> Writing | None:
    files = uploads.uploader("A photo, a picture or a 32 × 32 text bitmap", "digits.upload", type=[*SUFFIXES, ".txt"])
    if not files:
        return None
    return caches.private("digit file", uploads.identity(files), lambda: from_file(files[0], strangeness))
