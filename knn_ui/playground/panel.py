"""The sheet under one choice of k, metric and weighting."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import streamlit as st

from knn_core.distance import Metric
from knn_core.evaluation import Evaluation
from knn_core.model import Model
from knn_core.neighbours import Neighbours
from knn_core.playground import curves
from knn_core.playground.edits import MOST_PLACED
from knn_core.playground.regions import Regions, depth_for
from knn_core.playground.sets import CLASSES, EDGE, MOST_POINTS, SHEET
from knn_core.problem import Problem
from knn_core.settings import Settings
from knn_core.tables.numeric import read_numeric
from knn_core.tables.scaling import Scaler
from knn_ui import answer, caches, links, plane
from knn_ui.palette import COLOURS, NEUTRAL, Palette
from knn_ui.playground.sheet import Sheet
from knn_ui.view import View

Value = TypeVar("Value")

PALETTE = Palette(CLASSES)  # A class keeps its colour when another is erased.
HELD_OUT_COLOUR = COLOURS[-1]  # No class here has it.
MARK_COLOUR = f"{NEUTRAL}60"  # The line on a chart at the present setting.
_HAMMING = (
    '<p class="knn-note">Hamming only asks whether each coordinate is exactly equal. '
    "Off the lines through the points, which are too thin to shade, all the points tie.</p>"
)
X, Y = (plane.Axis(name, -EDGE, EDGE) for name in "xy")


def k_slider(size: int, name: str = "k", default: int = Settings.k) -> int:
    """From 1 to all the points. The link keeps a larger k, for when there are points enough."""
    allowed, size = links.within(1, MOST_POINTS + MOST_PLACED), max(size, 1)
    wanted = links.read(name, default, allowed)
    binding = links.bound(name, min(default, size), lambda spelled: min(allowed(spelled), size))
    if st.session_state.get(sized := f"{binding['key']}.size") != size:  # With a new range, a slider would start at 1.
        st.session_state[sized], st.session_state[binding["key"]] = size, min(wanted, size)
    label = "Neighbours, k" + f" (lowered from {wanted} to all the points)" * (wanted > size)
    return st.slider(label, 1, max(size, 2), disabled=size < 2, **binding)


class _SheetView(View):
    @property
    def palette(self) -> Palette:
        return PALETTE


@dataclass(frozen=True)
class Panel:
    """Searches are kept without k or the weighting, so that moving those only recounts. The sheet has a point."""

    sheet: Sheet
    settings: Settings
    probe: tuple[float, float]
    side: str = ""  # Tells two panels of one page apart.

    @property
    def k(self) -> int:
        return self.settings.k

    @property
    def weights(self) -> str:
        return self.settings.weights

    @property
    def metric(self) -> Metric:
        return Metric(self.settings.metric, self.settings.p)

    def kept(self, slot: str, compute: Callable[[], Value], key: Hashable = None) -> Value:
        return self.sheet.kept(slot + self.side, (slot, self.metric, key), compute)

    @cached_property
    def model(self) -> Model:
        return self.kept("model", lambda: Model(self.sheet.points, Scaler("none"), self.metric))

    @property
    def view(self) -> View:
        """For the sections that every page shares."""
        problem = Problem(self.sheet.points, self.model.encoder, lambda file: read_numeric(file, "xy")[0])
        return _SheetView(problem, self.settings, self.model, None)

    @cached_property
    def found(self) -> Neighbours:
        """The probe's neighbours, all of them."""
        model, key = self.model, (self.sheet, self.metric, self.probe)
        slot = f"playground.probe{self.side}"
        return caches.private(slot, key, lambda: model.neighbours(np.array([self.probe]), len(model.train)))

    @property
    def regions(self) -> Regions:
        model, depth = self.model, depth_for(self.k)
        return self.kept("regions", lambda: Regions.search(model, SHEET, depth), depth)

    @cached_property
    def evaluations(self) -> dict[str, Evaluation]:
        model = self.model
        return self.kept("evaluations", lambda: curves.evaluations(model, self.sheet.held_out))

    @cached_property
    def errors(self) -> dict[str, float]:
        """At this k, by the name of each evaluation that has voters enough."""
        return {
            name: float(np.mean(tested.predictions(self.k, self.weights) != tested.test.labels))
            for name, tested in self.evaluations.items()
            if self.k <= tested.neighbours.depth
        }

    def verdict(self) -> None:
        """The probe's vote, and why its voters are more or fewer than k."""
        view = self.view
        notes = answer.tie_note(view, self.found, answer.verdict(view, self.found, title="The probe's class"))
        if notes := notes + _HAMMING * (self.metric.name == "hamming"):
            st.html(notes)

    def draw(self, pointer: plane.Pointer) -> None:
        points, test = self.sheet.points, self.sheet.shows_held_out and self.sheet.held_out
        plane.show(
            f"sheet{self.side}",
            f"{len(points)} points, the decision regions for k = {self.k}, and the probe joined to its neighbours",
            X,
            Y,
            plane.Points(points.items, points.labels, PALETTE),
            plane.Probe.among(self.model, self.probe, "Probe", self.found, self.k, self.weights),
            behind=plane.Points(test.items, test.labels, PALETTE, hollow="Hold-out") if test else None,
            regions=plane.picture(self.regions, self.k, self.weights, PALETTE),
            pointer=pointer,
        )


def figures(shown: dict[str, str], note: str = "") -> None:
    """A few large figures side by side, by their titles."""
    cells = (
        f'<div><div class="knn-label">{title}</div><div class="knn-big" data-knn="{title}">{figure}</div></div>'
        for title, figure in shown.items()
    )
    row = f'<div style="display:flex;flex-wrap:wrap;gap:0 2rem">{"".join(cells)}</div>'
    st.html(row + f'<p class="knn-note">{note}</p>' * bool(note))
