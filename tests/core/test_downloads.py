"""The downloader against a server on loopback."""

import hashlib
import io
import multiprocessing
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from knn_core import InputError, downloads
from knn_core.catalogue import places

CONTENT = np.random.default_rng(0).bytes(400_000)


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        host.asked.append(self.headers["Range"])
        start = int(self.headers["Range"][6:-1]) if self.headers["Range"] and host.ranges else 0
        self.send_response(host.status or (206 if start else 200))
        self.send_header("Content-Length", str(len(host.content) - start))
        self.end_headers()
        self.wfile.write(host.content[start : host.cut])
        if host.stall:
            host.stall.wait(30)

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Host)
    server.asked, server.cut, server.status, server.ranges, server.stall = [], None, None, True, None

    def offer(content):
        server.content, address = content, f"http://127.0.0.1:{server.server_port}/"
        remote = downloads.Remote(address, len(content), hashlib.sha256(content).hexdigest())
        monkeypatch.setattr(downloads, "REMOTES", dict.fromkeys(downloads.REMOTES, remote))

    server.offer = offer
    offer(CONTENT)
    monkeypatch.setenv("KNN_LAB_DATA", str(tmp_path / "data"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()


def fetch(name="digits"):
    shares = []
    downloads.fetch(name, lambda share, _: shares.append(share))
    return shares


def test_a_download_lands_once_with_progress(host):
    shares = fetch()
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert places.book("digits.zip").read_bytes() == CONTENT
    assert fetch() == []
    assert len(host.asked) == 1


@pytest.mark.parametrize("ranges", [True, False])
def test_a_cut_download_leaves_nothing_in_use_and_then_resumes(host, ranges):
    host.cut, host.ranges = 200_000, ranges
    with pytest.raises(InputError, match="cut off"):
        fetch()
    assert not downloads.DOWNLOADS["digits"].done
    host.cut = None
    fetch()
    assert host.asked[1].startswith("bytes=")
    assert places.book("digits.zip").read_bytes() == CONTENT


def _fetch_until_killed(remotes, started):
    downloads.REMOTES = remotes
    downloads.fetch("digits", lambda *_: started.set())


def test_a_killed_download_restarts_clean(host):
    host.cut, host.stall = 200_000, threading.Event()
    context = multiprocessing.get_context("spawn")
    started = context.Event()
    process = context.Process(target=_fetch_until_killed, args=(downloads.REMOTES, started))
    process.start()
    assert started.wait(60)
    process.kill()
    process.join()
    host.stall.set()
    assert not downloads.DOWNLOADS["digits"].done
    host.cut = None
    fetch()
    assert places.book("digits.zip").read_bytes() == CONTENT


@pytest.mark.parametrize("content", [CONTENT[::-1], CONTENT * 2, b"<html>Sign in</html>"], ids=len)
def test_wrong_content_is_refused_and_can_be_retried(host, content):
    host.content = content
    with pytest.raises(InputError, match="SHA-256"):
        fetch()
    assert not list(places.book("").iterdir())
    host.content = CONTENT
    assert fetch()[-1] == 1


def test_a_refusal_names_its_status(host):
    host.status = 404
    with pytest.raises(InputError, match="404"):
        fetch()


def test_starting_twice_downloads_once(host):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(fetch, ["digits"] * 3))
    assert len(host.asked) == 1
    assert places.book("digits.zip").read_bytes() == CONTENT


def test_an_unusable_folder_is_named(host, tmp_path):
    (tmp_path / "data").write_text("a file where the folder should be")
    with pytest.raises(InputError, match=r"Can't save to .*KNN_LAB_DATA"):
        fetch()


def test_a_full_disk_is_named(host, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match="No space left"):
        downloads.fetch("digits", full)
    assert not downloads.DOWNLOADS["digits"].done


def test_only_the_indexed_photos_are_kept_and_stretched(host, monkeypatch):
    monkeypatch.setattr("knn_core.catalogue.pets.photo_names", lambda: ["pug_1.jpg", "pug_2.jpg"])
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
        for name, kind in {"pug_1.jpg": "JPEG", "pug_2.jpg": "PNG", "pug_3.jpg": "JPEG", "pug_1.mat": "GIF"}.items():
            Image.effect_noise((50, 30), 60).save(picture := io.BytesIO(), kind)
            member = tarfile.TarInfo(f"images/{name}")
            member.size = picture.tell()
            tar.addfile(member, io.BytesIO(picture.getvalue()))
    host.offer(archive.getvalue())
    fetch("pets")
    kept = {path.name: Image.open(path).size for path in places.oxford_photos().iterdir()}
    assert kept == {"pug_1.jpg": (256, 256), "pug_2.jpg": (256, 256)}
    assert [path.name for path in places.oxford_photos().parent.iterdir()] == ["images"]


def test_the_checksums_are_those_of_the_books_files(shared):
    for path in (shared / "book").iterdir():
        remote = downloads.REMOTES[path.name]
        assert (remote.size, remote.sha256) == (path.stat().st_size, hashlib.sha256(path.read_bytes()).hexdigest())
