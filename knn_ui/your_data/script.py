"""A short script that reproduces the page's score. Users' text enters it only as `ascii` literals."""

from dataclasses import asdict

import streamlit as st

from knn_core.settings import Settings
from knn_core.tables.problem import TableProblem
from knn_ui.your_data.choices import sample_size
from knn_ui.your_data.source import Given

_START = '''"""Reproduce a score from kNN Lab. With knn-lab installed, run: python knn_score.py [PATH]"""

import sys

{imports}

path = sys.argv[1] if len(sys.argv) > 1 else {path!a}
'''


def for_table(path: str, problem: TableProblem, settings: Settings) -> str:
    table, measured = problem.table, problem.dataset.measured
    estimator = "KNNRegressor" if measured else "KNNClassifier"
    imports = "from sklearn.pipeline import make_pipeline\n\n"
    imports += f"from knn_core import {estimator}, Settings, TableEncoder, open_table, table_problem"
    sheet = f", sheet={table.sheets[0]!a}" if table.sheets else ""
    sample = f", sample={sample_size(table)}" if len(table.frame) > sample_size(table) else ""
    error = 'print(f"mean absolute error: {abs(model.predict(test.items) - test.labels).mean():.6g}")\n' * measured
    return f"""{_START.format(imports=imports, path=path)}\
table = open_table(path, header={table.header}{sheet})
columns = {problem.columns!a}
choices = Settings(label={problem.label!a}, task={"regress" if measured else "classify"!a}, group={settings.group!a})
dataset = table_problem(table, choices, columns{sample}).dataset
train, test = dataset.split(holdout={settings.holdout}, seed={settings.seed})

model = make_pipeline(
    TableEncoder(scaling={settings.scaling!a}),
    {estimator}(n_neighbors={settings.k}, weights={settings.weights!a}, metric={settings.metric!a}, p={settings.p}),
)
model.fit(train.items, train.labels)
{error}print(f"{"R2" if measured else "accuracy"}: {{model.score(test.items, test.labels):.6f}}")
"""


def for_pictures(path: str, settings: Settings) -> str:
    changed = {name: value for name, value in asdict(settings).items() if value not in (None, False)}
    return f"""{_START.format(imports="from knn_core import Settings, find_data", path=path)}\
settings = Settings({", ".join(f"{name}={value!a}" for name, value in changed.items())})
tested = find_data(path).load(settings).evaluate(settings)
print(f"accuracy: {{tested.score(settings.k, settings.weights).accuracy:.6f}}")
"""


def buttons(given: Given, script: str) -> None:
    with st.container(horizontal=True):
        hint = "A Python script that reproduces this score from your file."
        st.download_button(
            "Take it home",
            script,
            "knn_score.py",
            "text/x-python",
            help=hint,
            icon=":material/code:",
            on_click="ignore",
        )
        if not given.on_disk:
            hint = "The file that the script reads."
            st.download_button(
                "Save the table", given.data.files[0].read, given.path, help=hint, type="tertiary", on_click="ignore"
            )
