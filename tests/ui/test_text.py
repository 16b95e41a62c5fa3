import csv
import io

import pandas as pd
import pytest

from knn_ui.palette import Palette
from knn_ui.spreadsheet import csv_text
from knn_ui.text import in_chart


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "-1+1"])
def test_a_formula_becomes_text_in_cells_and_headers(text):
    assert list(csv.reader(io.StringIO(csv_text(pd.DataFrame({text: [text]}))))) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize("text", ["-1", "+1", "-2.5", "01", "<=50K", "-", "+", "a=b"])
def test_other_classes_keep_their_spelling(text):
    assert csv_text(pd.DataFrame({"class": [text]})).splitlines()[1] == text


def test_markup_in_names_is_escaped():
    assert in_chart('<a href="x">%{y}') == '&lt;a href="x"&gt;%&#123;y}'
    assert "<img" not in Palette(["<img>"]).tag("<img>")


def test_no_two_of_seventy_classes_look_alike():
    palette = Palette(range(70))
    assert len({(palette.colour(name), palette.symbol(name)) for name in range(70)}) == 70
