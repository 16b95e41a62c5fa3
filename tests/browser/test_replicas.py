"""The documented proxy in front of two replicas."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from benchmarks.rig import ROOT, free_port, serve


def test_uploads_work_on_both_replicas_behind_nginx(visit, server, shared, tmp_path):
    if not shutil.which("nginx"):
        pytest.skip("needs nginx on PATH")
    with serve(env={"KNN_LAB_DATA": str(shared)}) as second:
        port, site = free_port(), (ROOT / "docs/nginx.conf").read_text()
        for written, used in {"127.0.0.1:8501": server[7:], "127.0.0.1:8502": second.url[7:]}.items():
            site = site.replace(written, used)
        site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
        folders = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        start = "daemon off; master_process off; pid pid; error_log stderr; events {}"
        (tmp_path / "nginx.conf").write_text(f"{start} http {{ access_log off; {folders}\n{site} }}")
        proxy = subprocess.Popen(["nginx", "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"])
        try:
            visit("/")  # Time enough for nginx to listen.
            replicas = set()  # Only one of them has Helen's real rows.
            for _ in range(20):
                page = visit(f"http://127.0.0.1:{port}/dating?tab=Data")
                replicas.add(page.get_by_text("Simulated data").count())
                page.locator("input[type=file]").set_input_files(shared / "book/datingTestSet2.txt")
                expect(page.get_by_text("Your 1,000 uploaded rows")).to_be_visible()
                page.close()
                if len(replicas) == 2:
                    break
            assert replicas == {0, 1}
        finally:
            proxy.kill()
            proxy.wait()
