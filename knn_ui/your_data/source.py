"""Where a visitor's data comes from: an upload, a folder, pasted text, or the example."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import streamlit as st
from sklearn.datasets import load_iris
from streamlit.delta_generator import DeltaGenerator

from knn_core.catalogue.own import OwnData, find_data
from knn_core.files import File
from knn_ui import caches, links, uploads

ABOUT_THE_DATA = ("label", "task", "group", "header", "sheet", "features")  # Parameters that new data makes stale.


class Places(NamedTuple):
    """The parts of the page."""

    top: DeltaGenerator
    left: DeltaGenerator
    right: DeltaGenerator
    below: DeltaGenerator


@dataclass(frozen=True, eq=False)
class Given:
    data: OwnData
    key: Hashable  # Changes whenever the data does.
    path: str  # What the visitor's own copy is called.
    on_disk: bool = True  # False for the example and for pasted text.


@cache
def example() -> str:
    """Fisher's irises, which come with scikit-learn."""
    iris = load_iris(as_frame=True)
    return iris.data.assign(species=iris.target_names[iris.target]).to_csv(index=False)


def _from_text(name: str, content: str) -> Given:
    data = content.encode()
    return Given(OwnData("table", [File(name, len(data), lambda: data)]), hash(content), name, on_disk=False)


def choose() -> Given:
    """Draw the inputs. The example stands in until something is given."""
    way = links.segments("Source", "source", "File", ("File", "Folder", "Paste"), label_visibility="collapsed")
    files, pasted = [], ""
    if way == "Paste":
        hint = "height,weight,team\n1.82,80,red\n1.65,61,blue\n…"
        label = "Cells from a spreadsheet, or CSV"
        pasted = st.text_area(label, key="own.pasted", placeholder=hint, persist_state="session")
    elif way == "Folder":
        label = "A folder of pictures: one subfolder for each class, or names like `cat.12.jpg`"
        files = uploads.uploader(label, "own.folder", accept_multiple_files="directory")
    else:
        files = uploads.uploader(
            "A table (CSV, text or Excel), or a zip of labelled pictures", "own.file", max_upload_size=1000
        )
    last = st.session_state.get("own.last")
    if last and last[0] != way and not (files or pasted.strip()):  # A look at another source loses nothing.
        way, files, pasted = last
    st.session_state["own.last"] = way, files, pasted
    key = uploads.identity(files) or pasted
    if st.session_state.setdefault("own.key", key) != key:
        st.session_state["own.key"] = key
        links.update(dict.fromkeys(ABOUT_THE_DATA))
        caches.forget("own.")
    if files:
        data = caches.private("own.files", key, lambda: find_data(files))
        name = data.files[0].name if data.kind == "table" else files[0].name
        return Given(data, key, name.split("/")[0 if way == "Folder" and data.kind != "table" else -1])
    if pasted.strip():
        return _from_text("pasted.txt", pasted)
    st.caption("For now, an example: the 150 irises of E. Anderson and R. A. Fisher.")
    return _from_text("iris.csv", example())
