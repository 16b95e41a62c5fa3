"""Repaint times of the Playground and Movies in a real browser: `python -m benchmarks.playground [--repeats N]`."""

import argparse
from collections.abc import Callable

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.planes import Plane
from benchmarks.repaint import bare_server, time_action, time_slider
from benchmarks.rig import launch, serve, settle
from benchmarks.timing import Times, heading, row

Timed = Callable[[Page, int], Times]

_INSET = 6  # Pixels between the edge of a slider and the end of its track.


def _k_among(*ks: int) -> Timed:
    """Click the slider of a 500-point sheet at about each of `ks` in turn."""

    def timed(page: Page, repeats: int) -> Times:
        thumb = page.get_by_role("slider", name="Neighbours, k").bounding_box()
        track = page.get_by_test_id("stSlider").filter(has_text="Neighbours, k").bounding_box()
        assert thumb and track
        xs = [track["x"] + _INSET + (track["width"] - 2 * _INSET) * (k - 1) / 499 for k in ks]
        middle = thumb["y"] + thumb["height"] / 2
        times = time_action(page, lambda turn: page.mouse.click(xs[turn % len(xs)], middle), repeats)
        assert abs(int(page.get_by_role("slider", name="Neighbours, k").input_value()) - ks[repeats % len(ks)]) <= 2
        return times

    return timed


def _taps(key: str, low: float, high: float) -> Timed:
    def timed(page: Page, repeats: int) -> Times:
        places, plane = np.random.default_rng(0).uniform(low, high, (repeats + 1, 2)), Plane(page, key, low, high)
        return time_action(page, lambda turn: plane.tap(tuple(places[turn])), repeats)

    return timed


_FULL = "/playground?points=500"
CASES: dict[str, tuple[str, Timed]] = {
    "500 points: move k, up to 24": (f"{_FULL}&k=100", _k_among(3, 21)),
    "500 points: move k, above 200": (_FULL, _k_among(250, 450)),
    "500 points: move k, with a new search each time": (_FULL, _k_among(400, 10)),
    "500 points: add a point, k = 5": (f"{_FULL}&tool=add", _taps("sheet", -5, 5)),
    "500 points: add a point, k = 250": (f"{_FULL}&tool=add&k=250", _taps("sheet", -5, 5)),
    "500 points: move the probe": (_FULL, _taps("sheet", -5, 5)),
    "Playground as it opens: move k": ("/playground", time_slider),
    "Movies: move k": ("/movies", time_slider),
    "Movies: place the film": ("/movies", _taps("movies", 0, 130)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10)
    repeats = parser.parse_args().repeats
    with sync_playwright() as playwright, serve() as lab, bare_server() as bare:
        browser = launch(playwright)

        def measure(url: str, timed: Timed) -> Times:
            with browser.new_page(viewport={"width": 1400, "height": 1000}) as page:
                page.goto(url)
                settle(page, 3000)
                return timed(page, repeats)

        floor = measure(bare.url, time_slider)
        heading("From input to finished repaint", "Action", "ms, median (range)", "ms more than bare", "Times bare")
        row("A bare page: move a slider", floor, "", "")
        for name, (path, timed) in CASES.items():
            times = measure(lab.url + path, timed)
            row(name, times, f"{(times.median - floor.median) * 1e3:.0f}", f"{times.median / floor.median:.1f}")


if __name__ == "__main__":
    main()
