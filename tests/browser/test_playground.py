import io
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.planes import Plane
from benchmarks.rig import settle
from knn_core import KNNClassifier, read_table
from knn_core.playground import experiments
from knn_core.playground.coding import read_edits, write_edits
from knn_core.playground.edits import Edits
from knn_core.playground.regions import centres
from knn_core.playground.sets import SHEET, Recipe


def link(page):
    settle(page)
    return dict(parse_qsl(urlsplit(page.url).query))


def placed(page):
    return np.array(read_edits(link(page)["edits"]).placed)


def near(*rows):
    return pytest.approx(np.array(rows), abs=0.06)


def choose(page, name):
    page.get_by_role("radio", name=name).click()
    settle(page)


def press(page, name):
    page.get_by_test_id("stMain").get_by_role("button", name=name).click()


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_add_drag_erase_and_undo(visit, touch):
    page = visit("/playground?set=blank", phone=touch)
    sheet = Plane(page, touch=touch)
    for place in [(-3, 2), (-2, -2), (0, 4)]:  # Quicker than the server answers.
        sheet.tap(place)
    assert placed(page) == near((-3, 2, 0), (-2, -2, 0), (0, 4, 0))
    choose(page, "▲ B")
    sheet.tap((3, 3))
    settle(page)
    choose(page, "Drag")
    before = sheet.pixel((0, 0))
    sheet.drag((3, 3), (3, -4))
    assert placed(page)[-1:] == near((3, -4, 1))
    assert sheet.pixel((0, 0)) == before  # The page did not scroll.
    choose(page, "Erase")
    sheet.tap((-2, -2))
    assert placed(page) == near((-3, 2, 0), (0, 4, 0), (3, -4, 1))
    expect(sheet.part(".point")).to_have_count(3)
    for _ in range(2):
        press(page, "Undo")
        settle(page)
    assert placed(page) == near((-3, 2, 0), (-2, -2, 0), (0, 4, 0), (3, 3, 1))
    expect(page.get_by_text("Leave-one-out error")).to_be_visible()


def test_a_finger_scrolls_the_page_unless_it_holds_the_star(visit):
    page = visit("/playground", phone=True)
    sheet = Plane(page, touch=True)
    sheet.drag((2.5, 1), (2, -3))
    assert [[float(link(page)[name]) for name in "xy"]] == near((2, -3))
    before, top = link(page), sheet.part("> svg").bounding_box()["y"]
    sheet.drag((-3, -3), (-3, 3))
    assert link(page) == before
    assert sheet.part("> svg").bounding_box()["y"] < top - 50


def test_a_link_brings_hand_placed_points_to_a_fresh_browser(visit):
    page = visit("/playground?set=circles&points=30&k=7&metric=manhattan&x=1&y=2&tool=add&class=B")
    sheet, first = Plane(page), tuple(Recipe("circles", 30).draw()[0][0])
    sheet.tap((4.5, 4.5))
    sheet.drag(first, (-4.5, -4.5))
    assert len(placed(page)) == 2
    expect(sheet.part(".voter")).to_have_count(7)
    other = visit(page.url)
    assert Plane(other).part("> svg").inner_html() == sheet.part("> svg").inner_html()
    assert Plane(other).part("img").get_attribute("src") == sheet.part("img").get_attribute("src")
    with other.expect_download() as download:
        press(other, "Download CSV")
    table = read_table(download.value.path())
    assert (list(table.columns), len(table)) == (["x", "y", "class"], 31)
    assert table.iloc[-2].tolist() == [*placed(page)[0, :2], "B"]


def test_undo_brings_back_the_edits_that_another_set_cleared(visit):
    edits = write_edits(Edits().add((4, 4), 1))
    page = visit(f"/playground?edits={edits}")
    page.get_by_role("combobox", name="Simulated set").click()
    page.get_by_role("option", name="XOR").click()
    assert link(page) == {"set": "xor"}
    press(page, "Undo")
    assert link(page) == {"edits": edits}


