"""`knn-lab fetch`."""

from argparse import Namespace

from tqdm import tqdm

from knn_core.downloads import DOWNLOADS, fetch
from knn_core.errors import InputError


def _with_bar(name: str) -> None:
    with tqdm(total=1.0, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}") as bar:

        def progress(share: float, doing: str) -> None:
            bar.set_description(doing, refresh=False)
            bar.update(min(share, 1.0) - bar.n)

        fetch(name, progress)


def run(options: Namespace) -> None:
    if unknown := [name for name in options.names if name not in DOWNLOADS]:
        raise InputError(f"There is no download called {unknown[0]!r}. Choose from: {', '.join(DOWNLOADS)}.")
    for name in options.names or DOWNLOADS:
        _with_bar(name)
        print(f"{name}: {DOWNLOADS[name].paths()[0]}", flush=True)
