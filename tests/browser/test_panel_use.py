"""The panel in a real JupyterLab: what the page shows must equal a fresh run."""

import json
import re

import pandas as pd
import pytest
from lab_driver import LivePanel
from panel_checks import MAGIC, assert_equals_a_fresh_run, assert_no_errors, download, grab, picture

from waiting import assert_soon

# Searches only report progress until the gate opens, so that a test can act in the meantime.
HOLD_SEARCHES = """
import threading
from assoc_magic.analysis import miner
from assoc_magic.runtime.jobs import checkpoint

gate, search = threading.Event(), miner.anchored_itemsets
def held(*args):
    while not gate.wait(0.01):
        checkpoint("Mining", 0.5)
    return search(*args)
miner.anchored_itemsets = held
"""
RELEASE_SEARCHES = "gate.set(); miner.anchored_itemsets = search"
A_SPOT = """
probe = panel._explorer.screen.plot.probe
print(next([x / 50, y / 50] for x in range(50) for y in range(50)
           if all(probe(x / 50 + d, y / 50 + d) for d in (-0.002, 0.002))))
"""
CENSUS = """
import gc, threading, ipywidgets, matplotlib.figure
gc.collect()
things = gc.get_objects()
print(
    sum(issubclass(type(w), ipywidgets.Widget) and w.comm is not None for w in things),
    sum(type(f) is matplotlib.figure.Figure for f in things),
    sum(thread.name == "assoc-panel" for thread in threading.enumerate()),
)
del things
"""


@pytest.fixture
def panel(notebook, baskets):
    panel = LivePanel(notebook.run(MAGIC, index=1))
    panel.open("Rules")
    yield panel
    assert_no_errors(notebook)


def test_a_slider_updates_the_page_while_dragged(panel, baskets):
    for name, pixels in [("support", -30), ("confidence", 40)]:
        before, old_picture = panel.thresholds(), picture(panel)
        table_top = panel.part(".am-page").bounding_box()["y"]
        grab(panel, name)(pixels)
        assert_soon(lambda old=before: panel.thresholds() != old)
        assert_equals_a_fresh_run(panel, baskets)
        assert_soon(lambda old=old_picture: picture(panel) != old)
        panel.page.mouse.up()
        assert panel.part(".am-page").bounding_box()["y"] == table_top
    assert panel.cell.locator("img:visible").count() == 1


def test_a_quick_sweep_of_50_positions(panel, baskets):
    drag = grab(panel, "support")
    drag(-30)
    assert_soon(lambda: panel.thresholds() < (40,))
    assert_equals_a_fresh_run(panel, baskets)
    reached_slowly = panel.thresholds()
    for step in range(50):
        drag((step * 37) % 200 - 50)
    drag(-30)
    assert_soon(lambda: panel.thresholds() == reached_slowly)
    assert_equals_a_fresh_run(panel, baskets)
    panel.page.mouse.up()
    assert panel.thresholds() == reached_slowly


def test_arrow_keys_and_typed_values(panel, baskets):
    panel.type("support", "12")
    panel.type("confidence", "2/3")
    assert_equals_a_fresh_run(panel, baskets)
    assert panel.thresholds() == (12, "2/3")
    panel.handle("support").press("ArrowRight")
    panel.handle("confidence").press("ArrowLeft")
    assert_soon(lambda: panel.thresholds() == (13, "0.66"))
    assert_equals_a_fresh_run(panel, baskets)
    for typed, beyond_the_range in [("1,000", 1000), ("1450", 1450)]:
        panel.type("support", typed)
        assert_equals_a_fresh_run(panel, baskets)
        assert panel.thresholds()[0] == beyond_the_range


def test_another_cell_runs_while_mining(notebook, panel, baskets):
    notebook.printed(HOLD_SEARCHES)
    try:
        panel.type("support", "15")
        panel.part(".am-busy progress").wait_for()
        output = notebook.run("print(6 * 7)", index=2).locator(".jp-OutputArea-output")
        assert_soon(lambda: output.inner_text().strip() == "42")
        assert_soon(lambda: "Mining" in panel.part(".am-busy").inner_text())
    finally:
        notebook.printed(RELEASE_SEARCHES)
    assert_equals_a_fresh_run(panel, baskets)
    assert output.count() == 1


def test_past_the_limit_and_back(panel, baskets):
    panel.type("support", "1")
    assert_soon(lambda: "more than 30,000 itemsets" in panel.part(".am-status").inner_text())
    panel.settle()
    assert panel.part(".am-rules").count() == 0
    grab(panel, "support")(150)
    panel.page.mouse.up()
    assert_equals_a_fresh_run(panel, baskets)
    assert panel.part(".am-problem").count() == 0


def test_search_and_a_click_on_a_row_keep_names_as_typed(panel):
    unfiltered = panel.text(".am-position")
    panel.part(".am-search input").fill("5_off，<script>")
    assert_soon(lambda: panel.text(".am-position") != unfiltered)
    panel.settle()
    left, right = panel.rules()[-1]
    panel.part("tr[data-ask]").last.click()
    assert panel.text(".am-detail").startswith(f"A = {{{left}}} → B = {{{right}}}")
    assert {"$5_off_$20", "<script>"} <= {*left.split(", "), *right.split(", ")}
    assert panel.cell.locator("mjx-container, script").count() == 0


