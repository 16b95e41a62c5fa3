"""The two pages, run without a browser."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from knn_core.playground.coding import write_edits
from knn_core.playground.edits import Edits
from knn_core.playground.sets import SETS
from knn_core.search import Index
from knn_core.settings import METRICS

PAGES = Path(__file__).parents[2] / "pages"


def framed(path):
    import runpy

    from knn_ui import links

    links.arrive("page")
    runpy.run_path(path)


def opened(page, **link):
    app = AppTest.from_function(framed, args=(str(PAGES / f"{page}.py"),), default_timeout=60)
    app.query_params.update({name: str(value) for name, value in link.items()})
    assert not app.run().exception
    return app


def k_slider(app):
    return next(slider for slider in app.slider if slider.label.startswith("Neighbours, k"))


@pytest.mark.parametrize(
    ("page", "start", "ks"),
    [("movies", 3, [1, 24, 50]), ("playground", 5, [1, 24]), ("playground", 25, [64]), ("playground", 65, [200])],
)
def test_moving_k_only_recounts(page, start, ks, monkeypatch):
    app = opened(page, k=start)
    monkeypatch.setattr(Index, "search", lambda *_: pytest.fail("searched again"))
    for k in ks:
        assert not k_slider(app).set_value(k).run().exception
        assert k_slider(app).value == k


@pytest.mark.parametrize("view", ["explore", "compare"])
@pytest.mark.parametrize("count", [0, 1, 2])
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "hamming"])
def test_a_nearly_blank_sheet_lowers_k(view, count, metric):
    edits = write_edits(Edits(((0.0, 0.0, 0), (0.0, 0.0, 1))[:count]))
    app = opened(
        "playground", view=view, set="blank", edits=edits, metric=metric, weights="distance", x=0, y=0, details=1
    )
    assert bool(app.info) == (count == 0)
    if count:
        assert k_slider(app).value == count


@pytest.mark.parametrize(("shape", "metric"), list(zip(SETS, METRICS * 2, strict=False)))
def test_every_set_and_metric_opens(shape, metric):
    app = opened("playground", set=shape, metric=metric, p=30, classes=5, points=40, k=40, show_holdout=1)
    assert not app.error
    assert app.session_state["_ignored"] == []
