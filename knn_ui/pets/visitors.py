"""A visitor's own photos: taking them in, and a grid of the answers when there are many."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from knn_core.catalogue import pets
from knn_core.errors import InputError
from knn_core.photos.form import as_jpeg, each, open_photo, scale
from knn_core.photos.reading import MAX_BYTES, MAX_PIXELS
from knn_core.problem import Answers
from knn_ui import jobs, markup, spreadsheet, text, uploads
from knn_ui.pets import cards, encoders, overlays, subject
from knn_ui.pets.subject import Subject
from knn_ui.view import View

Upload = tuple[str, Subject | str]  # A file's name, and its photo or why it has none.

_FEW = 4  # More photos than this wait their turn, with a progress bar.
_LISTED = 5  # The most skipped files to name on the page.


def _attempts(work: Callable[[Any], object], items: Sequence[Any], doing: str) -> list[str | None]:
    """Do `work` on each item. Gives the reason for each that was refused."""

    def attempt(item: Any) -> str | None:
        try:
            work(item)
        except InputError as error:
            return str(error)
        return None

    if len(items) <= _FEW:
        return list(each(attempt, items))
    with jobs.heavy(doing) as progress:
        return list(each(attempt, items, progress, doing))


def photos() -> list[Upload]:
    """The uploader and the camera. Each file is decoded once, however many more are added."""
    label, hint = "Photos of your own", "JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF or BMP"
    hint += f", each up to {MAX_BYTES // 10**6} MB and {MAX_PIXELS // 10**6} megapixels."
    files = uploads.uploader(
        label, "pets.upload", accept_multiple_files=True, max_upload_size=MAX_BYTES // 10**6, help=hint
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Your photos stay in memory, for you alone, and go nowhere else.")
        hint = "Browsers allow the camera only on localhost or HTTPS. On a phone, the uploader can take a photo."
        camera = st.toggle("Camera", key="pets.camera", help=hint)
    if camera and (shot := st.camera_input("Take a photo", label_visibility="collapsed")):
        files = [shot, *files]
    before: dict[str, Subject | str] = st.session_state.get("pets.read", {})
    read = st.session_state["pets.read"] = {f.file_id: before[f.file_id] for f in files if f.file_id in before}

    def decode(file: UploadedFile) -> None:
        picture, photo = open_photo(file.getvalue())
        read[file.file_id] = Subject(file.name, photo, as_jpeg(scale(picture, overlays.PREVIEW)))

    new = [file for file in files if file.file_id not in read]
    with st.container():
        reasons = _attempts(decode, new, "Reading the photos")
    read.update({file.file_id: why for file, why in zip(new, reasons, strict=True) if why})
    if new:
        st.session_state["pets.batch.picked"] = str(files.index(new[0]))
    return [(file.name, read[file.file_id]) for file in files]


def chosen(view: View, uploaded: list[Upload]) -> Subject | None:
    """Encode the uploads, and say which were skipped. Gives the one to explain: among many, the one clicked."""
    good = {place: item for place, (_, item) in enumerate(uploaded) if isinstance(item, Subject)}
    skipped = {place: item for place, (_, item) in enumerate(uploaded) if isinstance(item, str)}
    if good and not encoders.ready(view.settings.features):
        st.info("Download the pretrained encoder to use it on your photos. Until then, here is a held-out one.")
        good = {}
    new = {place: item for place, item in good.items() if not item.encoded(view)}
    with st.container():
        reasons = _attempts(lambda item: item.vector(view), list(new.values()), "Encoding the photos")
    skipped |= {place: why for place, why in zip(new, reasons, strict=True) if why}
    good = {place: item for place, item in good.items() if place not in skipped}
    if skipped:
        lines = [text.plain(f"{uploaded[place][0]}: {why}") for place, why in sorted(skipped.items())[:_LISTED]]
        more = [f"{len(skipped) - _LISTED:,} more were skipped."] * (len(skipped) > _LISTED)
        st.error("  \n".join(lines + more), icon=":material/error:")
    if not good:
        return None
    picked = next((place for place in good if str(place) == markup.picked("pets.batch")), next(iter(good)))
    if len(uploaded) > 1:
        _batch(view, uploaded, good, skipped, picked)
    return good[picked]


def _results(view: View, asked: Answers) -> pd.DataFrame:
    likes = [pets.looks_like(view.model, asked.neighbours, row, view.k).index[0] for row in range(len(asked.items))]
    return asked.table(view.k, view.weights).assign(looks_most_like=likes)


def _batch(view: View, uploaded: list[Upload], good: dict[int, Subject], skipped: dict[int, str], picked: int) -> None:
    asked, places = subject.ask(view, list(good.values()), "pets.batch"), list(good)
    table = asked.table(view.k, view.weights).set_axis(places)

    def csv() -> bytes:
        rows = pd.DataFrame({"input": [name for name, _ in uploaded]}).join(_results(view, asked).set_axis(places))
        return spreadsheet.csv_download(rows.astype({"unfamiliar": "boolean"}).assign(skipped=pd.Series(skipped)))

    answers = table.prediction.mask(table.unfamiliar, "unfamiliar")
    with st.container(horizontal=True, vertical_alignment="center"):
        tally = ", ".join(f"{name} × {count:,}" for name, count in answers.value_counts().sort_index().items())
        st.markdown(f"**Your photos: {tally}.** Choose one to see why.")
        shown = markup.paged(np.array(places), "pets.batch").tolist()
        st.download_button("Download CSV", csv, "pets.csv", "text/csv", icon=":material/download:", on_click="ignore")
    buttons = []
    for place in shown:
        item, name = good[place], answers[place]
        label = name if table.unfamiliar[place] else f"{view.palette.tag(name)} {table.vote_share[place]:.0%}"
        picture = markup.picture(cards.thumbnail(item.preview or b""), item.name)
        caption = f'<b>{label}</b><div class="knn-name">{escape(item.name)}</div>'
        card = markup.card(picture, caption, colour=view.palette.colour(name))
        buttons.append(markup.button(card, place, place == picked))
    markup.picker(f'<div data-knn="uploads">{markup.grid(buttons)}</div>', "pets.batch")
