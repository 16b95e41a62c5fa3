"""What was read from a table, and the choices about it: the label, the header, the columns and the groups."""

from dataclasses import replace
from typing import Any

import streamlit as st

from knn_core.settings import Settings
from knn_core.tables.columns import guess_label, guess_task, unusable_columns
from knn_core.tables.problem import TASKS, TableProblem, table_problem
from knn_core.tables.reading import Table, open_table
from knn_ui import caches, jobs, links, text
from knn_ui.your_data.source import Given

ROWS = 50_000  # The page samples a longer table, so that it stays quick.
CELLS = 10_000_000
_QUICK_BYTES = 10_000_000
_TASKS = {"classify": "Class", "regress": "Measurement"}


def sample_size(table: Table) -> int:
    return min(ROWS, CELLS // table.frame.shape[1])


def _read(given: Given) -> tuple[Table, dict[str, str], str]:
    """The table, its unusable columns and its likeliest label."""
    header, sheet = links.read("header", None, links.within(0, 1000)), links.read("sheet", None, str)
    file = given.data.files[0]

    def study() -> tuple[Table, dict[str, str], str]:
        table = open_table(file, header, sheet)
        unusable = unusable_columns(table.frame)
        return table, unusable, guess_label(table.frame, unusable)

    def in_turn() -> tuple[Table, dict[str, str], str]:
        with jobs.heavy("Reading the table"):
            return study()

    return caches.private("own.table", (given.key, header, sheet), study if file.size < _QUICK_BYTES else in_turn)


def _resetting(binding: dict[str, Any], *stale: str) -> dict[str, Any]:
    """A widget's binding that also clears the parameters that depend on it."""

    def change() -> None:
        binding["on_change"]()
        links.update(dict.fromkeys(stale))

    return binding | {"on_change": change}


def _layout(table: Table | None) -> None:
    hint = "The row of the file that holds the column names, or 0 if it has none. Leave it empty to have it found."
    binding = _resetting(links.bound("header", None, links.within(0, 1000)), "label", "task", "group")
    st.number_input(
        "Header row", 0, 1000, None, placeholder=f"Found: {table.header}" if table else "", help=hint, **binding
    )
    if table and len(table.sheets) > 1:
        sheets = sorted(table.sheets)
        usual = None if "sheet" in links.current() else table.sheets[0]
        st.selectbox(
            "Sheet",
            sheets,
            **_resetting(links.bound("sheet", usual, links.among(sheets)), "label", "task", "group", "header"),
        )


def choose(given: Given, settings: Settings) -> tuple[TableProblem, Settings]:
    """Draw the choices and the preview. The header can still be changed when the table can't be read."""
    row, table = st.container(horizontal=True, vertical_alignment="bottom"), None
    try:
        table, unusable, likeliest = _read(given)
    finally:
        main, kind = row.container(width=190), row.container(width="content")
        more = row.popover("Header and columns")
        with more:
            _layout(table)
    frame, names = table.frame, list(table.frame.columns)
    with main:
        label = st.selectbox(
            "Predict", names, **_resetting(links.bound("label", likeliest, links.among(names)), "task")
        )
    with kind:
        usual = caches.private(
            "own.task", (given.key, table.header, table.sheets, label), lambda: guess_task(frame[label])
        )
        task = links.segments("as a", "task", usual, TASKS, format_func=_TASKS.get)
    with more:
        key = f"own.without.{hash((given.key, *names))}"
        without = st.multiselect("Leave out", names, list(unusable), key=key, select_all=False, persist_state="session")
        hint = "Rows that share a value, such as one patient's, stay on one side of every split."
        binding = links.bound("group", None, links.among(names))
        group = st.selectbox("Keep together by", names, None, placeholder="No groups", help=hint, **binding)
    preview = frame.iloc[:100, :200]
    st.dataframe(preview, hide_index=True, height=180, placeholder="–", alt="The first rows of the table, as read")
    st.caption(f"{len(frame):,} rows and {len(names):,} columns" + (", with no header." if not table.header else "."))

    settings = replace(settings, label=label, task=task, group=group)

    def build() -> TableProblem:
        return table_problem(table, settings, [name for name in names if name not in without], sample_size(table))

    chosen = (given.key, table.header, table.sheets, label, task, group, settings.scaling, *without)
    problem = caches.private("own.problem", chosen, build)
    for warning in problem.warnings:
        st.warning(text.plain(warning), icon=":material/warning:")
    if problem.notes:
        st.caption("  \n".join(map(text.plain, problem.notes)))
    return problem, settings
