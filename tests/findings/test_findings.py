from collections import Counter
from itertools import chain, combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import poisson

import assoc_magic as am
from assoc_magic.analysis import screening
from assoc_magic.analysis.candidates import pair_rules
from assoc_magic.analysis.chance import log_tail
from assoc_magic.analysis.pairs import evidence


def unrelated(seed, n_baskets=2000, n_items=60, by_draws=False):
    """Baskets of very uneven size, whose items are otherwise independent."""
    rng = np.random.default_rng(seed)
    shares = 1 / np.arange(1, n_items + 1) ** rng.uniform(0.3, 1.2)
    sizes = np.ceil(rng.lognormal(1, 1.1, (n_baskets, 1)))
    luck = rng.exponential(size=(n_baskets, n_items)) / (shares / shares.sum())
    held = luck.argsort().argsort() < sizes if by_draws else luck < sizes
    return [[f"i{k}" for k in np.flatnonzero(row)] for row in held]


def planted(rows, items, times, alone=0, seed=0):
    """Add some items together to so many baskets, and each apart to so many others."""
    picks = iter(np.random.default_rng([seed, *items[0].encode()]).permutation(len(rows)))
    for added in [items] * times + [[item] for item in items] * alone:
        rows[next(picks)] += added
    return rows


def wholes(result):
    found = result.findings
    return [left | right for left, right in zip(found.antecedents, found.consequents, strict=True)]


def lines(rows):
    return pd.DataFrame(
        [(k, item) for k, row in enumerate(rows) for item in row], columns=["order", "item"]
    )


@pytest.fixture
def shop():
    rows = unrelated(1)
    planted(rows, ["gin", "tonic"], 120, 60)
    planted(rows, ["flour", "yeast"], 60, 200)
    planted(rows, ["tonic", "lime"], 50, 30)
    return planted(rows, ["red cup", "blue cup", "green cup"], 150, 20)


@pytest.mark.parametrize("by_draws", [False, True], ids=["own chances", "drawn to a size"])
def test_unrelated_items_give_no_finding_in_95_of_100_shops(by_draws):
    results = [
        am.fpgrowth(unrelated(seed, 1000, 40, by_draws), auto_itemsets=150) for seed in range(100)
    ]
    assert sum(result.findings.empty for result in results) >= 95
    assert results[0].refine(min_confidence=0, significant=True).n_rules > 10  # sizes fool Fisher


@pytest.mark.parametrize("seed", range(10))
def test_planted_pairs_are_found(seed):
    rows = unrelated(seed, by_draws=seed % 2)
    pairs = [[f"a{k}", f"b{k}"] for k in range(5)]
    for k, pair in enumerate(pairs):
        planted(rows, pair, 25 + 10 * k, 40, seed)
    assert set(map(frozenset, pairs)) <= set(wholes(am.fpgrowth(rows)))


def test_findings_share_no_item_skip_variants_and_count_exactly(shop):
    result = am.fpgrowth(shop)
    assert wholes(result) == [{"gin", "tonic"}, {"flour", "yeast"}]
    assert list(result.findings) == [
        *("antecedents", "consequents", "count", "expected", "confidence", "lift")
    ]
    for row in result.findings.to_dict("records"):
        a, b, ab = (
            sum(items <= set(basket) for basket in shop)
            for items in (
                row["antecedents"],
                row["consequents"],
                row["antecedents"] | row["consequents"],
            )
        )
        assert a <= b
        assert [row["count"], row["confidence"]] == [ab, ab / a]
        assert row["lift"] == pytest.approx(ab * len(shop) / a / b)


@pytest.mark.parametrize("by_draws", [False, True])
def test_expected_counts_are_right_on_average(by_draws):
    rows = unrelated(0, 20_000, 30, by_draws)
    analysis = am.fpgrowth(rows, 0.5).analysis
    census = evidence(analysis).census
    expected = census.chance.all_meetings(census.item_counts)
    codes = analysis.labels.code_of
    counts = Counter(chain.from_iterable(combinations(row, 2) for row in rows))
    ratios = [count / expected[codes[a], codes[b]] for (a, b), count in counts.items()]
    assert np.mean(ratios) == pytest.approx(1, abs=0.01)
    assert max(ratios) < 1.15


