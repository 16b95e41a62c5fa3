"""`knn-lab predict`."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from knn_core.batches import Batch, answer_files
from knn_core.errors import InputError
from knn_core.files import File, list_files
from knn_core.settings import Settings
from knn_core.vote import check_k
from knn_ui.cli import say
from knn_ui.cli.loading import load
from knn_ui.spreadsheet import csv_text


def _files(queries: list[str]) -> list[File]:
    """Each query file, named by its path from where the user is."""
    files = []
    for query in queries:
        inside = Path(query).is_dir() or query.lower().endswith(".zip")
        files += [replace(file, name=str(Path(query, file.name)) if inside else query) for file in list_files(query)]
    if not files:
        raise InputError(f"There are no files in {', '.join(queries)}. Name a table, a picture or a folder of them.")
    return files


def _rows(batch: Batch, settings: Settings, alone: bool) -> pd.DataFrame:
    """A row for each answer, and an empty one for each file that gave none."""
    table = pd.DataFrame({"input": [batch.files[place].name for place in batch.problems]}, list(batch.problems))
    if batch.answers:
        answered = batch.answers.table(settings.k, settings.weights).set_axis(batch.origins)
        names = pd.Series([file.name for file in batch.files]).take(batch.origins)
        numbers = (answered.groupby(level=0).cumcount() + 1).astype(str)
        if isinstance(batch.answers.items, pd.DataFrame):
            names = numbers if alone else names + ":" + numbers
        answered = answered.assign(input=names)
        if not answered["input"].is_unique and not isinstance(batch.answers.items, pd.DataFrame):
            # Several items in one picture are the characters of one answer, as sure as the least sure of them.
            whole = {"input": "first", "prediction": "".join, "vote_share": "min", "unfamiliar": "any"}
            answered = answered.groupby(level=0).agg(whole)
        table = pd.concat([table, answered]).sort_index(kind="stable")
    return table.reindex(columns=["input", "prediction", "vote_share", "unfamiliar"]).astype({"unfamiliar": "boolean"})


def run(options: Namespace) -> None:
    files = _files(options.queries)
    problem, settings = load(options)
    check_k(settings.k, len(problem.dataset))
    model = problem.model(settings)
    tables, faults = [], []
    with tqdm(total=len(files), unit="file", disable=None if len(files) > 1 else True, leave=False) as bar:
        for batch in answer_files(problem, model, files, settings.k, bar.update):
            tables.append(_rows(batch, settings, alone=len(files) == 1))
            named = ((batch.files[place].name, why) for place, why in batch.problems.items())
            faults += [why if name in why else f"{name}: {why}" for name, why in named]
    if len(faults) == len(files):
        raise InputError(faults[0] + f" None of the {len(files)} files could be read." * (len(files) > 1))
    for line in (*problem.notes, *faults):
        say(line)
    sys.stdout.write(csv_text(pd.concat(tables)))
