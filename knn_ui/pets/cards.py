"""How pets are drawn: an indexed photo, the answer with its nearest breeds, and the grid of training photos."""

from functools import lru_cache
from html import escape

import numpy as np
import streamlit as st

from knn_core.catalogue import pets
from knn_core.dataset import Dataset
from knn_core.downloads import DOWNLOADS
from knn_core.photos.form import as_jpeg, stretch
from knn_core.photos.reading import read_picture
from knn_core.problem import Answers
from knn_ui import answer, fetching, links, markup, report
from knn_ui.palette import NEUTRAL
from knn_ui.view import View

UNFAMILIAR = "Unlike anything I know"


def thumbnail(jpeg: bytes) -> bytes:
    """The middle square of a picture, small."""
    picture = read_picture(jpeg, size=128)
    side = min(picture.shape[:2])
    top, left = ((length - side) // 2 for length in picture.shape[:2])
    return as_jpeg(stretch(picture[top : top + side, left : left + side], 128))


_indexed_thumbnail = lru_cache(maxsize=2048)(thumbnail)  # Never a visitor's photo, since this outlives their visit.


def draw(dataset: Dataset, row: int) -> str:
    """The photo if it has been downloaded, and its breed."""
    name = str(dataset.names[row])
    breed = escape(pets.breed(name))
    if photo := pets.photo(name):
        return markup.picture(_indexed_thumbnail(photo), name) + breed
    return f'<div class="knn-breed" title="{escape(name)}">{breed}</div>'


def verdict(view: View, asked: Answers) -> None:
    """The answer, then the nearest breeds or, for an unfamiliar photo, the best guess; and how often it is right."""
    first, second, third = st.columns(3, gap="medium")
    if asked.unfamiliar[0]:
        first.html(
            f'<div class="knn-label">The answer</div><div class="knn-big" data-knn="unfamiliar">{UNFAMILIAR}</div>'
            '<p class="knn-note">Nearly every real pet is more like the training photos than this is.</p>'
        )
        with second:
            answer.verdict(view, asked.neighbours, title="If it had to be one or the other")
    else:
        with first:
            answer.verdict(view, asked.neighbours)
        shares = pets.looks_like(view.model, asked.neighbours, 0, view.k).head(3)
        bars = markup.bars((escape(str(name)), share, f"{share:.0%}", NEUTRAL) for name, share in shares.items())
        second.html(f'<div class="knn-label">Looks most like</div><div data-knn="breeds">{bars}</div>')
    with third:
        report.score(view)


def training(view: View) -> None:
    train, palette = view.model.train, view.palette
    until = "" if DOWNLOADS["pets"].done else " Until they are downloaded, each is a card with its breed."
    st.markdown(
        f"The {len(train):,} photos that vote, from the Oxford-IIIT Pet data set by Parkhi, Vedaldi, Zisserman and "
        f"Jawahar (CC BY-SA 4.0).{until}"
    )
    fetching.button("pets")
    breeds, rows = pets.breeds(train.names), np.random.default_rng(0).permutation(len(train))
    with st.container(horizontal=True):
        breed = links.select("Breed", "breed", "All", ["All", *np.unique(breeds).tolist()], width=260)
        rows = rows if breed == "All" else rows[breeds[rows] == breed]
        shown = markup.paged(rows, "pets.training")
    cards = (
        markup.card(draw(train, row), f"<b>{palette.tag(label)}</b>", colour=palette.colour(label))
        for row, label in zip(shown, train.labels[shown], strict=True)
    )
    st.html(f'<div data-knn="training">{markup.grid(cards)}</div>')
