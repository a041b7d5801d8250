"""Order lines as a user meets them: files, messages, the report and exports."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import assoc_magic as am
from assoc_magic.views.comparison import comparison_sections
from assoc_magic.views.rule_detail import rule_detail

TEXT = """\
Order;Code;Description;Qty;Unit price;Customer;Date;Shop;Aisle;Kind
1;T1;Tea;2;2,50 €;ann;13.01.2024;north;Drinks;hot
1;J1;Jam;1;3,00 €;ann;13.01.2024;north;Spreads;sweet
2;T1;Tea;1;2,50 €;bo;02.02.2024;south;Drinks;hot
2;J1;jam, old label;1;3,00 €;bo;02.02.2024;south;Spreads;sweet
2;C1;Coffee;1;4,00 €;bo;02.02.2024;south;Drinks;hot
3;T1;Tea;40;2,50 €;ann;03.02.2024;north;Drinks;hot
3;J1;Jam;1;3,00 €;ann;03.02.2024;north;Spreads;sweet
3;J1;Jam;-1;3,00 €;ann;03.02.2024;north;Spreads;sweet
4;C1;Coffee;1;4,00 €;;04.02.2024;south;Drinks;hot
"""
LINES = {"basket": "Order", "item": "Code"}
ALL = LINES | {"label": "Description", "price": "Unit price", "customer": "Customer"}
CATALOG = pd.DataFrame({"sku": ["tea", "JAM", "rye"], "aisle": ["drinks", "food", "food"]})
BASKETS = [["tea", "jam"], ["tea", "rye", "jam"], ["oil"], ["oil", "tea"]]


@pytest.fixture
def orders(tmp_path):
    (tmp_path / "orders.csv").write_text(TEXT, encoding="utf-8")
    return tmp_path / "orders.csv"


def test_the_note_about_unused_columns_gives_a_line_that_uses_them(shell, orders):
    first = shell.run_line_magic("fpgrowth", "orders.csv --basket Order --item Code")
    (note,) = (note for note in first.baskets.notes if "%fpgrowth" in note)
    result = shell.run_line_magic("fpgrowth", note.partition("%fpgrowth")[2])
    assert result.baskets.items == ["Tea", "Jam", "Coffee"]
    assert result.rules[["value", "customers"]].values.tolist() == [[116.5, 2]] * 2
    assert result.compare().group.unique().tolist() == ["2024-01", "2024-02"]
    assert not any("%fpgrowth" in note for note in result.baskets.notes)
    assert "--by month -s 2 --max-len 2" in repr(first.refine(min_support=2, max_len=2))


def test_item_and_basket_tables(orders):
    baskets = am.read(orders, category="Aisle", time="Date", by=["Shop", "month"], **ALL)
    items = baskets.item_table[["item", "code", "count", "Aisle", "Kind"]]
    assert items.values.tolist()[1] == ["Jam", "J1", 3, "Spreads", "sweet"]
    table = baskets.basket_table.astype({"basket": int})
    assert table.columns.tolist() == [
        "basket",
        "size",
        "value",
        "Customer",
        "Date",
        "Shop",
        "month",
    ]
    assert table.values.tolist()[0] == [
        1,
        2,
        8,
        "ann",
        pd.Timestamp("2024-01-13"),
        "north",
        "2024-01",
    ]


def test_options_and_matching_take_a_name_or_a_code(orders):
    for name in ("Jam", "J1"):
        result = am.fpgrowth(orders, 2, rhs=name, **ALL)
        assert result.rules.consequents.tolist() == [{"Jam"}]
        assert len(result.matching([name, "Tea"])) == 3


def test_levels_come_from_the_lines_too_and_need_no_second_reading(orders):
    result = am.fpgrowth(orders, 2, category="Aisle", **ALL)
    orders.unlink()
    coarse = result.refine(level="Aisle")
    assert coarse.matching(["Drinks", "Spreads"])["items"].tolist() == [["Drinks", "Spreads"]] * 3
    assert coarse.drill(["Drinks"]).baskets.items == ["Tea", "Coffee"]
    assert result.refine(level="kind").baskets.items == ["hot", "sweet"]


def test_a_level_above_the_categories_is_not_split_by_them():
    catalog = pd.DataFrame({"item": [*"abcd"], "category": [*"wxyz"], "floor": [1, 1, 2, 2]})
    result = am.fpgrowth([[*"abcd"]] * 2, catalog=catalog, category="category", level="floor")
    assert result.baskets.items == [1, 2]


def test_a_catalogue_for_plain_baskets(tmp_path):
    CATALOG.assign(cost=["$1", "$2.50", None]).to_csv(tmp_path / "catalog.csv", index=False)
    result = am.fpgrowth(BASKETS, 2, catalog=tmp_path / "catalog.csv", level="aisle", price="cost")
    assert result.rules[["count", "lift", "value"]].values.tolist() == [[2, 4 / 3, 7]] * 2
    notes = " ".join(result.baskets.notes)
    assert "catalogue lacks 1 item: 'oil'" in notes
    assert "Left out 1 item with no aisle" in notes
    assert "no money for 3 lines" in notes


@pytest.mark.parametrize("saved", ["as an index", "with row numbers", "as numbers"])
def test_a_catalogue_as_pandas_leaves_it(tmp_path, saved):
    catalog = pd.DataFrame({"id": [1, 0, 2], "name": ["tea", "jam", "NULL"]})
    catalog.to_csv(tmp_path / "saved.csv")
    source = {"as an index": catalog.set_index("id"), "with row numbers": tmp_path / "saved.csv"}
    baskets = am.read([["001", "000", "002"]], catalog=source.get(saved, catalog), label="name")
    assert baskets.items == ["tea", "jam", "002"]


def test_long_customer_ids_keep_their_digits_beside_a_gap():
    lines = {"order": [1, 2], "item": ["tea", "jam"], "who": [2**60 + 1, None]}
    table = am.read(lines, basket="order", item="item", customer="who").basket_table
    assert table.who.dropna().tolist() == [2**60 + 1]


def test_a_catalogue_may_repeat_a_row_but_not_contradict_it():
    twice = pd.concat([CATALOG, CATALOG], ignore_index=True)
    assert am.read(BASKETS, catalog=twice).item_table.aisle.count() == 3
    twice.loc[3, "aisle"] = "food"
    with pytest.raises(am.AssocError, match=r"two rows for sku 'tea'.*'drinks'.*'food'"):
        am.read(BASKETS, catalog=twice)


def test_further_item_columns_have_no_name_or_money(orders):
    result = am.fpgrowth(orders, 2, **ALL | {"item": ["Code", "Shop"]})
    values = dict(zip(result.itemsets.itemsets, result.itemsets.value, strict=True))
    assert values[frozenset(["Shop=north"])] == 0
    assert values[frozenset(["Shop=north", "Jam"])] == 6


def test_further_item_columns_stay_at_a_level(orders):
    result = am.fpgrowth(orders, 2, basket="Order", item=["Code", "Shop"], category="Aisle")
    items = result.refine(level="Aisle").baskets.items
    assert sorted(items) == ["Drinks", "Shop=north", "Shop=south", "Spreads"]


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"sort": "value"}, "add --value COLUMN or --price COLUMN"),
        ({"measures": "customers"}, "add --customer"),
        ({"min_customers": 2}, "add --customer"),
        ({"across": True}, "add --category"),
        ({"level": "Aisle"}, "add --catalog SOURCE, or --category Aisle"),
        ({"by": "month"}, "add --time"),
        ({"time": "Date", "by": "hour"}, "has only dates"),
        ({"label": "Descripton"}, "Did you mean 'Description'"),
        ({"price": "Qty", "value": "Qty"}, "not both"),
        ({"value": "Shop"}, "'north', which is not an amount"),
        ({"catalog": CATALOG}, "has none of the items"),
    ],
)
def test_an_option_that_lacks_its_column_names_the_remedy(orders, options, remedy):
    with pytest.raises(am.AssocError, match=remedy):
        am.fpgrowth(orders, 2, **LINES | options)


def test_calls_that_lack_their_context_name_the_remedy(orders):
    result = am.fpgrowth(orders, 2, category="Aisle", **LINES)
    for call, remedy in [
        (result.compare, "add --by COLUMN"),
        (lambda: result.compare("week"), "add --time COLUMN --by week"),
        (lambda: result.drill(["T1"]), "--level COLUMN first"),
        (lambda: result.refine(level="Aisle").drill(["Drinks"], "Aisle"), "no finer than"),
    ]:
        with pytest.raises(am.AssocError, match=remedy):
            call()


def test_one_amount_for_a_whole_basket_is_not_given_to_each_item():
    table = pd.DataFrame({"items": BASKETS, "total": [5, 9, 2, 4]})
    with pytest.raises(am.AssocError, match="a row of several items"):
        am.read(table, item="items", value="total")


def test_a_rules_detail_gives_its_median_basket_and_largest_shares(orders):
    result = am.fpgrowth(orders, 2, **ALL)
    detail = re.sub(r"<[^>]*>", "|", rule_detail(result.analysis.rules, result.baskets))
    assert re.search(r"median basket\D*8(\.00)?\|", detail)
    assert re.search(r"largest basket\D*88\.4%", detail)
    assert re.search(r"largest customer\D*66\.7%", detail)


def test_a_rules_detail_counts_baskets_from_one():
    result = am.fpgrowth(BASKETS, 2, 1)
    detail = rule_detail(result.analysis.rules, result.baskets)
    assert re.findall(r"<tr><td>(\d)</td>", detail) == ["1", "2"]


@pytest.mark.parametrize("suffix", ["csv", "json", "html", "graphml", "parquet", "xlsx"])
def test_exports_have_names_and_money(orders, tmp_path, suffix):
    path = tmp_path / f"rules.{suffix}"
    am.fpgrowth(orders, 2, **ALL).export(path)
    readers = {
        "parquet": pd.read_parquet,
        "xlsx": lambda path: pd.read_excel(path, "rules", engine="calamine"),
    }
    text = readers[suffix](path).to_csv() if suffix in readers else path.read_text("utf-8")
    value = ">11[67]<" if suffix == "html" else "116.5"  # a page rounds it
    assert all(re.search(word, text) for word in ("Jam", value, "customers"))


def seasons(seed, planted):
    """Three pairs that go together. Planted, one is stronger in a shop, and the others drift."""
    rng = np.random.default_rng(seed)
    month, shop = rng.integers(1, 13, 3000), rng.choice(["north", "south", "west"], 3000)
    rows = []
    for left, right, change in [
        ("tea", "jam", 0.3 * (shop == "west")),
        ("gin", "lime", (month - 6) / 25),
        ("rye", "ham", (6 - month) / 25),
    ]:
        has_left = rng.random(3000) < 0.3
        has_right = rng.random(3000) < np.where(has_left, 0.5 + planted * change, 0.1)
        rows += [(k, left) for k in np.flatnonzero(has_left)]
        rows += [(k, right) for k in np.flatnonzero(has_right)]
    lines = pd.DataFrame(rows, columns=["order", "item"])
    lines = lines.assign(shop=shop[lines.order], day=[f"2024-{m}-01" for m in month[lines.order]])
    grouped = {"time": "day", "by": ["shop", "month"], "max_len": 2, "min_lift": 1.5}
    return am.fpgrowth(lines, 100, 0.3, basket="order", item="item", **grouped)


def test_the_report_says_where_a_rule_is_stronger_and_which_rise_or_fade():
    result = seasons(0, planted=True)
    report = repr(result)
    assert re.search(r"tea +jam +Stronger in west \([78]\d%\)", report)
    assert re.search(r"gin +lime +↗ Rises: [34]\d% from Jan 2024 to Apr 2024, then [67]\d%", report)
    assert re.search(r"rye +ham +↘ Fades", report)
    assert report.index("By shop") < report.index("By month") < report.index("Findings")
    ax = result.plot("compare", Figure((9, 5)).add_subplot())
    assert ax.get_yticklabels()[0].get_text() == "tea\n→ jam"
    assert sorted(label.get_text() for label in ax.get_xticklabels()) == ["north", "south", "west"]


def test_chance_is_seldom_reported_as_a_difference():
    sections = [s for seed in range(15) for s in comparison_sections(seasons(seed, False).analysis)]
    assert sum(section.table is not None for section in sections) <= 3
