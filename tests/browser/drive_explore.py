"""`blastodds lab` and `explore`, driven in Chromium as a designer would. `make browser` runs this."""

import json
import os
import re
import secrets
import socket
import statistics
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

CELLS = [
    'import blastodds as bo\n\nbench = bo.explore("warstrike.grenade")\nbench',
    'print("handed back:", *(bench.rule.numbers[name].text for name in ("skill", "movement", "reaction")))',
    'bo.explore("burning_terrain.spread", numbers=["map", "turns"], trials=2_000)',
    'bo.odds("2d6", "totl")',
    'found = bo.sweep("warstrike.grenade", {"skill": "1..9"}, trials=10**9, threads=1)',
]
REDRAW = """(menu, choice) => new Promise(done => {
    const start = performance.now();
    document.querySelector("img.widget-image").onload = () => done(performance.now() - start);
    menu.selectedIndex = choice;
    menu.dispatchEvent(new Event("change", {bubbles: true}));
})"""
PATIENCE = 120  # seconds, for a slow machine with nothing compiled yet


@pytest.fixture
def address(tmp_path):
    """Of a JupyterLab on loopback that has its own settings and token, and a folder with the notebooks."""
    folder, settings, token = tmp_path / "notebooks", tmp_path / "jupyter", secrets.token_hex()
    folder.mkdir()
    settings.mkdir()
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)), metadata=kernel)
    nbformat.write(notebook, folder / "try.ipynb")
    offline = {"news_url": None, "check_for_updates_class": "jupyterlab.NeverCheckForUpdate"}
    config = {
        "ServerApp": {"ip": "127.0.0.1", "port_retries": 0},
        "IdentityProvider": {"token": token},
        "LabApp": offline | {"extension_manager": "readonly"},
    }
    (settings / "jupyter_server_config.json").write_text(json.dumps(config))
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    folders = dict.fromkeys(
        ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"], str(settings)
    )
    command = [sys.executable, "-m", "blastodds", "lab", str(folder), "--no-browser", f"--port={port}", "--allow-root"]
    log = tmp_path / "lab.log"
    with log.open("w") as file, subprocess.Popen(command, env=os.environ | folders, stdout=file, stderr=file) as server:
        try:
            give_up = time.monotonic() + PATIENCE
            while "is running at" not in log.read_text():
                assert server.poll() is None and time.monotonic() < give_up, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/lab/tree/{{}}?token={token}"
        finally:
            server.terminate()


@pytest.fixture
def page(browser):
    expect.set_options(timeout=1000 * PATIENCE)
    with browser.new_context(viewport={"width": 1500, "height": 1100}) as context:
        yield context.new_page()


def run_cell(page, number):
    page.locator(".jp-Notebook:visible .jp-CodeCell .cm-content").nth(number).focus()
    page.keyboard.press("Control+Enter")


def unfolded(page, name):
    """A number's drop-down, with its group opened."""
    menu = page.get_by_label(name, exact=True)
    if not menu.is_visible():
        page.locator(".jupyter-widget-Collapse").filter(has=menu).locator(".jupyter-widget-Collapse-header").click()
    return menu


def test_explore_follows_its_controls_and_hands_back_the_variant(address, page, shots):
    page.goto(address.format("try.ipynb"))
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
    run_cell(page, 0)
    chart, output = page.locator("img.widget-image"), page.locator(".jp-OutputArea-output .widget-hbox").first
    expect(chart).to_be_visible()
    first = chart.get_attribute("src")

    skill = page.locator(".widget-slider").filter(has=page.get_by_text("Thrower's BS", exact=True))
    track = skill.locator(".noUi-target").bounding_box()
    page.mouse.click(track["x"] + 0.8 * track["width"], track["y"] + track["height"] / 2)
    expect(output).to_contain_text("rule.using(skill=8)")
    expect(chart).not_to_have_attribute("src", first)
    assert chart.evaluate("image => image.decode().then(() => image.naturalWidth)") > 300

    expect(output).to_contain_text(re.compile(r"Guesses: \d+ numbers, 1 changed"))
    unfolded(page, "Thrower's move").select_option(label="double")
    expect(page.get_by_role("alert").filter(has_text="the range is 4 in")).to_be_visible()
    expect(chart).to_be_hidden()
    page.screenshot(path=shots / "explore-forbidden.png")

    unfolded(page, "Thrower's move").select_option(label="advanced")
    unfolded(page, "Enemy's reaction").select_option(label="dive")
    expect(output).to_contain_text("reaction='dive'")
    expect(output).not_to_contain_text("the range is")
    run_cell(page, 1)
    expect(page.get_by_text("handed back: 8 advanced dive")).to_be_visible()
    page.screenshot(path=shots / "explore.png")


def test_a_map_a_mistake_and_a_wait(address, page, shots):
    page.goto(address.format("try.ipynb"))
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
    cells = page.locator(".jp-Notebook:visible .jp-CodeCell")
    cells.first.locator(".cm-content").fill("import blastodds as bo")
    run_cell(page, 0)
    for number, sign in (2, "img.widget-image"), (3, ".jp-OutputArea-output"):
        run_cell(page, number)
        expect(cells.nth(number).locator(sign)).to_be_visible()
    run_cell(page, 4)
    expect(cells.nth(4).locator("progress")).to_be_visible()
    assert page.locator(".blastodds-map textarea").evaluate("box => box.scrollHeight <= box.clientHeight")
    assert len(cells.nth(3).locator(".jp-OutputArea-output").inner_text().strip().splitlines()) == 2
    expect(cells.nth(4).locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
    page.screenshot(path=shots / "notebook.png")


def test_time_a_redraw(address, page, capsys):
    """From a choice in a drop-down to the new chart on the page. It is printed, as no test fails on a time."""
    page.goto(address.format("try.ipynb"))
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
    run_cell(page, 0)
    expect(page.locator("img.widget-image")).to_be_visible()
    menu = unfolded(page, "Enemy's reaction")
    times = [menu.evaluate(REDRAW, choice) for choice in [1, 2, 3, 0] * 4][4:]  # the first round may compile
    expect(page.locator(".jp-OutputArea-output .widget-hbox").first).not_to_contain_text("rule.using")
    with capsys.disabled():
        print(f"\nA redraw takes {statistics.median(times):.0f} ms (from {min(times):.0f} to {max(times):.0f}).")


def test_the_tour_reads_well_before_it_is_run(address, page, shots):
    page.goto(address.format("1_tour.ipynb"))
    expect(page.get_by_role("heading", name="A ten-minute tour")).to_be_visible()
    expect(page.locator(".jp-OutputArea table").first).to_be_visible()
    page.screenshot(path=shots / "tour.png")
