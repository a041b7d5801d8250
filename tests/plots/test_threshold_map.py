import threading
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assoc_magic as am
from assoc_magic.analysis import threshold_map
from assoc_magic.analysis.threshold_map import LEVELS, UNMINED, ThresholdMap
from assoc_magic.data.baskets import LocalBaskets
from assoc_magic.runtime.jobs import Cancelled, job

BASKETS = st.lists(st.sets(st.sampled_from("abcde"), min_size=1), min_size=1, max_size=12)


def every_rule(baskets):
    """The count and confidence of each rule, by brute force."""

    def count(items):
        return sum(basket >= set(items) for basket in baskets)

    def subsets(items, sizes):
        return (subset for size in sizes for subset in combinations(items, size))

    return [
        (count(whole), Fraction(count(whole), count(left)))
        for whole in subsets("abcde", range(2, 6))
        for left in subsets(whole, range(1, len(whole)))
        if count(whole)
    ]


@given(BASKETS, st.integers(1, 4), st.fractions(0, 1, max_denominator=7))
def test_the_map_is_exact_where_mined_and_says_where_it_is_not(baskets, support, confidence):
    analysis = am.fpgrowth(baskets, support, confidence).analysis
    known = ThresholdMap(analysis, 1, 12)
    exact = np.zeros((LEVELS + 1, 12), int)
    for count, share in every_rule(baskets):
        exact[: int(share * LEVELS) + 1, :count] += 1
    levels = np.array([Fraction(k, LEVELS) for k in range(LEVELS + 1)])
    mined = (levels[:, None] >= confidence) & (known.counts >= min(support, len(baskets) + 1))
    assert np.array_equal(known.rules, np.where(mined, exact, UNMINED))
    known.explore(analysis)
    assert np.array_equal(known.rules, exact)


@pytest.mark.parametrize(
    "options",
    [
        {"min_lift": 1.5, "max_len": 3},
        {"rhs": "item 0", "exclude": "item 1"},
        {"non_redundant": True, "min_len": 3},
        {"target": "maximal", "max_rhs": 1},
    ],
    ids=str,
)
def test_explored_cells_equal_fresh_runs_with_the_other_options(shop, options):
    analysis = am.apriori(shop.baskets, 30, 0.6, **options).analysis
    known = ThresholdMap(analysis, 12)
    known.explore(analysis)
    for level, column in ((0, 0), (35, 3), (70, 0), (20, 20)):
        fresh = am.fpgrowth(shop.baskets, known.counts[column], Fraction(level, 100), **options)
        assert known.rules[level, column] == fresh.n_rules


def test_exploring_keeps_to_the_users_limits(shop):
    analysis = shop.analysis.refined(max_rules=300)
    known = ThresholdMap(analysis)
    assert (known.rules == UNMINED).all()
    known.explore(analysis)
    assert 0 < known.rules.max() <= 300
    assert known.rules[0, 0] == UNMINED


def test_exploring_starts_no_step_once_its_time_is_up(shop, monkeypatch):
    monkeypatch.setattr(threshold_map, "_SECONDS", -1)
    known = ThresholdMap(shop.analysis)
    known.explore(shop.analysis)
    assert (known.rules[0] != UNMINED).nonzero()[0].tolist() == [len(known.counts) - 1]


def test_exploring_can_be_cancelled_and_resumed(typed):
    known, cancel = ThresholdMap(typed.analysis), threading.Event()
    cancel.set()
    with pytest.raises(Cancelled), job(cancel=cancel):
        known.explore(typed.analysis)
    known.explore(typed.analysis)
    assert (known.rules != UNMINED).all()


def test_the_range_grows_to_hold_a_position_and_a_known_one_changes_nothing(shop):
    known = ThresholdMap(shop.analysis.refined(min_support=50), 40, 100)
    grid = known.grid()
    known.add(shop.analysis.refined(min_support=60))
    assert known.grid() is grid
    known.add(shop.analysis)
    assert (known.counts[0], known.rules[10, 0]) == (5, shop.n_rules)


def test_a_confidence_a_hair_under_a_level_stays_under_it():
    weights = np.array([7 * 2**49 - 1, 3 * 2**49 + 1])
    baskets = LocalBaskets.from_codes("ab", np.array([0, 2, 3]), np.array([0, 1, 0]), weights)
    known = ThresholdMap(am.fpgrowth(baskets, 1, 0).analysis)
    assert known.rules[[69, 70], 0].tolist() == [2, 1]