def test_a_pattern_excludes_what_it_previews(panel, baskets):
    panel.part(".am-more").click()
    search, choices = (
        panel.part(".am-exclude input[type=text]"),
        panel.part(".am-exclude label:has(input)"),
    )
    search.fill("ITEM*5")
    assert_soon(
        lambda: (
            sorted(choices.all_inner_texts())
            == ["ITEM*5 (3 items)", "item 15", "item 25", "item 5"]
        )
    )
    search.fill("*dotcom*")
    assert_soon(lambda: choices.all_inner_texts() == ["*dotcom* (1 item)", "DOTCOM POSTAGE"])
    choices.first.click()
    assert_equals_a_fresh_run(panel, baskets, exclude="DOTCOM POSTAGE")


def test_the_keyboard_reaches_everything_and_stays_in_the_panel(notebook, panel):
    keys = panel.page.keyboard

    def press(*names):
        for name in names:
            keys.press(name)

    def has_focus(selector, nth=0):
        return panel.part(selector).nth(nth).evaluate("part => part === document.activeElement")

    panel.part(".am-confidence input").focus()
    press("Tab", "Enter")
    panel.part(".am-further").wait_for()
    press("Tab", "ArrowDown", "m")
    assert_soon(lambda: panel.text(".am-line code").startswith("%apriori"))
    assert has_focus(".am-algorithm select")
    panel.part(".am-exclude input[type=text]").focus()
    press("ArrowDown", "ArrowDown", "Space")
    assert_soon(lambda: "--exclude" in panel.text(".am-line code"))
    panel.settle()
    assert has_focus(".am-exclude input:checked")
    panel.part(".am-last").focus()
    press("Tab", "ArrowDown", "ArrowDown", "ArrowUp", "m", "Enter")
    panel.part("tr[data-ask]:nth-child(2) + .am-opened").wait_for()
    assert has_focus("tr[data-ask]", 1)
    press("Tab", "Space")
    assert_soon(lambda: notebook.printed("print(panel.starred.n_rules)") == "1")
    assert "jp-CodeCell" in panel.cell.get_attribute("class")
    press("Control+s")
    assert_soon(lambda: "--panel" in notebook.path.read_text())


def test_stars_outlast_the_sliders_and_are_downloaded(panel):
    wanted = [panel.rules()[row] for row in (3, 1)]
    for row in (3, 1):
        panel.part(".am-star input").nth(row).click()
        panel.settle()
    panel.type("support", "900")
    assert_soon(lambda: not panel.rules())
    panel.open("Starred")
    assert_soon(lambda: panel.rules() == wanted)
    panel.part(".am-export select").select_option("starred rules")
    file = download(panel)
    assert (file.suggested_filename, len(pd.read_csv(file.path()))) == ("rules.csv", 2)


def hint_at(panel, selector, x, y):
    """Move to a place on a picture, and give what it says there."""
    image, hint = panel.part(selector), panel.part(".am-hint")
    image.scroll_into_view_if_needed()
    box = image.bounding_box()
    panel.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
    return hint.inner_text()


def test_a_click_on_the_map_moves_both_sliders(panel, baskets):
    words = hint_at(panel, ".am-strip img", 0.87, 0.7)
    support, percent = map(int, re.findall(r"\d+", words))
    assert (support > 40, percent < 50) == (True, True)
    panel.page.mouse.down()
    panel.page.mouse.up()
    assert_soon(lambda: panel.thresholds() == (support, str(percent / 100)))
    assert_equals_a_fresh_run(panel, baskets)
    assert panel.handle("confidence").get_attribute("aria-valuenow") == f"{percent}.0"


def test_a_dot_or_a_node_shows_its_rules(notebook, panel):
    panel.open("Plots")
    for kind in ("scatter", "network"):
        panel.part(".am-kind select").select_option(kind)
        assert_soon(lambda kind=kind: notebook.printed("print(panel._explorer.view.kind)") == kind)
        panel.settle()
        words = hint_at(panel, ".am-plot img", *json.loads(notebook.printed(A_SPOT)))
        panel.page.mouse.down()
        panel.page.mouse.up()
        assert_soon(panel.rules)
        assert "{} → {}".format(*panel.rules()[0]) in words


def test_it_works_with_no_updates_from_threads(notebook, baskets):
    source = "import assoc_magic as am\n" + MAGIC.replace("--panel -o panel", "-o result")
    panel = LivePanel(notebook.run(source + "\nam.Panel(result, background=False)", index=1))
    assert "chips" in panel.text(".am-findings tbody tr:first-child")
    old_picture = picture(panel)
    grab(panel, "support")(-40)
    panel.page.mouse.up()
    assert_soon(lambda: picture(panel) != old_picture)
    assert_equals_a_fresh_run(panel, baskets)


def test_a_rerun_frees_only_that_cells_panel(notebook, panel, baskets):
    one = notebook.printed(CENSUS)
    other = LivePanel(notebook.run(MAGIC, index=2))
    both = notebook.printed(CENSUS)
    notebook.run(MAGIC, index=2)
    other.settle()
    other.type("support", "60")
    assert_equals_a_fresh_run(other, baskets)
    assert notebook.printed(CENSUS) == both
    assert notebook.printed("print(panel.result.min_count)") == "60"
    notebook.run("pass", index=2)
    assert notebook.printed(CENSUS) == one != both
    assert panel.thresholds()[0] == 40
    panel.handle("support").press("ArrowLeft")
    assert_soon(lambda: panel.thresholds()[0] < 40)
    assert_equals_a_fresh_run(panel, baskets)
