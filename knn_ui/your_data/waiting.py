"""Long work with a progress bar and a Stop button."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from knn_core.errors import InputError
from knn_ui import caches, jobs

Value = TypeVar("Value")


class _Idle(Exception):
    """The work is not wanted now."""


def stoppable(
    slot: str, key: Hashable, title: str, work: Callable[[Callable[..., None]], Value], button: str | None = None
) -> Value | None:
    """The result of `work(progress)`, kept in the visitor's `slot`, or None while it is stopped or not yet asked for.

    With a `button`, the work waits for a click on it; otherwise it starts by itself.
    """
    state, place = st.session_state, st.empty()

    def want(wanted: bool) -> None:
        state[f"{slot}.wanted"] = (key, wanted)

    def compute() -> Value:
        asked_for, wanted = state.get(f"{slot}.wanted", (None, None))
        if not (wanted if asked_for == key else button is None):
            place.button(button or "Start again", key=f"{slot}.start", type="primary", on_click=want, args=(True,))
            raise _Idle
        # The click starts a new run of the page, which ends this one at its next report of progress.
        with place.container():
            st.button("Stop", key=f"{slot}.stop", icon=":material/stop:", on_click=want, args=(False,))
            with jobs.heavy(title) as progress:
                try:
                    return work(progress)
                except InputError:
                    place.empty()
                    raise

    try:
        result = caches.private(slot, key, compute)
    except _Idle:
        return None
    place.empty()
    return result
