"""Answers for an uploaded table, or for the rows that had no label."""

import pandas as pd
import streamlit as st

from knn_core.files import as_file
from knn_core.tables.problem import TableProblem
from knn_ui import answer, caches, uploads
from knn_ui.spreadsheet import csv_download
from knn_ui.view import View
from knn_ui.your_data.picking import choose_row

UNFAMILIAR = "This row is unlike the training rows, so the answer is a guess."
SHOWN = 2000
_BATCH = 20_000


def _predictions(view: View, rows: pd.DataFrame) -> pd.DataFrame:
    """Every row with its answer and the names of its k nearest, searched a batch at a time."""
    parts = []
    for start in range(0, len(rows), _BATCH):
        found = view.problem.answer(view.model, rows.iloc[start : start + _BATCH], view.k)
        near = view.model.train.names[found.neighbours.indices[:, : view.k]]
        parts.append(found.table(view.k, view.weights).assign(neighbours=["; ".join(names) for names in near]))
    return _beside(pd.concat(parts), rows)


def _beside(answers: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    answers = answers.set_axis(rows.index).dropna(axis=1, how="all")
    answers.insert(0, "input", rows.index + 1)
    return answers.join(rows, rsuffix=" (given)")


def section(view: View, problem: TableProblem) -> None:
    files = uploads.uploader("A table of new rows. Its columns are matched by name.", "own.queries")
    rows = problem.unlabelled
    if files:
        key = (uploads.identity(files), caches.identity(problem))
        rows = caches.private("own.queries", key, lambda: problem.read(as_file(files[0])))
    elif len(rows):
        st.markdown("These are the answers for your rows with no label.")
    else:
        return
    asked = view.ask(rows.iloc[:SHOWN], "own.new rows")
    left, right = st.columns([11, 9], gap="large")
    with left:
        shown = _beside(asked.table(view.k, view.weights), rows.iloc[:SHOWN, :200])
        place = choose_row(shown, "own.picked", "vote_share", "The answer for each new row")
        cut = f" These are the first {SHOWN:,} of {len(rows):,}; the download has them all." * (len(rows) > SHOWN)
        st.caption(f"Choose a row to see its neighbours. The {len(view.model.train):,} training rows vote.{cut}")
        st.download_button(
            "Download the predictions",
            lambda: csv_download(_predictions(view, rows)),
            "predictions.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
    with right:
        doubt = UNFAMILIAR * bool(asked.unfamiliar[place])
        answer.verdict(view, asked.neighbours, place, f"{problem.label}, for new row {rows.index[place] + 1}", doubt)
        answer.neighbours(view, asked.neighbours, place)
