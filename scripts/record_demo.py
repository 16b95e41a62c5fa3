"""Record the README's animation from the real product, on its embedded data: `uv run -m scripts.record_demo`."""

import io
import tempfile

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.digits_hands import curves
from benchmarks.planes import Plane
from benchmarks.rig import ROOT, launch, serve, settle

WIDTH, HEIGHT = 1180, 860


class Film:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def shoot(self, milliseconds: int, wait: bool = True) -> None:
        if wait:
            settle(self.page)
        frame = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        frame = frame.resize((WIDTH * 3 // 4, HEIGHT * 3 // 4), Image.Resampling.LANCZOS)
        self.frames.append(frame.quantize(method=Image.Quantize.FASTOCTREE))  # Keeps the colour of small marks.
        self.durations.append(milliseconds)


def digits(film: Film, url: str) -> None:
    page = film.page
    page.goto(f"{url}/digits")
    film.shoot(1200)
    page.get_by_role("button").filter(has_text="Clear").click()
    settle(page)
    box = page.locator("canvas.upper-canvas").bounding_box()
    assert box
    for line in curves("3"):
        points = (line * 2 + (box["x"] + 80, box["y"] + 40)).tolist()
        page.mouse.move(*points[0])
        page.mouse.down()
        for number, point in enumerate(points):
            page.mouse.move(*point)
            if number % 5 == 4:
                film.shoot(90, wait=False)
        page.mouse.up()
    film.shoot(2200)


def playground(film: Film, url: str) -> None:
    for k in (1, 3, 9, 21, 45):
        film.page.goto(f"{url}/playground?k={k}")
        film.shoot(700)
    for place in ((0.5, 0.2), (-1.5, 0.9)):
        Plane(film.page).tap(place)
        film.shoot(800)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as empty,
        serve(env={"KNN_LAB_DATA": empty}) as server,
        sync_playwright() as tool,
    ):
        film = Film(launch(tool).new_page(viewport={"width": WIDTH, "height": HEIGHT}))
        digits(film, server.url)
        playground(film, server.url)
        film.page.goto(f"{server.url}/movies")
        film.shoot(2000)
    first, *rest = film.frames
    first.save(ROOT / "docs/demo.gif", save_all=True, append_images=rest, duration=film.durations, loop=0)


if __name__ == "__main__":
    main()
