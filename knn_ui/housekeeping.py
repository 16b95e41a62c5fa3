"""Keep one Python process quick and small while a room shares it."""

import asyncio
import ctypes
import gc
import os
import platform
import sys
from functools import cache

_SWEEP_SECONDS = 3
_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def prepare() -> None:
    # NumPy gives up the GIL hundreds of times a rerun. Beside a busy thread, each would wait 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    # Arrow and each rerun's thread would have heaps of their own, and every heap would stay at its peak.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
    gc.freeze()
    gc.set_threshold(100_000)  # By default, full collections take a fifth of the time of the imports.


@cache
def freeze(after: str) -> None:
    """Take a new lot of imports out of the collector's sight, once, which keeps a collection to milliseconds."""
    gc.collect()
    gc.freeze()


async def sweep() -> None:
    """Collect garbage on a timer. After every rerun, as Streamlit would, it takes a quarter of a full room's time."""
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        gc.collect()
        if _GLIBC:
            await asyncio.to_thread(_GLIBC.malloc_trim, 0)
