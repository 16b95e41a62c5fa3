"""The default encoder at work: its grid of patches, their words, and where the pull towards each class comes from."""

import numpy as np
import streamlit as st

from knn_core.photos.bovw import VisualWords
from knn_ui import caches, markup
from knn_ui.pets import encoders, keypoints, overlays
from knn_ui.pets.subject import Subject
from knn_ui.view import View


def section(present: View, pet: Subject) -> None:
    view = encoders.under(present, "bovw")
    encoder: VisualWords = view.model.encoder
    st.markdown(
        f"Patches on a grid, at five sizes, fall in {encoder.words} **words** of shape; colour has its own. "
        "The photo is described by how its patches differ from their words, and a map learned from the training "
        "photos shortens that to the numbers that the neighbours are found by."
    )
    photo, preview, palette = pet.photo, pet.preview, view.palette
    if photo is None or preview is None:
        keypoints.no_pixels()
        return

    def explain() -> tuple[np.ndarray, np.ndarray, np.ndarray, str]:
        patches, words = encoder.shape_words(photo)
        middle = patches.places[:, 2] == np.unique(patches.places[:, 2])[2]
        places, words, pull = patches.places[middle], words[middle], encoder.pull(photo, "dog", "cat")
        tinted = overlays.heat(preview, pull, palette.colour("dog"), palette.colour("cat"))
        to_dog = pull.clip(0).sum() / np.abs(pull).sum()
        heat = markup.picture(tinted, "Which regions pull towards cat, and which towards dog") + (
            f'<p class="knn-note">Where the pull comes from: {1 - to_dog:.0%} of it towards {palette.tag("cat")} and '
            f"{to_dog:.0%} towards {palette.tag('dog')}. The regions add up to the photo's place between the two.</p>"
        )
        return places, words, patches.weights[middle], heat

    places, words, weights, heat = caches.private("pets.dense", caches.identity(pet), explain)
    left, middle, right = st.columns(3, gap="medium")
    left.html(f'<div data-knn="heat">{heat}</div>')
    with right:
        word = keypoints.chosen_word(words, weights)
        st.html(overlays.patches(photo, places[words == word], word))
    grid = markup.picture(overlays.mosaic(preview, places, words, word), "The grid of patches, coloured by word")
    note = f"The {len(places)} middle-sized patches, coloured by word. Those of word {word + 1} are outlined."
    middle.html(f'{grid}<p class="knn-note">{note}</p>')
