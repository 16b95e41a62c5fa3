"""Small pieces of HTML. They repaint far faster than charts and grids, and style.css gives them their look."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
import streamlit as st
from PIL import Image

_PICKER = """
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".knn-picker")
  const focused = root.contains(document.activeElement) ? document.activeElement.dataset.pick : undefined
  root.innerHTML = data
  for (const button of root.querySelectorAll("[data-pick]")) {
    button.onclick = () => setTriggerValue("pick", button.dataset.pick)
    if (button.dataset.pick === focused) button.focus({ preventScroll: true })
  }
}
"""


def data_url(pixels: np.ndarray | bytes) -> str:
    """JPEG bytes as they are; an RGB array as JPEG; a grey or RGBA array, which is line art, as PNG."""
    kind = "jpeg" if isinstance(pixels, bytes) or pixels.shape[2:] == (3,) else "png"
    if not isinstance(pixels, bytes):
        Image.fromarray(pixels).save(encoded := io.BytesIO(), kind, quality=85, compress_level=1)
        pixels = encoded.getvalue()
    return f"data:image/{kind};base64,{base64.b64encode(pixels).decode()}"


def picture(pixels: np.ndarray | bytes, alt: str, crisp: bool = False) -> str:
    """`crisp` keeps the squares of an enlarged bitmap sharp."""
    return f'<img class="knn-picture{" knn-crisp" * crisp}" alt="{escape(alt)}" src="{data_url(pixels)}">'


def button(content: str, value: object, chosen: bool = False, style: str = "") -> str:
    """Something to click inside `picker`."""
    pressed = str(chosen).lower()
    return f'<button data-pick="{escape(str(value))}" aria-pressed="{pressed}" style="{style}">{content}</button>'


def card(*lines: str, colour: str = "transparent") -> str:
    return f'<div class="knn-card" style="border-top-color:{colour}">{"".join(f"<div>{x}</div>" for x in lines)}</div>'


def grid(cards: Iterable[str]) -> str:
    return f'<div class="knn-grid">{"".join(cards)}</div>'


def table(head: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "") -> str:
    """Cells are HTML, so escape users' text first. A wide or long table scrolls by itself."""
    top = "".join(f'<th scope="col">{cell}</th>' for cell in head)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    inner = f'<table class="knn-table {kind}"><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="knn-scroll" tabindex="0">{inner}</div>'


def bars(rows: Iterable[tuple[str, float, str, str]]) -> str:
    """Labelled bars from (label as HTML, share from 0 to 1, figure as HTML, colour)."""
    lines = (
        f'<div>{label}</div><div class="knn-track"><div style="width:{share:.1%};background:{colour}"></div></div>'
        f"<div>{figure}</div>"
        for label, share, figure, colour in rows
    )
    return f'<div class="knn-bars">{"".join(lines)}</div>'


def paged(rows: np.ndarray, key: str, size: int = 24) -> np.ndarray:
    """One page of `rows`, under a chooser if they fill more than one."""
    pages = -(-len(rows) // size)
    page = st.number_input(f"Page, of {pages:,}", 1, pages, key=f"{key}.{pages}", width=160) if pages > 1 else 1
    return rows[(page - 1) * size : page * size]


def picked(key: str) -> str | None:
    """The value of the button last clicked in the `picker` with this key."""
    return st.session_state.get(f"{key}.picked")


def picker(content: str, key: str) -> None:
    """Show HTML whose `button`s can be chosen by mouse, finger or keyboard. Read the choice with `picked`."""

    def remember() -> None:
        st.session_state[f"{key}.picked"] = st.session_state[key].get("pick")

    html = '<div class="knn-picker">\n</div>'
    component = st.components.v2.component("knn_picker", html=html, js=_PICKER, isolate_styles=False)
    component(data=content, key=key, on_pick_change=remember)
