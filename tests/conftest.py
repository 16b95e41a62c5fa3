import io
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from PIL import Image

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data that the repository may not hold."""
    if not SHARED.is_dir():
        pytest.skip("needs the reference data in ../shared/data")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def _nothing_downloaded(tmp_path_factory):
    """Tests start on the embedded data, whatever this user has downloaded."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KNN_LAB_DATA", str(tmp_path_factory.mktemp("downloads")))
        patch.delenv("KNN_LAB_MODEL", raising=False)
        yield


@pytest.fixture
def downloaded(shared, monkeypatch):
    """The book's files and the Oxford photos, as if fetched."""
    monkeypatch.setenv("KNN_LAB_DATA", str(shared))
    return shared


@pytest.fixture
def weights(request, monkeypatch):
    """DINOv2-small, fetched from the model hub once and then kept in pytest's cache."""
    from knn_core import InputError, downloads
    from knn_core.catalogue import places

    monkeypatch.setenv("KNN_LAB_MODEL", str(request.config.cache.mkdir("dinov2")))
    try:
        downloads.fetch("pretrained", lambda share, doing: None)
    except InputError as error:
        pytest.skip(f"needs the pretrained weights: {error}")
    return places.pretrained()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def pattern():
    """`pattern("stripes", seed)` or `pattern("spots", seed)`: an invented PNG of either class."""

    def draw(kind, seed):
        random, (y, x) = np.random.default_rng(seed), np.mgrid[:96, :96]
        across, down = (np.sin(axis * random.uniform(0.3, 0.5) + random.uniform(0, 6)) for axis in (x, y))
        pixels = 128 + 90 * (across if kind == "stripes" else across * down) + random.normal(0, 8, x.shape)
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(content := io.BytesIO(), "PNG")
        return content.getvalue()

    return draw
