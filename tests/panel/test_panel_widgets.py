"""The panel through its widgets, with no kernel."""

import gc
import sys
import threading
import weakref
from fractions import Fraction
from types import ModuleType

import ipywidgets as widgets
import pandas as pd
import pytest
from IPython.utils.capture import capture_output

import assoc_magic as am
from assoc_magic.notebook.panel.parts import descendants
from assoc_magic.views.plots import kinds_for

from .panel_parts import asks, assert_shows, markup, part, pick, rows, send, sliders, text


def test_the_result_follows_the_sliders_both_ways(make_panel, shop):
    panel = make_panel()
    support, confidence = sliders(panel)
    for count, share in [(9, 0.5), (3, 0.5), (3, 0.8), (12, 0.1), (2, 0.625), (59, 1.0), (6, 0.0)]:
        support.value, confidence.value = count, share
        assert_shows(panel, am.fpgrowth(shop, count, share))


def test_a_sweep_ends_at_its_last_position(make_panel, shop):
    panel = make_panel(plots=True)
    support, _ = sliders(panel)
    before = part(panel, "strip", widgets.Image).value
    for count in [*range(30, 1, -1), *range(2, 9)]:
        support.value = count
    assert_shows(panel, am.fpgrowth(shop, 8))
    assert part(panel, "strip", widgets.Image).value != before


@pytest.mark.parametrize(
    ("name", "typed", "options", "slider_value", "reading"),
    [
        ("support", "15%", {"min_support": 9}, 9, "baskets · 15%"),
        ("support", " 55 ", {"min_support": 55}, 55, "baskets · 91.7%"),
        ("support", "1.0", {"min_support": 60}, 60, "baskets · 100%"),
        ("confidence", "2/3", {"min_confidence": Fraction(2, 3)}, 2 / 3, "66.7%"),
    ],
)
def test_typed_thresholds_are_exact(make_panel, shop, name, typed, options, slider_value, reading):
    panel = make_panel()
    part(panel, name, widgets.Text).value = typed
    assert_shows(panel, am.fpgrowth(shop, **{"min_support": 6} | options))
    assert part(panel, name, widgets.SelectionSlider).value == slider_value
    assert text(panel, name) == reading


def test_one_basket_is_not_taken_for_all_of_them(make_panel):
    panel = make_panel(min_support=1.0)
    sliders(panel)[0].value = 1
    assert panel.result.min_count == 1


@pytest.mark.parametrize(
    ("name", "typed", "kept"),
    [("support", "lots", "6"), ("confidence", "70", "0.5"), ("min_lift", "-1", "")],
)
def test_a_bad_value_is_named_and_changes_nothing(make_panel, name, typed, kept):
    panel = make_panel()
    before, field = panel.result, part(panel, name, widgets.Text)
    field.value = typed
    assert f"cannot be '{typed}'" in text(panel, "status-line")
    assert (field.value, panel.result) == (kept, before)
    sliders(panel)[0].value = 7
    assert "cannot" not in text(panel, "status-line")


def test_a_support_that_was_left_out_follows_the_choice_until_it_is_moved(make_panel, shop):
    panel = make_panel(min_support=None, auto_itemsets=20)
    first, support = panel.result.min_count, sliders(panel)[0]
    pick(panel, "exclude", "tea")
    fresh = am.fpgrowth(shop, auto_itemsets=20, exclude="tea")
    assert_shows(panel, fresh)
    assert support.value == fresh.min_count != first
    assert text(panel, "reproduce") == "%fpgrowth data --auto-itemsets 20 --exclude tea --no-plot"
    support.value = 7
    pick(panel, "exclude", "jam", 1)
    assert (panel.result.min_count, "-s 7 " in text(panel, "reproduce")) == (7, True)
    part(panel, "support", widgets.Text).value = ""
    assert panel.result.analysis.options.min_support is None
    assert "chosen for you" in text(panel, "support")


def test_past_the_itemset_limit_and_back(make_panel, shop):
    panel = make_panel(max_itemsets=120, plots=True)
    support, _ = sliders(panel)
    support.value = 1
    assert "more than 120 itemsets" in text(panel, "status-line")
    assert rows(panel) == []
    with pytest.raises(am.LimitError):
        panel.result  # noqa: B018
    support.value = 7
    assert_shows(panel, am.fpgrowth(shop, 7))


