"""One colour and one marker for each class, everywhere. The colours suit colour-blind eyes, on light and on dark."""

from collections.abc import Iterable
from html import escape

COLOURS = ("#2f86c9", "#e06c1b", "#109e73", "#cc79a7", "#c9a100", "#56b4e9", "#8c6fd6", "#a0653a", "#8a8f98", "#d6455d")
# Plotly's name and a character for each marker. Seven against ten colours tells seventy classes apart.
MARKERS = (
    ("circle", "●"),
    ("triangle-up", "▲"),
    ("square", "■"),
    ("diamond", "◆"),
    ("triangle-down", "▼"),
    ("cross", "✚"),
    ("x", "✖"),
)
NEUTRAL = "#7d8590"


class Palette:
    def __init__(self, classes: Iterable[object] | None) -> None:
        """`classes` in sorted order, as `Labels` keeps them; None for measurements."""
        self._places = {str(name): place for place, name in enumerate(() if classes is None else classes)}

    def colour(self, name: object) -> str:
        return COLOURS[self._places[str(name)] % len(COLOURS)] if str(name) in self._places else NEUTRAL

    def symbol(self, name: object) -> str:
        return MARKERS[self._places.get(str(name), 0) % len(MARKERS)][0]

    def glyph(self, name: object) -> str:
        return MARKERS[self._places.get(str(name), 0) % len(MARKERS)][1]

    def tag(self, name: object) -> str:
        """HTML: the class's marker, then its name. A measurement is shown as a number."""
        if isinstance(name, float):
            return f"{name:,.6g}"
        mark = f'<span aria-hidden="true" style="color:{self.colour(name)}">{self.glyph(name)}\ufe0e</span>'
        return f'<span class="knn-tag">{mark}&nbsp;{escape(str(name))}</span>'
