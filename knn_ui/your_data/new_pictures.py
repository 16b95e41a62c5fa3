"""Answers for uploaded pictures."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from knn_core.batches import answer_files
from knn_core.dataset import Dataset, join_items
from knn_core.errors import InputError
from knn_core.files import File, list_files
from knn_core.neighbours import Neighbours
from knn_core.problem import Answers
from knn_core.settings import MAX_K
from knn_ui import answer, caches, markup, text, uploads
from knn_ui.spreadsheet import csv_download
from knn_ui.view import View
from knn_ui.your_data.waiting import stoppable

MAX_FILES = 5000
_KEY = "own.new pictures"


class Chosen(NamedTuple):
    """The picture to explain: one row of `pictures` and of their search."""

    pictures: Dataset
    found: Neighbours
    row: int = 0
    doubt: str = ""


def _answer(
    view: View, files: list[File], progress: Callable[..., None]
) -> tuple[Answers | None, np.ndarray, list[str]]:
    """The answers, the name of the file behind each, and a line for each file that was skipped."""
    if len(files) > MAX_FILES:
        raise InputError(f"The page takes {MAX_FILES:,} new pictures at a time. For more, use knn-lab predict.")
    parts, names, skipped, done = [], [], [], 0
    for batch in answer_files(view.problem, view.model, files, MAX_K):
        parts += [batch.answers] if batch.answers else []
        names += [batch.files[place].name for place in batch.origins]
        skipped += [f"Skipped {batch.files[place].name}: {why}" for place, why in batch.problems.items()]
        progress((done := done + len(batch.files)) / len(files))
    if not parts:
        return None, np.array(names), skipped
    items, vectors = join_items([part.items for part in parts]), np.concatenate([part.vectors for part in parts])
    found = Neighbours.join([part.neighbours for part in parts])
    return Answers(view.model, items, vectors, found, view.problem.familiarity), np.array(names), skipped


def section(view: View) -> Chosen | None:
    """The uploader and a card for each new picture. Gives the one that is chosen."""
    files = uploads.uploader("New pictures to classify, or a zip of them", _KEY, accept_multiple_files=True)
    key, result = (uploads.identity(files), caches.identity(view.model)), None
    if files:
        with text.errors_shown():
            result = stoppable(
                f"{_KEY}.answers", key, "Classifying", lambda done: _answer(view, list_files(files), done)
            )
    if result is None:
        return None
    asked, names, skipped = result
    if skipped:
        st.warning(
            "  \n".join(map(text.plain, skipped[:20])) + f"  \nAnd {len(skipped) - 20:,} more." * (len(skipped) > 20)
        )
    if asked is None:
        return None
    table = asked.table(view.k, view.weights)
    table.insert(0, "input", names)
    pictures = Dataset(asked.items, table["prediction"].to_numpy(), names)
    rows = markup.paged(np.arange(len(names)), f"{_KEY}.page").tolist()
    chosen = next((row for row in rows if str(row) == markup.picked(f"{_KEY}.cards")), rows[0])

    def card(row: int) -> str:
        said = f"<b>{view.palette.tag(pictures.labels[row])}</b>" + "<br>unfamiliar" * bool(table["unfamiliar"][row])
        return markup.button(markup.card(answer.item(view, pictures, row), said), row, row == chosen)

    markup.picker(markup.grid(map(card, rows)), f"{_KEY}.cards")
    download = partial(csv_download, table)
    st.download_button("Download the predictions", download, "predictions.csv", "text/csv", on_click="ignore")
    doubt = "Unlike anything I know, so this is only the nearest guess." * bool(table["unfamiliar"][chosen])
    return Chosen(pictures, asked.neighbours, chosen, doubt)
