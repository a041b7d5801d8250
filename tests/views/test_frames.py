import pickle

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
