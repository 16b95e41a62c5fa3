import pytest
from playwright.sync_api import expect

from benchmarks.planes import Plane
from benchmarks.rig import settle
from knn_core.catalogue import movies
from knn_core.playground.coding import write_films

COLUMNS = {"title": 1, "fights": 2, "kisses": 3, "genre": 4}


def shown(page, name):
    return page.locator(f'[data-knn="{name}"]')


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def edit_first_film(page, column, value):
    """An empty `value` clears the cell."""
    grid = page.get_by_test_id("stDataFrame")
    grid.click(position={"x": 100, "y": 55})
    for _ in range(COLUMNS[column] - 1):
        page.wait_for_timeout(150)
        page.keyboard.press("ArrowRight")
    page.wait_for_timeout(150)
    page.keyboard.press("Enter" if value else "Delete")
    if value:
        editor = page.locator("#portal").locator("input, textarea")
        editor.fill(value)
        page.wait_for_timeout(150)
        editor.press("Enter")
    settle(page, 700)


def test_the_textbook_preset_works_the_books_example(visit):
    page = visit("/movies?k=7&metric=cosine")
    expect(shown(page, "score")).to_be_visible()
    expect(page.get_by_text("20 invented")).to_be_visible()
    page.get_by_text("Textbook", exact=True).click()
    expect(shown(page, "arithmetic").locator("b")).to_have_text(["56.09", "59.01", "106.44", "107.19"])
    expect(shown(page, "answer")).to_contain_text("Romance")
    expect(shown(page, "vote")).to_contain_text("2 of 3")
    expect(shown(page, "score")).to_have_count(0)
    expect(Plane(page, "movies").part(".voter")).to_have_count(3)
    expect(page.get_by_text("Hold-out ratio")).to_have_count(0)


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_a_press_on_the_plot_places_the_film(visit, touch):
    page = visit("/movies", phone=touch)
    Plane(page, "movies", 0, 130, touch).tap((100, 15))
    expect(shown(page, "answer")).to_contain_text("Action")
    expect(page.get_by_role("spinbutton", name="Fights")).to_have_value("100")
    settle(page)
    assert page.url.endswith("fights=100&kisses=15")


def test_a_bad_edit_loses_nothing_and_a_good_one_travels_in_the_link(visit):
    page = visit("/movies?preset=textbook&k=1&fights=0&kisses=110&tab=Edit+the+films")
    edit_first_film(page, "genre", "**Noir**")
    expect(shown(page, "answer")).to_contain_text("**Noir**")
    edit_first_film(page, "fights", "")
    message = page.get_by_text('Row 1 of the table has no number for "fights"')
    expect(message).to_be_visible()
    expect(shown(page, "answer")).to_contain_text("**Noir**")
    open_tab(page, "Arithmetic")
    open_tab(page, "Edit the films")
    expect(message).to_be_visible()
    edit_first_film(page, "fights", "12")
    expect(message).to_have_count(0)
    other = visit(page.url)
    expect(shown(other, "answer")).to_contain_text("**Noir**")
    expect(shown(other, "neighbours")).to_contain_text("15")  # √(12² + 9²)
    other.get_by_role("button", name="Restore the original films").click()
    expect(shown(other, "answer")).to_contain_text("Romance")
    settle(other)
    assert "films=" not in other.url


def test_one_film_still_answers(visit):
    page = visit(f"/movies?films={write_films(movies.films(textbook=True).iloc[:1])}&fights=9999")
    expect(page.get_by_text("k is lowered from 3 to 1")).to_be_visible()
    expect(page.get_by_text("One item can't be scored")).to_be_visible()
    expect(shown(page, "answer")).to_contain_text("Romance")
