import sqlite3
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assoc_magic as am
import oracle

SHOP = [["tea", "jam"]] * 3 + [["bread", "butter"]] * 5 + [["tea", "bread"]] * 2 + [["egg"]]
LINES = pd.DataFrame(
    [(k, item.upper()[:2] + "7", item, f"ann{k}") for k, row in enumerate(SHOP) for item in row],
    columns=["order", "sku", "name", "who"],
)

pytestmark = pytest.mark.filterwarnings("ignore:No basket held", "ignore:No item of these")


def shoppers(n_baskets, seed, bundles=()):
    """Independent items of uneven popularity. A bundle's first item brings in the others."""
    rng = np.random.default_rng(seed)
    held = rng.random((n_baskets, 30)) < 0.6 / np.arange(1, 31) ** 0.7
    for first, *others in bundles:
        held[:, others] |= (held[:, first] & (rng.random(n_baskets) < 0.7))[:, None]
    return [np.flatnonzero(row).tolist() for row in held]


def test_rules_come_first_with_their_reasons_and_best_sellers_fill_the_list():
    found = am.Recommender(SHOP).recommend(["tea"], top=4)
    assert found["item"].tolist() == ["jam", "bread", "butter", "egg"]
    assert found.reason.tolist() == ["bought with tea"] * 2 + ["best-seller"] * 2
    assert found.antecedent.tolist() == ["tea", "tea", None, None]
    assert found["count"].tolist() == [3, 2, 5, 1]
    assert found.confidence.tolist() == [3 / 5, 2 / 5, 5 / 11, 1 / 11]
    assert found.lift.tolist() == pytest.approx([11 / 5, 22 / 35, 1, 1])


@pytest.mark.usefixtures("either_engine")
@settings(max_examples=25)
@given(oracle.repeated_baskets, oracle.baskets, st.sampled_from([None, 1, 3]))
def test_lists_are_full_and_true_and_the_same_for_one_basket_as_for_many(rows, others, top):
    model, known = am.Recommender(rows), {item for row in rows for item in row}
    many = model.recommend_many(others, top)
    for number, basket in enumerate(others[:6]):
        one = model.recommend(basket, top)
        assert one.values.tolist() == many[many.basket == number].values[:, 2:].tolist()
        lacking = known - set(basket)
        assert set(one["item"]) <= lacking
        assert one["item"].nunique() == len(one) == min(top or len(lacking), len(lacking))
        assert one.score.is_monotonic_decreasing
        assert one.antecedent.isna().is_monotonic_increasing
        for item, left, count in zip(one["item"], one.antecedent, one["count"], strict=True):
            assert left is None or left in basket
            assert count == sum({item, left} - {None} <= set(row) for row in rows)


def test_it_beats_best_sellers_where_items_go_together_and_equals_them_where_none_do():
    bundles = [(5, 20, 21), (9, 25), (12, 28)]
    rates = am.Recommender(shoppers(1500, 0, bundles)).score(shoppers(1500, 1, bundles)).hit_rate
    assert rates["rules"] > rates["best-sellers"] + 0.05
    rates = am.Recommender(shoppers(1500, 0)).score(shoppers(1500, 1)).hit_rate
    assert rates["rules"] == pytest.approx(rates["best-sellers"], abs=0.01)


def test_one_strong_pair_among_independent_items_is_found():
    model = am.Recommender(shoppers(1500, 2, [(15, 29)]))
    assert model.recommend([0, 15], top=1)[["item", "antecedent"]].values.tolist() == [[29, 15]]


def test_the_order_of_the_rows_and_their_weights_change_nothing():
    rows = shoppers(200, 3, [(2, 11)])
    weighted = pd.DataFrame({"items": rows, "n": 2})
    first, *others = (
        am.Recommender(rows * 2).table,
        am.Recommender([row[::-1] for row in rows[::-1]] * 2).table,
        am.Recommender(weighted, item="items", weight="n").table,
    )
    for other in others:
        both = first.merge(other, on=["antecedent", "item", "count"], how="outer")
        assert np.allclose(both.weight_x, both.weight_y, atol=1e-4)


