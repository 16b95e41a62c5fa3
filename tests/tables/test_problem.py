import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from knn_core import InputError, tuning
from knn_core.evaluation import cross_validate
from knn_core.tables.encoder import SCALINGS, TableEncoder
from knn_core.tables.problem import DEFAULTS, table_problem
from knn_core.tables.reading import open_table


def file(content):
    return io.BytesIO((content if isinstance(content, str) else content.to_csv(index=False)).encode())


def problem(content, sample=None, **chosen):
    return table_problem(open_table(file(content)), replace(DEFAULTS, **chosen), sample=sample)


def score(made, **chosen):
    chosen = replace(DEFAULTS, **chosen)
    return made.evaluate(chosen).score(chosen.k, chosen.weights)


@pytest.fixture
def frame():
    """The class follows `signal`, with some noise, and nothing else."""
    random, n = np.random.default_rng(0), 400
    signal = random.normal(size=n)
    return pd.DataFrame(
        {f"noise {i}": random.normal(size=n) for i in range(6)}
        | {
            "signal": signal,
            "colour": random.choice(["red", "green", ""], n),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(300, size=n), "D"),
            "kind": np.where(signal + random.normal(size=n) / 5 > 0, "up", "down"),
        }
    )


@pytest.mark.parametrize(
    ("name", "rows", "label", "left_out"),
    [
        ("adult.data", 32561, "target", []),
        ("breast-cancer-wisconsin.csv", 569, "diagnosis", ["id", "column 33"]),
        ("iris.data", 150, "column 5", []),
        ("letter-recognition.data", 20000, "column 1", []),
        ("penguins.csv", 344, "species", []),
        ("penguins_raw.csv", 344, "Species", ["Sample Number", "Region", "Stage", "Individual ID", "Comments"]),
        ("winequality-red.csv", 1599, "quality", []),
    ],
)
def test_real_tables_need_no_preparation(shared, name, rows, label, left_out):
    made = table_problem(open_table(shared / "tables" / name))
    assert (len(made.dataset), made.label, list(made.left_out), made.warnings) == (rows, label, left_out, [])
    assert all(f'"{column}"' in " ".join(made.notes) for column in left_out)
    assert not any(label.startswith(" ") for label in set(made.dataset.labels))


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["None", "NA", "?", ""], ["None", "NA"]),
        (["01", "02", "1x", "01"], ["01", "02", "1x", "01"]),
        (["1", "1.0", "2", "NA"], ["1", "1", "2"]),
        (["1", "2", "None", "2"], ["1", "2", "None", "2"]),
        (["=1+1", "TRUE", "TRUE", "-"], ["=1+1", "TRUE", "TRUE", "-"]),
        (["0.5", "1", "2", ""], [0.5, 1, 2]),
    ],
)
def test_labels_keep_their_spelling_and_unlabelled_rows_are_offered(cells, labels):
    made = problem("x,label\n" + "".join(f"{row}.5,{cell}\n" for row, cell in enumerate(cells)))
    assert made.dataset.labels.tolist() == labels
    assert made.unlabelled["x"].tolist() == [row + 0.5 for row in range(len(labels), 4)]


def test_twenty_whole_numbers_are_classes_and_the_task_can_be_switched(frame):
    assert not problem(frame.assign(label=np.arange(400) % 20)).dataset.measured
    assert problem(frame.assign(label=np.arange(400) % 21)).dataset.measured
    assert problem(frame.assign(label=np.arange(400) % 20), task="regress").dataset.measured


@pytest.mark.parametrize(
    ("change", "chosen", "message"),
    [
        ({"label": "same"}, {}, "only one value"),
        ({}, {"label": "signal", "task": "classify"}, "too many for classes"),
        ({}, {"task": "regress"}, "not measurements"),
        ({}, {"label": "nope"}, 'no column "nope"'),
        ({}, {"label": "kind", "group": "kind"}, "both the label and the group"),
        ({"site": 1}, {"group": "site"}, "no group can be held out"),
    ],
)
def test_a_label_or_group_that_cannot_work_says_why(frame, change, chosen, message):
    with pytest.raises(InputError, match=message):
        problem(frame.assign(**change), **chosen)


def test_a_class_with_one_row_is_named_and_still_scored(frame):
    frame.loc[0, "kind"] = "lone"
    assert '"lone"' in " ".join(problem(frame).notes)
    assert score(problem(frame)).accuracy > 0.8


def test_learned_weights_find_the_signal(frame):
    assert problem(frame).model(DEFAULTS).encoder.weights_.idxmax() == "signal"
    assert score(problem(frame)).accuracy > score(problem(frame, scaling="z-score")).accuracy


def test_regression_beats_the_mean(frame):
    fit = score(problem(frame.drop(columns="kind").assign(target=3 * frame["signal"] + frame["noise 0"])))
    assert fit.r2 > 0.9
    assert fit.mae < fit.baseline / 3


@pytest.mark.parametrize("scaling", SCALINGS)
def test_shuffled_labels_score_near_chance(frame, scaling):
    made = problem(frame.assign(kind=np.random.default_rng(1).permutation(frame["kind"])), scaling=scaling)
    assert abs(cross_validate(made.model(DEFAULTS), 10).score(10, "distance").accuracy - 0.5) < 0.08


