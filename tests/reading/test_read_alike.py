"""Other data is read as the first was: the same ranges, and the options that apply."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

import assoc_magic as am
from assoc_magic.data.spec import ReadSpec
from assoc_magic.reading.one import BasketReader
from assoc_magic.sources import read_like as read_alike

PEOPLE = pd.DataFrame({"age": [18, 21, 30, 65], "kids": [0, 0, 2, 2], "pet": list("ccdd")})
OTHERS = pd.DataFrame({"AGE": [3, 25, 26, 99, None], "kids": [0, 1, 2, 3, 4], "pet": list("ccdcd")})
SHOP = [["tea", "jam"], ["tea"]]
LINES = {"day": [1, 1, 1], "who": ["a", "a", "b"], "what": ["tea", "jam", "tea"]}


@pytest.fixture
def people():
    return am.read(PEOPLE, layout="table", bins=2)


@pytest.mark.parametrize("form", ["pandas", "arrow", "records", "generator", "csv"])
def test_a_table_is_cut_as_the_first_was(people, form, tmp_path):
    OTHERS.to_csv(tmp_path / "others.csv")
    records = OTHERS.to_dict("records")
    forms = {"arrow": pa.table(OTHERS), "records": records, "generator": iter(records)}
    source = (forms | {"pandas": OTHERS, "csv": tmp_path / "others.csv"})[form]
    assert read_alike(source, people).to_lists() == [
        ["age=18 to 21", "kids=0", "pet=c"],
        ["age=18 to 21", "kids=1", "pet=c"],
        ["age=30 to 65", "kids=2", "pet=d"],
        ["age=30 to 65", "kids=3", "pet=c"],
        ["kids=4", "pet=d"],
    ]


@pytest.mark.filterwarnings("ignore:No rule suggests")
def test_rules_on_ranges_are_counted_and_recommended(people):
    result = am.fpgrowth(people, 2, lhs="age=30 to 65", rhs="pet=d", max_len=2)
    assert result.evaluate(OTHERS)["other confidence"].tolist() == [0.5]
    assert result.recommend_many(pd.DataFrame({"age": [19, 70]})).basket.tolist() == [1]


def test_the_first_data_falls_in_its_own_ranges():
    frame = pd.DataFrame({"x": [-np.inf, 1.0, np.nextafter(1, 2), 7, np.inf]})
    first = am.read(frame, layout="table", bins=4)
    assert len(first.items) == 4
    assert read_alike(frame, first).to_lists() == first.to_lists()


def test_baskets_that_were_cut_differently_are_refused(people):
    same = am.read(PEOPLE, layout="table", bins=2)
    assert read_alike(same, people) is same
    with pytest.raises(
        am.AssocError, match=r"'age' is cut into '18 to 21'.* but cut into '3 to 25'"
    ):
        read_alike(am.read(OTHERS, layout="table", bins=2), people)


FIRSTS = [
    (
        "day;who;what;n\n1;a;tea;1\n1;a;jam;1",
        {"basket": ["day", "who"], "item": "what", "quantity": "n", "sep": ";", "header": True},
    ),
    ("tea,jam\n1,0\n1,1", {"layout": "onehot"}),
    ("x,tea,jam\nu,1,0\nv,1,1", {"drop": "x", "header": True}),
    ("o,i\n1,tea\n1,jam", {"basket": "o", "item": "i", "layout": "long"}),
    ("1,tea,2\n1,jam,1", {"basket": 1, "item": 2, "header": False}),
]
SOURCES = [
    SHOP,
    {"x": SHOP[0], "y": SHOP[1]},
    pd.Series(SHOP, name="i"),
    pd.DataFrame({"tea": [1, 1], "jam": [1, 0]}),
    "tea,jam\ntea",
    "T1: tea, jam\nT2: tea",
]


@pytest.mark.parametrize(("text", "options"), FIRSTS)
@pytest.mark.parametrize("source", SOURCES)
def test_options_that_do_not_apply_are_left_out(tmp_path, text, options, source):
    (tmp_path / "first.csv").write_text(text)
    first = am.read(tmp_path / "first.csv", encoding="cp1252", **options)
    if isinstance(source, str):
        (tmp_path / "other.txt").write_text(source)
        source = tmp_path / "other.txt"
    assert read_alike(source, first).to_lists() == SHOP


def test_named_columns_apply_wherever_they_exist():
    text, options = FIRSTS[0]
    first = am.parse(text, **options)
    frame = pd.DataFrame(LINES)
    for source in (LINES, frame, frame.to_dict("records"), frame.itertuples()):
        assert read_alike(source, first).to_lists() == SHOP
    with pytest.raises(am.AssocError, match="no column is named 'day'"):
        read_alike(frame.drop(columns="day"), first)


def test_a_key_may_stand_beside_another_layout():
    first = am.parse("o,i\n1,tea\n1,jam", basket="o", item="i")
    for items in ({"bought": SHOP}, {"tea": [1, 1], "jam": [1, 0]}):
        assert read_alike(pd.DataFrame({"o": [4, 5]} | items), first).to_lists() == SHOP


def test_numbered_columns_start_at_1_in_text_and_at_0_in_a_frame():
    first = am.parse("1,tea,2\n1,jam,1", basket=1, item=2, header=False)
    frame = pd.DataFrame([[1, "tea", 2], [1, "jam", 1], [2, "tea", 1]])
    assert read_alike(frame, first).to_lists() == SHOP


def test_ignored_case_takes_the_first_spelling():
    first = am.read([["Tea", "jam"], ["Tea"], ["tea"]], ignore_case=True)
    assert read_alike([["TEA", "Jam"], ["tea"]], first).to_lists() == [["Tea", "jam"], ["Tea"]]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (PEOPLE.drop(columns="kids"), "column 'kids', which the other data lacks"),
        (PEOPLE.rename(columns={"pet": "animal"}), "column 'pet'"),
        (PEOPLE.assign(age=None), "column 'age'"),
        (PEOPLE.add_suffix("_2024"), "no column is named 'age'"),
        (am.read(PEOPLE[["pet"]], layout="table"), "columns 'age', 'kids'"),
        (am.read(PEOPLE.rename(columns=str.upper), layout="table", bins=2), "--ignore-case"),
        (SHOP, "columns 'age', 'kids', 'pet'"),
    ],
)
def test_rules_on_a_column_that_the_other_data_lacks_are_refused(people, other, message):
    with pytest.raises(am.AssocError, match=message):
        am.fpgrowth(people, 2).evaluate(other)


def test_only_the_columns_that_rules_use_are_needed(people):
    result = am.fpgrowth(people, 2).refine(exclude=["kids=*"])
    assert result.evaluate(PEOPLE.drop(columns="kids")).holds.tolist() == [True] * 4


def test_a_value_that_the_other_data_does_not_hold_counts_0(people):
    result = am.fpgrowth(people, 2, lhs="kids=0", rhs="pet=c", max_len=2)
    assert result.evaluate(PEOPLE.assign(pet="e"))["other confidence"].tolist() == [0]


@pytest.mark.parametrize(
    ("own", "other"),
    [("007", 7), (7, "7.0"), ("Aa", "AA"), ("paid=True", "paid=1"), ("paid=no", "paid=0.0")],
)
def test_an_item_that_the_other_data_writes_another_way_is_refused(own, other):
    with pytest.raises(am.AssocError, match=f"'{own}', which the other data writes as '{other}'"):
        am.fpgrowth([[own, "jam"]], 1).evaluate([[other, "jam"]])


def test_numbers_match_the_text_that_prints_alike():
    assert am.fpgrowth([[1, 2]], 1).evaluate([["1", "2"]])["other count"].tolist() == [1, 1]


@pytest.mark.parametrize(("option", "name"), [("quantity", "Qty"), ("weight", "count")])
def test_a_renamed_column_of_amounts_is_not_passed_over(option, name):
    lines = pd.DataFrame({"order": [1, 1], "item": ["tea", "jam"], "n": [2, 2]})
    with pytest.raises(am.AssocError, match="no column is named 'n'"):
        read_alike(lines.rename(columns={"n": name}), am.read(lines, **{option: "n"}))


def test_a_spec_survives_json(people):
    assert ReadSpec.from_plain(json.loads(json.dumps(people.spec.to_plain()))) == people.spec


@pytest.mark.parametrize(
    ("first", "basket", "wanted"),
    [
        (SHOP, ["Tea ", "rye"], ["tea"]),
        (SHOP, "jam", ["jam"]),
        (SHOP, {"tea": 2, "jam": 0}, ["tea"]),
        (pd.DataFrame({"tea": [1, 1], "rye": 0, "jam": [1, 0]}), [0, 0, 1], ["jam"]),
        (
            pd.DataFrame({"tea": [1, 1], "jam": [1, 0]}),
            pd.Series({"jam": True, "tea": False}),
            ["jam"],
        ),
        (np.array([[1, 0, 1], [0, 1, 1]]), np.array([0, 1, 0]), [1]),
        (np.array([[1, 0, 1], [0, 1, 1]]), [0, 2], [0, 2]),
        (sparse.csr_array([[1, 0, 1], [0, 1, 1]]), [0, 1, 0], [1]),
        (sparse.csr_array([[1, 0, 1], [0, 1, 1]]), [0, 1], [0, 1]),
        (PEOPLE, {"AGE": 19, "pet": "d"}, ["pet=d"]),
        (PEOPLE.assign(age=[1, 2, 3, 4]), PEOPLE.iloc[2], ["kids=2", "pet=d"]),
        ({"order": [1, 1], "item": SHOP[0]}, pd.DataFrame({"order": 5, "item": ["jam"]}), ["jam"]),
    ],
)
def test_one_basket_is_read_by_the_spec(first, basket, wanted):
    baskets = am.read(first, layout="table" if "pet" in getattr(first, "columns", ()) else None)
    codes, _ = BasketReader(baskets.spec, baskets.labels).read(basket)
    assert [baskets.items[code] for code in codes] == wanted


def test_one_row_of_a_table_is_cut_into_its_ranges(people):
    codes, unknown = BasketReader(people.spec, people.labels).read({"age": "70", "pet": "e"})
    assert ([people.items[code] for code in codes], unknown) == (["age=30 to 65"], ["pet=e"])