def test_score_hides_one_item_of_each_basket_of_two_or_more():
    model = am.Recommender(SHOP)
    table = model.score([["tea", "jam"], ["jam", "tea"], ["egg"], ["new", "newer"]], top=1)
    assert table.to_dict("index") == {
        "rules": {"hit_rate": 2 / 3, "coverage": 1},
        "best-sellers": {"hit_rate": 0, "coverage": 1},
    }
    table = model.score([["tea", "jam"], ["tea", "jam", "bread"]], top=4)
    assert table.coverage.tolist() == [0.5, 0.5]
    with pytest.raises(am.AssocError, match="baskets of two or more"):
        model.score([["tea"], ["jam"]])
    with pytest.raises(am.AssocError, match="seed cannot be 'x'"):
        model.score(SHOP, seed="x")


def test_excluded_items_are_neither_offered_nor_reasons():
    model = am.Recommender(SHOP, exclude="b*")
    with warnings.catch_warnings(action="error"):
        assert model.recommend(["bread"], None)["item"].tolist() == ["tea", "jam", "egg"]
    assert set(model.recommend_many(SHOP).antecedent) == {"tea", None}
    assert not {"bread", "butter"} & {*model.table["item"], *model.table.antecedent}
    with pytest.warns(UserWarning, match="Did you mean 'jam'"):
        am.Recommender(SHOP, exclude="jamm")
    with pytest.raises(am.AssocError, match="leaves no item"):
        am.Recommender(SHOP, exclude="*")


def test_it_knows_names_and_codes_and_reads_order_lines_as_it_read_the_first():
    model = am.Recommender(LINES, basket="order", item="sku", label="name", exclude="EG7")
    for basket in (["tea"], ["TE7"], "Tea", {"tea": 2, "jam": 0}):
        assert model.recommend(basket, 1)[["item", "code"]].values.tolist() == [["jam", "JA7"]]
    later = pd.DataFrame({"order": ["x", "y"], "sku": ["JA7", "BU7"]})
    found = model.recommend_many(later, 1)
    assert found[["basket", "rank", "item"]].values.tolist() == [["x", 1, "tea"], ["y", 1, "bread"]]
    for baskets in ([["tea"], ["TE7"]], [["TEA"], ["TEA"]], am.read([["Tea"], ["Tea"]])):
        assert model.recommend_many(baskets, 1)["item"].tolist() == ["jam", "jam"]
    assert model.recommend_many([["tea", "TE7"]]).equals(model.recommend_many([["tea"]]))


def test_unknown_and_empty_baskets_get_the_best_sellers():
    model = am.Recommender(SHOP)
    assert model.recommend([], 2)["item"].tolist() == ["bread", "butter"]
    assert model.recommend_many([[], []], 1)["item"].tolist() == ["bread", "bread"]
    with pytest.warns(UserWarning, match="No basket held 'fig'") as caught:
        assert model.recommend(["fig"], 1)["item"].tolist() == ["bread"]
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="No item of these baskets is known"):
        assert model.recommend_many([["fig"], ["nut"]], 1).reason.tolist() == ["best-seller"] * 2
    assert am.Recommender([["a"], ["b"], ["b"]]).recommend("a")["item"].tolist() == ["b"]
    with pytest.raises(am.AssocError, match="top cannot be 0"):
        model.recommend(["tea"], 0)


def test_a_row_of_a_table_is_offered_no_second_value_of_a_column():
    people = pd.DataFrame({"sex": list("ffffmm"), "pet": ["cat"] * 4 + ["dog"] * 2})
    model = am.Recommender(people, layout="table")
    assert model.recommend({"sex": "m"})["item"].tolist() == ["pet=dog", "pet=cat"]
    assert set(model.recommend_many(people[["sex"]])["item"]) == {"pet=cat", "pet=dog"}


def test_the_table_gives_the_same_lists_from_a_database():
    model, database = am.Recommender(shoppers(300, 4, [(3, 17)])), sqlite3.connect(":memory:")
    model.table.to_sql("rules", database, index=False)
    found = database.execute(
        """SELECT item FROM rules
        WHERE (antecedent IN (1, 3) OR antecedent IS NULL) AND item NOT IN (1, 3)
        GROUP BY item HAVING SUM(antecedent IS NOT NULL AND count >= 2) > 0
        ORDER BY SUM(weight) DESC LIMIT 5"""
    ).fetchall()
    database.close()
    assert [item for (item,) in found] == model.recommend([1, 3])["item"].tolist()