def test_the_tail_is_a_close_upper_bound():
    counts, means = np.meshgrid(np.arange(120.0), [0.3, 4.5, 60.5])
    exact = np.where(
        counts > means, poisson.logsf(counts - 1, means), poisson.logcdf(counts, means)
    )
    gaps = log_tail(counts, means) - exact
    assert gaps.min() > -1e-9
    assert gaps[exact < -7].max() < 0.1


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"min_support": 100}, [{"gin", "tonic"}]),
        ({"min_confidence": 0.5}, [{"gin", "tonic"}]),
        ({"min_lift": 4}, [{"gin", "tonic"}]),
        ({"exclude": "gin"}, [{"lime", "tonic"}, {"flour", "yeast"}]),
        ({"rhs": "tonic"}, [{"gin", "tonic"}, {"lime", "tonic"}]),
        ({"lhs": "tonic"}, [{"gin", "tonic"}, {"lime", "tonic"}]),
        ({"lhs_only": "flour"}, [{"flour", "yeast"}]),
        ({"max_len": 1}, []),
        ({"min_len": 3}, []),  # gin and tonic with anything else adds nothing
    ],
)
def test_what_the_user_gave_is_obeyed(shop, options, wanted):
    result = am.fpgrowth(shop, **options)
    assert wholes(result) == wanted
    assert am.fpgrowth(shop).refine(**options).findings.equals(result.findings)
    for option, column in {"lhs": "antecedents", "rhs": "consequents"}.items():
        if option in options:
            assert set(result.findings[column]) == {frozenset([options[option]])}


def test_a_threshold_that_was_left_out_does_not_limit_findings(shop):
    result = am.fpgrowth(shop, auto_itemsets=5)
    weakest = result.findings.iloc[-1]
    assert weakest["count"] < result.min_count
    assert weakest.confidence < 0.5


def test_weights_count_as_repeated_baskets(shop):
    weights = np.random.default_rng(0).integers(1, 6, len(shop))
    table = pd.DataFrame({"items": shop, "n": weights})
    weighted = am.fpgrowth(table, item="items", weight="n")
    repeated = am.fpgrowth([row for row, n in zip(shop, weights, strict=True) for _ in range(n)])
    assert len(repeated.findings) > 1
    pd.testing.assert_frame_equal(weighted.findings, repeated.findings)
    pd.testing.assert_frame_equal(weighted.families, repeated.families)
    pd.testing.assert_frame_equal(weighted.substitutes(), repeated.substitutes())


def test_a_sampled_screen_still_counts_every_basket(shop, monkeypatch):
    whole = am.fpgrowth(shop)
    monkeypatch.setattr(screening, "_SCREENED_MEETINGS", 10_000)
    monkeypatch.setattr(screening, "_MEETINGS_PER_ENTRY", 0)
    pd.testing.assert_frame_equal(am.fpgrowth(shop).findings, whole.findings)


def test_the_pairs_for_a_network_include_variants_and_obey_the_user(shop):
    result = am.fpgrowth(shop, 100)
    assert len(set(pair_rules(result.analysis)[2])) == 4
    kept = result.filter(result.rules.antecedents == {"red cup"})
    assert len(pair_rules(kept.analysis)[1]) == 2


def test_a_table_repeats_right_sides_and_finds_what_only_two_columns_say():
    rng = np.random.default_rng(0)
    a, b, c, d, e = rng.random((5, 3000)) < [[0.5], [0.5], [0.1], [0.1], [0.2]]
    columns = {"a": a, "b": b, "either": a != b, "c": c, "d": d, "ill": c | d | e}
    table = pd.DataFrame(columns).map({True: "high", False: "low"}.get)
    result = am.fpgrowth(table, layout="table")
    assert list(result.findings.consequents).count({"ill=high"}) == 2
    columns_used = [{item.split("=")[0] for item in whole} for whole in wholes(result)]
    assert {"a", "b", "either"} in columns_used
    assert "of rows with" in repr(result)
    assert result.families.empty
    assert all(
        item.split("=")[0] != other.split("=")[0]
        for item, other in result.substitutes()[["item", "other"]].to_numpy()
    )


