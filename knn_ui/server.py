"""Start-up of the web server: what it may load, whom it may contact, and what it warms."""

import asyncio
import gc
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module

from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import net_util
from threadpoolctl import threadpool_limits

from knn_core import catalogue
from knn_ui import housekeeping

_importing = threading.Lock()


def _own_images_only(app: ASGIApp) -> ASGIApp:
    """Even if a name in someone's file were read as Markdown, the browser would fetch no picture from elsewhere."""

    async def with_policy(scope: Scope, receive: Receive, send: Send) -> None:
        async def add_header(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", "img-src 'self' data: blob:")
            await send(message)

        await app(scope, receive, add_header)

    return with_policy


MIDDLEWARE = [Middleware(_own_images_only)]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Streamlit would ask an outside host for this machine's address whenever another site's page knocks.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    MultiPartParser.spool_max_size = 0  # Uploads stay in memory; by default, one over 1 MB passes through the disk.
    housekeeping.prepare()
    sweeper = asyncio.create_task(housekeeping.sweep())
    yield
    sweeper.cancel()


@cache
def _import_libraries() -> None:
    for name in ("knn_ui.report", "cv2"):
        import_module(name)
    # Visitors already share out the cores. BLAS threads that wait on a busy core turn microseconds into milliseconds.
    threadpool_limits(1, user_api="blas")
    gc.freeze()


def import_libraries() -> None:
    """One thread at a time: two that import scientific libraries at once can each see the other's half-made modules."""
    with _importing:
        _import_libraries()


@cache
def warm_in_background() -> None:
    """After the first page is served, get every scenario's opening view ready."""

    def warm() -> None:
        import_libraries()
        from knn_ui import caches

        for name in catalogue.SCENARIOS:
            try:
                settings = catalogue.loader(name).DEFAULTS
                caches.evaluation(caches.problem(name, settings), settings)
            except Exception:
                logging.getLogger(__name__).exception("Could not prepare %s; its page will try again.", name)
        housekeeping.freeze("warming")

    threading.Thread(target=warm, daemon=True).start()
