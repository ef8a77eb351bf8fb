"""A chapter in a real JupyterLab."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from pages import ROOT, count_sliders, is_solution, read
from playwright.sync_api import expect

CHAPTER = ROOT / "book" / "prediction" / "03-bottleneck.ipynb"


@pytest.fixture
def lab_address(tmp_path):
    shutil.copy(CHAPTER, tmp_path)
    settings = tmp_path / "settings" / "@jupyterlab" / "notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    private = {
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(tmp_path / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(tmp_path / "workspaces"),
    }
    token = secrets.token_hex()
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--IdentityProvider.token={token}",
    ]
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        *options,
        *offline,
        "--LabApp.expose_app_in_browser=True",
    ]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | private) as server:
        try:
            deadline = time.monotonic() + 90
            while not list(tmp_path.glob("runtime/jpserver-*-open.html")):
                assert time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.2)
            url = json.loads(next(tmp_path.glob("runtime/jpserver-*.json")).read_text())["url"]
            yield f"{url}lab/tree/{CHAPTER.name}?token={token}"
        finally:
            server.terminate()


def test_run_all_then_drag_the_slider(page, lab_address):
    expect.set_options(timeout=120_000)
    page.goto(lab_address)
    expect(page.locator(".jp-StatusBar-Widget")).to_contain_text("Idle")
    # The command's promise is kept when the last cell ends, and is false if one raised.
    assert page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    sliders = page.locator(".widget-vbox")
    expect(sliders).to_have_count(count_sliders(CHAPTER))
    for slider in sliders.all():
        before = slider.locator("img").get_attribute("src")
        slider.locator(".noUi-handle").press("ArrowRight")
        expect(slider.locator("img")).not_to_have_attribute("src", before)
        slider.locator("img").evaluate("image => image.decode()")

    prose = " ".join(page.locator(".jp-MarkdownCell .myst").all_inner_texts())
    assert "Further reading" in prose
    assert not re.search(r":::|```|\{exercise\}|\{solution\}|:class:|\$\$", prose)
    assert page.locator(".katex-error").count() == 0
    cells = read(CHAPTER).cells
    for solution in filter(is_solution, cells):
        phrase = re.search(r"[a-z]+( [a-z]+){5}", solution.source).group()
        public = " ".join(cell.source for cell in cells if not is_solution(cell))
        assert phrase in public or phrase not in prose