def test_held_out_rows_have_no_part_in_the_fit(frame):
    made = problem(frame)
    before = made.evaluate(DEFAULTS)
    frame.loc[before.test.items.index, ["signal", "colour"]] = 1e6, "purple"
    np.testing.assert_array_equal(problem(frame).evaluate(DEFAULTS).model.vectors, before.model.vectors)


def test_the_order_of_rows_and_columns_changes_no_distance(frame):
    made, mixed = problem(frame), problem(frame.sample(frac=1, random_state=0).iloc[:, ::-1], label="kind")
    queries = made.dataset.items[:30].assign(signal=0.1)
    ours, theirs = (each.model(DEFAULTS).neighbours(queries, 10).distances for each in (made, mixed))
    np.testing.assert_allclose(ours, theirs, rtol=1e-4)


@pytest.mark.parametrize("scaling", SCALINGS[:3])
def test_a_column_that_is_constant_or_empty_in_training_adds_nothing(scaling):
    train = pd.DataFrame({"x": [1.0, 2, 4], "flat": 7.0, "gaps": np.nan, "word": "a"})
    encoder = TableEncoder(scaling).fit(train, ["a", "b", "a"])
    np.testing.assert_array_equal(
        encoder.transform(train.assign(flat=9.0, gaps=3.0, word="b")), encoder.transform(train)
    )


def test_a_giveaway_is_pointed_out(frame):
    up = frame["kind"] == "up"
    made = problem(
        frame.assign(code=up.map({True: "U", False: "D"}), refund=up * (1 + frame["noise 0"].abs())), label="kind"
    )
    assert [warning.split()[0] for warning in made.warnings] == ['"code"', '"refund"']
    assert problem(frame.assign(target=frame["signal"] * 2.54)).warnings[0].startswith('"signal" ')
    assert problem(frame).warnings == []


def test_a_group_stays_on_one_side(frame):
    made = problem(frame.assign(patient=[f"p{row % 40}" for row in range(400)]), group="patient")
    train, test = made.dataset.split(0.2, 0)
    assert "patient" not in made.columns
    assert not set(train.items.index % 40) & set(test.items.index % 40)


def test_a_sample_says_so(frame):
    assert "a random sample of 100 of its 400" in problem(frame, sample=100).dataset.source


def test_queries_are_matched_by_name_or_by_place(frame):
    made, rows = problem(frame), frame[:3]
    renamed = rows.iloc[:, ::-1].rename(columns=lambda name: name.upper().replace(" ", "_")).assign(extra=1)
    headless = (part.to_csv(index=False, header=False) for part in (rows, rows.drop(columns="kind")))
    for query in renamed, *headless:
        np.testing.assert_array_equal(
            *map(made.model(DEFAULTS).encode, (made.read(file(query)), made.dataset.items[:3]))
        )
    with pytest.raises(InputError, match='no column "signal"'):
        made.read(file(rows.drop(columns="signal")))
    with pytest.raises(InputError, match=r'Row 2 .* "tall" under "signal"'):
        made.read(file(rows.assign(signal=[1, "tall", 2])))


def test_a_query_is_read_as_its_column_was():
    made = problem("day,code,n,c\n31/01/2024,01,1.5,a\n13/02/2024,02,2.5,b\n14/02/2024,02,3.5,b\n")
    assert made.read(file("day,code,n\n01/02/2024,02,\n")).iloc[0, :2].tolist() == [pd.Timestamp("2024-02-01"), "02"]
    words = problem("red,flat,p\nblue,round,e\nred,flat,p\nred,round,e\n")
    assert words.read(file("blue,flat\n")).to_numpy().tolist() == [["blue", "flat"]]


def test_the_best_settings_come_from_the_training_rows(frame):
    made, shares = problem(frame, scaling="none"), []
    found = tuning.best_settings(made, made.dataset.split(0.2, 0)[0], DEFAULTS, shares.append)
    assert found["scaling"][0] == "learned"
    assert found["accuracy"].is_monotonic_decreasing
    assert shares == sorted(shares)
    assert len(found) == 2 * len(shares) == 24


def test_importance_and_doubtful_labels_find_what_was_planted(frame):
    wrong = frame["signal"].idxmax()
    frame.loc[wrong, "kind"] = "down"
    model = problem(frame).model(DEFAULTS)
    harm = tuning.importance(model, 10, "distance")
    assert harm.index[0] == "signal"
    assert harm.iloc[0] > 0.3 > 0.05 > harm.iloc[1]
    doubts = tuning.doubtful_labels(cross_validate(model, 10), 10)
    assert doubts.loc[wrong].tolist() == [f"row {wrong + 1}", "down", "up", 0]


@pytest.mark.parametrize("scaling", SCALINGS)
def test_dates_of_any_year_are_measured(scaling):
    days = [*(f"{1500 + n}-06-01" for n in range(20)), "", *(f"{9980 + n}-12-31" for n in range(20))]
    made = problem(pd.DataFrame({"day": days, "class": ["old"] * 21 + ["open"] * 20}), scaling=scaling)
    model = made.model(DEFAULTS)
    asked = made.read(file("day\n1492-10-12\n9999-12-31\n"))
    assert made.answer(model, asked).table(3, "uniform")["prediction"].tolist() == ["old", "open"]
