"""What can be drawn on a plane, in the coordinates of the data."""

import base64
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor

from knn_core.model import Model
from knn_core.neighbours import Neighbours
from knn_core.playground.outline import outline
from knn_core.playground.regions import Regions
from knn_ui.palette import COLOURS, Palette

# A region's opacity for each twentieth of the vote, then that of its border.
_OPACITIES = [round(255 * (0.03 + 0.37 * (step / 20) ** 2.2)) for step in range(21)] + [200]
_TINTS = bytes(part for colour in COLOURS for alpha in _OPACITIES for part in (*ImageColor.getrgb(colour), alpha))


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    format: str = ",.10g"
    marks: Sequence[tuple[float, str]] = ()  # Ticks of one's own, as (place, label).

    @classmethod
    def around(cls, title: str, values: ArrayLike) -> Self:
        """An axis that holds all of `values`, with a margin."""
        low, high = float(np.min(values)), float(np.max(values))
        margin = (high - low) * 0.04 or 1.0
        return cls(title, low - margin, high + margin)

    @property
    def ticks(self) -> Sequence[tuple[float, str]]:
        if self.marks:
            return self.marks
        if self.log:
            places = [digit * 10.0**power for power in range(7) for digit in (1, 3)]
        else:
            rough = (self.high - self.low) / 6.5
            step = next(s for digit in (1, 2, 5, 10) if (s := digit * 10.0 ** math.floor(math.log10(rough))) >= rough)
            places = [step * count for count in range(math.floor(self.low / step), math.ceil(self.high / step) + 1)]
        return [(at, format(at, self.format).replace("-", "−")) for at in places if self.low <= at <= self.high]


@dataclass(frozen=True, eq=False)
class Points:
    places: ArrayLike  # (n, 2)
    labels: np.ndarray
    palette: Palette
    names: Sequence[str] | np.ndarray = ()  # Shown under the mouse.
    hollow: str = ""  # What to call these points in the legend, if they are to be drawn hollow.


@dataclass(frozen=True, eq=False)
class Line:
    places: ArrayLike  # (n, 2)
    name: str = ""  # With none, it stays out of the legend.
    colour: str = "currentColor"
    dashed: bool = False
    dot: Sequence[float] | None = None  # One place to mark.


@dataclass(frozen=True, eq=False)
class Probe:
    """A star, joined to its voters."""

    place: ArrayLike  # (2,)
    name: str
    voters: ArrayLike = ()  # (n, 2)
    outline: Sequence[np.ndarray] = ()

    @classmethod
    def among(cls, model: Model, place: ArrayLike, name: str, found: Neighbours, k: int, weights: str) -> Self:
        """With its neighbourhood outlined. `model` has two columns and a `Scaler`, and gave `found` for `place`."""
        offset, scale = model.encoder.offset_, model.encoder.scale_
        vote, centre = found.vote(k, weights), (np.asarray(place) - offset) / scale
        radius = found.distances[0, np.flatnonzero(vote.ballots[0])[-1]]
        if vote.unlisted[0] and found.beyond.any():  # Some ties lie past the end of the search.
            found = model.neighbours(np.reshape(place, (1, 2)), len(model.train))
            vote = found.vote(k, weights)
        voters = np.asarray(model.train.items)[found.indices[0, vote.ballots[0] > 0]]
        reach = 20 * max(np.abs(model.vectors).max(), np.abs(centre).max(), 20)
        paths = outline(centre, radius, model.metric, reach)
        return cls(place, name, voters, [path * scale + offset for path in paths])


def picture(regions: Regions, k: int, weights: str, palette: Palette) -> str:
    """Decision regions as a data URL: each in its class's colour, and deeper where the vote is more one-sided."""
    shading, classes = regions.shading(k, weights), np.asarray(regions.found.labels.classes)
    winner, border = shading.winner, np.zeros(shading.winner.shape, bool)
    for edges, codes in ((border, winner), (border.T, winner.T)):
        differs = codes[2:] != codes[:-2]
        edges[2:] |= differs
        edges[:-2] |= differs
    steps = (shading.share * 20 + 0.5).astype(np.uint8)
    steps[border] = len(_OPACITIES) - 1
    starts = np.array([COLOURS.index(palette.colour(name)) * len(_OPACITIES) for name in classes], np.uint8)
    image = Image.fromarray(starts.take(winner) + steps)
    image.putpalette(_TINTS, "RGBA")
    image.save(encoded := io.BytesIO(), "png", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(encoded.getvalue()).decode()}"
