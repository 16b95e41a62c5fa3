"""The new film, and the plot that places it among the others."""

import math
from functools import partial

import pandas as pd
import streamlit as st

from knn_core.catalogue.movies import COLUMNS, MOST_SCENES
from knn_core.playground.regions import Regions
from knn_core.problem import Answers
from knn_core.settings import MAX_K
from knn_ui import caches, links, plane
from knn_ui.view import View

_EXAMPLE = {"fights": 60, "kisses": 100}


def new_film() -> pd.DataFrame:
    with st.container(horizontal=True):
        counts = [links.number(name.title(), name, _EXAMPLE[name], 0, MOST_SCENES, width=160) for name in COLUMNS]
    return pd.DataFrame([counts], columns=COLUMNS, dtype=float)


def _place(gesture: plane.Gesture) -> None:
    links.update({name: min(round(count), MOST_SCENES) for name, count in zip(COLUMNS, gesture.place, strict=True)})


def show(view: View, asked: Answers, edited: bool) -> None:
    """Both axes share one scale, so that a circle looks like one."""
    model, film = view.model, asked.items.to_numpy()[0]
    least = 210 if view.settings.textbook else 130  # The textbook's example has a wide circle.
    top = max(least, 10 * math.ceil(1.05 * model.train.items.to_numpy().max() / 10))
    while top < film.max():
        top *= 2
    key = ("movies.regions", model.train.fingerprint, model.metric, top)
    search = partial(Regions.search, model, ((0, top), (0, top)), MAX_K)
    regions = caches.private("movies.regions", key, search) if edited else caches.shared(key, search)
    plane.show(
        "movies",
        "The films by fights and kisses, with the new film as a star joined to its neighbours",
        plane.Axis("Fights", 0, top),
        plane.Axis("Kisses", 0, top),
        plane.Points(model.train.items, model.train.labels, view.palette, model.train.names),
        plane.Probe.among(model, film, "New film", asked.neighbours, view.k, view.weights),
        regions=plane.picture(regions, view.k, view.weights, view.palette),
        pointer=plane.Pointer("probe", _place, decimals=0),
    )
