"""The photo that the page is about: a visitor's, or a held-out one from the index."""

from dataclasses import dataclass, field

import numpy as np

from knn_core.catalogue import pets
from knn_core.photos.form import as_items
from knn_core.problem import Answers
from knn_ui import caches, links
from knn_ui.view import View


@dataclass(eq=False)
class Subject:
    name: str
    photo: bytes | None  # The stored form, which the encoders see. None for an indexed photo not yet downloaded.
    preview: bytes | None  # The same picture at its own aspect ratio.
    indexed: bool = False
    _vectors: dict[object, np.ndarray] = field(default_factory=dict)

    def vector(self, view: View) -> np.ndarray:
        """(1, length) under the view's encoder, which sees each photo only once."""
        key, dataset = (view.settings.features, view.settings.words), view.problem.dataset
        if self.indexed and dataset.vectors is not None:
            return dataset.vectors[dataset.names == self.name]
        if key not in self._vectors:
            self._vectors[key] = view.model.encode(as_items([self.photo or b""]))
        return self._vectors[key]

    def encoded(self, view: View) -> bool:
        return (view.settings.features, view.settings.words) in self._vectors

    def ask(self, view: View) -> Answers:
        return ask(view, [self], f"pets.{view.settings.features}")


def ask(view: View, subjects: list[Subject], slot: str) -> Answers:
    def search() -> Answers:
        vectors = np.concatenate([subject.vector(view) for subject in subjects])
        return view.problem.answer(view.model, np.array([subject.name for subject in subjects]), vectors=vectors)

    return caches.on_page(slot, (caches.identity(view.model), *map(caches.identity, subjects)), search)


def example_number() -> int:
    return links.read("example", 0, links.within(0, 10**9))


def example(view: View) -> Subject:
    """One of the held-out photos, in a shuffled order that the link steps through."""
    names = view.evaluation.test.names
    name = str(np.random.default_rng(0).permutation(names)[example_number() % len(names)])
    photo = pets.photo(name)
    return caches.private("pets.example", (name, photo), lambda: Subject(name, photo, photo, indexed=True))
