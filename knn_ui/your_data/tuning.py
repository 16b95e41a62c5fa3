"""Find the best settings by cross-validation, and only then score them on the hold-out."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from knn_core import tuning
from knn_core.scores import Accuracy, Fit, percent
from knn_ui import links, text
from knn_ui.view import View
from knn_ui.your_data.waiting import stoppable


def section(view: View) -> None:
    problem, settings, train = view.problem, view.settings, view.model.train

    def search(progress: Callable[..., None]) -> tuple[pd.DataFrame, dict[str, Any], Accuracy | Fit]:
        found = tuning.best_settings(problem, train, settings, progress)
        best = found.iloc[:1, :-1].to_dict("records")[0]
        chosen = replace(settings, **best)
        return found, best, tuning.rescaled(problem, chosen).evaluate(chosen, chosen.k).score(chosen.k, chosen.weights)

    sample = f", asking about {tuning.QUERIES:,} of them" * (len(train) > tuning.QUERIES)
    what = "k, metric, weighting and scaling" if view.draw is None else "k, metric and weighting"
    st.markdown(f"Cross-validate {what} on the training items{sample}. The hold-out has no say.")
    key = (problem.dataset.fingerprint, settings.holdout, settings.seed, settings.features)
    result = stoppable("own.best", key, "Cross-validating", search, button="Find the best settings")
    if result is None:
        return
    found, best, score = result
    figure = (
        f"an accuracy of {percent(score.accuracy)}"
        if isinstance(score, Accuracy)
        else f"a mean error of {text.number(score.mae)}"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        words = ", ".join(f"{name} **{value}**" for name, value in best.items())
        st.markdown(f"The best: {words}. On the hold-out, it then has **{figure}**.")
        in_use = replace(settings, **best) == settings
        st.button("Use these settings", type="primary", on_click=links.update, args=(best,), disabled=in_use)
    shown = {
        "accuracy": st.column_config.NumberColumn("cross-validated accuracy", format="percent"),
        "mae": st.column_config.NumberColumn("cross-validated mean error"),
    }
    st.dataframe(found, hide_index=True, column_config=shown, alt="Each combination with its best k, the best first")
