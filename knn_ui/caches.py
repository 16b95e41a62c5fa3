"""Keep what is costly, keyed on whole fingerprints: Streamlit's own caches hash only a sample of a large array.

Results from the product's own data are `shared` by all visitors, within a budget of bytes. Results from a visitor's
data are `private`: each slot of their session keeps only its latest.
"""

import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from operator import attrgetter
from types import FunctionType, ModuleType
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, WeakSet

import numpy as np
import pandas as pd
import streamlit as st
from cachetools import LRUCache, cached

from knn_core import catalogue
from knn_core.catalogue import places
from knn_core.dataset import Dataset, Items, fingerprint
from knn_core.downloads import DOWNLOADS
from knn_core.evaluation import Evaluation, cross_validate, evaluate
from knn_core.model import Model
from knn_core.problem import Answers, Problem
from knn_core.settings import MAX_K, Settings
from knn_ui import jobs, links

Value = TypeVar("Value")

BUDGET = 300 * 2**20
HEAVY_ITEMS = 10_000  # A visitor's larger set waits its turn.
TUNING_ROWS = 5000  # The most training items that a page cross-validates on.

_public: WeakSet[Problem] = WeakSet()
_tokens: WeakKeyDictionary[object, object] = WeakKeyDictionary()


def size_of(value: object, seen: set[int] | None = None) -> int:
    """Roughly the bytes that `value` keeps alive."""
    seen = set() if seen is None else seen
    if id(value) in seen or isinstance(value, type | ModuleType | FunctionType):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes + (sum(size_of(item, seen) for item in value.flat) if value.dtype == object else 0)
    if isinstance(value, pd.DataFrame | pd.Series):
        return int(np.sum(value.memory_usage(deep=True)))
    inner = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    parts = value if isinstance(value, list | tuple) else inner.values()
    return sys.getsizeof(value) + sum(size_of(part, seen) for part in parts)


@cached(LRUCache(BUDGET, size_of), key=lambda key, compute: key, condition=threading.Condition())
def shared(key: Hashable, compute: Callable[[], Value]) -> Value:
    """`compute()`, once for everyone who asks with an equal `key`, even at the same moment. Don't change the result."""
    return compute()


def private(slot: str, key: Hashable, compute: Callable[[], Value], store: str = "_private") -> Value:
    """`compute()`, unless this visitor's `slot` already holds the result for `key`."""
    slots: dict[str, tuple[Hashable, Any]] = st.session_state.setdefault(store, {})
    if slot not in slots or slots[slot][0] != key:
        slots.pop(slot, None)
        slots[slot] = (key, compute())
    return slots[slot][1]


def on_page(slot: str, key: Hashable, compute: Callable[[], Value]) -> Value:
    """As `private`, until the visitor changes page. For results that keep a shared model alive, outside the budget."""
    return private(slot, key, compute, links.PAGE_ONLY)


def forget(prefix: str) -> None:
    """Free this visitor's slots whose names start with `prefix`, and all that are only for this page."""
    st.session_state.pop(links.PAGE_ONLY, None)
    slots = st.session_state.get("_private", {})
    for slot in [slot for slot in slots if slot.startswith(prefix)]:
        del slots[slot]


def identity(value: object) -> object:
    """A key that stands for this very object without keeping it alive."""
    return _tokens.setdefault(value, object())


def on_disk() -> Hashable:
    """A key that changes when a download lands."""
    return (places.downloads(), *(download.done for download in DOWNLOADS.values()))


def problem(name: str, settings: Settings) -> Problem:
    """A built-in scenario on whatever is downloaded now."""
    data = (settings.textbook, settings.features, settings.words, settings.scaling)
    loaded = shared(("problem", name, data, on_disk()), lambda: catalogue.loader(name).load(settings))
    _public.add(loaded)
    return loaded


def _kept(slot: str, problem: Problem, settings: Settings, compute: Callable[[], Value]) -> Value:
    """The key leaves out k and the weighting, so that moving them only recounts votes."""
    holdout = settings.holdout and min(settings.holdout, problem.dataset.reserve)
    key = (slot, problem.dataset.fingerprint, replace(settings, k=0, weights="", holdout=holdout))
    if problem in _public:
        return shared(key, compute)

    def in_turn() -> Value:
        with jobs.heavy("Fitting and testing") if len(problem.dataset) > HEAVY_ITEMS else nullcontext():
            return compute()

    return private(slot, (key, identity(problem)), in_turn)


def fitted(problem: Problem, settings: Settings) -> tuple[Model, Dataset | None]:
    return _kept("fitted", problem, settings, lambda: problem.fit(settings))


def _tested(
    slot: str, problem: Problem, settings: Settings, test: Callable[[Model, Dataset | None], Evaluation]
) -> Evaluation:
    """Kept without its model, which the budget has already counted. A refit gives the same rows in the same order."""
    model, held_out = fitted(problem, settings)
    parts = attrgetter("test", "neighbours")
    return Evaluation(model, *_kept(slot, problem, settings, lambda: parts(test(model, held_out))))


def evaluation(problem: Problem, settings: Settings) -> Evaluation:
    return _tested("evaluation", problem, settings, partial(evaluate, depth=MAX_K))


def tuning(problem: Problem, settings: Settings) -> Evaluation:
    """Cross-validation on the training items alone."""
    check = partial(cross_validate, depth=MAX_K, seed=settings.seed, limit=TUNING_ROWS)
    return _tested("tuning", problem, settings, lambda model, _: check(model))


def answers(problem: Problem, model: Model, items: Items, slot: str = "answers") -> Answers:
    """The neighbours of a visitor's items. A page that asks two models gives each its own `slot`."""
    return on_page(slot, (identity(model), fingerprint(items)), lambda: problem.answer(model, items))
