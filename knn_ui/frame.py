"""What surrounds every page."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from knn_ui import housekeeping, links, server, share, text
from knn_ui.tour import banner

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text()}</style>"


def run(page: StreamlitPage) -> None:
    st.set_page_config(page_title=f"{page.title} · kNN Lab", layout="wide")
    st.html(_STYLE)
    links.arrive(page.url_path)
    notice = st.empty()
    if page.url_path:  # Home needs none of them, and so opens sooner.
        server.import_libraries()
    with st.container(), text.errors_shown():
        banner.show(page.url_path)
    with text.errors_shown():
        page.run()
    if ignored := links.ignored():
        notice.warning(text.plain(f"This link is damaged, so the default is used for: {', '.join(ignored)}."))
    housekeeping.freeze(page.url_path)
    server.warm_in_background()


def title(words: str) -> None:
    """A page's title, with the Share button beside it."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.title(words, anchor=False)
        share.button()
