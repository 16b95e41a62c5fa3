import io
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.rig import settle

IMAGE = "![x](http://127.0.0.1:9/x)"


def upload(page, name, content, uploader=0):
    content = content.encode() if isinstance(content, str) else content
    files = [{"name": name, "mimeType": "application/octet-stream", "buffer": content}]
    page.locator("input[type=file]").nth(uploader).set_input_files(files)
    settle(page, 800)


def shown(page, what):
    return page.locator(f"[data-knn={what}]").first


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).first.click()
    return started.value.path()


def take_home(page, *arguments):
    run = [sys.executable, download(page, "Take it home"), *arguments]
    lines = subprocess.run(run, capture_output=True, text=True, check=True).stdout.splitlines()
    return {name: float(value) for name, value in (line.split(": ") for line in lines)}


def awkward_table():
    random = np.random.default_rng(0)
    size = random.normal(size=200).round(3)
    frame = pd.DataFrame({"id": range(200), IMAGE: size, 'it\'s "b"': random.choice(["<b>u</b>", "v"], 200)})
    frame["class"] = np.where(size + random.normal(size=200) / 2 > 0, "=1+1", "None")
    frame.loc[:2, "class"] = ""
    return frame


def test_a_table_from_upload_to_script(visit, tmp_path):
    page, frame, requests = visit("/your-data"), awkward_table(), []
    page.on("request", lambda request: requests.append(request.url))
    expect(page.get_by_text("iris.csv: 150 labelled rows")).to_be_visible()
    frame.to_csv(tmp_path / "mine.csv", index=False, sep=";", decimal=",")
    upload(page, "mine.csv", (tmp_path / "mine.csv").read_bytes())
    expect(page.get_by_text("mine.csv: 197 labelled rows")).to_be_visible()
    expect(page.get_by_text('Left out (an identifier): "id"')).to_be_visible()
    expect(shown(page, "neighbours")).to_contain_text(IMAGE)
    expect(shown(page, "score")).to_have_text(f"{take_home(page, tmp_path / 'mine.csv')['accuracy']:.1%}")

    for value, answer in ("3", "=1+1"), ("-3", "None"):
        page.get_by_test_id("stNumberInputField").first.fill(value)
        page.keyboard.press("Enter")
        expect(shown(page, "answer")).to_contain_text(answer)

    assert pd.read_csv(download(page, "Download the predictions"))["input"].tolist() == [1, 2, 3]
    upload(page, "new.csv", pd.DataFrame({'it\'s "b"': "v", IMAGE: [3, -3]}).to_csv(index=False), uploader=1)
    answers = pd.read_csv(download(page, "Download the predictions"), keep_default_na=False)
    assert answers["prediction"].tolist() == ["'=1+1", "None"]

    press(page, "Columns", "tab")
    expect(shown(page, "importance").locator(".knn-bars > div").first).to_have_text(IMAGE)
    press(page, "Labels", "tab")
    expect(page.get_by_text("but its neighbours say")).to_be_visible()
    press(page, "Best settings", "tab")
    press(page, "Find the best settings")
    promised = page.get_by_text("an accuracy of").inner_text().split()[-1]
    press(page, "Use these settings")
    expect(shown(page, "score")).to_have_text(promised)
    assert not [url for url in requests if ":9/" in url]
    expect(visit("/your-data").get_by_text("iris.csv: 150 labelled rows")).to_be_visible()


def test_a_pasted_regression_after_a_broken_paste(visit):
    page, random = visit("/your-data?source=Paste&k=4"), np.random.default_rng(0)
    frame = pd.DataFrame({"area": random.integers(30, 200, 120), "sold": pd.date_range("2024-01-01", periods=120)})
    frame["price"] = 3 * frame["area"] + random.normal(size=120).round(2)

    def paste(content):
        page.get_by_role("textbox", name="Cells from a spreadsheet").fill(content)
        page.keyboard.press("Control+Enter")
        settle(page)

    paste("a,b\n1,x\n2,y,z\n3,x\n")
    expect(page.get_by_text("has 3 cells where the others have 2")).to_be_visible()
    paste(frame.to_csv(index=False, sep="\t"))
    expect(page.get_by_text("The mean, weighted by 1/distance, of the 4 nearest values")).to_be_visible()
    page.get_by_role("spinbutton", name="year").first.press("ArrowUp")
    page.get_by_role("heading", name="Your data").click()
    expect(page.get_by_text("price, for your row")).to_be_visible()
    result = take_home(page, download(page, "Save the table"))
    assert result["R2"] > 0.95
    expect(shown(page, "score")).to_have_text(f"{result['mean absolute error']:.4g}")
    expect(page.get_by_text(f"R² is {result['R2']:.3f}")).to_be_visible()
    press(page, "Labels", "tab")
    expect(page.locator(".scatterlayer .point")).to_have_count(24)


def test_a_zip_of_pictures(visit, tmp_path, pattern):
    with zipfile.ZipFile(tmp_path / "patterns.zip", "w") as archive:
        for seed in range(40):
            kind = ("stripes", "spots")[seed % 2]
            archive.writestr(f"patterns/{kind}/{seed}.png", pattern(kind, seed))
        archive.writestr("patterns/spots/broken.jpg", b"not a picture")
        archive.writestr("__MACOSX/patterns/._1.png", b"")
    page = visit("/your-data")
    upload(page, "patterns.zip", (tmp_path / "patterns.zip").read_bytes())
    expect(page.get_by_text("Your 40 pictures")).to_be_visible(timeout=120_000)
    expect(page.get_by_text("Skipped patterns/spots/broken.jpg")).to_be_visible()
    accuracy = take_home(page, tmp_path / "patterns.zip")["accuracy"]
    assert accuracy > 0.8
    expect(shown(page, "score")).to_have_text(f"{accuracy:.1%}")
    upload(page, "new.png", pattern("stripes", 99), uploader=1)
    expect(page.get_by_text("The answer for new.png")).to_be_visible()
    expect(shown(page, "answer")).to_contain_text("stripes")
    expect(shown(page, "neighbours").locator("img").first).to_be_visible()


def test_a_long_fit_can_be_stopped(visit, pattern):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for seed in range(400):
            archive.writestr(f"{'ab'[seed % 2]}.{seed}.png", pattern("spots", seed))
    page = visit("/your-data")
    page.locator("input[type=file]").first.set_input_files(
        [{"name": "many.zip", "mimeType": "application/zip", "buffer": content.getvalue()}]
    )
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Start again")).to_be_visible()
    expect(page.locator("[data-knn=score]")).to_have_count(0)


def test_the_header_the_label_and_the_columns_can_be_changed(visit):
    page = visit("/your-data")
    upload(page, "points.csv", "x,y,class\n" + "".join(f"{n % 7}.5,{n % 5}.25,{'AB'[n % 7 > 3]}\n" for n in range(60)))
    expect(page.get_by_text("class, for row")).to_be_visible()
    expect(page.get_by_text('"x" gives "class" away')).to_be_visible()
    press(page, "Header and columns")
    page.get_by_role("combobox", name="Leave out").fill("x")
    page.get_by_role("option", name="x", exact=True).click()
    expect(page.get_by_text('Left out (by choice): "x"')).to_be_visible()
    page.get_by_role("spinbutton", name="Header row").fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_text("61 rows and 3 columns, with no header")).to_be_visible()
    settle(page)
    page.get_by_role("heading", name="Your data").click()
    page.get_by_role("combobox", name="Predict").fill("column 1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Mean absolute error on 12 held-out")).to_be_visible()
