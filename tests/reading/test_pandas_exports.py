import pandas as pd
import pytest

import assoc_magic as am


def test_numbered_columns_over_numbers_are_not_mined(tmp_path):
    path = tmp_path / "baskets.xlsx"
    pd.DataFrame([[11, 12, 13], [12, 14, None]]).to_excel(path, index=False)
    with pytest.raises(am.AssocError, match="--header"):
        am.read(path)
    baskets = am.read(path, layout="baskets", header=True)
    assert baskets.to_lists() == [["11", "12", "13"], ["12", "14"]]


def test_a_rectangle_of_dicts_can_be_read_either_way_round():
    marks = {"tea": {"ann": 1, "bo": 1}, "jam": {"ann": 1, "bo": 0}}
    with pytest.raises(am.AssocError, match="holds the same keys"):
        am.read(marks)
    assert am.read(marks, header=True).to_lists() == [["tea", "jam"], ["tea"]]
    assert am.read(marks, header=False).to_lists() == [["ann", "bo"], ["ann"]]


LINES = pd.DataFrame({"order": [1, 1, 2, 3], "item": ["jam", "tea", "tea", "jam"], "n": 1})


@pytest.mark.parametrize(
    "text",
    [
        pd.crosstab(LINES.order, LINES.item).to_string(),
        LINES.set_index("order")[["item"]].to_string(),
        pd.DataFrame([["jam", "tea"], ["tea", float("nan")], ["jam", float("nan")]]).to_string(),
    ],
)
def test_an_index_and_its_name_are_no_data(text):
    assert am.parse(text).to_lists() == [["jam", "tea"], ["tea"], ["jam"]]
