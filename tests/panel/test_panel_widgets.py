"""The panel through its widgets, with no kernel."""

import gc
import re
import sys
import threading
import weakref
from fractions import Fraction
from html import unescape
from types import ModuleType

import ipywidgets as widgets
import pandas as pd
import pytest
from IPython.utils.capture import capture_output

import assoc_magic as am
from assoc_magic.notebook.panel.parts import descendants
from assoc_magic.views.export import sheets
from assoc_magic.views.plots import KINDS


def part(panel, name, kind=widgets.Widget):
    """The first widget of some kind at or under the one with this class."""
    top = next(w for w in descendants(panel) if f"am-{name}" in getattr(w, "_dom_classes", ()))
    return next(w for w in (top, *descendants(top)) if isinstance(w, kind))


def sliders(panel):
    return [w for w in descendants(panel) if isinstance(w, widgets.SelectionSlider)]


def markup(panel, name):
    repr(panel)  # waits for the worker
    return part(panel, name, widgets.HTML).value


def text(panel, name):
    return unescape(re.sub("<[^>]*>", "", markup(panel, name)))


def rows(panel):
    lines = re.findall("<tr>(.*?)</tr>", markup(panel, "page"))[1:]
    cells = [re.findall("<td[^>]*>(.*?)</td>", line) for line in lines]
    return [[unescape(re.sub("<[^>]*>", "", cell)) for cell in line] for line in cells]


def pick(panel, option, search, index=0):
    part(panel, option, widgets.Text).value = search
    part(panel, option, widgets.Select).index = index


def assert_shows(panel, fresh):
    pd.testing.assert_frame_equal(panel.result.rules, fresh.rules)
    pd.testing.assert_frame_equal(panel.result.itemsets, fresh.itemsets)
    counts = re.findall(r"[\d,]+", text(panel, "status-line"))
    assert counts == [f"{fresh.n_rules:,}", f"{fresh.n_itemsets:,}"]
    assert "am-busy" not in markup(panel, "status-line")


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


def test_a_chosen_support_stays_put(make_panel):
    panel = make_panel(min_support=None, auto_itemsets=20)
    chosen = panel.result.min_count
    pick(panel, "exclude", "tea")
    assert panel.result.min_count == chosen
    assert f"-s {chosen} " in text(panel, "reproduce")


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
    part(panel, "confidence", widgets.Text).value = "1/3"
    part(panel, "rule-sort").value = "confidence"
    part(panel, "switches", widgets.Checkbox).value = True
    pick(panel, "lhs", "OFF")
    pick(panel, "lhs", "beans", 1)
    pick(panel, "rhs", "*a*")
    pick(panel, "exclude", "pizza")
    line = text(panel, "reproduce")
    assert line == (
        '%apriori data -s 6 -c 1/3 --min-lift 1.01 --max-len 3 --lhs "$5_off_$20" '
        """--lhs "beans, baked" --rhs "*a*" --exclude '12" pizza' --non-redundant """
        "--sort confidence"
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
    assert part(panel, "further").get_title(0) == "More options (1 set)"
    pick(panel, "rhs", "")
    assert_shows(panel, am.fpgrowth(shop, 6, rhs="jam"))


def test_a_picker_sends_few_of_many_items(make_panel):
    panel = make_panel([[f"sku {k}", "bag"] for k in range(5_000)])
    assert len(part(panel, "lhs", widgets.Select).options) <= 50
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
    [("JAM", {"jam"}), ("jam, 茶", {"jam", "茶"}), ("beans, b", {"beans, baked"})],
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
    part(panel, "chooser").index = 0
    detail = text(panel, "chosen")
    for fact in ("3 / 10 = 30%", "3 / 4 = 75%", "(3 / 4) / (5 / 10) = 1.5", "The 3 baskets"):
        assert fact in detail
    assert "row, from 0items0<a>, b1<a>, b" in detail
    assert "A314not A246all5510" in detail
    assert "<a>" not in markup(panel, "chosen") + markup(panel, "page")
    sliders(panel)[1].value = 0.8
    assert "leave this rule out" in text(panel, "chosen")
    assert part(panel, "chooser").index is None
    sliders(panel)[1].value = 0.1
    assert (text(panel, "chosen"), part(panel, "chooser").index) == (detail, 0)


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
    for kind in KINDS:
        part(panel, "kind").value = kind
        assert "could not" not in text(panel, "status-line")
        pictures.add(bytes(part(panel, "plot", widgets.Image).value))
    assert len(pictures) == len(KINDS)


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


def test_export_asks_before_it_replaces_a_file(make_panel, tmp_path):
    panel, path = make_panel(), tmp_path / "out.csv"
    assert part(panel, "export", widgets.Dropdown).label == "result"
    path.write_text("mine")
    part(panel, "export", widgets.Text).value = str(path)
    part(panel, "save").click()
    assert (path.read_text(), part(panel, "save").description) == ("mine", "Replace")
    sliders(panel)[0].value = 9
    part(panel, "save").click()
    assert len(pd.read_csv(path)) == panel.result.n_rules
    assert part(panel, "save").description == "Export"
    part(panel, "export", widgets.Text).value = str(tmp_path / "sets.csv")
    part(panel, "export", widgets.Dropdown).value = "itemsets"
    part(panel, "save").click()
    assert len(pd.read_csv(tmp_path / "sets.csv")) == panel.result.n_itemsets
    part(panel, "export", widgets.Text).value = str(tmp_path / "out.doc")
    part(panel, "save").click()
    assert "Cannot export" in text(panel, "export-note")


@pytest.mark.parametrize(
    ("fault", "note"), [(KeyboardInterrupt, "Stopped."), (MemoryError, "MemoryError")]
)
def test_an_export_that_ends_early_says_so(make_panel, tmp_path, monkeypatch, fault, note):
    def fail(*args):
        raise fault

    monkeypatch.setattr(sheets, "checkpoint", fail)
    panel = make_panel()
    part(panel, "export", widgets.Text).value = str(tmp_path / "out.csv")
    part(panel, "save").click()
    assert note in text(panel, "export-note")
    assert list(tmp_path.iterdir()) == []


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


@pytest.mark.parametrize("data", [[["a"]], [[], []], [["a", "b"]] * 3])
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
