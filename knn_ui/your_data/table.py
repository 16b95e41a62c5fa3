"""The page for a table."""

from functools import partial
from typing import Any

import streamlit as st

from knn_core.settings import Settings
from knn_core.tables.encoder import SCALINGS
from knn_ui import answer, caches, controls, links, report
from knn_ui.view import open_view
from knn_ui.your_data import choices, columns, form, labels, new_rows, script, tuning
from knn_ui.your_data.source import Given, Places


def _scaling(start: Settings) -> dict[str, Any]:
    hint = "Learned scaling draws in long tails, then weighs each column by what it says about the label."
    return {"scaling": links.select("Scaling", "scaling", start.scaling, SCALINGS, help=hint)}


def show(given: Given, places: Places) -> None:
    with places.top:
        settings = controls.settings(given.data.defaults(), more=_scaling)
    with places.left:
        problem, settings = choices.choose(given, settings)
    with places.right:
        view = open_view(problem, settings)
        test = caches.fitted(problem, settings)[1]
        assert test is not None
        example = test.take([len(test) * 2 // 3])
    with places.left:
        row, changed = form.new_row(view, example)
    with places.right:
        asked = view.ask(row)
        doubt = new_rows.UNFAMILIAR if changed and asked.unfamiliar[0] else ""
        whose = "your row" if changed else example.names[0]
        answer.verdict(view, asked.neighbours, title=f"{problem.label}, for {whose}", doubt=doubt)
        if not changed:
            st.html(f'<p class="knn-note">The table says {view.palette.tag(example.labels[0])}.</p>')
        answer.neighbours(view, asked.neighbours)
        report.score(view)
        report.source(view)
        script.buttons(given, script.for_table(given.path, problem, view.settings))
    own = {"New rows": partial(new_rows.section, view, problem), "Columns": partial(columns.section, view, problem)}
    with places.below:
        report.tabs(view, {**own, **labels.tab(view), "Best settings": partial(tuning.section, view)})
