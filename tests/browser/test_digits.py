import zipfile

import cv2
import numpy as np
from playwright.sync_api import expect

from benchmarks.digits_hands import curves
from benchmarks.rig import settle
from knn_core.digits.bitmaps import write_bitmap

TEN = ["0", "1 with a long upstroke", "2", "3", "4 closed", "5", "6", "7 crossed", "8", "9 with a straight tail"]


def part(page, name):
    return page.locator(f'[data-knn="{name}"]')


def canvas(page):
    return page.locator("canvas.upper-canvas")


def ink_on(page):
    count = (
        "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.filter((v, i) => i % 4 == 3 && v).length"
    )
    return page.locator("canvas.lower-canvas.dc-canvas").evaluate(count)


def draw(page, hand, scale=2.0, at=(70, 40)):
    canvas(page).scroll_into_view_if_needed()
    box = canvas(page).bounding_box()
    for line in curves(hand):
        points = (line[np.r_[0 : len(line) : 2, -1]] * scale + at + (box["x"], box["y"])).tolist()
        page.mouse.move(*points[0])
        page.mouse.down()
        for point in points[1:]:
            page.mouse.move(*point)
        page.mouse.up()
    settle(page)


def press(page, name):
    page.get_by_role("button").filter(has_text=name).click()
    settle(page)


def test_it_opens_on_an_example_and_reads_the_ten_digits(visit):
    page = visit("/digits")
    expect(page.get_by_text("The answer for this example")).to_be_visible()
    expect(part(page, "neighbours").locator("img")).to_have_count(5)
    for hand in TEN:
        press(page, "Clear")
        expect(part(page, "answer")).to_have_count(0)
        draw(page, hand)
        expect(part(page, "answer")).to_contain_text(hand[0])
    expect(part(page, "second")).to_be_visible()


def test_undo_takes_back_a_stroke_and_a_drawing_outlives_a_change_of_page(visit):
    page = visit("/digits")
    draw(page, "7", 1.2, (30, 70))
    draw(page, "0", 1.2, (150, 70))
    expect(part(page, "number")).to_have_text("70")
    page.locator('[data-pick="1"]').first.click()
    expect(part(page, "answer")).to_contain_text("0")
    press(page, "Undo")
    expect(part(page, "number")).to_have_count(0)
    expect(part(page, "answer")).to_contain_text("7")
    for title in ("Home", "Digits"):
        page.get_by_role("link", name=title).first.click()
        settle(page)
    expect(part(page, "answer")).to_contain_text("7")
    assert ink_on(page) > 1000
    press(page, "Clear")
    expect(part(page, "answer")).to_have_count(0)
    assert ink_on(page) == 0


def test_a_finger_draws_without_scrolling(visit):
    page = visit("/digits", phone=True)
    canvas(page).scroll_into_view_if_needed()
    box, touch = canvas(page).bounding_box(), page.context.new_cdp_session(page)
    assert box["x"] >= 0 and box["x"] + box["width"] <= 390
    for step, y in enumerate(range(240, 30, -15)):
        point = {"x": box["x"] + 140, "y": box["y"] + y}
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.get_by_text("The answer for this example")).to_have_count(0)
    expect(part(page, "answer")).to_contain_text("1")
    assert canvas(page).bounding_box()["y"] == box["y"]


def test_corrections_are_one_visitors_own_and_can_be_saved(visit, tmp_path):
    page, other = visit("/digits?k=1&tab=Corrections"), visit("/digits?k=1&tab=Corrections")
    score = part(page, "score").inner_text()
    draw(page, "7 with a hook")
    press(page, "No, that was a")
    page.get_by_role("button", name="9", exact=True).click()
    expect(part(page, "answer")).to_contain_text("9")
    press(page, "Clear")
    draw(page, "7 with a hook", 1.7)
    expect(part(page, "neighbours")).to_contain_text("your correction")
    expect(part(page, "score")).to_have_text(score)
    draw(other, "7 with a hook")
    expect(part(other, "answer")).to_contain_text("7")

    with page.expect_download() as saving:
        page.get_by_role("button", name="Save as a zip").click()
    saving.value.save_as(saved := tmp_path / "corrections.zip")
    assert zipfile.ZipFile(saved).namelist() == ["9_0.txt"]
    press(page, "Remove the chosen one")
    expect(part(page, "answer")).to_contain_text("7")
    other.locator("input[type=file]").set_input_files(saved)
    expect(part(other, "answer")).to_contain_text("9")


def test_uploads_are_read_and_bad_ones_get_a_message(visit):
    page = visit("/digits?k=7")
    draw(page, "3")
    page.get_by_role("radio", name="Upload").click()
    six = cv2.polylines(np.zeros((32, 32), np.uint8), [(curves("6")[0] * 0.28 + (7, 2)).astype(np.int32)], False, 1, 2)
    for name, content, expected in [
        ("a.txt", write_bitmap(six).encode(), "6"),
        ("b.jpg", b"Only words", "not a picture"),
        ("c.png", cv2.imencode(".png", cv2.resize(255 * six, (400, 400)))[1].tobytes(), "6"),
        ("d.txt", b"0101", "Line 1 has 4 characters"),
        ("e.png", cv2.imencode(".png", 0 * six)[1].tobytes(), "No writing"),
    ]:
        page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
        expect(part(page, "answer") if expected == "6" else page.get_by_role("alert").first).to_contain_text(expected)
    page.get_by_role("radio", name="Draw").click()
    expect(part(page, "answer")).to_contain_text("3")
    expect(part(page, "neighbours").locator("img")).to_have_count(7)


def test_the_map_and_the_training_digits(visit):
    page = visit("/digits?tab=Map&preset=textbook")
    expect(page.get_by_text("not downloaded")).to_be_visible()
    expect(page.locator(".legend")).to_contain_text("Its neighbours")
    page.get_by_role("tab", name="Training digits").click()
    expect(part(page, "training").locator("img")).to_have_count(24)
