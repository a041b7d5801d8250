import numpy as np
import pytest

from assoc_magic.views.plots import plot_picture

PLACES = [(x, y) for x in np.linspace(0, 1, 40) for y in np.linspace(0, 1, 30)]


def spots(result, kind):
    probe = plot_picture(result.analysis, kind, 440, 400).probe
    assert probe(0.01, 0.01) is None
    return [(place, found) for place in PLACES if (found := probe(*place))]


def test_the_dots_of_the_scatter_hold_each_rule_once(typed):
    dots = {spot.title: (place, spot.rules) for place, spot in spots(typed, "scatter")}
    assert sum(len(rules) for _, rules in dots.values()) == typed.n_rules
    (x, y), rules = dots["support 60%, confidence 100%"]
    assert x > 0.6
    assert y < 0.3
    assert (rules.counts.ab.tolist(), rules.counts.a.tolist()) == ([3], [3])


def test_a_thinned_dot_holds_the_rules_near_it_best_first(shop):
    rules = max((spot.rules for _, spot in spots(shop, "scatter")), key=len)
    assert len(rules) > 10
    assert np.ptp(rules.counts.confidence) < 0.01
    assert (np.diff(rules.measure("lift")) <= 0).all()


def test_a_dot_of_the_graph_is_one_rule(typed):
    assert {len(spot.rules) for _, spot in spots(typed, "graph")} == {1}


def test_the_map_gives_the_thresholds_under_the_pointer(typed):
    found = spots(typed, "thresholds")
    (_, top_left), (_, bottom_right) = found[0], found[-1]
    assert top_left.baskets < 3 < bottom_right.baskets <= 5
    assert float(top_left.confidence) == pytest.approx(1, abs=0.05)
    assert float(bottom_right.confidence) == pytest.approx(0, abs=0.05)
