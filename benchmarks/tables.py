"""Our default for tables beside scikit-learn's usual pipeline, and how time and memory grow with the rows.

python -m benchmarks.tables [accuracy] [size] [page] [--tables FOLDER]
"""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.rig import launch, serve, settle
from knn_core.dataset import Dataset
from knn_core.tables.problem import DEFAULTS, table_problem
from knn_core.tables.reading import open_table

SEEDS = range(10)


def peer() -> Pipeline:
    """Median imputation, z-scores, one-hot categories and k = 5."""
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
        sparse_threshold=0,
    )
    return make_pipeline(columns, KNeighborsClassifier(5))


def for_peer(data: Dataset) -> tuple[pd.DataFrame, np.ndarray]:
    """The same rows and columns as ours, with dates as numbers."""
    dates = data.items.select_dtypes("datetime")
    return data.items.assign(**{name: column.astype("int64") for name, column in dates.items()}), data.labels


def compare(path: Path, distinct: bool = False) -> dict[str, object]:
    problem = table_problem(open_table(path))
    if distinct:
        problem = replace(problem, dataset=problem.dataset.take(np.flatnonzero(~problem.dataset.items.duplicated())))
    ours, theirs = [], []
    for seed in SEEDS:
        tested = problem.evaluate(replace(DEFAULTS, seed=seed), DEFAULTS.k)
        ours.append(100 * np.mean(tested.predictions(DEFAULTS.k, DEFAULTS.weights) == tested.test.labels))
        theirs.append(100 * peer().fit(*for_peer(tested.model.train)).score(*for_peer(tested.test)))
    gain = np.subtract(ours, theirs)
    return {
        "table": path.name,
        "repeated rows": int(problem.dataset.items.duplicated().sum()),
        "ours": np.mean(ours),
        "scikit-learn": np.mean(theirs),
        "gain": gain.mean(),
        "standard error": gain.std(ddof=1) / len(gain) ** 0.5,
    }


def accuracy(folder: Path) -> None:
    rows = pd.DataFrame([compare(path) for path in sorted(folder.iterdir())]).set_index("table")
    print(
        rows.round(2).to_string(), f"\nMean: ours {rows['ours'].mean():.2f}, theirs {rows['scikit-learn'].mean():.2f}"
    )
    print("\nWithout repeated rows, in the tables that have over 100:")
    again = [compare(folder / name, distinct=True) for name in rows.index[rows["repeated rows"] > 100]]
    print(pd.DataFrame(again).set_index("table").round(2).to_string())


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def read_fit_and_ask(path: Path) -> dict[str, float]:
    """Run in a process of its own, so that the peak is this table's."""
    idle, start = peak_megabytes(), time.perf_counter()
    problem = table_problem(open_table(path))
    read = time.perf_counter()
    problem.model(DEFAULTS).neighbours(problem.dataset.items[:1000], DEFAULTS.k)
    times = {"read, s": read - start, "fit and ask 1,000, s": time.perf_counter() - read}
    return {"file, MB": path.stat().st_size / 1e6, **times, "peak above idle, MB": peak_megabytes() - idle}


def size() -> None:
    """Simulated tables of 20 numbers, 2 categories and a class."""
    random, results = np.random.default_rng(0), {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows in 10_000, 100_000, 1_000_000:
            for start in range(0, rows, 10_000):
                part = pd.DataFrame(random.normal(size=(10_000, 20)).round(7)).add_prefix("x")
                part[["colour", "shape"]] = random.choice(["red", "green", "blue"], (10_000, 2))
                part["class"] = np.where(part["x0"] > part["x1"], "a", "b")
                part.to_csv(path, index=False, header=not start, mode="a" if start else "w")
            with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
                results[f"{rows:,} rows"] = pool.submit(read_fit_and_ask, path).result()
    print(pd.DataFrame(results).T.round(1).to_string())


def page(table: Path) -> None:
    """In a real browser: from an upload to its score, and from a step of k to the next score."""
    with serve() as server, sync_playwright() as playwright:
        tab = launch(playwright).new_page(viewport={"width": 1400, "height": 1000})
        tab.goto(f"{server.url}/your-data")
        settle(tab, quiet=10_000)  # The server warms the other pages meanwhile.

        def until_the_score_changes(action: Callable[[], object]) -> float:
            note = "document.querySelector('[data-knn=score]')?.parentElement.innerText"
            before, start = tab.evaluate(note), time.perf_counter()
            action()
            tab.wait_for_function(f"before => ({note} ?? before) !== before", arg=before)
            took = time.perf_counter() - start
            settle(tab)
            return took

        upload = until_the_score_changes(lambda: tab.locator("input[type=file]").first.set_input_files(table))
        steps = [until_the_score_changes(lambda: tab.get_by_role("slider").first.press("PageUp")) for _ in range(3)]
    print(f"{table.name}: upload to score {upload:.1f} s; a move of k {np.median(steps) * 1000:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["accuracy", "size", "page"])
    parser.add_argument("--tables", type=Path, default=Path("../shared/data/tables"))
    options = parser.parse_args()
    if "accuracy" in options.parts:
        accuracy(options.tables)
    if "size" in options.parts:
        size()
    if "page" in options.parts:
        page(options.tables / "adult.data")
