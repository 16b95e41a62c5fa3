"""How good a model is: the one score of the first view, and the tabs behind it."""

from collections.abc import Callable, Mapping
from functools import partial
from html import escape

import streamlit as st

from knn_core.scores import Accuracy, percent
from knn_ui import caches, figures, links, mistakes, text
from knn_ui.view import View


def score(view: View) -> None:
    """The score, beside the simplest guess, and which data it is on."""
    result = view.evaluation.score(view.tested_k, view.weights)
    held_out = view.settings.holdout is not None
    tested = f"on {result.test:,} held-out items" if held_out else f"by leave-one-out on {result.test:,} items"
    if isinstance(result, Accuracy):
        title, figure, (low, high) = "Accuracy", percent(result.accuracy), result.interval
        note = (
            f"{result.errors:,} wrong; 95% interval {percent(low)} to {percent(high)}. "
            f"Always guessing “{escape(result.largest)}” gets {result.baseline:.1%}."
        )
    else:
        title, figure = "Mean absolute error", text.number(result.mae)
        note = "" if result.r2 is None else f"R² is {result.r2:.3f}. "
        note += f"Always guessing the mean is off by {text.number(result.baseline)}."
    if view.tested_k < view.k:
        note += f" With one item left out, k is {view.tested_k}."
    dataset = view.problem.dataset
    if dataset.testable is not None and (view.settings.holdout or 0) > dataset.reserve + 0.02:
        note += f" Only {dataset.reserve:.0%} of this data is set aside for testing, so no more is held out."
    st.html(
        f'<div class="knn-label">{title} {tested}</div><div class="knn-big" data-knn="score">{figure}</div>'
        f'<p class="knn-note">{note}</p>'
    )


def source(view: View) -> None:
    """Say which data the page is on."""
    st.caption(f":material/database: {text.plain(view.problem.dataset.source)}")


def choose_k(view: View) -> None:
    """Scores against k, and a k suggested without a look at the hold-out."""
    held_out = view.settings.holdout is not None
    checked = caches.tuning(view.problem, view.settings) if held_out else view.evaluation
    best, measured = checked.best_k(view.weights), view.model.train.measured
    curves = {"Cross-validation" if held_out else "Leave-one-out": checked.curve(view.weights)}
    if held_out:
        curves["Hold-out"] = view.evaluation.curve(view.weights)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"Cross-validation on {len(checked.test):,} training items suggests **k\u00a0=\u00a0{best}**."
            + " The hold-out has no say: a k chosen on it would flatter the score." * held_out
        )
        st.button(f"Use k = {best}", on_click=links.update, args=({"k": best},), disabled=best == view.k)
    title = "Mean absolute error" if measured else "Accuracy"
    figures.show(figures.k_curves(curves, view.k, title, not measured), "k-curve", f"{title} against k")


def tabs(view: View, own: Mapping[str, Callable[[], object]]) -> None:
    """The page's `own` tabs, of which the first is open at the start, then the two that every page has."""
    links.tabs({**own, "Mistakes": partial(mistakes.section, view), "Choose k": partial(choose_k, view)})
