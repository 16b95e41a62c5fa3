"""Correct an answer. Corrections live in this visitor's session, and never reach a score."""

from dataclasses import replace

import numpy as np
import streamlit as st

from knn_core.digits.corrections import DIGITS, Corrections, corrected
from knn_core.errors import InputError
from knn_core.files import list_files
from knn_ui import caches, markup, text
from knn_ui.digits import pictures
from knn_ui.view import View

_KEY = "digits.corrections"


def _mine() -> Corrections:
    return st.session_state.setdefault(_KEY, Corrections())


def applied(view: View) -> View:
    """The view to ask about a drawing."""
    if not _mine():
        return view
    extra = _mine().dataset()
    key = (caches.identity(view.model), extra.fingerprint)
    problem, model = caches.on_page("corrected", key, lambda: corrected(view.problem, view.model, extra))
    return replace(view, problem=problem, model=model)


def offer(bitmap: np.ndarray) -> None:
    def correct(digit: str) -> None:
        st.session_state[f"{_KEY}.open"] = False
        try:
            _mine().add(bitmap[None], [digit])
            st.toast(f"Added to your training set as a {digit}. It has one vote, like any neighbour.")
        except InputError as error:
            st.toast(text.plain(error))

    with st.popover("No, that was a…", icon=":material/edit:", key=f"{_KEY}.open", on_change="rerun"):
        for row in (DIGITS[:5], DIGITS[5:]):
            with st.container(horizontal=True):
                for digit in row:
                    st.button(digit, key=f"{_KEY}.{digit}", on_click=correct, args=(digit,))


def _take_upload(key: str) -> None:
    """Move the files into the corrections, and start a fresh uploader."""
    try:
        faults = _mine().add_files(list_files(st.session_state[key]))
        faults = [f"Skipped {len(faults):,}, such as {faults[0]}"] if faults else []
    except InputError as error:
        faults = [str(error)]
    st.session_state[f"{_KEY}.faults"] = faults
    st.session_state[f"{_KEY}.uploads"] = st.session_state.get(f"{_KEY}.uploads", 0) + 1


def section(view: View) -> None:
    mine = _mine()
    st.markdown(
        "When an answer is wrong, choose **No, that was a…** and the drawing joins your own training set. "
        "No other visitor and no score sees it. It lasts until you reload or close this tab."
    )
    if mine:
        dataset, key = mine.dataset(), f"{_KEY}.chosen"
        rows = markup.paged(np.arange(len(dataset)), f"{_KEY}.page")
        chosen = next((row for row in rows if str(row) == markup.picked(key)), rows[-1])
        cards = (
            markup.card(pictures.bitmap(dataset.items[row], "A correction"), view.palette.tag(dataset.labels[row]))
            for row in rows
        )
        buttons = (markup.button(card, row, row == chosen) for row, card in zip(rows, cards, strict=True))
        markup.picker(f'<div data-knn="corrections">{markup.grid(buttons)}</div>', key)
        with st.container(horizontal=True):
            st.button("Remove the chosen one", on_click=mine.remove, args=(dataset.items[chosen],))
            st.button("Remove all", on_click=st.session_state.pop, args=(_KEY, None))
            st.download_button("Save as a zip", mine.zipped, "corrections.zip", icon=":material/download:")
    key = f"{_KEY}.upload.{st.session_state.get(f'{_KEY}.uploads', 0)}"
    label = "Add saved corrections: a zip, or text bitmaps named like 7\\_0.txt"
    st.file_uploader(label, ["zip", "txt"], accept_multiple_files=True, key=key, on_change=_take_upload, args=(key,))
    for fault in st.session_state.get(f"{_KEY}.faults", []):
        st.error(text.plain(fault), icon=":material/error:")
