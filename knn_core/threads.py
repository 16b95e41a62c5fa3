"""Spread blocks of NumPy work over the cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Block = TypeVar("Block")
Result = TypeVar("Result")

CORES = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

_lock = threading.Lock()
_limit = ExitStack()
_holders = 0
_controller = cache(ThreadpoolController)


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """BLAS's thread count belongs to the process, so the last caller out restores it."""
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


def in_parallel(work: Callable[[Block], Result], blocks: Sequence[Block]) -> list[Result]:
    """`work(block)` for each block, in order. Whole blocks share out better than the products inside them."""
    if len(blocks) < 2 or CORES < 2:
        return [work(block) for block in blocks]
    with _one_blas_thread(), ThreadPoolExecutor(min(CORES, len(blocks))) as pool:
        return list(pool.map(work, blocks))