@pytest.mark.parametrize("tab", ["Itemsets", "Plots", "Steps"])
def test_past_the_rule_limit_the_rest_still_shows(make_panel, tab):
    panel = make_panel(max_rules=5, plots=True)
    assert "Past the limit" in text(panel, "page")
    part(panel, "tabs").value = tab
    assert f"{panel.result.n_itemsets} itemsets" in text(panel, "status-line")
    assert "--max-rules" in text(panel, "status-line")
    assert bool(rows(panel)) == (tab != "Plots")


def test_the_line_reproduces_every_control(make_panel, shop, shell):
    panel = make_panel()
    part(panel, "algorithm", widgets.Dropdown).value = "apriori"
    part(panel, "min_lift", widgets.Text).value = "1.01"
    part(panel, "max_len", widgets.Text).value = "3"
    part(panel, "max_lhs", widgets.Text).value = "2"
    part(panel, "confidence", widgets.Text).value = "1/3"
    part(panel, "rule-sort").value = "confidence"
    part(panel, "switches", widgets.Checkbox).value = True
    pick(panel, "lhs", "OFF")
    pick(panel, "lhs", "beans", 1)
    pick(panel, "lhs_only", "*")
    pick(panel, "rhs", "*a*")
    pick(panel, "exclude", "pizza")
    line = text(panel, "reproduce")
    assert line == (
        '%apriori data -s 6 -c 1/3 --min-lift 1.01 --max-len 3 --max-lhs 2 --lhs "$5_off_$20" '
        """--lhs "beans, baked" --lhs-only "*" --rhs "*a*" --exclude '12" pizza' --non-redundant """
        "--sort confidence --no-plot"
    )
    shell.user_ns["data"] = shop
    fresh = shell.run_line_magic(*line[1:].split(" ", 1))
    assert fresh.n_rules > 0
    assert_shows(panel, fresh)


def test_a_line_break_in_a_name_does_not_break_the_line(make_panel, shell):
    name = "tea\nran = True #"
    shell.user_ns["data"] = pd.DataFrame({"Order\nID": [1, 1, 2], "item": [name, "jam", "jam"]})
    panel = make_panel(
        am.read(shell.user_ns["data"], basket="Order\nID", item="item"), min_support=1
    )
    pick(panel, "rhs", "tea")
    fresh = shell.run_cell(text(panel, "reproduce")).result
    assert "ran" not in shell.user_ns
    assert fresh.rules.consequents.tolist() == [{name}]


def test_a_second_click_drops_a_picked_item(make_panel, shop):
    panel = make_panel(rhs=["tea", "jam"])
    assert part(panel, "more").description == "More options (1 set)"
    pick(panel, "rhs", "", on=False)
    assert_shows(panel, am.fpgrowth(shop, 6, rhs="jam"))


def test_a_picker_sends_few_of_many_items(make_panel):
    panel = make_panel([[f"sku {k}", "bag"] for k in range(5_000)])
    assert len(asks(panel, "pick", "lhs")) <= 50
    pick(panel, "lhs", "sku 49")
    assert panel.result.analysis.options.lhs == ("sku 49",)


