import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knn_core import InputError, read_table
from knn_core.tables import grid

CLEAN = """größe,count,seen,place,class
28.7,1200,2024-01-31,São Paulo,None
-3.25,950,2024-02-01,"Oslo, Norway",NA
1234.5,18000,2024-02-13,São Paulo,None
,7,2024-03-02,Lyon,crème
0.125,43,2024-12-25,Lyon,NA
9.5,44,2024-12-26,Lyon,crème
"""
HEAD, *ROWS = CLEAN.splitlines(keepends=True)


def read(content, **options):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def saved(**options):
    return read(CLEAN).to_csv(index=False, **options)


def workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO(), engine="openpyxl") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return content.getvalue()


def test_the_clean_file():
    table = read(CLEAN)
    assert [kind.kind for kind in table.dtypes[:3]] == ["f", "i", "M"]
    assert table.iloc[1].tolist() == [-3.25, 950, pd.Timestamp("2024-02-01"), "Oslo, Norway", "NA"]
    assert table["class"].tolist() == ["None", "NA", "None", "crème", "NA", "crème"]
    assert np.isnan(table["größe"][3])
    assert table.attrs["notes"] == []


SAME = {
    "BOM": lambda: CLEAN.encode("utf-8-sig"),
    "UTF-16": lambda: saved(sep="\t").encode("utf-16"),
    "Windows-1252": lambda: CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": lambda: CLEAN.replace("\n", "\r"),
    "separate accents": lambda: unicodedata.normalize("NFD", CLEAN),
    "semicolons and decimal commas": lambda: saved(sep=";", decimal=","),
    "quoted decimal commas": lambda: saved(decimal=","),
    "spaces": lambda: saved(sep=" ", na_rep="?"),
    "spaces and decimal commas": lambda: saved(sep=" ", na_rep="?", decimal=","),
    "bars": lambda: saved(sep="|"),
    "all quoted": lambda: saved(quoting=1),
    "thousands": lambda: CLEAN.replace("1200", '"1,200"').replace("18000", '"18,000"'),
    "German thousands": lambda: saved(sep=";", decimal=",").replace("1200", "1.200").replace("18000", "18.000"),
    "money": lambda: CLEAN.replace("1234.5", '"$1,234.50"').replace("-3.25", "($3.25)"),
    "a true minus sign": lambda: CLEAN.replace("-3.25", "−3.25"),
    "day first": lambda: saved(date_format="%d/%m/%Y"),
    "month first": lambda: saved(date_format="%m/%d/%y"),
    "month names": lambda: saved(date_format="%d %b %Y"),
    "a title": lambda: "My measurements, spring\n\n" + CLEAN,
    "a padded title": lambda: "Survey,,,,\nExported:,2024-05-01,,,\n" + CLEAN,
    "a separator line": lambda: "sep=;\n" + saved(sep=";"),
    "group names": lambda: "Size,Size,About,About,About\n" + CLEAN,
    "units": lambda: HEAD + "mm,pieces,,,\n" + "".join(ROWS),
    "a total and a footnote": lambda: CLEAN + "1269.6,20244,,Total,\nSource: my notebook\n",
    "two files joined": lambda: "".join([HEAD, *ROWS[:3], HEAD, *ROWS[3:]]),
    "blank rows and a last separator": lambda: CLEAN.replace("\n", ",\n\n").replace("class,", "class") + ",,,,\n",
    "a code fence": lambda: f"```csv\n{CLEAN}```\n",
    "Excel": lambda: workbook(About=pd.DataFrame({"note": ["hello"]}), Data=read(CLEAN)),
}


