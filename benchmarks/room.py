"""A room of visitors on one server, on loopback: `uv run -m benchmarks.room`.

One visitor uploads and fits a large simulated table, over and over. The rest act every two to six seconds on mixed
pages. The run fails on any error, or if anyone is sent another's drawing, upload or correction.
"""

import argparse
import asyncio
import base64
import re
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import psutil

from benchmarks.rig import serve
from benchmarks.timing import heading, row
from benchmarks.visitor import Visitor

PAGES = ("movies", "dating", "digits", "pets", "playground")
CORRECTION = b"your correction"


@dataclass
class Room:
    url: str
    until: float
    photos: list[Path]
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    faults: list[str] = field(default_factory=list)
    own: set[str] = field(default_factory=set)  # The kinds of private thing that their owners were sent back.


def drawing(digit: int, size: float, owner: str) -> dict[str, object]:
    """What the canvas reports after a stroke. Visitors share few drawings, so a leaked correction would be nearest."""
    ink = cv2.putText(np.full((280, 280, 3), 255, np.uint8), str(digit), (70, 220), 0, size, (0, 0, 0), 1)
    png = base64.b64encode(cv2.imencode(".png", ink)[1].tobytes()).decode()
    return {"drawing": {"raw": {"objects": [{"name": f"{owner}-drawing"}]}, "data": f"data:image/png;base64,{png}"}}


async def _act(room: Room, visitor: Visitor, number: int, random: np.random.Generator) -> tuple[str, float]:
    page, luck, owner = visitor.page, random.random(), f"visitor-{number}"
    if luck < 0.1 or not page:
        return "Open a page", await visitor.open(str(random.choice(PAGES)))
    if page == "digits" and luck < 0.6:
        stroke = drawing(int(random.integers(10)), float(random.choice([5, 6, 7])), owner)
        return "Draw a digit", await visitor.report("digits.canvas", stroke)
    if page == "digits" and luck < 0.7 and number % 2 and b"digits.corrections.9" in visitor.seen:
        return "Correct an answer", await visitor.click("digits.corrections.9")
    if page == "pets" and luck < 0.6:
        photo = room.photos[random.integers(len(room.photos))].read_bytes()
        return "Upload a photo", await visitor.upload("pets.upload", f"{owner}-upload.jpg", photo)
    if page in ("dating", "digits", "pets") and luck > 0.9:
        return "Move the hold-out", await visitor.slide(f"{page}.holdout", int(random.integers(5, 51)) / 100)
    return "Move k", await visitor.slide(f"{page}.k", int(random.integers(1, 21)))


async def _visit(room: Room, number: int) -> None:
    random = np.random.default_rng(number)
    async with Visitor(room.url) as visitor:
        while time.monotonic() < room.until:
            await asyncio.sleep(random.uniform(2, 6))
            action, seconds = await _act(room, visitor, number, random)
            room.seconds[action].append(seconds)
            sent = {(int(n), kind.decode()) for n, kind in re.findall(rb"visitor-(\d+)-(\w+)", visitor.seen)}
            if CORRECTION in visitor.seen:  # Only odd visitors make any.
                sent.add((number | 1, "correction"))
            room.own |= {kind for owner, kind in sent if owner == number}
            room.faults += [f"Visitor {number} was sent another's {kind}" for owner, kind in sent if owner != number]
    room.faults += visitor.errors


def large_table(rows: int) -> bytes:
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 20)).round(3)).add_prefix("visitor-0-column ")
    return table.assign(label=np.where(table.iloc[:, :3].sum(axis=1) > 0, "up", "down")).to_csv(index=False).encode()


async def _fit_tables(room: Room, table: bytes) -> list[float]:
    seconds = []
    async with Visitor(room.url) as visitor:
        await visitor.open("your-data")
        while time.monotonic() < room.until:
            seconds.append(await visitor.upload("own.file", "visitor-0-table.csv", table))
            await asyncio.sleep(4)
    room.faults += visitor.errors
    return seconds


async def _watch_memory(room: Room, process: psutil.Process) -> list[float]:
    megabytes = []
    while time.monotonic() < room.until:
        megabytes.append(process.memory_info().rss / 1e6)
        await asyncio.sleep(0.5)
    return megabytes


async def _fill(room: Room, visitors: int, table: bytes, process: psutil.Process) -> tuple[list[float], list[float]]:
    async with asyncio.TaskGroup() as tasks:
        for number in range(1, visitors):
            tasks.create_task(_visit(room, number))
        fits, memory = tasks.create_task(_fit_tables(room, table)), tasks.create_task(_watch_memory(room, process))
    return fits.result(), memory.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30, choices=range(2, 101), metavar="2..100")
    parser.add_argument("--minutes", type=int, default=10, choices=range(1, 61), metavar="1..60")
    parser.add_argument("--rows", type=int, default=200_000, help="of the large table, which has 20 columns")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    photos, table = sorted((options.data / "everyday-pets").glob("*.jpg")), large_table(options.rows)
    with serve(env={"KNN_LAB_DATA": str(options.data.resolve())}) as server:
        room = Room(server.url, time.monotonic() + 60 * options.minutes, photos)
        fits, memory = asyncio.run(_fill(room, options.visitors, table, psutil.Process(server.process.pid)))
    heading(
        f"{options.visitors} visitors for {options.minutes} minutes (ms)",
        "Action",
        "Count",
        "Median",
        "95th percentile",
    )
    for action, seconds in {**room.seconds, "All": [s for times in room.seconds.values() for s in times]}.items():
        row(action, f"{len(seconds):,}", *(f"{time:,.0f}" for time in np.percentile(seconds, [50, 95]) * 1e3))
    print(f"\nThe large table was fitted {len(fits)} times, in a median of {np.median(fits):.1f} s.")
    peaks = ", ".join(f"{part.max():,.0f}" for part in np.array_split(np.array(memory), options.minutes))
    print(f"Peak memory by minute: {peaks} MB.\nSeen by their owners: {', '.join(sorted(room.own))}.")
    print(f"Errors and leaks: {len(room.faults)}.", *room.faults[:10], sep="\n")
    sys.exit(bool(room.faults))


if __name__ == "__main__":
    main()
