import pytest

import assoc_magic as am

GROCERIES = "files/groceries.csv"


@pytest.mark.parametrize("mine", [am.fpgrowth, am.apriori])
@pytest.mark.parametrize(
    ("file", "options", "wanted"),
    [
        (GROCERIES, {"min_support": 0.001}, {"n_itemsets": 13492, "n_rules": 5829}),
        (GROCERIES, {"min_support": 5, "min_confidence": 0.2}, {"n_rules": 156393}),
        (GROCERIES, {"min_support": 10, "significant": True}, {"n_rules": 308}),
        (GROCERIES, {"min_support": 10, "max_rhs": 1, "non_redundant": True}, {"n_rules": 5096}),
        (GROCERIES, {"min_support": 10, "target": "maximal"}, {"n_itemsets": 7794}),
        (GROCERIES, {}, {"min_count": 47}),
        ("fimi/chess.dat", {}, {"min_count": 2832}),
        ("fimi/chess.dat", {"min_support": 1918}, {"n_itemsets": 254944}),
        ("fimi/connect.dat", {"min_support": 54046}, {"n_itemsets": 533975}),
        ("fimi/retail.dat", {"min_support": 18}, {"n_itemsets": 67186}),
        ("fimi/T10I4D100K.dat", {"min_support": 50}, {"n_itemsets": 53385}),
    ],
)
def test_known_counts(mine, file, options, wanted, data_folder):
    result = mine(data_folder / file, **options)
    assert {name: getattr(result, name) for name in wanted} == wanted


@pytest.mark.parametrize(("target", "size"), [("closed", 51672), ("maximal", 6733)])
def test_direct_mining_where_the_frequent_itemsets_pass_the_limit(target, size, data_folder):
    result = am.fpgrowth(data_folder / "fimi/mushroom.dat", 81, target=target)
    assert result.n_itemsets == size
    assert "The rules are not shown" in repr(result)
