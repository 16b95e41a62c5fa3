"""Controls in a real browser, and start-up, beside a bare Streamlit page: `uv run -m benchmarks.dashboard`."""

import argparse
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.repaint import bare_server, time_action, time_slider
from benchmarks.rig import KNN_LAB, Server, launch, serve, settle
from benchmarks.timing import Times, heading, race, row

PAGES = ("movies", "dating", "digits", "pets", "playground", "your-data")


def _open(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 900})
    page.goto(url)
    settle(page, 2000)
    return page


def _choose(page: Page, role: str, names: tuple[str, ...], repeats: int) -> Times:
    choices = [page.get_by_role(role, name=name, exact=True).first for name in names]  # type: ignore[arg-type]
    return time_action(page, lambda turn: choices[turn % len(choices)].click(), repeats)


def _each_tab(page: Page, repeats: int) -> dict[str, Times]:
    """Open each tab from the first one, `repeats` times. The first time of all also loads and computes."""
    names = page.get_by_role("tab").all_inner_texts()
    return {name: Times(_choose(page, "tab", (names[0], name), 2 * repeats).seconds[::2]) for name in names[1:]}


def _stroke(page: Page, repeats: int) -> Times:
    def draw(turn: int) -> None:
        box = page.locator("canvas").last.bounding_box()
        assert box
        page.mouse.move(box["x"] + 110 + 4 * turn, box["y"] + 50)
        page.mouse.down()
        page.mouse.move(box["x"] + 150 - 4 * turn, box["y"] + 220, steps=8)
        page.mouse.up()

    return time_action(page, draw, repeats)


def controls(browser: Browser, repeats: int) -> None:
    def line(name: str, ours: Times, bare: Times) -> None:
        row(name, ours, bare, f"{ours.median / bare.median:.1f}x")

    heading("From the input to the finished repaint (ms)", "Control", "Ours", "Bare page", "Ratio")
    with bare_server() as plain, serve() as server:
        with _open(browser, plain.url) as page:
            bare = time_slider(page, 2 * repeats)
        for name in PAGES:
            with _open(browser, f"{server.url}/{name}") as page:
                line(f"/{name}: k", time_slider(page, repeats), bare)
                others = {}
                if page.get_by_text("Hold-out ratio").count():
                    others["hold-out"] = time_slider(page, repeats, "Hold-out ratio")
                if page.get_by_role("switch", name="Textbook").count():
                    toggle = page.get_by_text("Textbook", exact=True).first
                    others["Textbook"] = time_action(page, lambda _, toggle=toggle: toggle.click(), 2 * repeats - 1)  # type: ignore[misc]
                for control, times in others.items():
                    line(f"/{name}: {control}", times, bare)
                tabs = _each_tab(page, min(repeats, 3))
                slowest = max(tabs, key=lambda tab: tabs[tab].median)
                line(f"/{name}: the slowest of {len(tabs)} tabs, {slowest}", tabs[slowest], bare)
        with _open(browser, f"{plain.url}/?canvas=1") as canvas, _open(browser, f"{server.url}/digits") as digits:
            line("/digits: stroke to answer", _stroke(digits, repeats), _stroke(canvas, repeats))


def start_up(browser: Browser, repeats: int) -> None:
    def cold(server: Callable[[], AbstractContextManager[Server]], path: str, ready: str) -> float:
        with browser.new_page() as page:
            start = time.perf_counter()
            with server() as running:
                page.goto(running.url + path)
                page.locator(ready).first.wait_for()
                return time.perf_counter() - start

    starts = {
        "A bare app": partial(cold, bare_server, "/", "text=k is"),
        "Home": partial(cold, serve, "/", "text=The Oxford pet photos"),
        "The first answer on /digits": partial(cold, serve, "/digits", "[data-knn=answer]"),
    }
    rounds = [[start() for start in starts.values()] for _ in range(repeats)]
    heading("From the command to a usable page (ms)", "Page", "Time", "Ratio")
    for name, seconds in zip(starts, zip(*rounds, strict=True), strict=True):
        row(name, Times(seconds), f"{statistics.median(seconds) / statistics.median(r[0] for r in rounds):.1f}x")
    ask_for_help = partial(subprocess.run, [KNN_LAB[0], "--help"], capture_output=True, check=True)
    row("`knn-lab --help`", race({"help": ask_for_help}, repeats)["help"], "")


PARTS = {"controls": controls, "start": start_up}


def main(parts: list[str], repeats: int) -> None:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for part in parts:
            PARTS[part](browser, repeats)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--repeats", type=int, default=5)
    main(**vars(parser.parse_args()))