@pytest.mark.parametrize("form", SAME)
def test_as_people_save_it(form):
    pd.testing.assert_frame_equal(read(SAME[form]()), read(CLEAN))


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("1;28,7", ["column 1", "column 2"], [[1, 28.7]]),
        ("1;28,7\n2;30\n", ["column 1", "column 2"], [[1, 28.7], [2, 30]]),
        ("1,5\n2,7\n", ["column 1", "column 2"], [[1, 5], [2, 7]]),
        ("1,5 2,5 a\n3,5 4,5 b\n", ["column 1", "column 2", "column 3"], [[1.5, 2.5, "a"], [3.5, 4.5, "b"]]),
        ("# x   y\n  1.0   2\n 13.5  14\n", ["x", "y"], [[1, 2], [13.5, 14]]),
        ('"x" "c"\n"1" 5.5 "a"\n"2" 6.5 "b"\n', ["column 1", "x", "c"], [[1, 5.5, "a"], [2, 6.5, "b"]]),
        ("0,1,2\n5.5,3,a\n7.5,9,b\n", ["0", "1", "2"], [[5.5, 3, "a"], [7.5, 9, "b"]]),
        ("0,1,2\n5,3,1\n7,9,0\n", ["0", "1", "2"], [[5, 3, 1], [7, 9, 0]]),
        ("town,2022,2023\nA,5,3\nB,7,9\n", ["town", "2022", "2023"], [["A", 5, 3], ["B", 7, 9]]),
        ("x,x,\n1,2,3\n", ["x", "x (2)", "column 3"], [[1, 2, 3]]),
        ("cap,class\nred,p\nblue,e\nred,e\n", ["cap", "class"], [["red", "p"], ["blue", "e"], ["red", "e"]]),
        ("red,p\nblue,e\nred,p\n", ["column 1", "column 2"], [["red", "p"], ["blue", "e"], ["red", "p"]]),
        ("x,code\n1,01\n2,10\n", ["x", "code"], [[1, "01"], [2, "10"]]),
        ("x,c\n1,Yes\n2,yes.\n3,Yes\n4,a\n5,A\n", ["x", "c"], [[1, "Yes"], [2, "Yes"], [3, "Yes"], [4, "a"], [5, "A"]]),
        ("x,y,class\n0.5,-1e-3,A\n", ["x", "y", "class"], [[0.5, -0.001, "A"]]),
    ],
)
def test_small_tables(content, names, rows):
    table = read(content)
    assert (list(table.columns), table.to_numpy().tolist()) == (names, rows)


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("book/datingTestSet.txt", (1000, 4)),
        ("book/datingTestSet2.txt", (1000, 4)),
        ("tables/iris.data", (150, 5)),
        ("tables/letter-recognition.data", (20000, 17)),
        ("tables/breast-cancer-wisconsin.csv", (569, 33)),
        ("tables/winequality-red.csv", (1599, 12)),
    ],
)
def test_every_row_of_a_real_table_is_kept(shared, name, shape):
    assert read_table(shared / name).shape == shape


def test_a_first_row_with_gaps_is_not_a_header():
    assert len(read("?,3.5,,a\n4.9,3.0,1,a\n4.7,3.2,2,b\n4.1,3.3,2,b\n")) == 4


def test_the_header_and_the_sheet_can_be_chosen():
    assert list(read("1,2\n3,4\n5,7\n", header=2).columns) == ["3", "4"]
    assert len(read(CLEAN, header=0)) == 7
    assert read(workbook(Small=pd.DataFrame({"a": [1], "b": [2]}), Data=read(CLEAN)), sheet="Small").shape == (1, 2)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("d,c\n01/02/2024,a\n03/04/2024,b\n", "the day or the month could be first"),
        ("n\tc\n1,200\ta\n950\tb\n", "1,200 was read as 1200"),
        ("n,c\n" + "".join(f"{n}.5,a\n" for n in range(9)) + "about 3,b\n", '"about 3" in row 11'),
        ("a,b,c\n1,2,x\n3,4,y\n5,6\n", "stop early: 1, the first at row 4"),
    ],
)
def test_an_assumption_is_noted(content, note):
    assert note in " ".join(read(content).attrs["notes"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n\n,,\n", "is empty"),
        ("a,b,c\n", "no rows"),
        ("a,b\n1,x\n2,y,z\n3,x\n", "Row 3 .* has 3 cells where the others have 2"),
        ("a b c\n1 2 x\n1 y\n3 4 x\n", "Row 3 .* has 2 cells"),
        ('a,b\n1,"x\n2,y\n3,z\n', "Line 2 .* quotation marks"),
        ('[{"a": 1}]', "looks like JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "neither text nor a spreadsheet"),
        (b"PK\x03\x04 cut short", "not a readable spreadsheet"),
    ],
)
def test_a_refusal_names_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(grid, limit, 3)
    with pytest.raises(InputError, match="the limit of"):
        read(CLEAN)


@given(
    st.lists(
        st.tuples(st.floats(-1e9, 1e9), st.integers(-(10**9), 10**9), st.sampled_from(["a b", "c,d", 'e"f', "NA"])),
        min_size=3,
        max_size=12,
    ),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ",")]),
)
def test_what_pandas_writes_reads_back(rows, style):
    frame = pd.DataFrame([(0.5, 1, "a b"), *rows], columns=["x", "n", "class"])
    assert (
        read(frame.to_csv(index=False, sep=style[0], decimal=style[1])).to_numpy().tolist() == frame.to_numpy().tolist()
    )


@settings(max_examples=100)
@given(st.text('01.,;\t\n "-aé/', max_size=60))
def test_any_text_gives_a_table_or_a_plain_refusal(content):
    try:
        assert len(read(content)) > 0
    except InputError as error:
        assert "\n" not in str(error)
