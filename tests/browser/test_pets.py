import csv
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from benchmarks.rig import serve, settle


def part(page, name):
    return page.locator(f'[data-knn="{name}"]')


def upload(page, *files):
    page.locator("input[type=file]").set_input_files(files)


def open_tab(page, title):
    page.get_by_role("tab", name=title).click()
    settle(page)


def neighbours(page):
    return part(page, "neighbours").locator(".knn-card")


def test_it_opens_offline_on_a_held_out_card_with_its_histogram(visit):
    page = visit("/pets?k=7")
    expect(part(page, "photo")).to_contain_text("held out of training")
    expect(part(page, "histogram").locator(".knn-columns > div")).to_have_count(3 * 5)
    expect(neighbours(page)).to_have_count(7)
    expect(part(page, "encoder")).to_have_count(3)
    expect(part(page, "encoder").last).to_contain_text("of 2,000 held-out photos")
    first = part(page, "photo").inner_text()
    page.get_by_role("button", name="Another example").click()
    expect(part(page, "photo")).not_to_have_text(first, use_inner_text=True)
    expect(page).to_have_url(re.compile("example=1"))


def test_the_textbook_preset_and_the_vocabulary(visit):
    page = visit("/pets?preset=textbook&words=20")
    expect(neighbours(page)).to_have_count(10)
    expect(part(page, "histogram").locator(".knn-columns > div")).to_have_count(3 * 20)
    assert float(part(page, "score").inner_text().rstrip("%")) < 70


def test_an_upload_is_answered_and_explained_and_nobody_else_sees_it(visit, shared):
    page = visit("/pets")
    upload(page, shared / "uploads/Abyssinian_228.jpg")
    expect(part(page, "photo")).to_contain_text("Abyssinian_228.jpg")
    expect(part(page, "answer")).to_contain_text("cat")
    expect(part(page, "breeds")).to_contain_text("Abyssinian")
    expect(part(page, "encoder").last).to_contain_text("Not downloaded yet")
    open_tab(page, "Textbook words")
    expect(part(page, "keypoints").get_by_alt_text(re.compile(r"\d+ SIFT keypoints"))).to_be_visible()
    expect(page.locator(".js-plotly-plot .trace")).to_have_count(2)
    open_tab(page, "Visual words")
    expect(part(page, "heat").locator("img")).to_be_visible()
    expect(part(page, "patches").locator("img").first).to_be_visible()
    expect(part(visit("/pets"), "photo")).to_contain_text("held out of training")


def test_a_batch_survives_bad_files_and_downloads_as_csv(visit, shared, tmp_path):
    (tmp_path / "![x](y) notes.jpg").write_text("not a picture")
    Image.new("RGB", (40, 40), "teal").save(tmp_path / "flat.png")
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (3, 70_000), np.uint8)).save(tmp_path / "long.png")
    (tmp_path / "=1+1.jpg").write_bytes((shared / "uploads/boxer_98.jpg").read_bytes())
    page = visit("/pets")
    upload(page, shared / "uploads/Abyssinian_228.jpg", *sorted(tmp_path.iterdir()))
    expect(part(page, "uploads").get_by_role("button")).to_have_count(3)
    expect(page.get_by_role("alert")).to_contain_text("![x](y) notes.jpg: The file is not a picture")
    expect(page.get_by_role("alert")).to_contain_text("flat.png: No texture found")
    settle(page)
    part(page, "uploads").get_by_role("button", name="=1+1.jpg").click()
    expect(part(page, "photo")).to_contain_text("=1+1.jpg")
    expect(part(page, "answer")).to_contain_text("dog")
    settle(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download CSV").click()
    rows = {row["input"]: row for row in csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines())}
    assert [rows[name]["prediction"] for name in ("Abyssinian_228.jpg", "'=1+1.jpg", "flat.png")] == ["cat", "dog", ""]
    assert rows["flat.png"]["skipped"].startswith("No texture found")


def test_a_photo_from_the_camera_is_answered(visit, shared):
    page = visit("/pets")
    # Stand in for the camera with a canvas of stripes.
    page.evaluate("""() => {
        const canvas = Object.assign(document.createElement('canvas'), { width: 640, height: 480 })
        const pen = canvas.getContext('2d')
        setInterval(() => { pen.fillStyle = 'tan'; for (let x = 0; x < 640; x += 40) pen.fillRect(x, 0, 20, x) }, 50)
        navigator.mediaDevices.getUserMedia = async () => canvas.captureStream()
    }""")
    page.get_by_text("Camera", exact=True).click()
    page.wait_for_function("document.querySelector('video')?.readyState === 4")
    page.get_by_role("button", name="Take Photo").click()
    expect(part(page, "photo")).to_contain_text("camera-input")


def test_it_fits_a_phone(visit):
    page = visit("/pets", phone=True)
    expect(neighbours(page)).to_have_count(15)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_with_the_downloads_neighbours_are_photos_and_a_van_is_no_pet(visit, shared, weights):
    with serve(env={"KNN_LAB_DATA": str(shared)}) as server:
        page = visit(f"{server.url}/pets?features=pretrained&tab=Training photos")
        expect(neighbours(page).locator("img")).to_have_count(15)
        expect(part(page, "training").locator("img")).to_have_count(24)
        upload(page, next((shared / "not-pets").glob("*police_van*")))
        expect(part(page, "unfamiliar")).to_have_text("Unlike anything I know")
