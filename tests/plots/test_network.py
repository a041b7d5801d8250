import random
from itertools import combinations

import numpy as np
import pytest
from matplotlib import pyplot

import assoc_magic as am
from assoc_magic.views.plots import kinds_for, plot_picture
from assoc_magic.views.plots.placement import brick_cells, place

PLANTED = [("chips", "dip"), ("dip", "salsa"), ("gin", "tonic"), ("flour", "sugar")]
AISLES = {"chips": "snacks", "dip": "snacks", "salsa": "sauces", "gin": "bar", "tonic": "bar"}


@pytest.fixture(scope="module")
def planted():
    draw = random.Random(2)
    rows = [draw.sample(range(100), 3) + list(draw.choice(PLANTED + [()] * 8)) for _ in range(1500)]
    catalog = {"item": list(AISLES), "aisle": list(AISLES.values())}
    return am.fpgrowth(rows, catalog=catalog, category="aisle")


def nodes(ax):
    return {text.get_text(): text for text in ax.texts if text.get_bbox_patch()}


def links(ax):
    name_at = {text.xy: name for name, text in nodes(ax).items()}
    lines = ax.collections[0].get_segments()
    return {tuple(sorted(name_at[tuple(end)] for end in line)) for line in lines}


def test_it_links_the_planted_pairs_and_colours_by_category(planted):
    ax = planted.plot("network")
    assert links(ax) == set(PLANTED)
    assert ax.get_title() == "4 significant pairs"
    colour = {name: text.get_bbox_patch().get_facecolor() for name, text in nodes(ax).items()}
    for a, b in combinations(colour, 2):
        assert (colour[a] == colour[b]) == (AISLES.get(a) == AISLES.get(b))
    assert {"snacks", "sauces", "bar", "others"} < {text.get_text() for text in ax.texts}


def test_it_obeys_constraints_and_filters(planted):
    assert links(planted.refine(rhs="dip").plot("network")) == set(PLANTED[:2])
    assert links(planted.refine(across=True).plot("network")) == {PLANTED[1], PLANTED[3]}
    kept = planted.filter(planted.rules.consequents == frozenset(["gin"]))
    assert links(kept.plot("network")) == {PLANTED[2]}


def test_a_node_gives_its_rules(planted):
    probe = plot_picture(planted.analysis, "network", 440, 400).probe
    found = (probe(x, y) for x in np.linspace(0, 1, 25) for y in np.linspace(0, 1, 25))
    rules = {spot.title: len(spot.rules) for spot in found if spot}
    assert rules == dict.fromkeys(["chips", "salsa", "gin", "tonic", "flour", "sugar"], 2) | {
        "dip": 4
    }


@pytest.mark.parametrize("figsize", [(9, 6), (5, 4)])
def test_many_long_names_stay_apart_and_inside(figsize):
    draw = random.Random(4)
    sets = [[f"HAND-PAINTED {k} WINDOW BOX NUMBER {j}" for j in range(3)] for k in range(30)]
    figure, ax = pyplot.subplots(figsize=figsize)
    am.fpgrowth([draw.sample(draw.choice(sets), 2) for _ in range(3000)]).plot("network", ax=ax)
    figure.draw_without_rendering()
    boxes = [text.get_bbox_patch().get_window_extent() for text in nodes(ax).values()]
    assert len(boxes) > 2
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert all(ax.bbox.count_contains(box.corners()) == 4 for box in boxes)
    assert "of 90 significant pairs" in ax.get_title()


def test_a_chain_is_laid_out_with_short_links():
    chain = np.column_stack([range(11), range(1, 12)])
    centres = place(chain, brick_cells(5, 5), np.array([0.7, 0.6]))
    assert np.linalg.norm(np.diff(centres, axis=0), axis=1).max() < 2.1
    assert len(np.unique(centres, axis=0)) == 12


def test_a_few_baskets_have_no_network(typed):
    assert "network" not in kinds_for(typed.analysis)
    assert any("No pair" in text.get_text() for text in typed.plot("network").texts)
