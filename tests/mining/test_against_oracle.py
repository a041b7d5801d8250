import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assoc_magic as am
import oracle
from assoc_magic.data.baskets import LocalBaskets
from assoc_magic.mining import fpgrowth as driver
from oracle import Oracle, itemsets_of, rules_of

pytestmark = pytest.mark.usefixtures("either_engine")
both_algorithms = pytest.mark.parametrize("mine", [am.fpgrowth, am.apriori])
CASES = json.loads((Path(__file__).parents[1] / "cases/mining.json").read_text())


def check(rows, options):
    truth = Oracle(rows, **options)
    grown, joined = am.fpgrowth(rows, **options), am.apriori(rows, **options)
    assert grown.min_count == joined.min_count == truth.min_count
    assert itemsets_of(grown) == truth.itemsets()
    assert rules_of(grown) == truth.rules()
    pd.testing.assert_frame_equal(grown.itemsets, joined.itemsets)
    pd.testing.assert_frame_equal(grown.rules, joined.rules)


@given(oracle.baskets, st.integers(1, 5), st.fractions(0, 1, max_denominator=7))
def test_thresholds_alone(rows, support, confidence):
    check(rows, {"min_support": support, "min_confidence": confidence})


@pytest.mark.parametrize("at_most", [1, 6], ids=["alone", "combined"])
@settings(max_examples=200)
@given(rows=oracle.repeated_baskets, data=st.data())
def test_options(at_most, rows, data):
    check(rows, data.draw(oracle.mining_options(rows, at_most)))


@pytest.mark.parametrize("target", ["closed", "maximal", "generators"])
@given(rows=oracle.baskets, support=st.integers(1, 3))
def test_targets(target, rows, support):
    found = am.fpgrowth(rows, support, target=target)
    assert itemsets_of(found) == Oracle(rows, support, target=target).itemsets()


@pytest.mark.parametrize("target", ["frequent", "closed", "maximal"])
@given(rows=oracle.baskets, support=st.integers(1, 3), most_packed=st.integers(0, 3))
def test_linked_trees_lead_to_packed_ones(monkeypatch, target, rows, support, most_packed):
    monkeypatch.setattr(driver, "_MOST_PACKED", most_packed)
    found = am.fpgrowth(rows, support, target=target)
    assert itemsets_of(found) == Oracle(rows, support, target=target).itemsets()


@pytest.mark.parametrize("n_items", range(62, 68))
def test_trees_of_about_a_words_width(n_items):
    """Every three neighbours are a basket. The rarest item's tree holds all the others."""
    ring = [[(k + step) % n_items for step in range(3)] for k in range(n_items)]
    rows = [[*row, "rare"] for row in ring] + [[k] for k in range(n_items)] * n_items
    assert itemsets_of(am.fpgrowth(rows, 1)) == Oracle(rows, 1).itemsets()


@settings(max_examples=100)
@given(rows=oracle.repeated_baskets, data=st.data())
def test_refine_equals_a_fresh_run(rows, data):
    options = data.draw(oracle.mining_options(rows, 2))
    result = am.fpgrowth(rows, **options)
    for _ in range(3):
        assert result.n_rules >= 0  # so that there are rules to reuse
        changes = data.draw(oracle.mining_options(rows, 1))
        options |= changes
        if options.get("min_len", 1) > options.get("max_len", 9):
            return
        result, fresh = result.refine(**changes), am.fpgrowth(rows, **options)
        pd.testing.assert_frame_equal(result.itemsets, fresh.itemsets)
        pd.testing.assert_frame_equal(result.rules, fresh.rules)


@both_algorithms
@settings(max_examples=25)
@given(rows=oracle.baskets, data=st.data())
def test_weights_far_past_32_bits(mine, rows, data):
    times = data.draw(st.lists(st.integers(1, 5), min_size=len(rows), max_size=len(rows)))
    scale = 3**25
    codes = [oracle.ITEMS.index(item) for row in rows for item in row]
    offsets = np.cumsum([0, *map(len, rows)])
    weighted = LocalBaskets.from_codes(oracle.ITEMS, offsets, codes, np.array(times) * scale)
    options = {"min_confidence": Fraction(1, 3), "min_lift": 1, "non_redundant": True}
    options["target"] = data.draw(st.sampled_from(["frequent", "closed", "maximal"]))
    result = mine(weighted, 2 * scale, **options)
    truth = Oracle([r for r, n in zip(rows, times, strict=True) for _ in range(n)], 2, **options)
    assert itemsets_of(result) == {key: n * scale for key, n in truth.itemsets().items()}
    assert rules_of(result) == {key: n * scale for key, n in truth.rules().items()}


@pytest.mark.parametrize(("n_items", "size"), [(12, 7), (300, 5)], ids=["dense", "sparse"])
@pytest.mark.parametrize("target", ["frequent", "closed", "maximal"])
def test_data_large_enough_for_threads_and_deep_trees(n_items, size, target):
    rng = np.random.default_rng(n_items)
    rows = (n_items * rng.random((700, size)) ** 2).astype(int).tolist()
    truth = Oracle(rows, 3, target=target).itemsets()
    for mine, threads in [(am.fpgrowth, 1), (am.fpgrowth, 3), (am.apriori, 3)]:
        assert itemsets_of(mine(rows, 3, target=target, threads=threads)) == truth


@both_algorithms
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_cases(mine, case):
    rows = [row for row, n in zip(case["baskets"], case["times"], strict=True) for _ in range(n)]
    wanted = case["expect"]
    if "error" in wanted:
        with pytest.raises(am.AssocError, match=wanted["error"]):
            mine(rows, **case["mine"], max_itemsets=2000)
        return
    result = mine(rows, **case["mine"])
    assert result.n_itemsets == wanted["n_itemsets"]
    assert result.n_rules == wanted.get("n_rules", result.n_rules)
    if "itemsets" in wanted:
        assert itemsets_of(result) == {frozenset(s): n for s, n in wanted["itemsets"]}
    if "rules" in wanted:
        assert rules_of(result) == {(frozenset(a), frozenset(b)): n for a, b, n in wanted["rules"]}
