"""kNN Lab: `knn-lab`, or `streamlit run app.py`."""

import streamlit as st

from knn_ui import frame, server


def main() -> None:
    pages = [
        st.Page("pages/home.py", title="Home", icon=":material/home:", default=True),
        st.Page("pages/movies.py", title="Movies", icon=":material/movie:"),
        st.Page("pages/dating.py", title="Dating", icon=":material/favorite:"),
        st.Page("pages/digits.py", title="Digits", icon=":material/draw:"),
        st.Page("pages/pets.py", title="Pets", icon=":material/pets:"),
        st.Page("pages/playground.py", title="Playground", icon=":material/scatter_plot:"),
        st.Page("pages/your_data.py", title="Your data", icon=":material/upload_file:", url_path="your-data"),
    ]
    st.set_page_config(page_icon="⭐")  # Or the browser would fetch each page's icon from a font host.
    frame.run(st.navigation(pages, position="top"))


# With the navigation inside a function, a deep link to a freshly started server still passes through it.
app = st.App(main, lifespan=server.lifespan, middleware=server.MIDDLEWARE)
