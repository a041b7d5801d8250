"""What an explanation says is what was mined, and what a hand calculation would give."""

import re
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import assoc_magic as am
from assoc_magic.mining import level_trace
from assoc_magic.options import Affects, MiningOptions

ITEMS = "abcde"
baskets = st.lists(st.lists(st.sampled_from(ITEMS), unique=True), min_size=1, max_size=9).map(
    lambda rows: [*rows, list(ITEMS)]
)
supports = st.integers(1, 4)
orders = st.lists(st.sampled_from(ITEMS), unique=True)
some_items = st.lists(st.sampled_from(ITEMS), unique=True, max_size=2)
limits = st.fixed_dictionaries({}, optional={"max_len": st.integers(1, 4), "exclude": some_items})
rule_options = st.fixed_dictionaries(
    {"min_confidence": st.sampled_from([0, "1/2", "2/3", 1])},
    optional={
        "min_lift": st.sampled_from([1, 1.25]),
        "min_len": st.integers(1, 3),
        "max_rhs": st.integers(1, 2),
        "max_lhs": st.integers(1, 2),
        "lhs": some_items,
        "lhs_only": some_items,
        "rhs": some_items,
        "exclude": some_items,
        "non_redundant": st.booleans(),
        "target": st.sampled_from(["closed", "maximal", "generators"]),
    },
)
SET = r"\{([a-e,]+)\}"


def as_set(spelt):
    return frozenset(spelt.split(","))


def mined(result):
    return dict(zip(result.itemsets.itemsets, result.itemsets["count"], strict=True))


def tree_by_hand(paths, order, support):
    totals = Counter()
    for path, weight in paths:
        totals.update(dict.fromkeys(path, weight))
    nodes = Counter()
    for path, weight in paths:
        kept = tuple(item for item in order if item in path and totals[item] >= support)
        nodes.update({kept[: end + 1]: weight for end in range(len(kept))})
    return nodes


@pytest.mark.usefixtures("either_engine")
@given(baskets, supports, orders)
def test_every_tree_is_the_one_built_by_hand(rows, support, order):
    def check(tree, paths):
        nodes = tree_by_hand(paths, top_down, support)
        assert tree.paths() == nodes
        for item in tree.header:
            base = {path[:-1]: n for path, n in nodes.items() if path[-1] == item and path[1:]}
            assert tree.pattern_base(item) == base
            check(tree.conditional(item), base.items())

    by_count = sorted(ITEMS, key=lambda item: -sum(item in row for row in rows))
    top_down = list(dict.fromkeys(order + by_count))
    check(am.fpgrowth(rows, support).tree(order), [(row, 1) for row in rows])


@given(baskets, supports, orders, limits)
def test_fpgrowth_yields_each_itemset_once(rows, support, order, options):
    result = am.fpgrowth(rows, support, **options)
    yielded = " ".join(re.findall(r"(?ms)^\w yields (.*?)\n\n", str(result.explain(order))))
    found = [(as_set(spelt), int(count)) for spelt, count in re.findall(SET + r":(\d+)", yielded)]
    assert Counter(found) == Counter(mined(result).items())


@given(baskets, supports, orders, limits)
def test_apriori_accounts_for_every_candidate(rows, support, order, options):
    result = am.apriori(rows, support, **options)
    text, frequent = str(result.explain(order)), mined(result)
    counted = {}
    for whole, left, right, count, outcome in re.findall(
        rf"{SET} +{SET} \+ {SET} +(\S+) +(.*)", text
    ):
        whole = as_set(whole)
        assert as_set(left) | as_set(right) == whole
        assert {as_set(left), as_set(right)} <= frequent.keys()
        if "pruned" in outcome:
            blamed = as_set(re.search(SET, outcome)[1])
            assert blamed < whole
            assert blamed not in frequent
        else:
            assert int(count) == sum(whole <= set(row) for row in rows)
            counted[whole] = "✓" in outcome
    assert counted == {
        frozenset(items): frozenset(items) in frequent
        for length in range(2, options.get("max_len", 5) + 1)
        for items in combinations(ITEMS, length)
        if all(frozenset(subset) in frequent for subset in combinations(items, length - 1))
    }


@given(baskets, supports, rule_options)
def test_the_splits_kept_are_the_rules(rows, support, options):
    result = am.fpgrowth(rows, support, **options)
    kept = set()
    splits = re.findall(rf"confidence\({SET} → {SET}\) = (\d+)/(\d+)(.*)", str(result.explain()))
    for left, right, count, left_count, rest in splits:
        left, right = as_set(left), as_set(right)
        assert int(count) == sum(left | right <= set(row) for row in rows)
        assert int(left_count) == sum(left <= set(row) for row in rows)
        if "✓" in rest:
            kept.add((left, right))
    assert kept == set(zip(result.rules.antecedents, result.rules.consequents, strict=True))
    every = mined(am.fpgrowth(rows, support, exclude=options.get("exclude")))
    assert len(splits) == sum(2 ** len(itemset) - 2 for itemset in every)


@given(baskets, supports, orders.filter(bool))
def test_apriori_writes_every_set_in_the_order_given(rows, support, order):
    full = order + [item for item in ITEMS if item not in order]
    sets = [s.split(",") for s in re.findall(SET, str(am.apriori(rows, support).explain(order)))]
    assert sets == [sorted(items, key=full.index) for items in sets]


SHOP = {
    "order": [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5],
    "item": list("abcabcabcabc"),
    "kind": list("xxy" * 4),
    "who": list("pppppppppqqq"),
}
FILTERS = {
    "min_lift": (1.1, "lift < 1.1"),
    "min_len": (3, "fewer than 3 items"),
    "max_lhs": (1, "more than 1 on the left"),
    "max_rhs": (1, "more than 1 on the right"),
    "lhs": ("a", "no chosen item on the left"),
    "lhs_only": ("a", "another item on the left"),
    "rhs": ("a", "another item on the right"),
    "across": (True, "the sides share a category"),
    "min_customers": (2, "fewer than 2 customers"),
    "non_redundant": (True, "a smaller left side is as confident"),
    "significant": (True, "not significant at 0.05"),
}


@pytest.mark.parametrize("name", MiningOptions.names(Affects.RULES))
def test_each_filter_is_named_for_just_the_splits_that_it_rejects(name):
    value, reason = FILTERS[name]
    shop = am.read(SHOP, basket="order", item="item", category="kind", customer="who")
    result = am.apriori(shop, 1, 0, **{name: value})
    splits = re.findall(rf"confidence\({SET} → {SET}\).*[✓✗] (.*)", str(result.explain()))
    rules = set(zip(result.rules.antecedents, result.rules.consequents, strict=True))
    rejected = f"rejected: {reason} (--{name.replace('_', '-')})"
    assert len(splits) == 12 > len(rules)
    for left, right, outcome in splits:
        assert outcome == ("rule" if (as_set(left), as_set(right)) in rules else rejected)


def test_a_level_is_explained_in_its_own_items():
    shop = am.read(SHOP, basket="order", item="item", category="kind")
    result = am.fpgrowth(shop, 1, level="kind")
    assert result.tree("y,x").paths() == {("y",): 4, ("y", "x"): 3, ("x",): 1}
    assert "confidence({x} → {y}) = 3/4" in str(result.explain())


@given(baskets, supports)
def test_the_quick_tally_of_pruned_candidates_gives_the_same_totals(rows, support):
    result = am.apriori(rows, support)
    expected = str(result.explain())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(level_trace, "_FEW_JOINS", 0)
        assert str(result.explain()) == expected
