"""The editable table of films. The link holds its last good state, and the session holds an unfinished edit."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from knn_core.catalogue import movies
from knn_core.errors import InputError
from knn_core.playground.coding import read_films, write_films
from knn_core.problem import Problem
from knn_core.settings import Settings
from knn_ui import caches, links, text


@dataclass
class _Draft:
    link: str | None  # The parameter's value while this draft is the current one.
    start: pd.DataFrame  # What the editor was opened on. It keeps its edits only while this stays the same.
    latest: pd.DataFrame
    edition: int


def _parameter(settings: Settings) -> str:
    """Each of the two tables has its own, so that switching the preset loses no edit."""
    return "textbook_films" if settings.textbook else "films"


def edited(settings: Settings) -> pd.DataFrame | None:
    """The films in the link, if it has any."""
    return links.read(_parameter(settings), None, lambda code: caches.private("films", code, lambda: read_films(code)))


def problem(settings: Settings) -> Problem:
    if (table := edited(settings)) is None:
        return caches.problem("movies", settings)
    return caches.private("movies", links.current()[_parameter(settings)], lambda: movies.from_table(table, settings))


def _draft(settings: Settings) -> _Draft:
    name = _parameter(settings)
    link, draft = links.current().get(name), st.session_state.get(f"movies.{name}")
    if draft is None or draft.link != link:
        table = movies.films(settings.textbook) if link is None else read_films(link)
        draft = st.session_state[f"movies.{name}"] = _Draft(link, table, table, draft.edition + 1 if draft else 0)
    if f"movies.{name}.{draft.edition}" not in st.session_state:  # The editor was out of sight, and has forgotten.
        draft.start = draft.latest.reset_index(drop=True)
    return draft


def _restore(name: str) -> None:
    links.update({name: None})
    st.session_state[f"movies.{name}"].link = "restored"


def section(settings: Settings) -> None:
    name, draft, original = _parameter(settings), _draft(settings), movies.films(settings.textbook)
    st.markdown("Change any cell, add a film in the last row, or tick rows to delete them. A new genre is a new class.")
    columns = {
        "title": st.column_config.TextColumn("Title", max_chars=movies.LONGEST_NAME),
        **{count: st.column_config.NumberColumn(count.title(), step=1) for count in movies.COLUMNS},
        "genre": st.column_config.TextColumn("Genre", max_chars=movies.LONGEST_NAME),
        "origin": st.column_config.TextColumn("Origin", disabled=True, default="yours"),
    }
    draft.latest = st.data_editor(
        draft.start.assign(origin=movies.origins(draft.start)),
        key=f"movies.{name}.{draft.edition}",
        column_config=columns,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
    )[movies.FIELDS]
    message = st.empty()  # Below the editor, which must not move while someone types.
    st.button("Restore the original films", on_click=_restore, args=(name,), disabled=draft.latest.equals(original))
    try:
        table = movies.checked(draft.latest)
    except InputError as error:
        message.error(
            text.plain(f"{error} Until then, the page uses the last complete table."), icon=":material/error:"
        )
        return
    if (link := None if table.equals(original) else write_films(table)) != draft.link:
        draft.link = link
        links.update({name: link})
        st.rerun()
