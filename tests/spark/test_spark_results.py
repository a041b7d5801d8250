"""A Spark frame gives what the same table gives in memory."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

import assoc_magic as am
from assoc_magic.runtime.jobs import job

LONG = {"basket": "order_id", "item": "product"}
NOON = datetime(2024, 3, 1, 12, tzinfo=UTC)


def table_of(names, rows):
    return pa.table(dict(zip(names, zip(*rows, strict=True), strict=True)))


def shop(seed, size=400):
    """Baskets with a popular item, repeated items, null items, empty baskets and null baskets."""
    random = np.random.default_rng(seed)
    names = [f"item {k}" for k in range(14)] + [" item 1", "Item  2", None, ""]
    baskets = [
        [names[k] for k in random.zipf(1.25, random.integers(0, 9)) % len(names)]
        + ["bag"] * (random.random() < 0.9)
        for _ in range(size)
    ]
    return pa.table({"items": [[], None, *baskets, [None], None]})


def order_lines(seed, size=200):
    """Shuffled lines, with all that can describe them."""
    random = np.random.default_rng(seed)
    rows = []
    for order in range(size):
        sold = NOON + timedelta(hours=int(random.integers(2400)))
        for k in random.zipf(1.3, random.integers(1, 7)) % 12:
            name = random.choice([f"name {k % 11}", f"NAME {k % 11}", "other"], p=[0.6, 0.3, 0.1])
            quantity = random.choice([1, 3, -1, None], p=[0.5, 0.3, 0.1, 0.1])
            price = random.choice([Decimal(f"{k}.25"), None], p=[0.95, 0.05])
            region = random.choice(["North", "north", "South", None], p=[0.4, 0.1, 0.4, 0.1])
            when = sold + timedelta(hours=int(random.integers(30)))
            about = str(name), f"aisle {k % 6}", f"floor {k % 3}"
            rows.append((order, 100 + int(k), *about, quantity, price, when, region, 1 + order % 3))
    random.shuffle(rows)
    names = "order_id product name aisle floor quantity price sold region times"
    table = table_of(names.split(), rows)
    # Spark keeps no zone with a time, and shows it in the session's.
    return table.set_column(7, "sold", table["sold"].cast(pa.timestamp("us", "Asia/Tokyo")))


def assert_same_baskets(found, expected):
    def counts(baskets):
        return dict(zip(map(repr, baskets.items), baskets.item_counts.tolist(), strict=True))

    assert counts(found) == counts(expected)
    assert found.size_counts.tolist() == expected.size_counts.tolist()
    assert found.notes == expected.notes
    assert found.describe() == expected.describe() + ", in Spark"
    assert dict(found.spec.cuts) == dict(expected.spec.cuts)


def assert_same_result(found, expected):
    assert_same_baskets(found.baskets, expected.baskets)
    assert found.min_count == expected.min_count
    assert found.n_rules > 0
    assert_frame_equal(found.itemsets, expected.itemsets)
    assert_frame_equal(found.rules, expected.rules)


@pytest.mark.spark35
def test_an_array_column_with_skewed_partitions(cluster, frame_of, cached_count):
    table = shop(1)
    parts = [frame_of(cluster, part) for part in (table[:3], table[3:])]
    # A count that itemsets meet exactly.
    support = int(am.fpgrowth(table, 5).itemsets.query("length == 4")["count"].max())
    expected = am.fpgrowth(table, support)
    with job():
        baskets = am.read(parts[0].union(parts[0].where("rand(1) > 1")).union(parts[1]))
        found = am.fpgrowth(baskets, support)
        assert_same_result(found, expected)
        assert_same_result(am.apriori(baskets, support), expected)
        assert_frame_equal(found.matching(["item 1", "bag"]), expected.matching(["item 1", "bag"]))
    assert cached_count() == 0
    assert [items for _, items in baskets.head(3)] == expected.baskets.to_lists()[:3]
    assert "in Spark" in repr(found)
    needing_rows = [baskets.to_lists, found.explain, found.tree, found.substitutes]
    for call in [*needing_rows, lambda: found.findings, lambda: am.Recommender(baskets)]:
        with pytest.raises(am.AssocError, match=r"Spark|in memory") as caught:
            call()
        assert "\n" not in str(caught.value)


def test_mining_options_and_a_chosen_support(cluster, frame_of):
    table = shop(4)
    # There are too many itemsets for these, unless they are mined around the item.
    around = {"min_support": 2, "lhs": "item 9", "max_itemsets": 300, "max_len": 3}
    chosen = {"auto_itemsets": 30, "max_len": 3, "exclude": "item 2", "target": "closed"}
    with job():
        baskets = am.read(frame_of(cluster, table))
        for mine, options in [(am.fpgrowth, chosen), (am.fpgrowth, around), (am.apriori, around)]:
            found = mine(baskets, **options)
            assert_same_result(found, mine(table, **options))
    assert found.analysis.search.focus


@pytest.mark.spark35
def test_names_levels_money_and_groups(spark, frame_of, cached_count):
    table, other = order_lines(2), order_lines(3, 40)
    reading = LONG | {"label": "name", "category": "aisle", "price": "price", "weight": "times"}
    reading |= {"time": "sold", "by": ["region", "month", "hour"]}
    mining = {"min_confidence": 0.3, "across": True, "sort": "value"}
    expected = am.fpgrowth(table, "3%", **reading, **mining)
    with job():
        found = am.fpgrowth(frame_of(spark, table), "3%", **reading, **mining)
        assert_same_result(found, expected)
        assert found.baskets.head(3) == expected.baskets.head(3)
        for by in reading["by"]:
            assert_frame_equal(found.compare(by), expected.compare(by))
        found, expected = (each.refine(level="floor", across=False) for each in (found, expected))
        assert_same_result(found, expected)
        assert found.baskets.head(3) == expected.baskets.head(3)
        matches = (each.matching(["floor 1"]).set_index("basket") for each in (found, expected))
        assert_frame_equal(*matches, check_like=True)
        assert_frame_equal(found.evaluate(frame_of(spark, other)), expected.evaluate(other))
    assert cached_count() == 0


def test_a_catalogue_in_spark_with_prices(cluster, frame_of, shell):
    rows = [(f"item {k}", f"kind {k % 4}", None if k == 3 else 1.5 * k) for k in range(12)]
    tables = {"carts": shop(5, 80), "products": table_of(["product", "kind", "price"], rows)}
    line = "carts --catalog products --level kind --price price -s 10%"
    shell.user_ns.update(tables)
    expected = shell.run_line_magic("fpgrowth", line)
    shell.user_ns.update({name: frame_of(cluster, table) for name, table in tables.items()})
    with job():
        found = shell.run_line_magic("fpgrowth", line)
        assert_same_result(found, expected)
        rule = expected.rules.iloc[0]
        assert_same_result(found.drill(rule), expected.drill(rule))
        assert "First baskets as read" in found._repr_html_()


@pytest.mark.spark35
def test_untidy_text_with_every_reading_option(cluster, frame_of):
    rows = [
        ("caf\u00e9", 1.0, "Tea", "2", "3", 5, "1.200,50 €", "13/01/2024 9:00"),
        ("cafe\u0301 ", 1.0, "cre\u0300me", "1,200", "3", 5, "3,5", "01/02/2024 9:00"),
        ("caf\u00e9", 1.0, "tea ", "1", "3", 20, "n/a", None),
        ("caf\u00e9", 2.0, "tea", "1", "2", 30, "2", "01/02/2024 10:00"),
        ("caf\u00e9", 2.0, "cr\u00e8me", "4", "2", None, "2", "01/02/2024 10:00"),
        ("caf\u00e9", 2.0, "refund", "-1", "2", 41, "see the note", "soon"),
        ("market", 2.0, "TEA", "1", "1", 52, "2", None),
        ("market", 2.0, "null", "1", "1", 63, "2", None),
        ("market", 2.0, "jam", "n/a", "1", 74, "2", None),
        ("market", 3.0, "\u200b", "1", "1", 5, "2", None),
        ("market", 4.0, "sample", "1", "0", 5, "2", None),
        ("market", float("nan"), "jam", "1", "1", 5, "2", None),
        ("NaN", 1.0, "jam", "1", "1", 5, "2", None),
        (" ", 1.0, "jam", "1", "1", 5, "2", None),
        ("market", 5.0, None, None, None, None, None, None),
    ]
    names = ["Shop", "day.no", "Item `name`", "qty", "times", "age", "paid", "when"]
    table = table_of(names, rows)
    options = {"basket": ["shop", "day.no"], "item": [names[2], "age"], "weight": "times"}
    options |= {"quantity": "qty", "value": "paid", "time": "when", "by": "month"}
    frame = frame_of(cluster, table.rename_columns(list("abcdefgh"))).toDF(*names)
    with job():
        found, expected = (am.fpgrowth(data, 1, **options) for data in (frame, table))
        assert_same_result(found, expected)
        assert_frame_equal(found.compare(), expected.compare())
    assert [name for name, _ in found.baskets.head(3)] == [("café", 1), ("café", 2), ("market", 2)]


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"items": pa.array([[0.1, 2, -0.0], [0, np.nan], []], pa.list_(pa.float32()))}, {}),
        ({"order": [7, 8], "at": [[NOON], [NOON, NOON + timedelta(1)]]}, {}),
        (
            {"order": [1, 1, 2, 3], "items": [[7], [8], [], None], "day": [date(2024, 3, 1)] * 4},
            {"basket": "order", "item": ["items", "day"]},
        ),
    ],
    ids=["floats", "zoned times", "arrays by key, and dates"],
)
def test_other_types(cluster, frame_of, columns, options):
    table = pa.table(columns)
    found, expected = (am.read(data, **options) for data in (frame_of(cluster, table), table))
    assert_same_baskets(found, expected)
    assert set(found.head(1)[0][1]) == set(expected.head(1)[0][1])


@pytest.mark.parametrize(
    ("select", "options", "message"),
    [
        ("1 a, 'x' b", {"sep": ","}, "--sep .*functions.split"),
        ("1 a, 'x' b", {"layout": "onehot"}, "--layout onehot .*unpivot"),
        ("1 a, 'x' b", {"encoding": "gbk"}, "--encoding gbk does not work"),
        ("1 a, 'x' b", {"customer": "a"}, "--customer a does not work"),
        ("1 a, 'x' b", {"basket": "a", "item": "bb"}, "no column is named 'bb'"),
        ("id % 2 = 0 tea, id % 3 = 0 jam", {}, "unpivot"),
        ("array(1, 2) a, array(3, 4) b", {}, "--item a"),
        ("array(array(1)) a", {}, "Column 'a'"),
        ("1 a, struct(1) b", {"basket": "a", "item": "b"}, "Column 'b'"),
        ("id order_id, 'tea, jam' items", {}, "look like lists"),
        ("id ref, id % 7 store, id % 5 product", {"item": "product"}, "do not prove"),
        ("array(1) a, 1.5D w", {"weight": "w"}, "holds 1.5 on some row"),
        ("array(1) a, int(NULL) w", {"weight": "w"}, "holds nothing"),
        ("1 a, 'x' b, id % 2 w", {"basket": "a", "item": "b", "weight": "w"}, "varies"),
        ("1 a, string(NULL) b", {"basket": "a", "item": "b"}, "no baskets.*Skipped 6,000 rows"),
        ("array(1) a, 2 paid", {"value": "paid"}, "one amount for a row of several"),
    ],
)
def test_refusals(cluster, cached_count, select, options, message):
    with pytest.raises(am.AssocError, match=message):
        am.read(cluster.sql(f"SELECT {select} FROM range(0, 6000, 1, 1)"), **options)
    assert cached_count() == 0


def test_columns_of_other_types_are_left_alone(cluster):
    others = "map('a', 1) m, interval 1 year i, binary('x') b, NULL n, 'food' kind"
    lines = f"SELECT id DIV 3 order_id, id % 4 product, {others} FROM range(0, 30, 1, 1)"
    baskets = am.read(cluster.sql(lines), **LONG, category="kind")
    assert baskets.head(2) == [(0, [0, 1, 2]), (1, [3, 0, 1])]


def test_what_is_not_a_finite_frame(cluster):
    with pytest.raises(am.AssocError, match="streaming"):
        am.read(cluster.readStream.format("rate").load())
    with pytest.raises(am.AssocError, match="RDD cannot be read"):
        am.read(cluster.sparkContext.emptyRDD())
