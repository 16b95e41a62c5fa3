"""Where a model goes wrong: each class's scores, the confusion matrix, and the items behind each cell."""

from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from knn_core.scores import percent
from knn_ui import answer, markup
from knn_ui.view import View

_CLASSES = 40  # The most classes in a drawn matrix.


def _percent(value: float) -> str:
    return "–" if np.isnan(value) else percent(value)


def _matrix(view: View, counts: pd.DataFrame) -> tuple[str, str] | None:
    """Draw the confusion matrix, and return the (true class, answer) of the chosen cell."""
    key, tag, classes = f"{st.session_state.get('_page')}.cell", view.palette.tag, list(counts.index)
    cells = {f"{true}\x1f{given}": (true, given) for true in classes for given in classes}
    values = counts.to_numpy()
    worst = max(1, (values - np.diag(np.diag(values))).max())

    def cell(row: int, column: int) -> str:
        count, name = values[row, column], f"{classes[row]}\x1f{classes[column]}"
        if not count:
            return '<span style="opacity:.45">0</span>'
        shade = "rgba(16,158,115,.28)" if row == column else f"rgba(224,108,27,{0.15 + 0.45 * count / worst:.2f})"
        return markup.button(f"{count:,}", name, name == markup.picked(key), f"background:{shade}")

    rows = [[tag(true), *(cell(row, column) for column in range(len(classes)))] for row, true in enumerate(classes)]
    markup.picker(markup.table(["Answer →<br>True ↓", *map(tag, classes)], rows, "knn-matrix"), key)
    chosen = cells.get(markup.picked(key) or "")
    if chosen and counts.loc[chosen]:
        st.button("Show all the mistakes", on_click=st.session_state.pop, args=(f"{key}.picked",))
        return chosen
    return None


def browse(view: View, rows: np.ndarray, key: str = "tested") -> None:
    """Tested items as cards. The chosen one opens its vote and its neighbours."""
    tested, palette, key = view.evaluation, view.palette, f"{st.session_state.get('_page')}.{key}"
    test, shown = tested.test, markup.paged(rows, key)
    chosen = next((row for row in shown if str(row) == markup.picked(key)), shown[0])
    answers = tested.neighbours.take(shown).vote(view.tested_k, view.weights).prediction
    cards = []
    for row, given in zip(shown, answers, strict=True):
        item = view.draw(test, row) if view.draw else f"<b>{escape(test.names[row])}</b>"
        card = markup.card(item, f"is&nbsp;{palette.tag(test.labels[row])}", f"got&nbsp;{palette.tag(given)}")
        cards.append(markup.button(card, row, row == chosen))
    markup.picker(markup.grid(cards), key)
    at_depth = view.with_k(view.tested_k)
    left, right = st.columns([1, 2], gap="medium")
    with left:
        title = f"The answer for {test.names[chosen]}"
        answer.verdict(at_depth, tested.neighbours, chosen, title)
        if view.draw is None:
            values = test.items.iloc[[chosen]].astype(object).iloc[0].items()
            st.html(markup.table(["Column", "Value"], ([escape(str(n)), answer.cell(v)] for n, v in values)))
        else:
            st.html(view.draw(test, chosen), width=160)
    with right:
        answer.neighbours(at_depth, tested.neighbours, chosen)


def section(view: View) -> None:
    tested, k, weights = view.evaluation, view.tested_k, view.weights
    rows, chosen = tested.mistakes(k, weights), None
    if not tested.test.measured:
        left, right = st.columns([3, 2], gap="large")
        with left:
            st.markdown("**Confusion matrix.** Choose a cell to see its items.")
            counts = tested.confusion(k, weights)
            if len(counts) > _CLASSES:
                st.caption(f"Of {len(counts):,} classes, these are the {_CLASSES} most tested.")
                common = counts.sum(axis=1).nlargest(_CLASSES).index.sort_values()
                counts = counts.loc[common, common]
            chosen = _matrix(view, counts)
        with right:
            st.markdown("**Precision** is how often an answer is right. **Recall** is how much of a class is found.")
            lines = (
                [view.palette.tag(name), _percent(precision), _percent(recall), f"{count:,}"]
                for name, precision, recall, count in tested.per_class(k, weights).itertuples()
            )
            st.html(markup.table(["Class", "Precision", "Recall", "Tested"], lines))
    if chosen:
        rows = tested.cell(*chosen, k, weights)
        heading = f"{len(rows):,} × {view.palette.tag(chosen[0])}, answered {view.palette.tag(chosen[1])}."
    else:
        heading = "The largest errors first." if tested.test.measured else f"Mistakes: {len(rows):,}."
    st.html(f"<b>{heading}</b>" + " Choose one to see its neighbours." * bool(len(rows)))
    if len(rows):
        browse(view, rows)
