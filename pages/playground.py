"""Points in a plane, where every part of kNN can be seen."""

import streamlit as st

from knn_ui import links
from knn_ui.playground import compare, experiments, explore, regression

st.title("Playground")

views = {
    "explore": ("Explore", explore.section),
    "compare": ("Compare", compare.section),
    "stretch": ("Stretch an axis", experiments.stretch),
    "dimensions": ("Many dimensions", experiments.noise),
    "rare": ("A rare class", experiments.rare),
    "regression": ("Regression", regression.section),
}
links.tabs(dict(views.values()), "view", spellings=list(views))
