"""What all pages share, in a real browser."""

import base64
import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.rig import serve, settle
from knn_ui.tour import steps

PATHS = ["/", "/movies", "/dating", "/digits", "/pets", "/playground", "/your-data"]


def part(page, name):
    return page.locator(f'[data-knn="{name}"]').first


def upload(page, content, name="table.csv"):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    settle(page)


def test_a_deep_link_works_on_a_cold_server(visit, shared):
    with serve(env={"KNN_LAB_DATA": str(shared)}) as cold:
        page = visit(f"{cold.url}/dating?preset=textbook&k=3")
        expect(part(page, "score")).to_have_text("95.0%")
        expect(page.get_by_role("link", name="Your data")).to_be_visible()
        expect(page.get_by_text("Deploy")).to_have_count(0)
        page.close()


def test_a_slider_changes_the_vote_and_the_link(visit):
    page = visit("/dating")
    page.get_by_role("slider", name="Neighbours, k").press("ArrowRight")
    expect(part(page, "vote")).to_contain_text("of 10")
    expect(part(page, "neighbours").locator("tbody tr")).to_have_count(10)
    expect(page).to_have_url(re.compile(r"/dating\?k=10$"))
    page.get_by_role("link", name="Movies").click()
    expect(part(page, "vote")).to_contain_text("of 3")
    page.get_by_role("link", name="Dating").click()
    expect(part(page, "vote")).to_contain_text("of 10")


def test_a_confusion_cell_leads_to_its_items(visit):
    page = visit("/dating?tab=Mistakes")
    cell = page.locator(".knn-matrix button").first
    count = cell.inner_text()
    cell.click()
    expect(page.get_by_text(re.compile(f"{count} × .*didntLike, answered .*didntLike"))).to_be_visible()
    settle(page)
    card = page.locator(".knn-grid button").nth(2)
    name = card.locator("b").inner_text()
    card.click()
    expect(page.get_by_text(f"The answer for {name}")).to_be_visible()


def test_the_suggested_k_can_be_taken(visit):
    page = visit("/dating?tab=Choose+k&k=50")
    button = page.get_by_role("button", name=re.compile("Use k = "))
    k = button.inner_text().split()[-1]
    button.click()
    expect(part(page, "vote")).to_contain_text(f"of {k}")


def test_an_uploaded_dating_table_outlives_a_change_of_page(visit, shared):
    page = visit("/dating?preset=textbook&tab=Data")
    upload(page, (shared / "book/datingTestSet2.txt").read_bytes())
    expect(part(page, "score")).to_have_text("96.0%")
    page.get_by_role("link", name="Home").click()
    expect(page.get_by_text("Take the tour")).to_be_visible()
    page.get_by_role("link", name="Dating").first.click()
    expect(page.get_by_text("Your 1,000 uploaded rows")).to_be_visible()
    expect(visit("/dating?preset=textbook").get_by_text("Simulated data")).to_be_visible()


def test_names_in_a_bad_upload_stay_text(visit):
    page = visit("/dating?tab=Data")
    name = "![x](y) www.a.example a@b.example :smile: :red[z] $1$ <b> -- a <= b.csv"
    upload(page, b"miles,verdict\n1,a\n2,b\n", name)
    alert = page.get_by_role("alert").filter(has_text="has no column")
    assert name in alert.inner_text().replace("\u2060", "")
    expect(alert.locator("a, img")).to_have_count(0)
    expect(part(page, "answer")).to_be_visible()


def test_a_failed_download_leaves_the_page_working(visit, tmp_path):
    (tmp_path / "file").touch()
    with serve(env={"KNN_LAB_DATA": str(tmp_path / "file")}) as stuck:
        page = visit(f"{stuck.url}/dating?tab=Data")
        page.get_by_role("button", name="Download Helen's").click()
        expect(page.get_by_text("Can't save to")).to_be_visible()
        expect(part(page, "answer")).to_be_visible()
        page.close()


def test_a_shared_link_and_its_code_reproduce_the_view(visit):
    page = visit("/dating?k=17&metric=manhattan&miles=41000")
    page.get_by_role("button", name="Share").click()
    code = page.get_by_alt_text("QR code of the link").get_attribute("src")
    pixels = cv2.imdecode(np.frombuffer(base64.b64decode(code.split(",")[1]), np.uint8), cv2.IMREAD_GRAYSCALE)
    link = cv2.QRCodeDetector().detectAndDecode(pixels)[0]
    expect(page.get_by_label("Link to this view")).to_have_value(link)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert part(visit(link), "neighbours").inner_text() == part(page, "neighbours").inner_text()


@pytest.mark.parametrize("path", PATHS)
def test_a_page_fits_a_phone(visit, path):
    page = visit(path, phone=True, color_scheme="dark")
    expect(page.get_by_role("button", name="Share")).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_the_whole_tour(visit):
    page, tour = visit("/"), steps.read()
    page.get_by_role("link", name="Take the tour").click()
    banner = page.locator(".st-key-tour")
    for number, step in enumerate(tour, 1):
        expect(banner).to_contain_text(f"Step {number} of {len(tour)}")
        settle(page)
        expect(banner.get_by_test_id("stAlert")).to_have_count(0)
        banner.get_by_role("link", name="show the answer").click()
        answer = banner.get_by_test_id("stAlertContentSuccess")
        expect(answer).to_be_visible()
        settle(page)
        expect(
            page.locator('[data-testid="stAlertContentError"], [data-testid="stAlertContentWarning"]')
        ).to_have_count(0)
        # What the answer quotes is what the page itself shows.
        said, below = answer.inner_text(), page.locator("[data-knn], div.legend").all_inner_texts()
        if "{then.answer}" in step.answer:
            assert part(page, "answer").inner_text().split()[-1] in said
        if step.answer.count("{then.") and "%}" in step.answer:
            assert any(figure in " ".join(below) for figure in re.findall(r"\d+\.\d%", said))
        banner.get_by_role("link", name="Next" if number < len(tour) else "your own data").click()
    expect(page).to_have_url(re.compile("/your-data$"))
