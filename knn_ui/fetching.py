"""The download button. A download runs beside the pages, so that it outlives a change of page."""

import logging
import threading
from dataclasses import dataclass

import streamlit as st

from knn_core import downloads
from knn_core.errors import InputError
from knn_ui import server, text


@dataclass
class _Run:
    share: float = 0.0
    doing: str = "Starting"
    error: str = ""
    over: bool = False


_runs: dict[str, _Run] = {}
_lock = threading.Lock()


def _start(name: str) -> None:
    def progress(share: float, doing: str) -> None:
        run.share, run.doing = share, doing

    def work() -> None:
        try:
            server.import_libraries()
            downloads.fetch(name, progress)
        except InputError as error:
            run.error = str(error)
        except Exception:
            logging.getLogger(__name__).exception("The download of %s failed.", name)
            run.error = "The download failed; the server's log says why. Try again."
        run.over = True

    with _lock:
        if name not in _runs or _runs[name].over:
            run = _runs[name] = _Run()
            threading.Thread(target=work, daemon=True).start()


@st.fragment(run_every=0.5)
def _watch(run: _Run) -> None:
    if run.over:
        st.rerun()
    st.progress(min(run.share, 1.0), text.plain(run.doing))


def button(name: str, label: str | None = None) -> None:
    """A button, then progress, for a download that isn't here yet; nothing once it is."""
    download, run = downloads.DOWNLOADS[name], _runs.get(name)
    if download.done:
        return
    if run and not run.over:
        _watch(run)
        return
    label = f"{label or 'Download ' + download.title.replace('The ', 'the ', 1)} ({download.size})"
    st.button(label, key=f"fetch-{name}", icon=":material/download:", on_click=_start, args=(name,))
    if run and run.error:
        st.error(text.plain(run.error), icon=":material/cloud_off:")
