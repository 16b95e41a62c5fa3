"""The controls at the top of every scenario page."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any

import streamlit as st

from knn_core.settings import MAX_K, METRICS, WEIGHTS, Settings
from knn_ui import links

More = Callable[[Settings], Mapping[str, Any]]  # Draws a page's own settings from their defaults; returns the choices.


def _preset_toggle() -> bool:
    binding = links.bound("preset", False, lambda spelled: links.among(["textbook"])(spelled) == "textbook")

    def switch() -> None:
        preset = "textbook" if st.session_state[binding["key"]] else None
        links.update(dict.fromkeys(field.name for field in fields(Settings)) | {"preset": preset})

    return st.toggle("Textbook", key=binding["key"], on_change=switch, help="Follow the textbook's recipe.")


def distance(start: Settings, suffix: str = "") -> dict[str, Any]:
    """The metric, Minkowski's p and the vote weighting. A `suffix` keeps a second set apart in the link."""
    metric = links.select("Metric", f"metric{suffix}", start.metric, METRICS)
    p = start.p
    if metric == "minkowski":
        hint = "1 is Manhattan, 2 is Euclidean, and a large p nears Chebyshev."
        p = links.number("Minkowski's p", f"p{suffix}", float(start.p), 1.0, 100.0, step=0.5, help=hint)
    hint = "With distance weights, a neighbour's vote counts 1/distance."
    weights = links.segments("Vote weighting", f"weights{suffix}", start.weights, WEIGHTS, help=hint)
    return {"metric": metric, "p": p, "weights": weights}


def settings(defaults: Settings, textbook: Settings | None = None, more: More | None = None) -> Settings:
    """k and the hold-out in plain sight; the rest, with the page's `more`, behind one button."""
    row = st.container(horizontal=True, vertical_alignment="center", gap="small")
    sliders = row.container(horizontal=True, gap="medium")
    buttons = row.container(horizontal=True, vertical_alignment="center", width="content")
    with buttons:
        start = textbook if textbook and _preset_toggle() else defaults
    with sliders:
        chosen: dict[str, Any] = {"k": links.slider("Neighbours, k", "k", start.k, 1, MAX_K)}
        if start.holdout is not None:
            hint = "The share of the data kept out of training, to test on."
            chosen["holdout"] = links.slider(
                "Hold-out ratio", "holdout", start.holdout, 0.05, 0.5, step=0.01, format="percent", help=hint
            )
    with buttons.popover("More settings", icon=":material/tune:"):
        chosen |= more(start) if more else {}
        chosen |= distance(start)
        if start.holdout is not None:
            hint = "Another seed holds out other items."
            chosen["seed"] = links.number("Seed", "seed", start.seed, 0, 2**32 - 1, help=hint)
    return replace(start, **chosen)
