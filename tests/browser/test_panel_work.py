"""Work on a panel is never lost or misreported: saving, exporting, and a kernel that is away."""

import re

import pandas as pd
import pytest
from lab_driver import LivePanel
from panel_checks import (
    MAGIC,
    another_cell_running,
    assert_equals_a_fresh_run,
    assert_no_errors,
    export,
)

import assoc_magic as am
from waiting import assert_soon

HAN = """%%fpgrowth -s 2 --explain --order I2,I1,I3,I4,I5 --panel
I1, I2, I5
I2, I4
I2, I3
I1, I2, I4
I1, I3
"""


@pytest.fixture
def panel(notebook, baskets):
    yield LivePanel(notebook.run(MAGIC, index=1))
    assert_no_errors(notebook)


def still_with(panel, text):
    still = panel.cell.locator(".am-saved").filter(has_text=text)
    still.wait_for(state="attached")
    return still


def test_a_double_click_on_export_replaces_nothing(lab, panel):
    path = lab.folder / "mine.csv"
    path.write_text("mine")
    export(panel, "mine.csv").dblclick()
    panel.part(".am-replace").wait_for()
    panel.settle()
    assert path.read_text() == "mine"
    panel.part(".am-replace").click()
    assert_soon(lambda: panel.text(".am-export-note") == "Wrote mine.csv.")
    assert f"{len(pd.read_csv(path)):,} rules" == panel.text(".am-n-rules")


def test_old_messages_go_when_the_settings_change(panel):
    export(panel, "new.csv").click()
    assert_soon(lambda: "Wrote new.csv" in panel.text(".am-export-note"))
    panel.type("confidence", "lots")
    assert_soon(lambda: "cannot be 'lots'" in panel.text(".am-status"))
    panel.type("support", "50")
    assert_soon(lambda: not re.search("Wrote|cannot", panel.root.inner_text()))


def test_while_another_cell_runs(lab, notebook, panel, baskets):
    path = lab.folder / "busy.csv"
    path.write_text("mine")
    panel.part(".am-more").click()
    choices = panel.part(".am-exclude label:has(input)")
    choices.first.wait_for()
    clicked = [choices.nth(row).inner_text() for row in (4, 1)]
    with another_cell_running(notebook):
        export(panel, "busy.csv").dblclick()
        for row in (4, 1):
            choices.nth(row).click()
        panel.handle("support").press("ArrowLeft")
        panel.part(".am-waiting").wait_for()
        assert panel.part(".am-counts").evaluate("part => getComputedStyle(part).opacity") != "1"
    assert_soon(lambda: panel.thresholds()[0] < 40)
    assert_equals_a_fresh_run(panel, baskets, exclude=clicked)
    panel.part(".am-waiting").wait_for(state="hidden")
    assert path.read_text() == "mine"


def test_the_line_and_the_still_copy_have_the_steps_and_the_search(notebook):
    from nbconvert import HTMLExporter

    panel = LivePanel(notebook.run(HAN, index=1))
    panel.page.context.grant_permissions(["clipboard-read"])
    panel.part(".am-line button").click()
    line = "%%fpgrowth -s 2 --explain --order I2,I1,I3,I4,I5"
    assert_soon(lambda: panel.page.evaluate("navigator.clipboard.readText()") == line)
    panel.open("Rules")
    panel.part(".am-search input").fill("i4")
    panel.open("Steps")
    panel.part(".am-next").click()
    assert_soon(still_with(panel, "Second scan").is_hidden)
    notebook.command("docmanager:save")
    html, _ = HTMLExporter().from_filename(notebook.path)
    assert "Second scan" in html
    assert "1–2 of 2 that match “i4”" in html
    assert re.search(r"<img[^>]*data:image/png", html)
    assert "Live panel" not in html


def test_the_saved_copy_follows_a_reload_and_stands_in_after_a_restart(notebook, panel, baskets):
    panel.type("support", "25")
    still_with(panel, "-s 25 ")
    notebook.reload()
    panel = LivePanel(notebook.cell(1))
    panel.type("support", "30")
    still = still_with(panel, "-s 30 ")
    assert "reloaded" not in panel.text(".am-status")
    notebook.command("docmanager:save")
    assert f"<b>{am.fpgrowth(baskets, 30).n_rules:,}</b> rules" in notebook.path.read_text()

    notebook.restart_kernel()
    still.wait_for(state="visible")
    assert panel.root.is_hidden()
    notebook.reload()
    still.wait_for(state="visible")
    outputs = panel.cell.locator(".jp-OutputArea")
    assert_soon(lambda: "model not found" in outputs.text_content())
    assert "model not found" not in outputs.inner_text()
    notebook.errors.clear()  # ipywidgets' own, for the model that it could not find
    notebook.run("%load_ext assoc_magic", index=0)
