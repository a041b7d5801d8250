from math import nan

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assoc_magic as am
from oracle import itemsets_of, rules_of

from . import shop
from .shop import ShopOracle

LINES = {"basket": "order", "item": "code", "weight": "weight"}
some = settings(max_examples=30)
thresholds = st.fixed_dictionaries(
    {"min_support": st.integers(1, 3), "min_confidence": st.fractions(0, 1, max_denominator=3)},
    optional={"across": st.just(True), "min_customers": st.integers(1, 3), "max_len": st.just(2)},
)


def check(result, truth):
    assert len(result.baskets) == truth.n
    assert itemsets_of(result) == truth.itemsets()
    assert rules_of(result) == truth.rules()
    for row in result.itemsets.itertuples():
        assert (row.value, row.customers) == (
            truth.value(row.itemsets),
            truth.customers(row.itemsets),
        )
    for rule in result.rules.head(30).itertuples():
        items, lift = rule.antecedents | rule.consequents, truth.lift(*rule[1:3])
        assert (rule.value, rule.customers) == (truth.value(items), truth.customers(items))
        assert rule.excess_value == pytest.approx(float(truth.value(items) * (1 - 1 / lift)))


def read(orders, catalog, **more):
    described = {
        "catalog": shop.catalog_frame(catalog),
        "category": "aisle",
        "customer": "customer",
    }
    return am.read(shop.frame(orders), **LINES, **described, **more or {"price": "price"})


def aisles(catalog, item_of):
    return {item_of[code]: aisle for code, (_, aisle) in catalog.items() if code in item_of}


@pytest.mark.parametrize("mine", [am.fpgrowth, am.apriori])
@some
@given(shop.orders, shop.catalogs, thresholds, st.sampled_from(["price", "value"]))
def test_names_money_customers_and_categories(mine, orders, catalog, options, money):
    baskets = read(orders, catalog, label="name", **{money: money.replace("value", "amount")})
    names = shop.names(orders)
    check(mine(baskets, **options), ShopOracle(orders, names, aisles(catalog, names), **options))


@some
@given(shop.orders, shop.catalogs, thresholds, thresholds)
def test_refine_between_levels(orders, catalog, options, changes):
    kinds, codes = shop.kinds(catalog), dict(zip(shop.CODES, shop.CODES, strict=True))
    result = am.fpgrowth(read(orders, catalog), level="kind", **options)
    check(result, ShopOracle(orders, kinds, aisles(catalog, kinds), **options))
    options |= changes
    check(result.refine(**changes), ShopOracle(orders, kinds, aisles(catalog, kinds), **options))
    finest = result.refine(level=None, **changes)
    check(finest, ShopOracle(orders, codes, aisles(catalog, codes), **options))


@some
@given(shop.orders, shop.catalogs, thresholds)
def test_drill(orders, catalog, options):
    kinds, chosen = shop.kinds(catalog), {"plain (left)", "plain (right)"}
    drilled = am.fpgrowth(read(orders, catalog), 1, level="kind").drill(chosen).refine(**options)
    inside = {code: code for code, kind in kinds.items() if kind in chosen}
    check(drilled, ShopOracle(orders, inside, kinds, **options))


@some
@given(shop.orders, shop.orders, shop.catalogs, st.sampled_from([None, "kind"]))
def test_evaluate_counts_the_same_items_whatever_they_are_called_there(
    orders, others, catalog, level
):
    baskets = read(orders, catalog, label="name", price="price")
    table = am.fpgrowth(baskets, 2, 0, max_len=2, level=level).evaluate(shop.frame(others))
    truth = ShopOracle(others, shop.kinds(catalog) if level else shop.names(orders))
    for rule in table.to_dict("records"):
        items = rule["antecedents"] | rule["consequents"]
        wanted = truth.count[items], truth.value(items), truth.customers(items)
        assert (rule["other count"], rule["other value"], rule["other customers"]) == wanted


@pytest.mark.usefixtures("either_engine")
@settings(max_examples=15)
@given(shop.orders, st.sampled_from(["region", "month"]))
def test_compare(orders, by):
    result = am.fpgrowth(
        shop.frame(orders), 2, 0.3, max_len=3, time="when", by=["region", "month"], **LINES
    )
    truth = ShopOracle(orders, dict(zip(shop.CODES, shop.CODES, strict=True)), min_support=1)

    def group_of(order):
        return order.region if by == "region" else f"2024-0{min(x.month for x in order.lines)}"

    groups = sorted(set(map(group_of, truth.orders)) - {None})
    rows = []
    for left, right in zip(result.rules.antecedents, result.rules.consequents, strict=True):
        for group in groups:
            n, a, ab, b, p = truth.in_group(left, right, lambda o, g=group: group_of(o) == g)
            measures = (ab / a, ab * n / (a * b) if b else nan, float(p)) if a else [nan] * 3
            rows.append([left, right, group, n, a, ab, *measures])
    table = result.compare(by)
    wanted = pd.DataFrame(rows, columns=table.columns[:-1])
    wanted["differs"] = wanted.p_value <= 0.05 / max(wanted.p_value.count(), 1)
    pd.testing.assert_frame_equal(table.astype({"group": str}), wanted, check_dtype=False)