def test_one_customer_cannot_make_a_finding(shop):
    table = lines(shop)
    drinkers = table.order[table.item == "gin"].to_numpy()[::2]
    table["who"] = np.where(table.order.isin(drinkers), 0, table.order % 400 + 1)
    result = am.fpgrowth(table, basket="order", item="item", customer="who")
    assert {"gin", "tonic"} not in wholes(result)
    assert {"flour", "yeast"} in wholes(result)
    assert "customers." in repr(result)


def test_money_weighs_in(shop):
    table = lines(shop).drop_duplicates()
    table["paid"] = table.item.map({"flour": 30, "yeast": 30, "gin": 0.1, "tonic": 0.1}).fillna(2)
    result = am.fpgrowth(table, basket="order", item="item", value="paid")
    plain = wholes(am.fpgrowth(shop))
    assert wholes(result)[0] == {"flour", "yeast"} != plain[0]
    assert result.findings.value[0] == 60 * result.findings["count"][0]


def test_findings_at_a_level_are_those_of_the_mapped_baskets(shop):
    kinds = {item: "spirit" if item == "gin" else item for row in shop for item in row}
    catalog = pd.DataFrame({"item": list(kinds), "kind": list(kinds.values())})
    result = am.fpgrowth(shop, catalog=catalog).refine(level="kind")
    mapped = am.fpgrowth([[kinds[item] for item in row] for row in shop])
    assert wholes(result)[0] == {"spirit", "tonic"}
    pd.testing.assert_frame_equal(result.findings, mapped.findings)


@pytest.mark.parametrize(
    ("members", "name"),
    [
        (["red cup", "blue cup", "green cup"], "cup"),
        (["HERB MARKER MINT", "HERB MARKER THYME"], "HERB MARKER"),
        (["草莓酸奶", "原味酸奶", "黄桃酸奶"], "酸奶"),
        (["901", "902", "903"], "901 and 2 more"),
    ],
)
def test_families(members, name):
    rows = planted(planted(unrelated(2), members, 100), members[:1], 20, seed=1)
    planted(rows, members[:2], 15, seed=2)
    result = am.fpgrowth(planted(rows, ["red wine", "cheese"], 90))
    count = sum(len(set(members) & set(row)) > 1 for row in rows)
    assert result.families.to_dict("records") == [
        {"name": name, "itemsets": set(members), "count": count}
    ]
    assert wholes(result) == [{"red wine", "cheese"}]


def test_a_category_makes_a_family_only_of_what_sells_together():
    rows = planted(planted(unrelated(3), ["merlot", "rioja"], 80, 20), ["shiraz"], 150)
    catalog = pd.DataFrame({"item": ["merlot", "rioja", "shiraz"], "aisle": "wine"})
    result = am.fpgrowth(rows, catalog=catalog, category="aisle")
    assert result.families[["name", "itemsets"]].values.tolist() == [["wine", {"merlot", "rioja"}]]
    assert result.findings.empty


def test_substitutes_include_pairs_that_never_meet():
    rows = unrelated(4, 4000)
    rng = np.random.default_rng(0)
    for row in rows:
        row += [["whole"], ["skimmed"], [], []][rng.integers(4)]
        row += [["tea"], ["cola"], ["tea", "cola"], []][rng.choice(4, p=[0.2, 0.2, 0.01, 0.59])]
    found = am.fpgrowth(rows, 0.3).substitutes()
    assert list(found) == ["item", "other", "count", "expected", "p_value"]
    assert [{*pair} for pair in found[["item", "other"]].values] == [
        *({"whole", "skimmed"}, {"tea", "cola"})
    ]
    assert found["count"].tolist() == [0, sum("tea" in row and "cola" in row for row in rows)]
    assert found.expected[0] == pytest.approx(250, rel=0.2)
    catalog = pd.DataFrame({"item": ["whole", "skimmed", "tea", "cola"], "aisle": [*"mmtc"]})
    within = am.fpgrowth(rows, 0.3, catalog=catalog, category="aisle").substitutes()
    assert within["count"].tolist() == [0]


