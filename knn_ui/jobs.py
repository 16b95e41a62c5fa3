"""Heavy work takes turns, so that one visitor's large fit leaves the server quick for the rest."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from knn_core.threads import CORES

LIMIT = max(1, CORES // 2)
_queue: list[object] = []  # The first LIMIT tickets are running.
_moved = threading.Condition()


@contextmanager
def heavy(title: str) -> Iterator[Callable[..., None]]:
    """Wait in line, then yield `progress(share, text=title)`.

    Call `progress` often, from the page's own thread: that is where Streamlit stops the job if its visitor has left
    or changed the input.
    """
    ticket, bar, last = object(), st.empty(), time.monotonic()

    def progress(share: float, text: str = title) -> None:
        nonlocal last
        if time.monotonic() - last > 0.1:
            last = time.monotonic()
            bar.progress(min(1.0, max(0.0, float(share))), text)

    with _moved:
        _queue.append(ticket)
    try:
        while (ahead := _queue.index(ticket) - LIMIT + 1) > 0:
            bar.progress(0.0, f"Waiting for the server: {ahead} large job{'s' * (ahead > 1)} ahead of yours")
            with _moved:
                _moved.wait(0.25)
        bar.progress(0.0, title)
        yield progress
    finally:
        with _moved:
            _queue.remove(ticket)
            _moved.notify_all()
        bar.empty()
