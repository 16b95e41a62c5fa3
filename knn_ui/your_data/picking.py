"""A table in which one row is always chosen."""

import pandas as pd
import streamlit as st


def choose_row(table: pd.DataFrame, key: str, share: str, alt: str) -> int:
    """The position of the chosen row. The column named `share` is shown as a percentage."""
    picked = st.dataframe(
        table,
        hide_index=True,
        placeholder="–",
        key=f"{key}.{len(table)}",
        on_select="rerun",
        selection_mode="single-row-required",
        column_config={share: st.column_config.NumberColumn(format="percent")},
        alt=alt,
    )
    return next(iter(picked["selection"]["rows"]), 0)