def test_k_stays_put_when_the_number_of_points_changes(visit):
    page = visit("/playground?points=50&k=9&tool=add")
    Plane(page).tap((4, 4))
    expect(page.get_by_text("1 placed by hand")).to_be_visible()
    expect(page.get_by_role("slider", name="Neighbours, k")).to_have_value("9")
    expect(Plane(page).part(".voter")).to_have_count(9)


def test_a_damaged_link_falls_back_and_says_so(visit):
    page = visit(f"/playground?edits={write_edits(Edits().add((4, 4), 1))[:-1]}&x=nan&view=nowhere&k=900")
    expect(page.get_by_text("This link is damaged")).to_contain_text("view, edits, x")
    expect(page.get_by_text("lowered from 900")).to_be_visible()
    expect(Plane(page).part(".voter")).to_have_count(200)


@pytest.mark.parametrize(("k", "metric", "weights"), [(1, "euclidean", "uniform"), (14, "chebyshev", "distance")])
def test_the_pixels_on_screen_have_the_colour_of_the_prediction(visit, k, metric, weights):
    page = visit(f"/playground?set=spirals&k={k}&metric={metric}&weights={weights}", device_scale_factor=2)
    sheet, (places, codes) = Plane(page), Recipe("spirals").draw()
    (left, top), (right, bottom) = sheet.pixel((-5, 5)), sheet.pixel((5, -5))
    sheet.part("> svg").evaluate("svg => svg.style.visibility = 'hidden'")  # Only the regions are left.
    screen = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB")).astype(int)
    asked = np.random.default_rng(0).permutation(centres(SHEET, 126))[:2000]
    columns = (2 * (left + (right - left) * (asked[:, 0] + 5) / 10)).astype(int)
    rows = (2 * (top + (bottom - top) * (5 - asked[:, 1]) / 10)).astype(int)
    orange = screen[rows, columns, 0] > screen[rows, columns, 2]
    classifier = KNNClassifier(k, weights, metric).fit(places, codes)
    agree = orange == classifier.predict(asked)
    assert agree[classifier.predict_proba(asked).max(axis=1) > 0.55].all()
    assert agree.mean() > 0.995  # A near tie can lie within a pixel of the border.


def test_play_sweeps_k_to_all_the_points_and_stop_halts_it(visit):
    page = visit("/playground?points=10")
    press(page, "Play")
    expect(Plane(page).part(".voter")).to_have_count(2)
    press(page, "Stop")
    assert 2 <= int(link(page)["k"]) < 10
    press(page, "Play")
    expect(Plane(page).part(".voter")).to_have_count(10)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert link(page)["k"] == "10"


def test_the_keyboard_stands_in_for_the_pointer(visit):
    page = visit("/playground?k=1&details=1")
    for name, value in (("Probe x", "-4.5"), ("Probe y", "4.5")):
        page.get_by_label(name).fill(value)
        page.keyboard.press("Enter")
        settle(page)
    page.get_by_role("button", name="Add B here").press("Enter")
    assert placed(page).tolist() == [[-4.5, 4.5, 1]]
    expect(page.locator('[data-knn="answer"]')).to_contain_text("B")
    page.get_by_role("button", name="Erase the nearest").press("Enter")
    assert "edits" not in link(page)


def test_every_view_opens_on_a_phone_with_its_computed_figure(visit):
    page = visit("/playground?k=9&k2=21&columns=100", phone=True)
    views = {
        "Compare": ("compare", "k = 21; Euclidean"),
        "Stretch an axis": ("stretch", f"{experiments.stretch(20)[0].score.accuracy:.1%}"),
        "Many dimensions": ("dimensions", f"{experiments.noise_columns(100).score.accuracy:.1%}"),
        "A rare class": ("rare", f"{experiments.rare_class(12)[1].score.accuracy:.1%}"),
        "Regression": ("regression", "mean absolute error"),
    }
    for title, (name, figure) in views.items():
        page.get_by_role("tab", name=title).press("Enter")
        expect(page.get_by_text(figure).first).to_be_visible()
        assert link(page)["view"] == name
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    expect(Plane(page, "regression").part(".voter")).to_have_count(9)
