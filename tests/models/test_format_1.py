"""Every release must open these files, which hold invented data. Never write them again."""

from pathlib import Path

import pandas as pd
import pytest

import assoc_magic as am

FOLDER = Path(__file__).parent / "format-1"


def test_a_recommender_of_order_lines_with_names_and_an_excluded_item():
    model = am.load(FOLDER / "recommender.parquet")
    found = model.recommend(["TE7"], top=None)
    assert found[["item", "code", "antecedent", "count"]].values.tolist() == [
        ["jam", "JA7", "tea", 3],
        ["bread", "BR7", "tea", 2],
        ["butter", "BU7", None, 5],
        ["egg", "EG7", None, 1],
    ]
    assert found.confidence.tolist() == [3 / 6, 2 / 6, 5 / 11, 1 / 11]
    assert found.score.tolist() == pytest.approx([0.555528, 0.470514, 0, 0], abs=1e-6)
    lines = pd.DataFrame({"order": ["x", "x", "y"], "sku": ["BU7", "FI7", "JA7"], "who": "ann"})
    found = model.recommend_many(lines, top=1)
    assert found[["basket", "item"]].values.tolist() == [["x", "bread"], ["y", "tea"]]


def test_a_recommender_of_a_table_with_a_cut_column():
    model = am.load(FOLDER / "table-recommender.parquet")
    row = {"height": 70, "leaf": "round"}
    for found in (model.recommend(row), model.recommend_many(pd.DataFrame([row]))):
        assert found["item"].tolist() == ["kind=shrub", "kind=herb", "kind=seed"]
        assert found.antecedent[0] == "height=30 to 80"


def test_a_classifier():
    model = am.load(FOLDER / "classifier.parquet")
    assert model.rules_.rule.tolist() == ["height is missing", "height > 20 and leaf != long"]
    plants = pd.DataFrame({"leaf": ["round", "long", "new", "long"], "height": [20, 21, 21, None]})
    assert model.predict(plants).tolist() == ["herb", "herb", "shrub", "seed"]
    assert model.predict_proba(plants)[0] == pytest.approx([0.981333, 0.008, 0.010667], abs=1e-6)
