import threading
import time

import pytest

from knn_ui import jobs


class Left(BaseException):
    """As Streamlit raises, at a page's next element, once its visitor has gone."""


class Bar:
    def __init__(self):
        self.texts, self.gone = [], False

    def progress(self, share, text):
        if self.gone:
            raise Left
        self.texts.append(text)

    def empty(self):
        pass


@pytest.fixture
def bar(monkeypatch):
    monkeypatch.setattr(jobs, "LIMIT", 1)
    monkeypatch.setattr(jobs.st, "empty", lambda bar=Bar(): bar)  # noqa: B008
    return jobs.st.empty()


def test_a_second_job_waits_in_sight_and_then_runs(bar):
    order = []

    def second():
        with jobs.heavy("Second"):
            order.append("second")

    with jobs.heavy("First"):
        (waiting := threading.Thread(target=second)).start()
        while len(bar.texts) < 2:
            time.sleep(0.01)
        order.append("first")
    waiting.join()
    assert order == ["first", "second"]
    assert "1 large job ahead" in bar.texts[1]


def test_a_job_stops_when_its_visitor_leaves_and_frees_its_place(bar):
    with pytest.raises(Left), jobs.heavy("Long") as progress:
        bar.gone = True
        for _ in range(1000):
            time.sleep(0.01)
            progress(0.5)
    bar.gone = False
    with jobs.heavy("Next"):
        assert bar.texts[-1] == "Next"
