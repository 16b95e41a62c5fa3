"""The answer to a piece of writing, and the steps that led to it."""

from html import escape

import numpy as np
import streamlit as st

from knn_core.catalogue.digits import DEFAULTS, TEXTBOOK
from knn_core.digits.bitmaps import write_bitmap
from knn_core.digits.directions import straighten
from knn_core.digits.reading import Writing
from knn_core.problem import Answers
from knn_ui import answer, caches, markup
from knn_ui.digits import corrections, pictures
from knn_ui.view import View

_DOUBT = "This doesn't look like a digit I know."


def _choose_digit(view: View, asked: Answers) -> int:
    """Show a number of several digits, and return the place of the one to explain."""
    if len(asked.items) == 1:
        return 0
    digits, doubts = asked.neighbours.vote(view.k, view.weights).prediction, asked.unfamiliar
    chosen = next((place for place in range(len(digits)) if str(place) == markup.picked("digits.place")), 0)
    cards = [
        markup.card(pictures.bitmap(bitmap, f"Digit {place + 1}"), view.palette.tag(digit) + " ?" * int(doubts[place]))
        for place, (bitmap, digit) in enumerate(zip(asked.items, digits, strict=True))
    ]
    markup.picker(
        '<div class="knn-label">The number. Choose a digit to see its neighbours.</div>'
        f'<div class="knn-big" data-knn="number">{escape("".join(digits))}</div>'
        + markup.grid(markup.button(card, place, place == chosen) for place, card in enumerate(cards)),
        "digits.place",
    )
    return chosen


def _second_opinion(view: View, bitmaps: np.ndarray) -> None:
    """The textbook's answer beside ours, or ours beside the textbook's."""
    plain = view.settings.features == "pixels"
    settings = DEFAULTS if plain else TEXTBOOK
    problem = caches.problem("digits", settings)
    found = caches.answers(problem, caches.fitted(problem, settings)[0], bitmaps, "second opinion").neighbours
    said = escape("".join(found.vote(settings.k, settings.weights).prediction))
    who = "Our default model, on strokes," if plain else "The textbook's model, on plain pixels,"
    st.html(f'<p class="knn-note">{who} says <b data-knn="second">{said}</b>.</p>')


def explain(view: View, asked: Answers, is_example: bool) -> int:
    """The answer, the bitmap and the neighbours. Returns the place of the digit that they are about."""
    with st.container():
        place = _choose_digit(view, asked)
    bitmap, several = asked.items[place], len(asked.items) > 1
    left, right = st.columns([5, 4], gap="medium")
    with left:
        title = "The answer for this example" if is_example else f"Digit {place + 1}" if several else "The answer"
        answer.verdict(view, asked.neighbours, place, title, _DOUBT * int(asked.unfamiliar[place]))
        second = st.container()
        if not is_example:
            corrections.offer(bitmap)
    st.html('<div class="knn-label">The neighbours that voted. Choose one to lay it over the bitmap.</div>')
    chosen = answer.neighbours(view, asked.neighbours, place, key="digits.neighbour")
    cards = [
        markup.card(pictures.bitmap(bitmap, "The 32 by 32 bitmap"), "32 × 32 bitmap"),
        markup.card(pictures.overlay(bitmap, view.model.train.items[chosen]), pictures.OVERLAY_KEY),
    ]
    right.html(pictures.row(cards))
    with second:
        _second_opinion(view, asked.items)
    return place


def steps(view: View, writing: Writing | None, asked: Answers | None, place: int) -> None:
    if writing is None or asked is None:
        st.markdown("Draw or upload a digit to see each step from ink to numbers.")
        return
    bitmap, size = writing.bitmaps[place], asked.vectors.shape[1]
    stages = [
        (pictures.ink(writing.inks[place]), "The ink", "parted from its paper"),
        (pictures.bitmap(bitmap, "The bitmap"), "The bitmap", "cropped, centred and shrunk"),
    ]
    if view.settings.features == "pixels":
        ending = f"The encoder sees these {size:,} pixels as they are, so a stroke that moves a little counts as new."
    else:
        stages.append((pictures.bitmap(straighten(bitmap), "Straightened"), "Straightened", "to one slant and size"))
        stages.append((pictures.edges(bitmap), "Its edges", pictures.EDGES_KEY))
        ending = (
            f"The encoder sums the edges and their bends over a coarse grid, and gives {size:,} numbers. "
            "A stroke can move a little and change them hardly at all."
        )
    cards = [markup.card(image, f"<b>{n}. {name}</b>", note) for n, (image, name, note) in enumerate(stages, 1)]
    st.html(pictures.row(cards, 13))
    st.markdown(ending)
    name = f"{asked.neighbours.vote(view.k, view.weights).prediction[place]}_0.txt"
    st.download_button("Save the bitmap as text", write_bitmap(bitmap), name, icon=":material/download:")
