"""Handwritten digits: why features matter."""

import streamlit as st

from knn_core.catalogue.digits import DEFAULTS, FEATURES, TEXTBOOK
from knn_core.settings import Settings
from knn_ui import caches, controls, frame, links, report
from knn_ui.digits import canvas, corrections, pictures, reading, training, writing
from knn_ui.view import open_view


def features(start: Settings) -> dict[str, str | None]:
    hint = "Strokes compares the edges and bends of two digits. Pixels compares their 1,024 squares."
    return {"features": links.segments("Features", "features", start.features, FEATURES, help=hint)}


frame.title("Which digit is it?")
st.markdown("Draw a digit, and the most alike handwriting votes. Then try a sloppy one, a letter, or a whole number.")

settings = controls.settings(DEFAULTS, TEXTBOOK, more=features)
view = open_view(caches.problem("digits", settings), settings, pictures.item)
asking = corrections.applied(view)

with st.container(horizontal=True, gap="medium"):
    with st.container(width=canvas.SIZE + 20):
        written, is_example = writing.ask()
    with st.container():
        asked, place = None, 0
        if written is None:
            st.info("Draw or upload a digit to get an answer.", icon=":material/draw:")
        else:
            asked = asking.ask(written.bitmaps)
            place = reading.explain(asking, asked, is_example)
report.score(view)
report.source(view)

report.tabs(
    view,
    {
        "Steps": lambda: reading.steps(asking, written, asked, place),
        "Map": lambda: training.chart(view, asking, asked, place),
        "Corrections": lambda: corrections.section(view),
        "Training digits": lambda: training.browse(view),
    },
)
