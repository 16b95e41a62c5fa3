import re
from types import SimpleNamespace

import pytest

from knn_core import InputError
from knn_ui import room, share
from knn_ui.tour import figures, steps

STEP = '[[step]]\ntitle = "T"\nlink = "/dating?k=3"\ntext = "{start.k}"\nquestion = "Q"\nanswer = "{then.errors}"\n'


@pytest.fixture
def adapters(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.0.2.7", "eth0": "169.254.1.1"}
    listed = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()]
    monkeypatch.setattr(room.ifaddr, "get_adapters", lambda: listed)


@pytest.mark.parametrize(
    ("seen", "host", "link"),
    [
        ("http://localhost:8501/dating", "0.0.0.0", "http://192.0.2.7:8501/dating?k=3"),
        ("http://localhost:8501/dating", "127.0.0.1", "http://localhost:8501/dating?k=3"),
        ("https://lab.example/dating", "0.0.0.0", "https://lab.example/dating?k=3"),
    ],
)
def test_a_shared_link_uses_the_rooms_address_when_there_is_one(adapters, seen, host, link):
    assert share.address(seen, {"k": "3"}, host, 8501) == link


def test_the_command_prints_the_rooms_address(adapters, monkeypatch, capsys):
    from knn_ui.cli import main, serve

    started = []
    monkeypatch.setattr(serve, "_free_port", lambda host, port: port)
    monkeypatch.setattr(serve.cli, "main", lambda arguments, **_: started.extend(arguments))
    assert main(["--host", "0.0.0.0", "--port", "9000"]) == 0
    assert capsys.readouterr().out.splitlines()[1] == "Phones on this network can open http://192.0.2.7:9000"
    assert "--server.address=0.0.0.0" in started


def test_the_tours_figures_follow_the_data(request):
    step = next(step for step in steps.read() if step.page == "dating")
    embedded = figures.fill(step, step.answer)
    request.getfixturevalue("downloaded")
    assert re.match(r"\d+\.\d%", embedded)
    assert figures.fill(step, step.answer) != embedded


def test_a_teacher_can_write_a_tour(tmp_path, monkeypatch, downloaded):
    (tmp_path / "mine.toml").write_text(STEP + 'then = "preset=textbook&k=4"', "utf-8-sig", newline="\r\n")
    monkeypatch.setenv("KNN_LAB_TOUR", str(tmp_path / "mine.toml"))
    (step,) = steps.read()
    assert (figures.fill(step, step.text), figures.fill(step, step.answer)) == ("3", "4")
    with pytest.raises(InputError, match="luck"):
        figures.fill(step, "{start.luck}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no steps"),
        ("[[step]\n", "line 1"),
        (STEP.replace("/dating", "/nowhere"), "no page"),
        (STEP.replace('title = "T"\n', ""), 'lacks "title"'),
        (STEP + 'hint = "H"', 'unknown key "hint"'),
        (STEP + "then = 3", "in quotes"),
    ],
)
def test_a_bad_tour_names_its_fault(tmp_path, monkeypatch, content, cause):
    (tmp_path / "mine.toml").write_text(content)
    monkeypatch.setenv("KNN_LAB_TOUR", str(tmp_path / "mine.toml"))
    with pytest.raises(InputError, match=cause):
        steps.read()
