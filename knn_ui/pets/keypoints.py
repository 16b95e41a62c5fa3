"""The textbook's encoder at work: keypoints coloured by word, and the histogram that they make."""

from html import escape

import numpy as np
import streamlit as st

from knn_core.catalogue import pets
from knn_core.dataset import fingerprint
from knn_core.photos.sift import keypoints
from knn_ui import caches, fetching, links, markup
from knn_ui.pets import encoders, overlays, subject
from knn_ui.pets.subject import Subject
from knn_ui.view import View

_SEEN = 6  # A SIFT descriptor covers about this many times its keypoint's size.


def _found(view: View, pet: Subject) -> tuple[np.ndarray, np.ndarray, str]:
    """The keypoints' places and words, and the HTML of the photo with them drawn on."""

    def find() -> tuple[np.ndarray, np.ndarray, str]:
        places, descriptors = keypoints(pet.photo or b"")
        words = view.model.encoder.assign(descriptors)
        drawn = overlays.circles(pet.preview or b"", places, words)
        return places, words, markup.picture(drawn, f"{len(places)} SIFT keypoints, coloured by word")

    return caches.private("pets.keypoints", (caches.identity(pet), view.settings.words), find)


def _histograms(view: View, pet: Subject) -> str:
    """The photo's share of each word beside each class's average, on one scale."""
    labels, vectors = view.model.train.labels, view.model.vectors
    charts = {"This photo": pet.vector(view)[0]}
    charts |= {f"{view.palette.tag(name)} average": vectors[labels == name].mean(axis=0) for name in np.unique(labels)}
    top, parts = max(shares.max() for shares in charts.values()), []
    for title, shares in charts.items():
        columns = "".join(
            f'<div title="Word {word + 1}: {share:.1%}" '
            f'style="height:{share / top:.0%};background:rgb{overlays.word_colour(word)}"></div>'
            for word, share in enumerate(shares)
        )
        parts.append(f'<div><div class="knn-columns">{columns}</div>{title}</div>')
    return f'<div class="knn-histograms" data-knn="histogram">{"".join(parts)}</div>'


def portrait(view: View, pet: Subject) -> None:
    """The photo in question. With no pixels to show, it is a card and its word histogram."""
    textbook = view.settings.features == "sift"
    truth = ""
    if pet.indexed:
        label = view.problem.dataset.labels[view.problem.dataset.names == pet.name][0]
        truth = f"<br>Really a {view.palette.tag(label)}, and held out of training."
    if pet.preview is None:
        parts = [markup.card(f'<div class="knn-breed knn-big">{escape(pets.breed(pet.name))}</div>')]
    else:
        parts = [_found(view, pet)[2] if textbook else markup.picture(pet.preview, pet.name)]
    parts.append(f'<p class="knn-note">{escape(pet.name)}{truth}</p>')
    if textbook or pet.preview is None:
        counted = encoders.under(view, "sift")
        parts.append(f'<p class="knn-note knn-label">Shares of the textbook\'s {counted.settings.words} words</p>')
        parts.append(_histograms(counted, pet))
    st.html(f'<div data-knn="photo">{"".join(parts)}</div>')
    if pet.indexed:
        following = {"example": subject.example_number() + 1}
        st.button("Another example", icon=":material/refresh:", on_click=links.update, args=(following,))


def no_pixels() -> None:
    st.info("The index holds no pixels. Upload a photo, or download Oxford's, to see the words drawn on one.")
    fetching.button("pets")


def chosen_word(words: np.ndarray, weights: np.ndarray | None = None) -> int:
    """One of the photo's words, the weightiest first."""
    counts = np.bincount(words)
    order = [int(word) for word in np.argsort(-np.bincount(words, weights), kind="stable") if counts[word]]
    key = f"pets.word.{fingerprint(words)}"  # Another photo starts afresh, with its own counts.
    return st.selectbox(
        "Patches of this photo in", order, format_func=lambda w: f"Word {w + 1} ({counts[w]} of them)", key=key
    )


def section(present: View, pet: Subject) -> None:
    st.markdown(
        "SIFT finds corners and blobs, and k-means has sorted such keypoints into a few kinds, the **words**. "
        "A photo is then only its share of each word, and the average cat's shares are much like the average dog's."
    )
    view = encoders.under(present, "sift", present.settings.words or encoders.vocabulary())
    left, right = st.columns([2, 3], gap="medium")
    right.html(_histograms(view, pet))
    if pet.photo is None:
        with left:
            no_pixels()
    else:
        places, words, drawn = _found(view, pet)
        left.html(f'<div data-knn="keypoints">{drawn}</div><p class="knn-note">{len(places):,} keypoints.</p>')
        with right:
            word = chosen_word(words)
            st.html(overlays.patches(pet.photo, places[words == word] * [1, 1, _SEEN], word))
    encoders.vocabulary_curve()
