"""Widgets whose value lives in the URL, so that a link reproduces the view.

The URL is the one source of truth: each run reads a widget's value from it, and each change writes it back. A value
equal to its default is left out. One that can't be used gives way to the default, and the page says so.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from knn_core.errors import InputError
from knn_ui.text import errors_shown

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)

FLEETING = ("tour", "answer")  # Parameters that don't come back with their page.
PAGE_ONLY = "_page_only"  # The session's entry that a change of page drops.


def arrive(page: str) -> None:
    """Call first in each run. Coming back to a page by the menu brings back its settings."""
    state = st.session_state
    visited = state.setdefault("_links", {})
    if state.get("_page") != page:
        state.pop(PAGE_ONLY, None)
        if not st.query_params and visited.get(page):
            st.query_params.from_dict({name: value for name, value in visited[page].items() if name not in FLEETING})
    state["_page"], state["_ignored"], visited[page] = page, [], st.query_params.to_dict()


def current() -> dict[str, str]:
    """The link as this server last set it. The browser's copy can lag behind a quick second change."""
    return dict(st.session_state.get("_links", {}).get(st.session_state.get("_page"), st.query_params.to_dict()))


def update(changes: Mapping[str, object]) -> None:
    """Set parameters, or remove those given as None. Use it in a callback, or before their widgets are drawn."""
    link = {name: str(value) for name, value in {**current(), **changes}.items() if value is not None}
    st.session_state.setdefault("_links", {})[st.session_state.get("_page")] = link
    st.query_params.from_dict(link)


def ignored() -> list[str]:
    """The parameters that this run could not use."""
    return st.session_state.get("_ignored", [])


def read(name: str, default: Value, parse: Callable[[str], Value]) -> Value:
    """A parameter's value. `parse` raises ValueError, such as `InputError`, for text that it can't use."""
    spelled = current().get(name)
    try:
        return default if spelled is None else parse(spelled)
    except ValueError:
        st.session_state.setdefault("_ignored", []).append(name)
        update({name: None})
        return default


def within(low: Number, high: Number) -> Callable[[str], Number]:
    def parse(spelled: str) -> Number:
        if not low <= (value := type(low)(spelled)) <= high:
            raise InputError(f"{spelled} is not between {low} and {high}.")
        return value

    return parse


def among(options: Sequence[Value]) -> Callable[[str], Value]:
    return lambda spelled: options[[str(option) for option in options].index(spelled)]


def bound(name: str, default: Any, parse: Callable[[str], Any], spell: Callable[[Any], str] = str) -> dict[str, Any]:
    """The `key` and `on_change` that tie any widget to the parameter `name`. Give the widget no value of its own."""
    key, value = f"{st.session_state.get('_page', '')}.{name}", read(name, default, parse)
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def write() -> None:
        chosen = st.session_state[key]
        update({name: None if chosen is None or chosen == default else spell(chosen)})

    return {"key": key, "on_change": write}


def slider(label: str, name: str, default: Number, low: Number, high: Number, **options: Any) -> Number:
    return st.slider(label, low, high, **bound(name, default, within(low, high), "{:.12g}".format), **options)


def number(label: str, name: str, default: Number, low: Number, high: Number, **options: Any) -> Number:
    return st.number_input(label, low, high, **bound(name, default, within(low, high), "{:.12g}".format), **options)


def select(label: str, name: str, default: Value, choices: Sequence[Value], **options: Any) -> Value:
    return st.selectbox(label, choices, **bound(name, default, among(choices)), **options)


def segments(label: str, name: str, default: Value, choices: Sequence[Value], **options: Any) -> Value:
    """A few choices side by side. They render Markdown, so use `select` for users' text."""
    return st.segmented_control(label, choices, required=True, **bound(name, default, among(choices)), **options)


def tabs(sections: Mapping[str, Callable[[], object]], name: str = "tab", spellings: Sequence[str] = ()) -> None:
    """Lazy tabs: only the open one runs. The first is open at the start, so keep it light.

    The link holds a tab's title, or its word in `spellings`, which lets the title change without breaking links.
    """
    titles = list(sections)
    spelled = list(spellings) or titles
    binding = bound(
        name, titles[0], lambda word: titles[spelled.index(word)], lambda title: spelled[titles.index(title)]
    )
    for tab, section in zip(st.tabs(titles, **binding), sections.values(), strict=True):
        if tab.open:
            with tab, errors_shown():
                section()
