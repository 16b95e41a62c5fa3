"""Point at a plane in a real browser by the coordinates of its data, for benchmarks, tests and screenshots."""

from dataclasses import dataclass

from playwright.sync_api import Locator, Page

Place = tuple[float, float]


@dataclass(frozen=True)
class Plane:
    page: Page
    key: str = "sheet"
    low: float = -5
    high: float = 5
    touch: bool = False

    def part(self, selector: str) -> Locator:
        return self.page.locator(f'[data-plane="{self.key}"] {selector}')

    def pixel(self, place: Place) -> Place:
        """Where `place` is in the window, once the plane is in view."""
        self.part("> svg").scroll_into_view_if_needed()
        box = self.part("> svg").evaluate("svg => svg.querySelector('.area').getBoundingClientRect().toJSON()")
        across, up = ((value - self.low) / (self.high - self.low) for value in place)
        return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]

    def tap(self, place: Place) -> None:
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*self.pixel(place))

    def drag(self, start: Place, end: Place, steps: int = 8) -> None:
        (x, y), (to_x, to_y) = self.pixel(start), self.pixel(end)
        if not self.touch:
            self.page.mouse.move(x, y)
            self.page.mouse.down()
            self.page.mouse.move(to_x, to_y, steps=steps)
            self.page.mouse.up()
            return
        session = self.page.context.new_cdp_session(self.page)
        for step in range(steps + 1):
            finger = {"x": x + (to_x - x) * step / steps, "y": y + (to_y - y) * step / steps}
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
