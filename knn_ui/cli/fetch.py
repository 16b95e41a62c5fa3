"""`knn-lab fetch`."""

from argparse import Namespace

from knn_core.downloads import DOWNLOADS, fetch
from knn_core.errors import InputError
from knn_ui.cli.progress import progress_bar


def run(options: Namespace) -> None:
    if unknown := [name for name in options.names if name not in DOWNLOADS]:
        raise InputError(f"There is no download called {unknown[0]!r}. Choose from: {', '.join(DOWNLOADS)}.")
    for name in options.names or DOWNLOADS:
        with progress_bar() as progress:
            fetch(name, progress)
        print(f"{name}: {DOWNLOADS[name].paths()[0]}", flush=True)
