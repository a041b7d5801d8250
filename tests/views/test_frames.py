import pickle
from collections.abc import Iterator

import pandas as pd
import pytest

import assoc_magic as am

ROWS = [[1, 3, 4], [2, 3, 5], [1, 2, 3, 5], [2, 5]]
RULE_COLUMNS = ["antecedents", "consequents", "antecedent support", "consequent support"]
RULE_COLUMNS += ["support", "confidence", "lift", "leverage", "conviction", "count"]


@pytest.mark.parametrize("support", [2, 5], ids=["some", "none"])
def test_columns_and_arrow_tables_agree_with_the_frames(support):
    result = am.fpgrowth(ROWS, support, 0.7, measures=["jaccard", "chiSquared"])
    assert list(result.itemsets) == ["itemsets", "support", "count", "length"]
    assert list(result.rules) == [*RULE_COLUMNS, "jaccard", "chi_squared"]
    for name in ("itemsets", "rules"):
        frame, table = getattr(result, name), result.to_arrow(name)
        table.validate(full=True)
        assert table.column_names == list(frame)
        rows = {
            tuple(frozenset(v) if isinstance(v, list) else v for v in row.values())
            for row in table.to_pylist()
        }
        assert rows == set(frame.itertuples(index=False, name=None))


def test_order_is_by_count_or_lift_then_as_in_a_dictionary():
    result = am.fpgrowth(ROWS, 2, 0.7)
    assert [sorted(s) for s in result.itemsets.itemsets] == [
        *([2], [3], [5], [2, 5]),
        *([1], [1, 3], [2, 3], [3, 5], [2, 3, 5]),
    ]
    assert [sorted(s) for s in result.rules.antecedents] == [[2], [5], [1], [2, 3], [3, 5]]


def test_mixed_labels_keep_their_type_in_frames_and_are_text_in_arrow():
    result = am.fpgrowth([[1, "tea", (2, 3)]], 1, min_len=3)
    assert result.itemsets.itemsets[0] == {1, "tea", (2, 3)}
    assert set(result.to_arrow("itemsets")["itemsets"][0].as_py()) == {"1", "tea", "(2, 3)"}


def test_editing_a_frame_leaves_the_result_alone():
    result = am.fpgrowth(ROWS, 2, 0.7)
    result.itemsets.loc[:, "count"] = 0
    result.rules.loc[:, "count"] = 0
    assert result.refine(min_support=3).itemsets["count"].tolist() == [3] * 4
    assert result.refine(min_support=3).rules["count"].tolist() == [3] * 2


def test_a_used_result_can_be_pickled():
    result = am.fpgrowth(ROWS, 2, 0.7, measures="improvement")
    assert "5 rules" in repr(result)
    assert pickle.loads(pickle.dumps(result)).rules.equals(result.rules)


def test_sides_are_frozensets_that_read_well():
    rules = am.fpgrowth([["tea", "beans, baked", 10, 9]], 1, max_rhs=1, min_len=4).rules
    side = frozenset(["beans, baked", 10, 9])
    for text in (repr(rules), rules._repr_html_(), str(rules.antecedents)):
        assert '{9, 10, "beans, baked"}' in text
        assert "frozenset" not in text
    assert all(isinstance(each, frozenset) for each in rules.antecedents)
    assert not any(isinstance(each, Iterator) for each in rules.antecedents)
    assert (rules.antecedents == side).sum() == rules.antecedents.isin([side]).sum() == 1
    assert rules.groupby("antecedents").size()[side] == 1


def test_holds_is_missing_where_the_left_side_never_occurs():
    result = am.fpgrowth([["tea", "jam"], ["rye", "ham"]], 1)
    table = result.evaluate([["tea", "jam"], ["jam"], ["jam", "ham"]])
    assert list(table)[2:4] == ["holds", "other antecedent count"]
    by_left = table.set_index(table.antecedents.map(min)).loc[["tea", "jam", "ham", "rye"]]
    assert by_left.holds.tolist() == [True, False, False, pd.NA]
    assert by_left["other antecedent count"].tolist() == [1, 3, 1, 0]
    assert len(table[table.holds]) == 1


def test_a_filter_takes_a_mask_in_any_order_or_a_query(tmp_path):
    result = am.fpgrowth(ROWS, 2, 0.5)
    least = 1
    wanted = result.rules[result.rules.lift > least].reset_index(drop=True)
    mask = result.rules.lift > least
    for each in (mask, mask[::-1], mask.tolist(), mask.astype("boolean"), "lift > @least"):
        kept = result.filter(each)
        pd.testing.assert_frame_equal(kept.rules, wanted)
    assert 0 < kept.n_rules < result.n_rules
    assert "kept by a filter" in repr(kept)
    kept.export(tmp_path / "r.csv")
    assert len(pd.read_csv(tmp_path / "r.csv")) == len(wanted)
    assert set(kept.recommend([3]).item) == {1} < set(result.recommend([3]).item)
    assert kept.filter("confidence == 1").n_rules == (wanted.confidence == 1).sum()
    assert "The filter kept no rule" in repr(result.filter("lift > 9"))


@pytest.mark.parametrize("mask", ["lfit > 3", "lift", "lift >", [True], True, None, range(14)])
def test_a_filter_refuses_what_is_no_mask(mask):
    with pytest.raises(am.AssocError, match="lift"):
        am.fpgrowth(ROWS, 2, 0.5).filter(mask)


def test_assigning_rules_points_to_filter():
    result = am.fpgrowth(ROWS, 2)
    with pytest.raises(am.AssocError, match=r"\.filter\("):
        result.rules = result.rules.head(1)
