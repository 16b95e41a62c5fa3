"""The choice of encoder, and the three side by side."""

from dataclasses import replace
from html import escape

import plotly.graph_objects as go
import streamlit as st

from knn_core.catalogue import pets
from knn_core.downloads import DOWNLOADS
from knn_core.errors import InputError
from knn_core.scores import Accuracy, percent
from knn_core.settings import Settings
from knn_ui import caches, fetching, figures, links, markup
from knn_ui.palette import COLOURS
from knn_ui.pets import cards
from knn_ui.pets.subject import Subject
from knn_ui.view import View

TITLES = {"sift": "Textbook words", "bovw": "Visual words", "pretrained": "Pretrained"}
_ABOUT = {
    "sift": "Counts how often a few kinds of corner and blob occur. That says little about the animal.",
    "bovw": "Describes thousands of patches by learned words. It takes most other things for pets too.",
    "pretrained": "DINOv2-small, a network trained on millions of photos. The neighbours still vote.",
}


def ready(features: str | None) -> bool:
    """Whether new photos can be encoded."""
    return features != "pretrained" or DOWNLOADS["pretrained"].done


def vocabulary() -> int:
    return links.segments("Words in the vocabulary", "words", pets.VOCABULARIES[0], pets.VOCABULARIES)


def choose(settings: Settings) -> Settings:
    with st.container(horizontal=True):
        features = links.segments("Encoder", "features", str(settings.features), list(TITLES), format_func=TITLES.get)
        words = vocabulary() if features == "sift" else None
    st.caption(_ABOUT[features])
    with st.container():
        if features == "pretrained":
            fetching.button("pretrained")
    return replace(settings, features=features, words=words)


def view(settings: Settings) -> View:
    """The index has far more photos than the largest k, so k is never lowered."""
    problem = caches.problem("pets", settings)
    return View(problem, settings, caches.fitted(problem, settings)[0], cards.draw)


def under(present: View, features: str, words: int | None = None) -> View:
    """The page's settings with another encoder."""
    if features == "sift":
        words = words or links.read("words", pets.VOCABULARIES[0], links.among(pets.VOCABULARIES))
    return view(replace(present.settings, features=features, words=words))


def _accuracy(other: View) -> Accuracy:
    score = other.evaluation.score(other.k, other.weights)
    assert isinstance(score, Accuracy)
    return score


def _answer(other: View, pet: Subject) -> list[str]:
    if not (pet.indexed or ready(other.settings.features)):
        return ["Not downloaded yet."]
    try:
        asked = pet.ask(other)
    except InputError as error:
        return [escape(str(error))]
    vote = asked.neighbours.vote(other.k, other.weights)
    name, share = other.palette.tag(vote.prediction[0]), f"{vote.winning_share[0]:.0%} of the vote"
    if asked.unfamiliar[0]:
        return ['<div class="knn-big">unfamiliar</div>', f"{cards.UNFAMILIAR}; at best {name}"]
    return [f'<div class="knn-big">{name}</div>', share]


def compare(present: View, pet: Subject) -> None:
    st.markdown("The same photo, the same training photos and the same vote. Only the features differ.")
    for column, (features, title) in zip(st.columns(len(TITLES)), TITLES.items(), strict=True):
        other = under(present, features)
        score, length = _accuracy(other), other.model.vectors.shape[1]
        card = markup.card(
            f"<b>{title}</b>: {length} numbers a photo",
            *_answer(other, pet),
            f'<p class="knn-note">Right on <b>{percent(score.accuracy)}</b> of {score.test:,} held-out photos</p>',
            "95% interval {} to {}".format(*map(percent, score.interval)),
            colour="currentColor" if features == present.settings.features else "transparent",
        )
        column.html(f'<div data-knn="encoder">{card}</div>')
    if ready("pretrained"):
        under(present, "pretrained").model.encoder.network()  # Loaded now, so that the first upload doesn't wait.
    elif present.settings.features != "pretrained":
        fetching.button("pretrained")


def vocabulary_curve() -> None:
    """Both kinds of words on the whole test split at the default settings, which is where the index scored its own."""
    counted = [view(replace(pets.DEFAULTS, features="sift", words=words)) for words in pets.VOCABULARIES]
    dense = pets.bovw_scores()
    curves = {
        "sift": (pets.VOCABULARIES, [_accuracy(other).accuracy for other in counted]),
        "bovw": (dense.index, dense),
    }
    traces = [
        go.Scatter(x=x, y=y, name=TITLES[name], mode="lines+markers", line={"color": colour, "dash": dash})
        for (name, (x, y)), colour, dash in zip(curves.items(), COLOURS[3:1:-1], ("dash", "solid"), strict=False)
    ]
    layout = {
        "xaxis": figures.axis("Words in the vocabulary", type="log", tickvals=pets.VOCABULARIES),
        "yaxis": figures.axis("Accuracy", tickformat=".0%", range=[0.5, 1]),
    }
    st.markdown(f"**Do more words help?** Accuracy on the whole test split at k = {pets.DEFAULTS.k}. A coin gets 50%.")
    figures.show(go.Figure(traces, layout), "vocabulary", "Accuracy against the size of the vocabulary", 300)
