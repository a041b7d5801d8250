"""The panel in Notebook 7, in Voila, and in a JupyterLab that is set up otherwise."""

from contextlib import closing
from importlib.util import find_spec

import pandas as pd
from lab_driver import LivePanel
from panel_checks import MAGIC, assert_equals_a_fresh_run, download, export, grab, picture

from waiting import assert_soon

FIRST_CELL = "%load_ext assoc_magic\n" + MAGIC
# An export only reports progress until it is stopped.
HOLD_EXPORTS = """
import time
from assoc_magic import Result
from assoc_magic.runtime.jobs import checkpoint

def held(*args):
    while True:
        checkpoint("Writing", 0.5)
        time.sleep(0.01)
Result.export = held
"""
STOP_BUTTON = "[data-command='notebook:interrupt-kernel']"
USE_SUBSHELLS = """
jupyterapp.shell.currentWidget.sessionContext.session.kernel.commsOverSubshells = 'perCommTarget'
"""


def assert_slides(panel, baskets):
    old_picture = picture(panel)
    grab(panel, "support")(-30)
    panel.page.mouse.up()
    assert_soon(lambda: panel.thresholds()[0] < 40)
    assert_equals_a_fresh_run(panel, baskets)
    assert_soon(lambda: picture(panel) != old_picture)


def assert_opens_a_rule(panel):
    panel.part("tr[data-ask]").first.click()
    assert "chips" in panel.text(".am-detail")


def test_in_notebook_7_with_subshells(lab, baskets, unavailable):
    if find_spec("notebook") is None:
        unavailable("notebook is not installed")
    with closing(lab.notebook(app="notebook")) as notebook:
        notebook.page.evaluate(USE_SUBSHELLS)
        panel = LivePanel(notebook.run(FIRST_CELL, index=0))
        assert_slides(panel, baskets)
        assert_opens_a_rule(panel)
        assert panel.cell.locator(".am-saved").is_hidden()

        notebook.printed(HOLD_EXPORTS)
        for stop in (panel.part(".am-stop"), notebook.page.locator(STOP_BUTTON).first):
            export(panel, "endless.csv").click()
            assert_soon(lambda: "50%" in panel.text(".am-export-note"))
            stop.click()
            assert_soon(lambda: "Nothing was written" in panel.text(".am-export-note"))


def test_a_visitor_in_voila_can_download_but_replace_nothing(lab, baskets, unavailable):
    if find_spec("voila") is None:
        unavailable("voila is not installed")
    (lab.folder / "owners.csv").write_text("mine")
    with closing(lab.dashboard(FIRST_CELL)) as page:
        panel = LivePanel(page.locator("body"))
        assert_slides(panel, baskets)
        assert_opens_a_rule(panel)
        assert panel.part(".am-status .am-problem").count() == 0
        assert page.locator(".am-saved").is_hidden()
        for name, words in [("../outside.json", "outside the"), ("owners.csv", "exists")]:
            export(panel, name).click()
            assert_soon(lambda words=words: words in panel.text(".am-export-note"))
            assert panel.part(".am-replace").is_hidden()
        assert f"{len(pd.read_csv(download(panel).path())):,} rules" == panel.text(".am-n-rules")
    assert (lab.folder / "owners.csv").read_text() == "mine"
    assert not (lab.folder.parent / "outside.json").exists()


def test_without_anywidget_it_works_and_says_when_saving_cannot_follow(lab, baskets):
    with closing(lab.notebook(without="anywidget")) as notebook:
        panel = LivePanel(notebook.run(FIRST_CELL, index=0), scripted=False)
        assert_slides(panel, baskets)
        assert panel.part(".am-download").is_hidden()
        assert not {"error", "failed"} & set(panel.cell.inner_text().lower().split())
        notebook.reload()
        panel = LivePanel(notebook.cell(0), scripted=False)
        panel.part(".am-more").click()
        panel.type("exclude", "chips")
        assert_equals_a_fresh_run(panel, baskets, exclude="chips")
        assert "no longer keeps what you change" in panel.text(".am-status")
