"""Users' text stays text: in Markdown, in charts and in spreadsheets. In HTML, use `html.escape`."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from knn_core.errors import InputError

# Streamlit finds links, emoji and arrows after it has removed the escapes. An invisible joiner breaks them up.
_JOINTS = re.compile(r"(?<=:)(?=[^\s\d])|(?<=www)(?=\.)|(?=@)|(?<=[-<>~])(?=[-=>]+(?:\s|$))|(?<=<)(?=-)", re.IGNORECASE)


def plain(value: object) -> str:
    """For anything that renders Markdown: labels, captions, alerts, tabs, radio buttons."""
    joined = _JOINTS.sub("\u2060", " ".join(str(value).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def in_chart(value: object) -> str:
    """For Plotly's titles, names and hover text, which read a little HTML and `%{...}` templates."""
    return html.escape(str(value), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def number(value: float) -> str:
    """Four significant digits, or all the whole ones, with thousands separators."""
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e15 else f"{value:.4g}"


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show bad input as a message where it happens, and carry on below the block."""
    try:
        yield
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