def test_unrelated_items_are_no_substitutes():
    shops = (unrelated(seed, by_draws=seed % 2) for seed in range(20))
    assert sum(len(am.fpgrowth(rows, 0.3).substitutes()) > 0 for rows in shops) <= 1


@pytest.mark.parametrize(
    "rows",
    [[["tea", "jam"]] * 5, [["tea"]] * 200, [["tea", "jam"]] * 200, [[k] for k in range(200)]],
    ids=["an exercise", "one item", "all alike", "all different"],
)
def test_data_with_nothing_to_find(rows):
    result = am.fpgrowth(rows)
    for each in (result, result.refine(exclude="*")):
        assert each.findings.empty
        assert each.families.empty
        assert each.substitutes().empty
        assert ("Findings: none" in repr(each)) == (len(rows) > 5)


def test_the_report_says_each_finding_with_its_numbers(shop):
    result = am.fpgrowth(shop)
    best, text = result.findings.iloc[0], repr(result)
    assert (
        f" 1. {best.confidence:.0%} of baskets with gin also have tonic: {best['count']} baskets, "
        f"against about {best.expected:.0f} by chance."
    ) in text
    assert text.index("First baskets") < text.index("Findings") < text.index("Rules:")
    assert "you set no support or confidence" in text
    assert "your support limits them" in repr(result.refine(min_support=50))
    assert "(see .families): cup." in text


def test_a_filter_limits_the_findings(shop):
    result = am.fpgrowth(shop, 40, 0.2, max_len=2)
    kept = result.filter(result.rules.antecedents == {"yeast"})
    assert kept.findings.antecedents.tolist() == [{"yeast"}]
    assert kept.findings.expected[0] == pytest.approx(result.findings.expected[1])
    assert len(result.findings) == 2


def test_groceries(data_folder):
    result = am.fpgrowth(data_folder / "files" / "groceries.csv")
    found = wholes(result)
    assert len(found) == 10
    assert len(set().union(*found)) == 20
    assert {"flour", "sugar"} in found


def test_a_category_in_brackets_is_no_part_of_a_name():
    rows = planted(planted(unrelated(5), ["p1", "p2"], 80, 20), ["p3", "p4"], 1)
    catalog = pd.DataFrame({"item": ["p1", "p2", "p3", "p4"], "kind": ["ham", "egg"] * 2})
    catalog["aisle"] = ["cold shelf"] * 2 + ["tins"] * 2
    others = pd.DataFrame({"item": [f"i{k}" for k in range(60)], "aisle": "rest"})
    catalog = pd.concat([catalog, others.assign(kind=others.item)])
    result = am.fpgrowth(rows, catalog=catalog, category="aisle", level="kind")
    assert wholes(result) == [{"ham (cold shelf)", "egg (cold shelf)"}]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"across": True},
        {"min_customers": 5},
        {"rhs": "i1"},
        {"level": "aisle"},
        {"exclude": "*"},
    ],
    ids=str,
)
def test_a_shop_with_every_column_and_nothing_to_find(options, tmp_path):
    table = lines(unrelated(6, 300, 12))
    table = table.assign(aisle=table.item.str[-1], who=table.order % 40, paid=0.0)
    columns = {"category": "aisle", "customer": "who", "value": "paid"}
    result = am.fpgrowth(table, basket="order", item="item", **columns, **options)
    assert list(result.findings)[-2:] == ["value", "customers"]
    assert [len(result.findings), len(result.families), len(result.substitutes())] == [0, 0, 0]
    assert "Findings: none" in repr(result)
    result.export(tmp_path / "r.xlsx")
