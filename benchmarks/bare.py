"""The least that a Streamlit page can do: the yardstick for the dashboard's timings."""

import streamlit as st

if "canvas" in st.query_params:
    from streamlit_drawable_canvas import st_canvas

    drawn = st_canvas(width=280, height=280, stroke_width=14, key="canvas").json_data
    st.text(f"{len(drawn['objects']) if drawn else 0} strokes")
else:
    st.text(f"k is {st.slider('Neighbours, k', 1, 50, 5)}")
