from concurrent.futures import ThreadPoolExecutor

import anyio
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from knn_ui import server


def test_a_large_upload_never_touches_the_disk(monkeypatch):
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.delattr("tempfile.TemporaryFile")  # What a spooled upload moves into.

    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="photo"; filename="pug.jpg"\r\n\r\n'
        yield bytes(3_000_000) + b"\r\n--x--\r\n"

    async def receive():
        async with server.lifespan(None):
            form = await MultiPartParser(Headers({"Content-Type": "multipart/form-data; boundary=x"}), body()).parse()
        return await form["photo"].read()

    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop.
        assert len(pool.submit(anyio.run, receive).result()) == 3_000_000
