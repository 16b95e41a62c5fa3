"""The answer to one query, and the neighbours that gave it."""

from collections.abc import Iterator
from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from knn_core.dataset import Dataset
from knn_core.distance import TIE
from knn_core.neighbours import Neighbours
from knn_core.vote import Settled, Vote
from knn_ui import markup, text
from knn_ui.view import View

_SETTLED = {
    Settled.NEAREST_VOTER: "It goes to the tied class with the nearest voter.",
    Settled.LARGER_CLASS: "Their nearest voters tie too, so it goes to the larger training class.",
    Settled.FIRST_NAME: "Their nearest voters and their sizes tie too, so it goes to the first name.",
}
_COLUMNS = 12  # The most of a table's columns to show beside each neighbour.


def cell(value: object) -> str:
    """One value of a table, as HTML."""
    if pd.isna(value):
        return "–"
    return text.number(value) if isinstance(value, float) else escape(str(value)[:60])


def item(view: View, dataset: Dataset, row: int) -> str:
    """One item as HTML: its picture, or its row of the table."""
    if view.draw:
        return view.draw(dataset, row)
    values = dataset.items.iloc[[row]].astype(object).iloc[0]
    return markup.table([escape(str(name)) for name in values.index], [[cell(value) for value in values]])


def verdict(view: View, found: Neighbours, row: int = 0, title: str = "The answer", doubt: str = "") -> Vote:
    """The answer with its vote bar. `doubt`, such as a word about an unfamiliar item, stands beside it."""
    vote, palette, classes = found.take([row]).vote(view.k, view.weights), view.palette, found.labels.classes
    parts = [f'<div class="knn-label">{escape(title)}</div>']
    parts.append(f'<div class="knn-big" data-knn="answer">{palette.tag(vote.prediction[0])}</div>')
    if doubt:
        parts.append(f'<p class="knn-flag" role="status">{escape(doubt)}</p>')
    if classes is None:
        kind = "mean" if view.weights == "uniform" else "mean, weighted by 1/distance,"
        parts.append(f'<p class="knn-note" data-knn="k">The {kind} of the {view.k} nearest values.</p>')
    else:
        shares, winner = vote.shares[0], vote.winner[0]
        ranked = sorted(np.flatnonzero(shares), key=lambda code: (code != winner, -shares[code]))
        counted = view.weights == "uniform"
        rows = [
            (
                palette.tag(classes[code]),
                shares[code],
                f"{vote.totals[0, code]:.{len(str(view.k)) + 2}g} of {view.k}" if counted else f"{shares[code]:.0%}",
                palette.colour(classes[code]),
            )
            for code in ranked
        ]
        parts.append(f'<div data-knn="vote">{markup.bars(rows)}</div>')
        if vote.settled[0]:
            parts.append(f'<p class="knn-flag">The vote is a tie. {_SETTLED[Settled(vote.settled[0])]}</p>')
    st.html("".join(parts))
    return vote


def voters(found: Neighbours, vote: Vote) -> Iterator[tuple[int, float, float]]:
    """(training row, distance, share of the whole vote) for each listed voter of a one-query search."""
    whole = found.labels.voters(vote.totals)[0]
    for place in np.flatnonzero(vote.ballots[0]):
        yield int(found.indices[0, place]), float(found.distances[0, place]), float(vote.ballots[0, place] / whole)


def _vote_of(view: View, share: float) -> str:
    return f"{share * view.k:.2g}" if view.weights == "uniform" else f"{share:.0%}"


def tie_note(view: View, found: Neighbours, vote: Vote) -> str:
    """Why the voters shown are more or fewer than k."""
    listed, unlisted = (
        np.count_nonzero(vote.ballots),
        int(found.labels.voters(found.beyond)[0]) * (vote.unlisted[0] > 0),
    )
    kth, notes = found.distances[0, view.k - 1], []
    if view.weights == "distance" and found.distances[0, 0] == 0:
        notes.append("Exact matches decide alone.")
    if listed + unlisted > view.k:
        closer = np.count_nonzero(found.distances[0] < kth * (1 - TIE))
        left = view.k - closer
        last = "last vote" if left == 1 else f"last {left} votes"
        notes.append(
            f"{listed + unlisted - closer:,} items tie at distance {text.number(kth)}, so they share the {last}."
        )
    if unlisted:
        classes = found.labels.classes
        if classes is None:
            makeup = f"their mean is {text.number(found.beyond[0, 1] / unlisted)}"
        else:
            counts = zip(classes, found.beyond[0], strict=True)
            makeup = ", ".join(f"{view.palette.tag(name)} × {count:,.0f}" for name, count in counts if count)
        notes.append(f"{unlisted:,} of them vote without being shown: {makeup}.")
    return f'<p class="knn-note">{" ".join(notes)}</p>' if notes else ""


def neighbours(view: View, found: Neighbours, row: int = 0, key: str | None = None) -> int | None:
    """Every neighbour that voted, nearest first. With a `key`, pictures can be chosen: returns that training row."""
    found = found.take([row])
    vote, train, palette = found.vote(view.k, view.weights), view.model.train, view.palette
    listed = list(voters(found, vote))
    uneven = view.weights != "uniform" or len(listed) > view.k or bool(vote.unlisted[0] and found.beyond.any())
    if view.draw is None:
        items = train.items.iloc[[index for index, _, _ in listed], :_COLUMNS]
        head = ["Neighbour", "Value" if train.measured else "Class", "Distance", *["Vote"] * uneven]
        rows = [
            [escape(train.names[index]), palette.tag(train.labels[index]), text.number(far)]
            + [_vote_of(view, share)] * uneven
            + [cell(value) for value in values]
            for (index, far, share), values in zip(listed, items.itertuples(index=False), strict=True)
        ]
        body = markup.table(head + [escape(str(name)) for name in items.columns], rows)
        st.html(f'<div data-knn="neighbours">{body}{tie_note(view, found, vote)}</div>')
        return None
    chosen = next((index for index, _, _ in listed if key and str(index) == markup.picked(key)), listed[0][0])
    cards = []
    for index, far, share in listed:
        label = train.labels[index]
        lines = [view.draw(train, index), f"<b>{palette.tag(label)}</b>", f"distance {text.number(far)}"]
        card = markup.card(*lines, *[f"vote {_vote_of(view, share)}"] * uneven, colour=palette.colour(label))
        cards.append(markup.button(card, index, index == chosen) if key else card)
    content = f'<div data-knn="neighbours">{markup.grid(cards)}{tie_note(view, found, vote)}</div>'
    if key:
        markup.picker(content, key)
        return chosen
    st.html(content)
    return None
