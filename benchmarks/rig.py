"""Run the real server and a real browser on loopback, for benchmarks, browser tests and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, Playwright

ROOT = Path(__file__).parents[1]
KNN_LAB = (str(Path(sys.executable).with_name("knn-lab")), "--port")
_IDLE = """() => document.querySelector('[data-testid="stApp"]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('[data-testid="stElementContainer"]')
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')"""


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def serve(command: Sequence[str] = KNN_LAB, env: Mapping[str, str] = {}, cwd: Path = ROOT) -> Iterator[Server]:
    """Start `command` with a free port as its last argument, and wait until it answers."""
    port = free_port()
    environment = {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true", **env}
    server = Server(
        f"http://127.0.0.1:{port}", subprocess.Popen([*command, str(port)], env=environment, cwd=cwd, stdout=sys.stderr)
    )
    direct, deadline = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.monotonic() + 120
    try:
        while True:
            try:
                direct.open(f"{server.url}/_stcore/health", timeout=5).close()
                break
            except OSError:
                if server.process.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
        yield server
    finally:
        server.process.kill()
        server.process.wait()


def launch(playwright: Playwright) -> Browser:
    flags = ["--disable-quic", "--disable-background-networking", "--enable-unsafe-swiftshader"]
    return playwright.chromium.launch(
        executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"), args=flags
    )


def settle(page: Page, quiet: int = 400) -> None:
    """Wait until the page has stopped running, and has stayed so for `quiet` milliseconds."""
    while True:
        page.wait_for_function(_IDLE, timeout=120_000)
        page.wait_for_timeout(quiet)
        if page.evaluate(_IDLE):
            return
