"""The page for labelled photos or digit bitmaps."""

from dataclasses import replace
from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from knn_core.dataset import Dataset
from knn_core.downloads import DOWNLOADS
from knn_ui import answer, controls, fetching, links, markup, report, text
from knn_ui.digits import pictures as bitmaps
from knn_ui.pets import cards
from knn_ui.view import View, open_view
from knn_ui.your_data import labels, new_pictures, script, tuning
from knn_ui.your_data.source import Given, Places
from knn_ui.your_data.waiting import stoppable

FEATURES = {
    "photos": {"bovw": "Visual words", "pretrained": "Pretrained", "sift": "Textbook"},
    "digits": {"strokes": "Strokes", "pixels": "Pixels"},
}


def _photo(dataset: Dataset, row: int) -> str:
    name = str(dataset.names[row])
    return markup.picture(cards.thumbnail(dataset.items[row]), name) + f"<small>{escape(name.split('/')[-1])}</small>"


def show(given: Given, places: Places) -> None:
    kind, start = given.data.kind, given.data.defaults()
    with places.top:
        settings = controls.settings(replace(start, holdout=min(0.5, start.holdout or 0)))
    with places.left:
        titles = FEATURES[kind]
        features = links.segments("Describe them by", "features", start.features, list(titles), format_func=titles.get)
        settings = replace(settings, features=features)
        if features == "pretrained" and not DOWNLOADS["pretrained"].done:
            fetching.button("pretrained")
            return
        split = (
            (settings.holdout, settings.seed) if features in ("bovw", "sift") else None
        )  # These learn from the photos.
        key = (given.key, features, split)
        problem = stoppable("own.problem", key, "Reading the pictures", partial(given.data.load, settings))
        if problem is None:
            return
        view = open_view(problem, settings, _photo if kind == "photos" else bitmaps.item)
        _contents(view)
        report.score(view)
        report.source(view)
        script.buttons(given, script.for_pictures(given.path, view.settings))
        chosen = new_pictures.section(view)
    with places.right:
        pictures, found, row, doubt = chosen or new_pictures.Chosen(view.evaluation.test, view.evaluation.neighbours)
        picture, words = st.columns([1, 2])
        picture.html(answer.item(view, pictures, row), width=180)
        with words:
            answer.verdict(view, found, row, f"The answer for {pictures.names[row]}", doubt)
        answer.neighbours(view, found, row)
    with places.below:
        report.tabs(view, {"Best settings": partial(tuning.section, view), **labels.tab(view)})


def _contents(view: View) -> None:
    counts = pd.Series(view.problem.dataset.labels).value_counts().sort_index()
    bars = [
        (view.palette.tag(name), n / counts.max(), f"{n:,}", view.palette.colour(name)) for name, n in counts.items()
    ]
    st.html(f'<div class="knn-scroll" data-knn="classes">{markup.bars(bars)}</div>')
    if notes := view.problem.notes:
        with st.container(height=150 if len(notes) > 4 else "content", border=False):
            st.caption("  \n".join(map(text.plain, notes[:500])))
