"""The product as people install and start it."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return Path(
        next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"]))
    )


def test_the_wheel_is_small_and_installs_two_packages(wheel):
    assert wheel.stat().st_size < 25e6
    assert {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name} == {
        "knn_core",
        "knn_ui",
    }


def test_the_wheel_runs_outside_the_checkout(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path)
    program = """
from knn_core.catalogue.places import EMBEDDED
from knn_ui.cli import main, serve
print(EMBEDDED, *(serve.SITE / name for name in ("app.py", "pages/pets.py", ".streamlit/config.toml")), sep="\\n")
main(["evaluate", "digits", "--json"])
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    *paths, result = done.stdout.splitlines()
    assert all(Path(path).exists() and Path(path).is_relative_to(tmp_path) for path in paths)
    assert json.loads(result)["accuracy"] > 0.95


def test_the_network_runtime_starts_no_telemetry(tmp_path):
    """With telemetry on, it keeps a device id and a queue of events under the user's home."""
    program = "from knn_core.photos import dinov2; dinov2.onnxruntime.get_available_providers()"
    subprocess.run([sys.executable, "-c", program], env={"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())
