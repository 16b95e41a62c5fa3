"""A visitor's own table, or labelled pictures, in; an explained model out."""

import streamlit as st

from knn_ui import frame
from knn_ui.your_data import pictures, source, table

frame.title("Your data")
st.markdown("Upload a table and choose what to predict, or bring labelled pictures. No other visitor sees your data.")

top = st.container()
left, right = st.columns([11, 9], gap="large")
below = st.container()
with left:
    given = source.choose()
show = table.show if given.data.kind == "table" else pictures.show
show(given, source.Places(top, left, right, below))
