"""An uploader whose files outlive a change of page. They stay in this visitor's memory and go nowhere else."""

from collections.abc import Hashable
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from knn_ui import text


def kept(key: str) -> list[UploadedFile]:
    """The files of the `uploader` with this key. They can be read before it is drawn, or while it is hidden."""
    return st.session_state.get(f"{key}.kept", [])


def identity(files: list[UploadedFile]) -> Hashable:
    """A cache key for uploads: each upload has an id of its own."""
    return tuple(file.file_id for file in files)


def uploader(label: str, key: str, **options: Any) -> list[UploadedFile]:
    """`st.file_uploader`, always giving a list."""

    def keep() -> None:
        files = st.session_state[key]
        st.session_state[f"{key}.kept"] = files if isinstance(files, list) else [files] * (files is not None)

    live = st.file_uploader(label, key=key, on_change=keep, **options)
    if (files := kept(key)) and not live:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Using {text.plain(files[0].name) if len(files) == 1 else f'{len(files):,} files'}")
            st.button("Remove", key=f"{key}.remove", on_click=st.session_state.pop, args=(f"{key}.kept",))
    return files