def test_pages_follow_the_frame(make_panel):
    panel = make_panel(sort="leverage")
    counts = list(map(str, panel.result.rules["count"]))
    part(panel, "next").click()
    assert [row[2] for row in rows(panel)] == counts[10:20]
    assert text(panel, "position") == f"11–20 of {len(counts)}"
    part(panel, "last").click()
    assert [row[2] for row in rows(panel)] == counts[(len(counts) - 1) // 10 * 10 :]
    assert part(panel, "next").disabled
    sliders(panel)[0].value = 7
    assert text(panel, "position").startswith("1–10 ")


def test_sorting_both_tables_both_ways(make_panel):
    panel = make_panel()
    part(panel, "rule-sort").value = "n01"  # lower is better
    part(panel, "reverse").value = True
    worst = panel.result.refine(measures="n01").rules.n01.nlargest(10)
    assert [int(row[-1]) for row in rows(panel)] == worst.tolist()
    part(panel, "tabs").value = "Itemsets"
    assert [int(row[1]) for row in rows(panel)] == sorted(panel.result.itemsets["count"])[:10]
    part(panel, "reverse").value = False
    part(panel, "itemset-sort").value = "length"
    longest = panel.result.itemsets.sort_values(["length", "count"], ascending=False)
    assert [int(row[1]) for row in rows(panel)] == longest["count"].tolist()[:10]


@pytest.mark.parametrize(
    ("query", "items"),
    [
        ("JAM", {"jam"}),
        ("jam, 茶", {"jam", "茶"}),
        ("jam，茶、", {"jam", "茶"}),
        ("beans, b", {"beans, baked"}),
        ("B*BAKED", {"beans, baked"}),
    ],
)
def test_search_narrows_the_tables_and_not_the_result(make_panel, query, items):
    panel = make_panel()
    result = panel.result
    part(panel, "search").value = query
    wholes = result.rules.antecedents.combine(result.rules.consequents, frozenset.union)
    assert text(panel, "position").endswith(f" of {sum(items <= whole for whole in wholes)}")
    part(panel, "tabs").value = "Itemsets"
    assert text(panel, "position").endswith(f" of {sum(result.itemsets.itemsets >= items)}")
    assert panel.result is result
    part(panel, "search").value = "<b>"
    assert "No itemset has an item that matches '<b>'" in text(panel, "page")


def test_a_chosen_rule_shows_its_numbers_and_outlasts_the_sliders(make_panel):
    data = [["<a>", "b"]] * 3 + [["<a>"]] + [["b", "c"]] * 2 + [["c"]] * 4
    panel = make_panel(data, min_support=2)
    assert rows(panel)[0][:2] == ["<a>", "b"]
    send(panel, asks(panel, "choose")[0], on=True)
    page = text(panel, "page")
    for fact in ("3 / 10 = 30%", "3 / 4 = 75%", "(3 / 4) / (5 / 10) = 1.5", "The 3 baskets"):
        assert fact in page
    assert "A314not A246all5510" in page
    assert "<a>" not in markup(panel, "page")
    sliders(panel)[1].value = 0.8
    assert "leave this rule out" in text(panel, "page")
    assert "3 / 4 = 75%" in text(panel, "page")
    sliders(panel)[1].value = 0.5
    assert text(panel, "page") == page


def test_a_late_click_means_the_rule_that_was_clicked(make_panel):
    panel = make_panel()
    (left, right, *_), click = rows(panel)[3], asks(panel, "choose")[3]
    sliders(panel)[0].value = 15
    assert rows(panel)[3][:2] != [left, right]
    send(panel, click, on=True)
    assert f"A = {{{left}}} → B = {{{right}}}" in text(panel, "page")


def test_starred_rules_keep_every_measure_at_any_thresholds(make_panel):
    panel = make_panel(measures="all")
    assert panel.starred.n_rules == 0
    wanted = panel.result.rules.iloc[[0, 4]].reset_index(drop=True)
    stars = asks(panel, "star")
    for row, on in [(4, True), (2, True), (0, True), (0, True), (2, False)]:
        send(panel, stars[row], on=on)
    sliders(panel)[0].value = 40
    pd.testing.assert_frame_equal(panel.starred.rules, wanted)
    part(panel, "tabs").value = "Starred"
    assert [int(row[2]) for row in rows(panel)] == wanted["count"].tolist()[::-1]


def test_the_pictures_do_not_keep_the_scale_of_other_options(make_panel):
    data = [["a", "b", "c", "d"]] * 3
    changed, fresh = (
        make_panel(data, True, min_support=2),
        make_panel(data, True, min_support=2, rhs="a"),
    )
    pick(changed, "rhs", "a")
    assert_shows(changed, fresh.result)
    assert part(changed, "strip", widgets.Image).value == part(fresh, "strip", widgets.Image).value


def test_every_plot_is_a_view(make_panel):
    panel = make_panel(plots=True, min_support=12)
    part(panel, "tabs").value = "Plots"
    pictures = set()
    kinds = kinds_for(panel.result.analysis)
    for kind in kinds:
        part(panel, "kind").value = kind
        assert "could not" not in text(panel, "status-line")
        pictures.add(bytes(part(panel, "plot", widgets.Image).value))
    assert len(pictures) == len(kinds)


def test_steps_go_forward_and_back_and_follow_the_sliders(make_panel):
    data = [[1, 3, 4], [2, 3, 5], [1, 2, 3, 5], [2, 5]]
    panel = make_panel(data, min_support=2, panel={"explain": True, "order": "5,3,2,1"})
    first = text(panel, "page")
    part(panel, "next").click()
    part(panel, "next").click()
    assert text(panel, "position").startswith("Step 3 of ")
    third = text(panel, "page")
    sliders(panel)[0].value = 3
    assert text(panel, "position").startswith("Step 3 of ")
    assert text(panel, "page") != third
    sliders(panel)[0].value = 2
    part(panel, "previous").click()
    part(panel, "previous").click()
    assert text(panel, "page") == first


def test_a_step_that_is_gone_comes_back(make_panel):
    data = [[1, 3, 4], [2, 3, 5], [1, 2, 3, 5], [2, 5]]
    panel = make_panel(data, min_support=2, panel={"explain": True})
    while "end in 1" not in text(panel, "page"):
        part(panel, "next").click()
    step = text(panel, "page")
    sliders(panel)[0].value = 3
    assert "not needed at these settings" in text(panel, "page")
    sliders(panel)[0].value = 2
    assert text(panel, "page") == step


def test_two_panels_of_one_result_are_independent(shop):
    result = am.fpgrowth(shop, 6)
    one, other = am.Panel(result), am.Panel(result)
    sliders(one)[0].value = 3
    assert (one.result.min_count, other.result.min_count, result.min_count) == (3, 6, 6)
    one.close()
    sliders(other)[0].value = 9
    assert_shows(other, am.fpgrowth(shop, 9))
    other.close()


def test_closing_frees_the_widgets_and_the_worker(shop):
    def alive():
        opened = sum(isinstance(w, widgets.Widget) and bool(w.comm) for w in gc.get_objects())
        return opened, [t for t in threading.enumerate() if t.name == "assoc-panel"]

    before = alive()
    panel = am.Panel(am.fpgrowth(shop, 6, threads=1))  # a pool's thread lets go in its own time
    sliders(panel)[0].value = 2
    panel.close()
    panel.close()
    assert alive() == before
    assert panel.result.min_count == 2
    reference = weakref.ref(panel)
    del panel
    gc.collect()
    assert reference() is None


def test_in_colab_only_the_handler_touches_the_widgets(make_panel, shop, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    panel, threads = make_panel(plots=True), set()
    for widget in descendants(panel):
        widget.observe(lambda change: threads.add(threading.current_thread()))
    sliders(panel)[0].value = 3
    assert f"<b>{am.fpgrowth(shop, 3).n_rules}</b>" in part(panel, "status-line").value
    assert threads == {threading.current_thread()}


def test_the_output_holds_a_still_copy(make_panel, shell):
    from IPython.display import display

    panel = make_panel(plots=True)
    sliders(panel)[0].value = 9
    with capture_output() as captured:
        display(panel)
    live, still = (output.data for output in captured.outputs)
    assert live["application/vnd.jupyter.widget-view+json"]["model_id"] == panel.model_id
    assert f"<b>{panel.result.n_rules}</b> rules" in still["text/html"]
    assert (still["text/html"].count("<table"), still["text/html"].count("<img")) == (2, 1)
    assert "<script>" not in still["text/html"]


@pytest.mark.parametrize("data", [[["a"]], [["a"], []], [["a", "b"]] * 3])
def test_tiny_data_shows_in_every_tab(make_panel, data):
    panel = make_panel(data, plots=True, min_support=1)
    for tab in part(panel, "tabs").options:
        part(panel, "tabs").value = tab
        assert "am-problem" not in markup(panel, "status-line")
    part(panel, "support", widgets.Text).value = str(10**30)
    assert f"has only {len(data)} basket" in text(panel, "status-line")


def test_only_a_result_makes_a_panel(shop):
    with pytest.raises(am.AssocError, match="fpgrowth or apriori"):
        am.Panel(shop)
