"""A Spark frame gives what the same table gives in memory."""

import numpy as np
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

import assoc_magic as am

LONG = {"basket": "order_id", "item": "product"}


def shop(seed, size=400):
    """Baskets with a popular item, repeated items, null items, empty baskets and null baskets."""
    random = np.random.default_rng(seed)
    names = [f"item {k}" for k in range(14)] + [" item 1", None, ""]
    baskets = [
        [names[k] for k in random.zipf(1.25, random.integers(0, 9)) % len(names)]
        + ["bag"] * (random.random() < 0.9)
        for _ in range(size)
    ]
    return pa.table({"items": [[], None, *baskets, [None], None]})


def order_lines(baskets):
    rows = baskets["items"].to_pylist()
    lines = [(order, item) for order, items in enumerate(rows) for item in items or []]
    orders, items = zip(*lines, (None, "bag"), strict=True)
    return pa.table({"order_id": orders, "product": items})


def assert_same_baskets(found, expected):
    def counts(baskets):
        return dict(zip(map(repr, baskets.items), baskets.item_counts.tolist(), strict=True))

    assert counts(found) == counts(expected)
    assert found.size_counts.tolist() == expected.size_counts.tolist()
    assert found.notes == expected.notes
    assert found.describe() == expected.describe() + ", in Spark"


def assert_same_result(found, expected):
    assert found.min_count == expected.min_count
    assert_frame_equal(found.itemsets, expected.itemsets)
    assert_frame_equal(found.rules, expected.rules)


def test_an_array_column_with_skewed_partitions(spark, frame_of, cached_count):
    table = shop(1)
    parts = [frame_of(spark, part).coalesce(1) for part in (table[:3], table[3:])]
    baskets = am.read(parts[0].union(parts[0].where("rand(1) > 1")).union(parts[1]))
    assert_same_baskets(baskets, am.read(table))
    # A count that itemsets meet exactly.
    support = int(am.fpgrowth(table, 5).itemsets.query("length == 4")["count"].max())
    expected = am.fpgrowth(table, support)
    found = am.fpgrowth(baskets, support)
    assert_same_result(found, expected)
    assert_same_result(am.apriori(baskets, support), expected)
    assert_frame_equal(found.matching(["item 1", "bag"]), expected.matching(["item 1", "bag"]))
    assert cached_count() == 0
    assert "in Spark" in repr(found)
    for needs_baskets in (baskets.to_lists, found.explain, found.tree):
        with pytest.raises(am.AssocError, match="Spark"):
            needs_baskets()


def test_long_form(spark, frame_of, cached_count):
    table, other = order_lines(shop(2)), order_lines(shop(3, 30))
    baskets = am.read(frame_of(spark, table), **LONG)
    expected = am.fpgrowth(am.read(table, **LONG), "2%")
    assert_same_baskets(baskets, expected.baskets)
    found = am.fpgrowth(baskets, "2%")
    assert_same_result(found, expected)
    assert_frame_equal(found.matching(["item 2", "bag"]), expected.matching(["item 2", "bag"]))
    assert_frame_equal(found.evaluate(frame_of(spark, other)), expected.evaluate(other))
    assert cached_count() == 0


def test_mining_options_and_a_chosen_support(cluster, frame_of):
    table = shop(4)
    options = {"auto_itemsets": 30, "max_len": 3, "exclude": "item 2", "target": "closed"}
    found = am.fpgrowth(frame_of(cluster, table), **options)
    assert_same_result(found, am.fpgrowth(table, **options))
    assert found.refine(min_support=1.0).n_itemsets == 0


