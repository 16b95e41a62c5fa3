"""Films by their fights and kisses: distance and the vote, small enough to check by hand."""

import streamlit as st

from knn_core.catalogue.movies import DEFAULTS, TEXTBOOK
from knn_ui import answer, controls, frame, links, report, text
from knn_ui.movies import arithmetic, plot, table
from knn_ui.view import open_view

frame.title("Romance or action?")
st.markdown("Click the plot to place a new film, and its nearest films vote. Then move **k** and watch the regions.")

settings = controls.settings(DEFAULTS, TEXTBOOK)
view = open_view(table.problem(settings), settings)

left, right = st.columns(2, gap="medium")
with right:
    asked = view.ask(plot.new_film())
    answer.verdict(view, asked.neighbours, title="The new film's genre")
    answer.neighbours(view, asked.neighbours)
    if settings.textbook:
        st.caption("The textbook's table is too small to score. Switch the preset off for more films.")
    else:
        with text.errors_shown():
            report.score(view)
    report.source(view)
with left:
    plot.show(view, asked, edited=table.edited(settings) is not None)

tabs = {"Arithmetic": lambda: arithmetic.section(view, asked), "Edit the films": lambda: table.section(settings)}
if settings.textbook:
    links.tabs(tabs)
else:
    report.tabs(view, tabs)
