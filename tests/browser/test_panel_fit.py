"""The panel in small windows, with the file browser open."""

import random

import pandas as pd
import pytest
from lab_driver import LivePanel
from panel_checks import assert_no_errors, is_in_sight

from waiting import assert_soon, patient

ORDERS = (
    "%fpgrowth orders.csv --basket order --item product --category aisle --price price "
    "--customer client --by region -s 20 -c 0.2 --panel -o panel"
)
HAN = """%%fpgrowth -s 2 --explain --panel
I1, I2, I5
I2, I4
I2, I3
I1, I2, I4
I1, I3
I2, I3
I1, I3
I1, I2, I3, I5
I1, I2, I3
"""
# The parts that are cut off at the side, or too small to use.
MISFITS = """root => {
    const edge = root.getBoundingClientRect().right + 1
    return [...root.querySelectorAll('input[type=text], select, button, td, th, img')]
        .filter(part => part.offsetParent)
        .filter(part => part.getBoundingClientRect().right > edge
            || part.scrollWidth > part.clientWidth + 1 && part.matches('td')
            || part.matches('input, select') && part.offsetWidth < 60
            || part.matches('img') && part.offsetWidth < 0.9 * part.getAttribute('width'))
        .map(part => part.outerHTML.slice(0, 100))
}"""


@pytest.fixture(scope="module")
def orders(lab):
    """Order lines with long names, in which the first product goes with the last in the north."""
    draw = random.Random(3)
    kinds = ["teapot", "lantern", "cushion", "doormat", "candle", "apron", "clock", "vase"]
    lines = []
    for order in range(600):
        bought = {k for k in range(8) if draw.random() < 0.3}
        bought |= {7} if 0 in bought and order % 2 else set()
        lines += [
            (order, f"{kinds[k]} " * 7 + "!", f"aisle {k // 2}", k + 1, order % 91, order % 2)
            for k in sorted(bought)
        ]
    frame = pd.DataFrame(lines, columns=["order", "product", "aisle", "price", "client", "region"])
    frame.replace({"region": {0: "south", 1: "north"}}).to_csv(
        lab.folder / "orders.csv", index=False
    )


def open_in(notebook, width, height, source):
    notebook.page.set_viewport_size({"width": width, "height": height})
    notebook.sidebar(True)
    return LivePanel(notebook.run(source, index=1))


@patient
def assert_fits(panel):
    assert panel.root.evaluate(MISFITS) == []


def test_every_tab_of_order_lines_fits_900_pixels(notebook, orders):
    panel = open_in(notebook, 900, 1400, ORDERS)
    assert panel.root.bounding_box()["width"] < 500
    assert "First baskets" in panel.text(".am-header")
    assert panel.text(".am-tabs .mod-active").strip() == "Findings"
    panel.part(".am-more").click()
    for tab, words in [
        ("Compare", "north"),
        ("Plots", ""),
        ("Itemsets", "value"),
        ("Rules", "customers"),
    ]:
        panel.open(tab)
        assert_soon(lambda words=words: words in panel.text(".am-page"))
        assert_fits(panel)

    name = panel.part("tr[data-ask] > .am-text").first
    name.scroll_into_view_if_needed()
    box, mouse = name.bounding_box(), panel.page.mouse
    mouse.move(box["x"] + 6, box["y"] + 6)
    mouse.down()
    mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] - 2)
    mouse.up()
    panel.settle()
    assert len(panel.page.evaluate("getSelection().toString()")) > 30
    assert panel.part(".am-detail").count() == 0

    panel.part(".am-across input").check()
    panel.part(".am-level select").select_option("aisle")
    assert_soon(lambda: panel.rules() and panel.rules()[0][0].startswith("aisle"))
    line = panel.text(".am-line code")
    assert (
        notebook.printed(f"again = {line}\nprint(again.rules.equals(panel.result.rules))") == "True"
    )
    assert_no_errors(notebook)


def test_a_low_window_shows_the_sliders_with_a_detail_or_a_step(notebook):
    panel = open_in(notebook, 1366, 700, HAN)
    while "end in I3" not in panel.text(".am-page"):
        position = panel.text(".am-position")
        panel.part(".am-next").click()
        assert_soon(lambda old=position: panel.text(".am-position") != old)
    position, tree = panel.text(".am-position"), panel.part(".am-one-step img").first
    tree.evaluate("image => image.scrollIntoView({block: 'end'})")
    assert all(map(is_in_sight, [tree, panel.handle("support"), panel.handle("confidence")]))
    panel.handle("support").press("ArrowRight")
    assert_soon(lambda: panel.text(".am-position") != position)
    assert "end in I3" in panel.text(".am-one-step > .am-title")

    panel.open("Rules")
    panel.part("tr[data-ask]").last.click()
    assert_soon(lambda: is_in_sight(panel.part(".am-detail")))
    assert is_in_sight(panel.handle("support"))
    assert_no_errors(notebook)
