"""The points on the sheet: how they are simulated, and the hand's changes to them. All of it lives in the link."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import streamlit as st

from knn_core.dataset import Dataset
from knn_core.playground.coding import read_edits, write_edits
from knn_core.playground.edits import Edits
from knn_core.playground.sets import CLASSES, MOST_POINTS, SETS, Recipe, as_dataset
from knn_ui import caches, links

Value = TypeVar("Value")

_TITLES = {"xor": "XOR", "rare": "One rare class", "blank": "Blank sheet"}
_HISTORY, _REMEMBERED = "playground.history", 200


@dataclass(frozen=True)
class Sheet:
    recipe: Recipe
    edits: Edits
    shows_held_out: bool = field(compare=False)

    @cached_property
    def points(self) -> Dataset:
        return self.edits.dataset(self.recipe)

    @cached_property
    def held_out(self) -> Dataset | None:
        """More points from the same simulation, unless every point on the sheet was placed by hand."""
        return as_dataset(*self.recipe.draw(held_out=True)) if len(self.points) > len(self.edits.placed) else None

    def kept(self, slot: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        """A result for these points. Those of a set as it opens serve every visitor."""
        if self.edits or self.recipe != Recipe(self.recipe.shape):
            return caches.private(f"playground.{slot}", (self, key), compute)
        return caches.shared(("playground", self.recipe, key), compute)


def flag(name: str) -> dict[str, Any]:
    """Tie a toggle or an expander to a parameter that is `1` or absent."""
    return links.bound(name, False, _is_on, lambda on: "1")


def _is_on(spelled: str) -> bool:
    return bool(links.among([0, 1])(spelled))


def edits_in_link() -> Edits:
    return links.read("edits", Edits(), read_edits)


def change(edits: Edits, **more: str | None) -> None:
    """Put new edits in the link, and remember what they replace."""
    link, changes = links.current(), {"edits": write_edits(edits) if edits else None, **more}
    if (before := {name: link.get(name) for name in changes}) != changes:
        st.session_state[_HISTORY] = [*st.session_state.get(_HISTORY, [])[-_REMEMBERED:], before]
        links.update(changes)


def _choose_set(key: str) -> None:
    """Another set starts clean. Undo brings back the old one with its edits."""
    shape = st.session_state[key]
    change(Edits(), set=None if shape == Recipe.shape else shape)


def controls() -> Sheet:
    """The choice of set, and one button for the rest. Call it in a horizontal container."""
    key = links.bound("set", Recipe.shape, links.among(list(SETS)))["key"]
    shape = st.selectbox(
        "Simulated set",
        list(SETS),
        key=key,
        on_change=_choose_set,
        args=(key,),
        format_func=lambda name: _TITLES.get(name, name.title()),
        filter_mode=None,
    )
    with st.popover("Points"):
        blank = SETS[shape] is None
        recipe = Recipe(
            shape,
            links.slider("Points", "points", Recipe.points, 10, MOST_POINTS, step=10, disabled=blank, width=300),
            links.slider("Classes", "classes", Recipe.classes, 2, len(CLASSES)),
            links.slider("Noise", "noise", Recipe.noise, 0.0, 2.0, step=0.05, disabled=blank),
            links.slider("Wrong labels", "wrong", Recipe.wrong, 0.0, 0.5, step=0.01, format="percent", disabled=blank),
            links.number("Seed", "seed", Recipe.seed, 0, 2**32 - 1, disabled=blank),
        )
        shown = st.toggle("Show the hold-out", disabled=blank, **flag("show_holdout"))
    return Sheet(recipe, edits_in_link(), shown)


def can_undo() -> bool:
    return bool(st.session_state.get(_HISTORY))


def undo() -> None:
    if can_undo():
        links.update(st.session_state[_HISTORY].pop())
