"""The contract that every scenario page keeps."""

import gc
import weakref
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from knn_core import catalogue
from knn_core.model import Model
from knn_core.search import Index
from knn_ui import caches

ROOT = Path(__file__).parents[2]
PAGES = ["movies", "dating", "digits", "pets", "your_data"]


def _framed(script):
    import runpy
    from pathlib import Path
    from types import SimpleNamespace

    from knn_ui import frame

    frame.run(SimpleNamespace(title="Test", url_path=Path(script).stem, run=lambda: runpy.run_path(script)))


@pytest.fixture(autouse=True)
def _no_warming(monkeypatch):
    monkeypatch.setattr("knn_ui.server.warm_in_background", lambda: None)
    monkeypatch.setattr("knn_ui.housekeeping.freeze", lambda after: None)
    monkeypatch.setattr("knn_ui.server.import_libraries", lambda: None)


def open_page(name, **link):
    page = AppTest.from_function(_framed, args=(str(ROOT / "pages" / f"{name}.py"),), default_timeout=120)
    page.query_params.update(link)
    page.run()
    assert not page.exception
    return page


def shown(page):
    return " ".join(element.proto.body for element in page.get("html"))


@pytest.mark.parametrize("name", PAGES)
def test_a_page_opens_on_a_worked_example(name):
    page = open_page(name)
    assert 'data-knn="answer"' in shown(page)
    assert "95% interval" in shown(page)
    assert "Share" in [box.proto.popover.label for box in page.get("popover")]
    assert not page.error
    assert not page.warning


@pytest.mark.parametrize("tab", [{}, {"tab": "Mistakes"}, {"tab": "Choose k"}], ids=str)
@pytest.mark.parametrize("name", PAGES)
def test_moving_k_or_the_weighting_only_recounts(name, tab, monkeypatch):
    page = open_page(name, **tab)
    before = shown(page)
    for owner, method in ((Index, "search"), (Model, "encode"), (Model, "__init__")):
        monkeypatch.delattr(owner, method)  # Any use now shows as an exception on the page.
    page.slider(key=f"{name}.k").set_value(22).run()
    assert not page.exception
    assert shown(page) != before
    assert page.query_params["k"] in ("22", ["22"])
    page.query_params["weights"] = "uniform" if name == "your_data" else "distance"
    assert not page.run().exception


def test_the_preset_sets_the_recipe_in_one_click(downloaded):
    page = open_page("dating", k="30", metric="cosine")
    page.toggle(key="dating.preset").set_value(True).run()
    assert (page.slider(key="dating.k").value, page.slider(key="dating.holdout").value) == (4, 0.1)
    assert "96.0%" in shown(page)
    assert "real rows" in " ".join(caption.value for caption in page.caption)


def test_k_above_the_training_size_is_lowered_and_said():
    assert "lowered from 40 to 24" in open_page("movies", k="40").info[0].value


def test_a_dating_table_too_small_to_split_leaves_the_page_working():
    page = open_page("dating", tab="Data")
    before = shown(page)
    page.file_uploader(key="dating.upload").set_value(("one.txt", b"1\t2\t3\ta\n", "text/plain")).run()
    assert "nothing to train or test on" in page.error[0].value
    assert shown(page) == before
    assert page.file_uploader(key="dating.upload")


def test_a_look_at_another_source_keeps_the_table_and_its_label():
    page = open_page("your_data")
    table = "a,b,class\n" + "".join(f"{n % 7}.5,{n % 5}.25,{'AB'[n % 2]}\n" for n in range(30))
    page.file_uploader(key="own.file").set_value(("mine.csv", table.encode(), "text/csv")).run()
    before = shown(page.selectbox(key="your_data.label").set_value("b").run())
    assert "b, for row" in before
    for source in "Paste", "Folder", "File":
        page.query_params["source"] = source
        assert shown(page.run()) == before
    assert "species, for row" in shown(page.button(key="own.file.remove").click().run())


def test_a_test_folder_is_held_out_whole_with_no_caution(shared):
    page = open_page("your_data")
    content = (shared / "book" / "digits.zip").read_bytes()
    page.file_uploader(key="own.file").set_value(("digits.zip", content, "application/zip")).run()
    assert "on 946 held-out items" in shown(page)
    assert "no more is held out" not in shown(page)


def test_pets_speaks_of_cards_only_until_the_photos_are_here(downloaded):
    words = " ".join(element.value for element in open_page("pets", tab="Training photos").markdown)
    assert "photos that vote" in words
    assert "Until they are downloaded" not in words


def test_a_damaged_link_falls_back_and_says_so():
    page = open_page("dating", k="900", metric="taxi", holdout="nan", seed="3")
    assert page.warning[0].value.replace("\\", "").endswith("k, holdout, metric.")
    assert (page.slider(key="dating.k").value, page.number_input(key="dating.seed").value) == (9, 3)


NAMES = [
    "k",
    "holdout",
    "seed",
    "metric",
    "p",
    "weights",
    "scaling",
    "preset",
    "tab",
    "miles",
    "games",
    "fights",
    "kisses",
    "films",
    "tour",
    "answer",
]
VALUES = st.text(max_size=8) | st.sampled_from(
    ["1", "-1", "50", "0.05", "1e400", "nan", "minkowski", "textbook", "Mistakes"]
)


@given(st.sampled_from(["dating", "movies"]), st.dictionaries(st.sampled_from(NAMES), VALUES, max_size=6))
def test_any_link_gives_an_answer(name, link):
    assert 'data-knn="answer"' in shown(open_page(name, **link))


def test_the_shared_cache_keeps_to_its_budget():
    for key in range(5):
        caches.shared(("big", key), lambda: bytes(caches.BUDGET // 3))
    assert caches.BUDGET / 2 < caches.shared.cache.currsize <= caches.BUDGET
    caches.shared.cache_clear()


@pytest.mark.parametrize("name", ["digits", "pets"])
def test_a_visitor_who_changed_page_keeps_no_shared_model_alive(name):
    page = open_page(name, seed="77", holdout="0.07")
    problem = caches.problem(name, settings := replace(catalogue.loader(name).DEFAULTS, seed=77, holdout=0.07))
    model = weakref.ref(caches.fitted(problem, settings)[0])
    caches.shared.cache_clear()
    gc.collect()
    assert model() is not None
    page.args = (str(ROOT / "pages/playground.py"),)
    page.run()
    gc.collect()
    assert model() is None
