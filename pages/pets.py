"""Cats and dogs: one vote under three encoders, to show why features matter."""

import streamlit as st

from knn_core.catalogue.pets import DEFAULTS, TEXTBOOK
from knn_ui import answer, controls, frame, report
from knn_ui.pets import cards, dense, encoders, keypoints, subject, visitors

frame.title("Cat or dog?")
st.markdown("Upload a photo, and the most similar of Oxford's pets vote. Then try it under each **encoder**.")

settings = controls.settings(DEFAULTS, TEXTBOOK)
inputs, choices = st.columns(2, gap="medium")
with inputs:
    uploads = visitors.photos()
with choices:
    view = encoders.view(encoders.choose(settings))
with st.container():
    pet = visitors.chosen(view, uploads) or subject.example(view)
asked = pet.ask(view)

left, right = st.columns([1, 4], gap="medium")
with left:
    keypoints.portrait(view, pet)
with right:
    cards.verdict(view, asked)
    answer.neighbours(view, asked.neighbours)
    report.source(view)

report.tabs(
    view,
    {
        "Compare encoders": lambda: encoders.compare(view, pet),
        "Textbook words": lambda: keypoints.section(view, pet),
        "Visual words": lambda: dense.section(view, pet),
        "Training photos": lambda: cards.training(view),
    },
)