def test_untidy_lines_with_every_reading_option(spark, frame_of):
    rows = [
        ("caf\u00e9", 1.0, "Tea", "2", 3),
        ("cafe\u0301 ", 1.0, "cre\u0300me", "1,200", 3),
        ("caf\u00e9", 1.0, "tea ", "1", 3),
        ("caf\u00e9", 2.0, "tea", "1", 2),
        ("caf\u00e9", 2.0, "cr\u00e8me", "$4", 2),
        ("caf\u00e9", 2.0, "refund", "-1", 2),
        ("market", 2.0, "TEA", "1", 1),
        ("market", 2.0, "NA", "1", 1),
        ("market", 2.0, "jam", "n/a", 1),
        ("market", 3.0, "\u200b", "1", 1),
        ("market", 4.0, "sample", "1", 0),
        ("market", float("nan"), "jam", "1", 1),
        ("NaN", 1.0, "jam", "1", 1),
        (" ", 1.0, "jam", "1", 1),
        ("market", 5.0, None, None, None),
    ]
    names = ["Shop", "day.no", "Item `name`", "qty", "times"]
    table = pa.table(dict(zip(names, zip(*rows, strict=True), strict=True)))
    options = {"basket": ["shop", "day.no"], "item": names[2], "quantity": "qty", "weight": "times"}
    frame = frame_of(spark, table.rename_columns(list("abcde"))).toDF(*names)
    found, expected = (
        am.fpgrowth(am.read(data, ignore_case=True, **options), 1) for data in (frame, table)
    )
    assert_same_baskets(found.baskets, expected.baskets)
    assert_same_result(found, expected)
    assert_frame_equal(found.matching(["tea"]), expected.matching(["tea"]))


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"items": pa.array([[0.1, 2, -0.0], [0, np.nan], []], pa.list_(pa.float32()))}, {}),
        ({"order": [1, 1, 2, 3], "items": [[7], [8, 7], [], None]}, {"basket": "order"}),
        ({"order": [1, 1, 2], "item": ["Tea", "tea", "jam"], "qty": [1, -1, 2]}, {}),
    ],
    ids=["floats", "arrays by key", "named columns"],
)
def test_other_tables(cluster, frame_of, columns, options):
    table = pa.table(columns)
    found = am.read(frame_of(cluster, table), **options)
    assert_same_baskets(found, am.read(table, **options))


@pytest.mark.parametrize(
    ("select", "options", "message"),
    [
        ("1 a, 'x' b", {"sep": ","}, "--sep .*functions.split"),
        ("1 a, 'x' b", {"layout": "onehot"}, "--layout onehot .*unpivot"),
        ("1 a, 'x' b", {"encoding": "gbk"}, "--encoding gbk does not work"),
        ("1 a, 'x' b", {"basket": "a", "item": "bb"}, "no column is named 'bb'"),
        ("1 order_id, 'x' product, 'y' city", {}, "--basket order_id --item product"),
        ("array(1) a, array(2) b", {}, "--item a"),
        ("array(array(1)) a", {}, "array<array<int>>"),
        ("1 order_id, 'tea, jam' items", {}, "look like lists"),
        ("1 order_id, concat('[', id, ', 5]') items", {}, "look like lists"),
        ("array(1) a, 1.5 w", {"weight": "w"}, "holds 1.5"),
        ("1 a, 'x' b, id w", {"basket": "a", "item": "b", "weight": "w"}, "varies"),
        ("1 a, string(NULL) b", {"basket": "a", "item": "b"}, "no baskets.*Skipped 2 rows"),
    ],
)
def test_refusals(cluster, cached_count, select, options, message):
    with pytest.raises(am.AssocError, match=message):
        am.read(cluster.sql(f"SELECT {select} FROM range(0, 2, 1, 1)"), **options)
    assert cached_count() == 0


def test_what_is_not_a_finite_frame(cluster):
    with pytest.raises(am.AssocError, match="streaming"):
        am.read(cluster.readStream.format("rate").load())
    with pytest.raises(am.AssocError, match="RDD cannot be read"):
        am.read(cluster.sparkContext.emptyRDD())


def test_a_magic_line(cluster, frame_of, shell):
    table = order_lines(shop(5, 60))
    shell.user_ns["sdf"] = frame_of(cluster, table)
    found = shell.run_line_magic("fpgrowth", "sdf --basket order_id --item product -s 10%")
    assert_same_result(found, am.fpgrowth(am.read(table, **LONG), "10%"))
