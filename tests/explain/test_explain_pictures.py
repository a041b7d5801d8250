"""Nothing in a picture overlaps, falls off the edge, or shows as a box."""

import random
from collections import defaultdict
from itertools import combinations

import pytest

import assoc_magic as am
from assoc_magic.views.explain import steps
from assoc_magic.views.explain.document import Drawing

NAMES = {
    "letters": list("abcdefghijkl"),
    "chinese": ["牛奶", "面包", "尿布", "啤酒", "鸡蛋", "全脂高钙纯牛奶家庭装", *"茶糖盐米油醋"],
    "long": [f"WHITE HANGING HEART {k} T-LIGHT HOLDER WITH $RIBBON$" for k in range(12)],
}


def first_drawing(result, title, width=880):
    step = next(step for step in steps(result.analysis, None, width) if title in step.title)
    return next(block for block in step.blocks if isinstance(block, Drawing))


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize(
    ("mine", "title", "n_items", "n_baskets"),
    [
        (am.fpgrowth, "Insert basket 3", 6, 6),
        (am.fpgrowth, "The FP-tree", 9, 25),
        (am.fpgrowth, "The FP-tree", 12, 400),
        (am.apriori, "lattice", 6, 8),
    ],
)
def test_nothing_overlaps(names, mine, title, n_items, n_baskets):
    draw = random.Random(1)
    rows = [draw.sample(NAMES[names][:n_items], 3) for _ in range(n_baskets)]
    figure = first_drawing(mine(rows, 2), title).draw().figure
    figure.canvas.draw()
    boxes = [art.get_window_extent() for art in figure.artists if hasattr(art, "get_boxstyle")]
    # A line's extent includes its leading, which it shares with the next line.
    texts = [text.get_window_extent().padded(0, -3) for text in figure.texts]
    assert len(boxes) > 3
    for extents in (boxes, texts):
        assert not any(one.overlaps(other) for one, other in combinations(extents, 2))
        assert all(figure.bbox.count_contains(extent.corners()) == 4 for extent in extents)
    for text in texts:
        assert all(box.count_contains(text.corners()) == 4 for box in boxes if box.overlaps(text))


def test_different_items_never_share_a_node_label():
    names = [f"HAND WARMER {animal} DESIGN" for animal in ("OWL", "BIRD", "SCOTTY DOG", "RED FOX")]
    for width in (500, 700, 880):
        drawing = first_drawing(am.fpgrowth([[n] for n in names], 1), "The FP-tree", width)
        nodes = defaultdict(str)
        for text in drawing.draw().figure.texts:
            if text.get_horizontalalignment() == "center" and text.get_text() not in ("root", "1"):
                nodes[text.get_position()[0]] += text.get_text()
        assert len(set(nodes.values())) == len(nodes)
        assert drawing.picture.width <= width
    assert len(nodes) == 4


def test_a_wide_tree_fits_the_page_or_scrolls():
    draw = random.Random(3)
    result = am.fpgrowth([draw.sample("abcdefg", 3) for _ in range(55)], 2)
    assert sum(len(path) == 3 for path in result.tree().paths()) > 20
    assert first_drawing(result, "The FP-tree").picture.width <= 880
    narrow = first_drawing(result, "The FP-tree", 440)
    assert f"min-width:{0.85 * narrow.picture.width:.0f}px" in narrow.html()


def test_the_header_table_reads_on_any_theme():
    figure = first_drawing(am.fpgrowth([["tea", "jam"]], 1), "The FP-tree").draw().figure
    figure.canvas.draw()
    boxes = [art for art in figure.artists if hasattr(art, "get_boxstyle")]
    for text in figure.texts:
        (box,) = (b for b in boxes if b.get_window_extent().overlaps(text.get_window_extent()))
        *colour, opacity = box.get_facecolor()
        assert (text.get_color(), opacity) == ("white", 1)
        assert sum(colour) < 1.4
