"""Nothing in a picture overlaps, falls off the edge, or shows as a box."""

import random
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


def first_drawing(result, title):
    step = next(step for step in steps(result.analysis) if title in step.title)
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
