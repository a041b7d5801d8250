"""The panel in a real JupyterLab: what the page shows must equal a fresh run."""

import random
import re

import pytest
from lab_driver import LivePanel

import assoc_magic as am
from waiting import assert_soon, patient

MAGIC = "%fpgrowth shop.txt --sep , -s 40 -c 0.5 --max-itemsets 30000 --panel -o panel"
# Searches only report progress until the gate opens, so that a test can act in the meantime.
HOLD_SEARCHES = """
import threading
from assoc_magic.mining import miner
from assoc_magic.runtime.jobs import checkpoint

gate, run_search = threading.Event(), miner.run_search
def held(*args):
    while not gate.wait(0.01):
        checkpoint("Mining", 0.5)
    return run_search(*args)
miner.run_search = held
"""
RELEASE_SEARCHES = "gate.set(); miner.run_search = run_search"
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


@pytest.fixture(scope="module")
def baskets(lab):
    draw = random.Random(6)
    items = ["$5_off_$20", "<script>", "绿茶", *(f"item {k}" for k in range(27))]
    rows = [
        [item for k, item in enumerate(items) if draw.random() < 0.6 / (1 + k / 5)]
        for _ in range(1500)
    ]
    path = lab.folder / "shop.txt"
    path.write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    return am.read(path, sep=",")


@pytest.fixture
def panel(notebook, baskets):
    yield LivePanel(notebook.run(MAGIC, index=1))
    # For any description, ipywidgets 7 calls a MathJax queue that JupyterLab 4 lacks.
    assert [error for error in notebook.errors if "'Queue'" not in error] == []
    assert notebook.page.locator("[data-mime-type*=stderr], [data-mime-type*=error]").count() == 0


def thresholds(panel):
    support, confidence = (
        panel.part(f".am-{name} input").input_value() for name in ("support", "confidence")
    )
    return int(support), confidence


def picture(panel):
    return panel.part(".am-strip img").evaluate(
        "async image => btoa(new Uint8Array(await (await fetch(image.src)).arrayBuffer()))"
    )


@patient
def assert_equals_a_fresh_run(panel, baskets):
    panel.settle()
    support, confidence = thresholds(panel)
    fresh = am.fpgrowth(baskets, support, confidence)
    counts = re.findall(r"[\d,]+", panel.part(".am-counts").inner_text())
    assert counts == [f"{fresh.n_rules:,}", f"{fresh.n_itemsets:,}"]
    shown = panel.part(".am-rules td:nth-child(3)").all_inner_texts()
    assert shown == [f"{count:,}" for count in fresh.rules["count"][:10]]
    assert f"-s {support} -c {confidence} " in panel.part(".am-line code").inner_text()


def grab(panel, name):
    """Press on a slider's handle, and give a function that drags it some pixels from there."""
    panel.handle(name).hover()
    box, mouse = panel.handle(name).bounding_box(), panel.page.mouse
    mouse.down()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return lambda pixels: mouse.move(x + pixels, y)


@pytest.mark.parametrize(("name", "pixels"), [("support", -30), ("confidence", 40)])
def test_a_slider_updates_the_page_while_dragged(panel, baskets, name, pixels):
    before, old_picture, shape = thresholds(panel), picture(panel), panel.root.bounding_box()
    grab(panel, name)(pixels)
    assert_soon(lambda: thresholds(panel) != before)
    assert_equals_a_fresh_run(panel, baskets)
    assert_soon(lambda: picture(panel) != old_picture)
    panel.page.mouse.up()
    assert panel.root.bounding_box()["height"] == shape["height"]
    assert panel.cell.locator("img:visible").count() == 1
    assert panel.root.evaluate("root => root.scrollWidth <= root.clientWidth")


def test_a_quick_sweep_of_50_positions(panel, baskets):
    drag = grab(panel, "support")
    drag(-30)
    assert_soon(lambda: thresholds(panel) < (40,))
    assert_equals_a_fresh_run(panel, baskets)
    reached_slowly = thresholds(panel)
    for step in range(50):
        drag((step * 37) % 200 - 50)
    drag(-30)
    assert_soon(lambda: thresholds(panel) == reached_slowly)
    assert_equals_a_fresh_run(panel, baskets)
    panel.page.mouse.up()
    assert thresholds(panel) == reached_slowly


