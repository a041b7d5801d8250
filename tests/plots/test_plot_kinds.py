from collections import Counter, defaultdict

import numpy as np
import pytest
from matplotlib import pyplot, rcParams, style
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.text import Text

import assoc_magic as am
from assoc_magic.views.plots import KINDS as EVERY_KIND

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # such as a missing glyph

KINDS = [kind for kind in EVERY_KIND if kind not in ("compare", "network")]  # they need more data
RULE_KINDS = ("confidence", "lift", "scatter", "matrix", "grouped", "graph")


def words(ax):
    ax.figure.draw_without_rendering()
    return " | ".join(text.get_text() for text in ax.figure.findobj(Text) if text.get_visible())


def first(ax, kind):
    return next(artist for artist in ax.collections if isinstance(artist, kind))


def bars(ax):
    """The left edge, right edge and height of each bar."""
    corners = np.array([path.vertices for path in first(ax, PolyCollection).get_paths()])
    return corners[:, 0, 0], corners[:, 2, 0], corners[:, 1, 1]


def sides(labels):
    return [frozenset(label.get_text().replace(",\n", ", ").split(", ")) for label in labels]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_fits_its_figure_and_leaves_the_settings_alone(shop, kind):
    before = dict(rcParams)
    figure = shop.plot(kind).figure
    figure.draw_without_rendering()
    assert dict(rcParams) == before
    assert pyplot.get_fignums() == [figure.number]
    drawn, page = figure.get_tightbbox(), figure.bbox_inches.padded(0.01)
    assert page.contains(*drawn.min)
    assert page.contains(*drawn.max)


@pytest.mark.parametrize("kind", KINDS)
def test_one_rule_no_rule_and_no_item_all_draw(kind):
    one = am.fpgrowth([["tea", "jam"], ["tea", "jam"], ["tea"]], 2, 0.7)
    assert kind not in RULE_KINDS or "1 rule" in words(one.plot(kind))
    expected = {"support": "No itemsets", "items": "item", "thresholds": "0 rules"}
    for nothing in (one.refine(min_support=10**30), one.refine(exclude=["tea", "jam"])):
        assert expected.get(kind, "No rules") in words(nothing.plot(kind))


@pytest.mark.parametrize("kind", RULE_KINDS)
def test_a_plot_says_why_too_many_rules_are_missing(typed, kind):
    assert "more than 3 rules" in words(typed.refine(max_rules=3).plot(kind))


def test_the_histograms_count_everything_once(shop):
    assert bars(shop.plot("support"))[2].sum() == shop.n_itemsets
    for least in (0.1, 0.52, 2 / 3, 0.95, 1.0):
        tighter = shop.refine(min_confidence=least)
        left, right, heights = bars(tighter.plot("confidence"))
        assert heights.sum() == tighter.n_rules
        assert (left < right).all()
    _, right, heights = bars(shop.plot("lift"))
    assert heights.sum() == shop.n_rules
    assert heights[right <= 1].sum() == (shop.rules.lift <= 1).sum() > 0


def test_a_few_baskets_get_a_bar_for_each_count(typed):
    ax = typed.plot("support")
    left, right, heights = bars(ax)
    assert (left + right) / 2 == pytest.approx([0.4, 0.6, 0.8])
    assert heights.tolist() == [9, 5, 3]
    assert "at least 2 baskets (40%)" in words(ax)


def test_the_scatter_has_each_rule_with_its_lift(typed):
    dots = first(typed.plot("scatter"), PathCollection)
    drawn = np.column_stack([dots.get_offsets(), dots.get_array()]).tolist()
    assert sorted(drawn) == sorted(typed.rules[["support", "confidence", "lift"]].values.tolist())


def test_a_thinned_scatter_keeps_real_rules_and_the_best(shop):
    ax = shop.plot("scatter")
    dots = first(ax, PathCollection)
    drawn = set(zip(*dots.get_offsets().T.tolist(), dots.get_array().tolist(), strict=True))
    rules = shop.rules
    assert len(dots.get_array()) < 10_000 < shop.n_rules
    assert drawn <= set(zip(rules.support, rules.confidence, rules.lift, strict=True))
    assert dots.get_array().max() == rules.lift.max()
    assert "top one by lift" in words(ax)


def test_items_come_by_count_then_name_without_the_excluded(typed, shop):
    ax = typed.refine(exclude="diapers").plot("items")
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == ["bread", "milk", "beer", "cola", "eggs"]
    assert [bar.get_width() for bar in ax.patches] == [0.8, 0.8, 0.6, 0.4, 0.2]
    assert shop.plot("items").get_title() == "Top 20 of 24 items by support"


def test_each_tile_of_the_matrix_is_a_rule_and_none_between_its_sides_is_missing(shop):
    ax = shop.plot("matrix")
    lefts, rights = sides(ax.get_yticklabels()), sides(ax.get_xticklabels())
    tiles = first(ax, PolyCollection)
    cells = [path.vertices[:4].mean(axis=0).round().astype(int) for path in tiles.get_paths()]
    drawn = {
        (lefts[y], rights[x]): lift for (x, y), lift in zip(cells, tiles.get_array(), strict=True)
    }
    rules = shop.rules[shop.rules.antecedents.isin(lefts) & shop.rules.consequents.isin(rights)]
    assert drawn == {(rule.antecedents, rule.consequents): rule.lift for rule in rules.itertuples()}
    assert rules.index[0] == 0
    assert ax.get_title() == f"Lift of {len(drawn)} of {shop.n_rules:,} rules"


