import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assoc_magic as am
import oracle

SHOP = {"A1": ["tea", "jam"], "B2": ["tea", "jam", "rye"], "C3": ["rye"], "D4": ["tea", "egg"]}


@pytest.mark.filterwarnings("ignore:No rule suggests", "ignore:No item of these")
@pytest.mark.usefixtures("either_engine")
@settings(max_examples=30)
@given(oracle.baskets, oracle.repeated_baskets, st.sampled_from([None, 1, 2]))
def test_recommendations_come_from_the_best_rule_that_applies(rows, others, top):
    result = am.fpgrowth(rows, 1, 0.3, max_len=3, sort="confidence")
    wanted = []
    for number, basket in enumerate(others):
        best = {}
        for rule in result.rules[result.rules.antecedents <= set(basket)].itertuples():
            for item in sorted(rule.consequents - set(basket)):
                best.setdefault(item, rule.antecedents)
        wanted += [(number, item, left) for item, left in list(best.items())[:top]]
    found = result.recommend_many(others, top)
    assert list(zip(found.basket, found["item"], found.antecedents, strict=True)) == wanted


def test_recommend_for_one_basket():
    result = am.fpgrowth(SHOP, 1)
    assert result.recommend("jam")[["item", "confidence"]].values.tolist() == [
        ["tea", 1],
        ["rye", 0.5],
    ]
    with pytest.warns(UserWarning, match=r"Did you mean 'jam'\? Nor .* 'fig'") as caught:
        assert result.recommend(["jamm", "egg", "fig"])["item"].tolist() == ["tea"]
    assert [warning.filename for warning in caught] == [__file__]
    assert result.recommend_many({"ann": ["egg"]}).basket.tolist() == ["ann"]


@pytest.mark.parametrize("many", [[["tea"], ["jam"]], pd.DataFrame({"tea": [True, False]})])
def test_recommend_does_not_take_many_baskets_for_one(many):
    with pytest.raises(am.AssocError, match="use recommend_many"):
        am.fpgrowth(SHOP, 1).recommend(many)


def test_matching_gives_the_users_own_ids():
    result = am.fpgrowth(SHOP, 2, 1)
    assert result.matching(["jam", "tea"]).basket.tolist() == ["A1", "B2"]
    assert result.matching("rye")["items"].tolist() == [SHOP["B2"], SHOP["C3"]]
    assert result.matching(result.rules.iloc[0]).basket.tolist() == ["A1", "B2"]
    assert result.matching(next(result.rules.itertuples())).basket.tolist() == ["A1", "B2"]
    assert result.matching(result.itemsets.iloc[0]).basket.tolist() == ["A1", "B2", "D4"]
    with pytest.raises(am.AssocError, match="Did you mean 'tea'"):
        result.matching("teaa")


@pytest.mark.usefixtures("either_engine")
@given(oracle.baskets, oracle.repeated_baskets)
def test_evaluate_counts_each_rule_on_the_other_baskets(rows, others):
    others = [*others, next(filter(None, rows))]
    truth = oracle.Oracle(others, 1)
    result = am.fpgrowth(rows, 2)
    table = result.evaluate(others)
    pd.testing.assert_frame_equal(table[result.rules.columns], result.rules)
    for _, rule in table.head(30).iterrows():
        both, left = truth.count[rule.antecedents | rule.consequents], truth.count[rule.antecedents]
        assert rule["other count"] == both
        assert (
            rule["other confidence"] == both / left if left else pd.isna(rule["other confidence"])
        )
        assert rule.holds == (2 * both >= left) if left else pd.isna(rule.holds)


def test_evaluate_reads_a_frame_as_the_first_one_was_read():
    lines = pd.DataFrame({"day": 1, "who": list("aabbc"), "what": ["x", "y", "x", "y", "x"]})
    result = am.fpgrowth(am.read(lines, basket=["day", "who"], item="what"), 1)
    assert result.evaluate(lines[2:])["other confidence"].tolist() == [1, 0.5]
    with pytest.raises(am.AssocError, match="shares no item"):
        result.evaluate([["p", "q"]])


@pytest.mark.parametrize("two", [2.0, np.float32(2)])
def test_a_whole_float_names_the_item_that_it_was_read_as(two):
    result = am.fpgrowth([[2.0, 2.5], [2.0, 2.5], [3.0]], 2, rhs=two)
    assert result.rules.consequents.tolist() == [{2}]
    assert result.matching([two]).basket.tolist() == [0, 1]
    assert result.refine(rhs=None).recommend([two]).item.tolist() == [2.5]


MUSHROOMS = pd.DataFrame(
    [("foul", "red", "poison")] * 4 + [("mild", "red", "edible")] * 3 + [("mild", "tan", "edible")],
    columns=["odor", "cap", "type"],
)


@pytest.mark.usefixtures("either_engine")
@pytest.mark.parametrize(
    "rows", [MUSHROOMS, MUSHROOMS.drop(columns="type"), MUSHROOMS.assign(type="edible")]
)
def test_a_column_on_the_right_side_is_predicted_whatever_the_rows_say_of_it(rows):
    result = am.fpgrowth(MUSHROOMS, 1, 0.1, layout="table", rhs="type=*")
    assert result.recommend_many(rows, 1)["item"].tolist() == ("type=" + MUSHROOMS.type).tolist()
    assert result.recommend(rows.iloc[0], 1)["item"].tolist() == ["type=poison"]


def test_no_row_is_offered_a_second_value_of_a_column():
    result = am.fpgrowth(MUSHROOMS, 1, 0.1, layout="table")
    assert set(result.recommend_many(MUSHROOMS.drop(columns="cap"))["item"]) == {
        "cap=red",
        "cap=tan",
    }
    with pytest.warns(UserWarning, match=r"8 of 8 baskets\. am\.RuleClassifier"):
        assert result.recommend_many(MUSHROOMS).empty


def test_one_basket_is_read_as_the_data_was():
    flags = pd.DataFrame({"tea": [1, 1, 0], "jam": [1, 1, 0], "rye": [0, 0, 1]})
    result = am.fpgrowth(flags, 1)
    for basket in ([0, 1, 0], {"jam": 1, "tea": 0}, pd.Series({"tea": False, "jam": True})):
        assert result.recommend(basket)["item"].tolist() == ["tea"]


def test_empty_lists_point_to_the_recommender():
    result = am.fpgrowth(SHOP, 2)
    with pytest.warns(UserWarning, match=r"1 of 2 baskets\. am\.Recommender") as caught:
        assert result.recommend_many([["jam"], ["rye"]]).basket.tolist() == [0]
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(UserWarning, match=r"this basket\. am\.Recommender"):
        assert result.recommend([]).empty
    with pytest.warns(UserWarning, match="No item of these baskets is known.* 'fig'") as caught:
        assert result.recommend_many([["fig"]]).empty
    assert len(caught) == 1