def test_arrow_keys_and_typed_values(panel, baskets):
    panel.type("support", "12")
    panel.type("confidence", "2/3")
    assert_equals_a_fresh_run(panel, baskets)
    assert thresholds(panel) == (12, "2/3")
    panel.handle("support").press("ArrowRight")
    panel.handle("confidence").press("ArrowLeft")
    assert_soon(lambda: thresholds(panel) == (13, "0.66"))
    assert_equals_a_fresh_run(panel, baskets)
    for beyond_the_range in ("1400", "1450"):
        panel.type("support", beyond_the_range)
        assert_equals_a_fresh_run(panel, baskets)
        assert thresholds(panel)[0] == int(beyond_the_range)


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


def test_a_click_on_a_row_shows_that_rule_with_names_as_typed(panel):
    unfiltered = panel.part(".am-position").inner_text()
    panel.part(".am-search input").fill("5_off, <script>")
    assert_soon(lambda: panel.part(".am-position").inner_text() != unfiltered)
    panel.settle()
    row = panel.part(".am-rules tbody tr").last
    row.scroll_into_view_if_needed()
    box, (left, right) = row.bounding_box(), row.locator("td").all_inner_texts()[:2]
    panel.page.mouse.click(box["x"] + 200, box["y"] + box["height"] - 3)
    detail = panel.part(".am-detail").inner_text()
    assert detail.startswith(f"A = {{{left}}} → B = {{{right}}}")
    assert {"$5_off_$20", "<script>"} <= {*left.split(", "), *right.split(", ")}
    assert panel.cell.locator("mjx-container, script").count() == 0


def test_the_line_can_be_copied(panel):
    panel.page.context.grant_permissions(["clipboard-read"])
    panel.part(".am-line button").click()
    line = '%fpgrowth shop.txt --sep "," -s 40 -c 0.5 --max-itemsets 30000'
    assert_soon(lambda: panel.page.evaluate("navigator.clipboard.readText()") == line)


def test_it_works_with_no_updates_from_threads(notebook, baskets):
    source = "import assoc_magic as am\n" + MAGIC.replace("--panel -o panel", "-o result")
    panel = LivePanel(notebook.run(source + "\nam.Panel(result, background=False)", index=1))
    old_picture = picture(panel)
    grab(panel, "support")(-40)
    panel.page.mouse.up()
    assert_soon(lambda: picture(panel) != old_picture)
    assert_equals_a_fresh_run(panel, baskets)


def test_a_rerun_frees_only_that_cells_panel(notebook, panel, baskets):
    other = LivePanel(notebook.run(MAGIC, index=2))
    both = notebook.printed(CENSUS).split()
    notebook.run(MAGIC, index=2)
    other.settle()
    other.type("support", "60")
    assert_equals_a_fresh_run(other, baskets)
    assert notebook.printed(CENSUS).split() == both
    assert notebook.printed("print(panel.result.min_count)") == "60"
    notebook.run("pass", index=2)
    assert notebook.printed(CENSUS).split() == [str(int(n) // 2) for n in both]
    assert thresholds(panel)[0] == 40
    panel.handle("support").press("ArrowLeft")
    assert_soon(lambda: thresholds(panel)[0] < 40)
    assert_equals_a_fresh_run(panel, baskets)


def test_a_saved_notebook_shows_the_last_state(notebook, panel, baskets):
    from nbconvert import HTMLExporter

    panel.type("support", "25")
    counts = f"<b>{am.fpgrowth(baskets, 25).n_rules:,}</b> rules"
    still = panel.cell.locator(".am-saved").filter(has_text="-s 25 ")
    still.wait_for(state="attached")
    assert_soon(still.is_hidden)
    notebook.command("docmanager:save")
    html, _ = HTMLExporter().from_filename(notebook.path)
    assert counts in html
    assert re.search(r"<img[^>]*data:image/png", html)
    notebook.printed("panel.close()")
    still.wait_for(state="visible")
