"""Time an action in a real browser, from its input event to the finished repaint, on our pages or a bare one."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager

from playwright.sync_api import Page

from benchmarks.rig import ROOT, Server, serve, settle
from benchmarks.timing import Times

# The clock starts at the last input event. It stops at the first frame painted after the last change to the page,
# counting changes until the page has been idle and still for 700 ms.
_WATCH = """() => {
  const mark = (window.knnMark = { start: 0, end: 0 })
  const started = () => { mark.start = mark.end = performance.now() }
  const painted = () => requestAnimationFrame(() => setTimeout(() => { mark.end = performance.now() }))
  if (window.knnStop) window.knnStop()
  const events = ["keydown", "pointerup", "change"]
  const frames = [window, ...[...document.querySelectorAll("iframe")].map((frame) => frame.contentWindow)]
  for (const frame of frames) for (const name of events) frame.addEventListener(name, started, true)
  const watcher = new MutationObserver((changes) => {
    const content = (change) => change.type !== "attributes" || change.attributeName === "data-test-script-state"
    const outside = ({ target }) => !(target.closest ? target : target.parentElement)?.closest("header")
    if (changes.some((change) => content(change) && outside(change))) painted()
  })
  watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true })
  window.knnStop = () => {
    watcher.disconnect()
    for (const frame of frames) for (const name of events) frame?.removeEventListener(name, started, true)
  }
}"""


def bare_server() -> AbstractContextManager[Server]:
    """Serves one slider at `/`, and the canvas alone at `/?canvas=1`, with this project's Streamlit settings."""
    return serve([sys.executable, "-m", "streamlit", "run", str(ROOT / "benchmarks/bare.py"), "--server.port"])


def time_action(page: Page, action: Callable[[int], object], repeats: int) -> Times:
    """Call `action(turn)` `repeats` times, after one turn to warm up."""
    seconds = []
    for turn in range(repeats + 1):
        page.evaluate(_WATCH)
        action(turn)
        settle(page, 700)
        seconds.append(page.evaluate("window.knnMark.end - window.knnMark.start") / 1e3)
    return Times(seconds[1:])


def time_slider(page: Page, repeats: int, name: str = "Neighbours, k") -> Times:
    """Click the slider at a new place each turn. A key would add Streamlit's own wait for more keys."""
    slider = page.get_by_test_id("stSlider").filter(has_text=name).first
    slider.scroll_into_view_if_needed()
    track, thumb = slider.bounding_box(), slider.get_by_role("slider").bounding_box()
    assert track and thumb

    def click(turn: int) -> None:
        page.mouse.click(
            track["x"] + track["width"] * (0.45 - 0.13 * (turn % 3) - 0.02 * (turn // 3 % 5)),
            thumb["y"] + thumb["height"] / 2,
        )

    return time_action(page, click, repeats)