def test_a_group_holds_the_rules_whose_rarest_left_item_names_it(typed):
    counts = Counter(item for basket in typed.baskets.to_lists() for item in basket)
    groups = defaultdict(list)
    for rule in typed.rules.itertuples():
        rarest = min(rule.antecedents, key=lambda item: (counts[item], item))
        groups[frozenset([rarest]), rule.consequents].append(rule.lift)
    ax = typed.plot("grouped")
    lefts, rights = sides(ax.get_yticklabels()), sides(ax.get_xticklabels())
    dots = first(ax, PathCollection)
    cells = [(lefts[y], rights[x]) for x, y in dots.get_offsets().astype(int)]
    assert set(cells) == set(groups)
    assert dots.get_array().tolist() == pytest.approx([np.mean(groups[cell]) for cell in cells])
    assert np.ptp(dots.get_sizes() / [len(groups[cell]) for cell in cells]) < 1e-9


def test_the_graph_links_the_items_of_varied_rules(shop):
    result = shop.refine(sort="confidence")
    ax = result.plot("graph")
    names = {text.xy: text.get_text() for text in ax.texts if text.get_text().startswith("item")}
    drawn = defaultdict(lambda: (set(), set()))
    into, out_of = (lines for lines in ax.collections if isinstance(lines, LineCollection))

    def name_at(point):
        return names[min(names, key=lambda place: np.hypot(*(point - place)))]

    for curve in into.get_segments():
        drawn[round(curve[-1, 1], 6)][0].add(name_at(curve[0]))
    for curve in out_of.get_segments():
        drawn[round(curve[0, 1], 6)][1].add(name_at(curve[-1]))
    shown = {(frozenset(left), frozenset(right)) for left, right in drawn.values()}
    rules = list(zip(result.rules.antecedents, result.rules.consequents, strict=True))
    assert rules[0] in shown
    assert shown < set(rules)

    def n_items(some):
        return len({item for left, right in some for item in left | right})

    assert n_items(shown) > n_items(rules[: len(shown)])
    assert ax.get_title() == f"{len(drawn)} varied rules of {result.n_rules:,}, by confidence"


@pytest.mark.parametrize("figsize", [(6.4, 4.8), (4, 3)])
def test_the_graph_keeps_its_names_inside_a_plain_axes(figsize):
    names = [f"{k} EXTRA LARGE HAND-PAINTED WINDOW BOX" for k in range(4)]
    figure, ax = pyplot.subplots(figsize=figsize)
    am.fpgrowth([names, names[1:], names[:2], ["x"]], 1, 0.5).plot("graph", ax=ax)
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts if "…" in text.get_text()]
    assert len(boxes) > 4
    assert all(ax.bbox.x0 <= box.x0 and box.x1 <= ax.bbox.x1 for box in boxes)


@pytest.mark.parametrize("own_axes", [True, False])
@pytest.mark.parametrize("kind", ["support", "scatter", "graph"])
def test_a_new_title_stays_clear_of_the_line_below_it(typed, kind, own_axes):
    ax = typed.plot(kind, ax=pyplot.subplots()[1] if own_axes else None)
    title = ax.set_title("A title that is as wide as most of the plot")
    ax.figure.draw_without_rendering()
    assert title.get_window_extent().y0 > max(text.get_window_extent().y1 for text in ax.texts)


def test_the_threshold_map_marks_the_current_position(typed):
    ax = typed.plot("thresholds")
    assert [[0.4, 0.6]] in [line.get_xydata().tolist() for line in ax.lines]
    assert "27 rules" in words(ax)


@pytest.mark.parametrize("kind", ["matrix", "grouped", "graph", "items"])
def test_long_names_never_overlap(kind):
    names = [f"{k} EXTRA LARGE HAND-PAINTED WINDOW BOX, WITH BRACKETS" for k in range(7)]
    ax = am.fpgrowth([names[:5], names[2:], names[::2]] * 2, 2, 0.5).plot(kind)
    ax.figure.draw_without_rendering()
    labels = [text for text in (*ax.get_yticklabels(), *ax.texts) if "EXTRA" in text.get_text()]
    boxes = [label.get_window_extent() for label in labels]
    assert len(boxes) > 2
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_a_given_axes_keeps_its_style_and_no_figure_is_added(typed):
    with style.context("ggplot"):
        figure, ax = pyplot.subplots()
        face, ink = ax.get_facecolor(), ax.xaxis.label.get_color()
        assert typed.plot("confidence", ax=ax) is ax
    assert (ax.get_facecolor(), ax.xaxis.label.get_color()) == (face, ink)
    assert pyplot.get_fignums() == [figure.number]


def test_a_wrong_kind_or_axes_is_named_and_leaves_no_figure(typed):
    with pytest.raises(am.AssocError, match=r"Did you mean 'scatter'.*thresholds"):
        typed.plot("scater")
    with pytest.raises(am.AssocError, match="one matplotlib Axes, not list"):
        typed.plot("lift", ax=[])
    assert not pyplot.get_fignums()


def test_a_notebook_shows_each_plot_once(tmp_path):
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    cells = [
        "import assoc_magic as am\nresult = am.fpgrowth([['a', 'b']] * 2)\nresult.plot('scatter')",
        "ax = result.plot('items')\nax.figure.savefig('items.svg')\nprint('done')",
        "1 + 1",
    ]
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [[out.get("data", {}) for out in cell.outputs] for cell in notebook.cells]
    assert [sum("image/png" in data for data in cell) for cell in shown] == [1, 1, 0]
    assert "<svg" in (tmp_path / "items.svg").read_text()
