"""Helen's dating table: why features need a common scale."""

from dataclasses import replace

import streamlit as st

from knn_core.catalogue.dating import DEFAULTS, TEXTBOOK
from knn_core.settings import SCALINGS
from knn_ui import answer, controls, dating, frame, links, report
from knn_ui.view import open_view

frame.title("Will Helen like them?")
st.markdown("Describe a new person, and her nearest past dates vote. Then set the scaling to **none** and watch.")

settings = controls.settings(DEFAULTS, TEXTBOOK)
with st.container(horizontal=True):
    person = dating.person()
    scaling = links.segments("Scaling", "scaling", (TEXTBOOK if settings.textbook else DEFAULTS).scaling, SCALINGS)
settings = replace(settings, scaling=scaling)
view = open_view(dating.problem(settings), settings)
asked = view.ask(person)

left, right = st.columns(2, gap="medium")
with left:
    answer.verdict(view, asked.neighbours, title="Helen's likely verdict")
    dating.close_up(view, asked)
    answer.neighbours(view, asked.neighbours)
with right:
    dating.matrix(view, asked)
    report.score(view)
    report.source(view)

report.tabs(
    view,
    {
        "Scaling": lambda: dating.scaling(view, asked),
        "Neighbours in 3-D": lambda: dating.in_3d(view, asked),
        "Data": dating.data,
    },
)
