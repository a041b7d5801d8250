"""What the panel's browser tests share: their data, their acts, and what must then hold."""

import random
import re
from contextlib import contextmanager

import assoc_magic as am
from waiting import patient

MAGIC = "%fpgrowth shop.txt --sep , -s 40 -c 0.5 --max-itemsets 30000 --panel -o panel"
# A cell that runs until a file appears.
_LONG_CELL = """
import os, time
print("running")
while not os.path.exists("go-on"): time.sleep(0.02)
os.remove("go-on")
"""


def write_shop(folder):
    """Baskets with awkward names, in which chips go with salsa."""
    draw = random.Random(6)
    items = ["$5_off_$20", "<script>", "绿茶", *(f"item {k}" for k in range(26)), "DOTCOM POSTAGE"]
    rows = [
        [item for k, item in enumerate(items) if draw.random() < 0.6 / (1 + k / 5)]
        + ["chips", "salsa"] * (row % 25 == 0)
        for row in range(1500)
    ]
    path = folder / "shop.txt"
    path.write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    return am.read(path, sep=",")


def assert_no_errors(notebook):
    # For any description, ipywidgets 7 calls a MathJax queue that JupyterLab 4 lacks.
    assert [error for error in notebook.errors if "'Queue'" not in error] == []
    assert notebook.page.locator("[data-mime-type*=stderr], [data-mime-type*=error]").count() == 0


@patient
def assert_equals_a_fresh_run(panel, baskets, **options):
    panel.settle()
    support, confidence = panel.thresholds()
    fresh = am.fpgrowth(baskets, support, confidence, **options)
    counts = re.findall(r"[\d,]+", panel.text(".am-counts"))
    assert counts == [f"{fresh.n_rules:,}", f"{fresh.n_itemsets:,}"]
    assert f"-s {support} -c {confidence} " in panel.text(".am-line code")
    if panel.text(".am-tabs .mod-active").strip() == "Rules":
        shown = panel.part("tr[data-ask] > td:nth-child(4)").all_inner_texts()
        assert shown == [f"{count:,}" for count in fresh.rules["count"][:10]]


def picture(panel):
    return panel.part(".am-strip img").evaluate(
        "async image => btoa(new Uint8Array(await (await fetch(image.src)).arrayBuffer()))"
    )


def grab(panel, name):
    """Press on a slider's handle, and give a function that drags it some pixels from there."""
    panel.handle(name).hover()
    box, mouse = panel.handle(name).bounding_box(), panel.page.mouse
    mouse.down()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return lambda pixels: mouse.move(x + pixels, y)


def is_in_sight(element):
    """Whether the top and the bottom of an element are on the screen, with nothing over them."""
    return element.evaluate(
        """element => {
            const {left, right, top, bottom} = element.getBoundingClientRect()
            return [top + 3, bottom - 3].every(y =>
                element.contains(document.elementFromPoint((left + right) / 2, y)))
        }"""
    )


def export(panel, name):
    """Name a file, and give the Export button."""
    panel.part(".am-export input").fill(name)
    return panel.part(".am-save")


def download(panel):
    with panel.page.expect_download() as event:
        panel.part(".am-download").click()
    return event.value


@contextmanager
def another_cell_running(notebook):
    cell = notebook.run(_LONG_CELL, index=2, wait=False)
    cell.locator(".jp-OutputArea", has_text="running").wait_for()
    try:
        yield
    finally:
        (notebook.path.parent / "go-on").touch()
        notebook.run("pass", index=2)
