"""Questions about some items, where the other itemsets are too many to list."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assoc_magic as am
import oracle
from assoc_magic.analysis import limits
from oracle import Oracle, itemsets_of, rules_of

both_algorithms = pytest.mark.parametrize("mine", [am.fpgrowth, am.apriori])
CROWD = [list(range(100, 140))] * 30  # a trillion itemsets


@pytest.mark.usefixtures("either_engine")
@settings(max_examples=80)
@given(rows=oracle.repeated_baskets, data=st.data())
def test_a_focused_search_gives_the_same_rules(monkeypatch, rows, data):
    monkeypatch.setattr(limits, "_UNASKED_ITEMSETS", 0)
    some = st.lists(st.sampled_from(sorted(set().union(*rows))), min_size=1, max_size=3)
    sides = st.dictionaries(st.sampled_from(["lhs", "lhs_only", "rhs"]), some, min_size=1)
    options = data.draw(oracle.mining_options(rows, 3)) | data.draw(sides) | {"min_support": None}
    truth = Oracle(rows, **options)
    listed = {items: n for items, n in truth.itemsets().items() if any(truth._splits(items))}
    for mine in (am.fpgrowth, am.apriori):
        result = mine(rows, **options)
        assert result.min_count == truth.min_count
        assert rules_of(result) == truth.rules()
        assert itemsets_of(result) == (listed if result.analysis.search.focus else truth.itemsets())


@both_algorithms
@pytest.mark.parametrize("support", [None, 5])
def test_a_crowd_elsewhere_does_not_stand_in_the_way(mine, support):
    rows = CROWD + [["tea", "jam"]] * 6 + [["jam"]] * 2
    result = mine(rows, support, lhs="tea", max_itemsets=10_000)
    assert rules_of(result) == {(frozenset(["tea"]), frozenset(["jam"])): 6}
    assert result.rules.lift.tolist() == [38 / 8]
    assert itemsets_of(result) == {frozenset(["tea", "jam"]): 6}
    assert "Only the itemsets that could make a rule" in result.analysis.notes[0]
    assert result.refine(min_support=7).n_rules == 0


@pytest.mark.parametrize(("size", "length"), [(20, 3), (60, 2)])
def test_an_item_in_a_crowd_gets_short_rules_and_says_so(size, length):
    result = am.fpgrowth([list(range(size))] * 30 + [["other"]] * 30, lhs=0)
    assert result.itemsets.length.max() == length
    assert rules_of(result)[frozenset([0]), frozenset([1])] == 30
    assert f"at most {length} items in a rule" in result.analysis.describe()


def test_an_item_rarer_than_the_usual_floor_is_answered():
    rows = [["tea", "jam"]] * 8 + [["rye", "egg"]] * 2000
    assert am.fpgrowth(rows).min_count == 20
    assert rules_of(am.fpgrowth(rows, lhs="tea")) == {(frozenset(["tea"]), frozenset(["jam"])): 8}


def test_bounds_on_both_sides_bound_the_search():
    assert am.fpgrowth(CROWD, 2, max_lhs=1, max_rhs=1).n_rules == 40 * 39


@pytest.mark.parametrize(
    ("options", "left", "right", "count"),
    [
        ({"rhs": "type=*"}, "odor=f", "type=p", 2160),
        ({"lhs": "stalk_color_above_ring=b"}, "stalk_color_above_ring=b", "type=p", 432),
    ],
)
def test_the_plain_rules_about_mushrooms_are_found(options, left, right, count, data_folder):
    result = am.fpgrowth(data_folder / "files/mushrooms.csv", **options)
    assert rules_of(result)[frozenset([left]), frozenset([right])] == count


def test_rules_about_one_product_of_a_shop_have_true_counts(data_folder):
    path = data_folder / "files/online_retail.csv.gz"
    baskets = am.read(path, basket="InvoiceNo", item="Description")
    rules = am.fpgrowth(baskets, rhs="POSTAGE").rules
    rows = list(map(set, baskets.to_lists()))
    assert len(rules) > 5
    for left, confidence in zip(rules.antecedents[:5], rules.confidence, strict=False):
        assert confidence == np.mean(["POSTAGE" in row for row in rows if left <= row])
