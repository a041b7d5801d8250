"""The panel on order lines: findings, levels, money, customers and groups."""

import random

import ipywidgets as widgets
import pandas as pd
import pytest

import assoc_magic as am
from assoc_magic.notebook.panel.parts import descendants

from .panel_parts import asks, assert_shows, is_shown, part, pick, rows, send, sliders, text

CONTEXT = {"category": "aisle", "price": "price", "customer": "client", "by": "region"}


@pytest.fixture(scope="module")
def lines():
    """A third of the orders with tea have a mug as well, and few others do."""
    draw, lines = random.Random(3), []
    products = ["tea", "jam", "rice", "soap", "salt", "ink", "mug"]
    for order in range(900):
        bought = {k for k in range(6) if draw.random() < 0.3}
        bought |= {6} if draw.random() < (0.35 if 0 in bought else 0.01) else set()
        lines += [
            (order, products[k], f"aisle {k // 2}", k + 1, order % 91, f"r{order % 2}")
            for k in bought
        ]
    return pd.DataFrame(lines, columns=["order", "product", "aisle", "price", "client", "region"])


@pytest.fixture
def panel(make_panel, lines):
    return make_panel(lines, min_support=None, basket="order", item="product", **CONTEXT)


def test_findings_obey_a_threshold_only_once_it_is_moved(make_panel, lines):
    panel = make_panel(lines, min_support=None, auto_itemsets=1, basket="order", item="product")
    (finding,) = panel.result.findings.itertuples()
    assert finding.count < panel.result.min_count
    assert part(panel, "tabs").value == "Findings"
    assert f": {finding.count} baskets" in rows(panel)[0][0]
    sliders(panel)[0].value = panel.result.min_count + 1
    assert "No findings" in text(panel, "page")


def test_plain_baskets_get_no_controls_for_what_they_lack(make_panel):
    panel = make_panel()
    assert part(panel, "tabs").options == ("Rules", "Itemsets", "Starred", "Steps")
    assert not is_shown(panel, "level")
    assert not is_shown(panel, "across")
    assert not any("am-min_customers" in getattr(w, "_dom_classes", ()) for w in descendants(panel))
    assert "value" not in [name for _, name in part(panel, "rule-sort").options]


def test_the_line_reproduces_the_context_and_the_level(panel, lines, shell):
    sliders(panel)[1].value = 0.2
    pick(panel, "exclude", "ink")
    part(panel, "level").value = "aisle"
    part(panel, "across").value = True
    part(panel, "min_customers", widgets.Text).value = "30"
    part(panel, "rule-sort").value = "value"
    shell.user_ns["data"] = lines
    fresh = shell.run_cell(text(panel, "reproduce")).result
    assert {"value", "customers"} <= set(fresh.rules)
    assert fresh.rules.antecedents[0] < {f"aisle {k}" for k in range(4)}
    assert_shows(panel, fresh)
    pd.testing.assert_frame_equal(panel.result.compare(), fresh.compare())
    assert sliders(panel)[0].options[-1] == fresh.baskets.item_counts.max()


def test_each_level_keeps_its_stars(panel):
    wanted, star = panel.result.findings.iloc[0], asks(panel, "star")[0]
    part(panel, "level").value = "aisle"
    send(panel, star, on=True)  # as it would arrive after a busy kernel
    part(panel, "tabs").value = "Starred"
    assert "1 rule at other levels" in text(panel, "page")
    part(panel, "level").value = None
    (starred,) = panel.starred.rules.itertuples()
    assert (starred.antecedents, starred.value) == (wanted.antecedents, wanted.value)


def test_a_length_that_was_chosen_outlasts_the_first_move(make_panel):
    draw = random.Random(1)
    dense = [[item for item in range(14) if draw.random() < 0.6] for _ in range(300)]
    panel = make_panel(dense, min_support=None, rhs=0, auto_itemsets=100)
    assert "at most 3 items" in part(panel, "more").description
    sliders(panel)[0].value = panel.result.min_count - 1
    assert "--max-len 3" in text(panel, "reproduce")
    assert part(panel, "max_len", widgets.Text).value == "3"


def test_a_filtered_result_says_what_the_line_leaves_out(shop):
    panel = am.Panel(am.fpgrowth(shop, 6).filter("lift > 1.2"))
    assert "does not repeat" in text(panel, "header")
    sliders(panel)[0].value = 7
    assert "does not repeat" not in text(panel, "header")
    panel.close()
