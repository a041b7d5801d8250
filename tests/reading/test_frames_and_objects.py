"""Frames, matrices and Python collections, in each layout."""

import io
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

import assoc_magic as am

SHOP = [["bread", "milk"], ["bread", "beer", "eggs"], ["milk"]]
PADDED = [basket + [None] * (3 - len(basket)) for basket in SHOP]
LONG = pd.DataFrame(
    {"order": [7, 7, 8, 8, 8, 9], "item": [i for b in SHOP for i in b], "qty": [1, 2, 1, 6, 3, 1]}
)
COUNTS = LONG.pivot_table("qty", "order", "item", "sum", fill_value=0)


def as_sets(baskets):
    return list(map(set, baskets.to_lists()))


SOURCES = {
    "lists": SHOP,
    "sets": list(map(set, SHOP)),
    "dict": dict(zip("abc", SHOP, strict=True)),
    "pairs": list(enumerate(SHOP)),
    "counters": list(map(Counter, SHOP)),
    "strings": [", ".join(basket) for basket in SHOP],
    "nan as text": [[item or "nan" for item in basket] for basket in PADDED],
    "padded with 0": [[item or 0 for item in basket] for basket in PADDED],
    "a first basket taken for a name": pd.DataFrame({"bread,milk": ["bread,beer,eggs", "milk"]}),
    "read with the wrong separator": pd.read_csv(io.StringIO(LONG.to_csv(sep=";", index=False))),
    "long, with numbered lines": LONG.rename_axis("Row ID").reset_index(),
    "stray spaces": [[f" {item}\u00a0" for item in basket] for basket in SHOP],
    "records": LONG.to_dict("records"),
    "columns": LONG.to_dict("list"),
    "padded frame": pd.DataFrame(PADDED),
    "padded frame with names": pd.DataFrame(PADDED, columns=["first", "second", "third"]),
    "padded array": np.array(PADDED, object),
    "series": pd.Series([*SHOP, None]),
    "series of arrays": LONG.groupby("order").item.unique(),
    "exploded series": pd.Series(SHOP).explode(),
    "list column": pd.DataFrame({"id": [4, 5, 6], "bought": SHOP}),
    "printed list column": pd.DataFrame({"id": [4, 5, 6], "bought": list(map(str, SHOP))}),
    "long": LONG,
    "long, categories and floats": LONG.astype({"item": "category", "order": float}),
    "long, Arrow-backed": LONG.convert_dtypes(dtype_backend="pyarrow"),
    "long, keyed by its index": LONG.set_index("order"),
    "quantities": COUNTS,
    "quantities with gaps": LONG.set_index(["order", "item"]).unstack(),
    "quantities with totals": LONG.pivot_table("qty", "order", "item", "sum", margins=True),
    "booleans": COUNTS > 0,
    **{f"to_dict {o}": COUNTS.reset_index(drop=True).to_dict(o) for o in ("dict", "list", "split")},
    "Arrow with a saved index": pa.Table.from_pandas(COUNTS.set_axis([7, 3, 9]).rename_axis("t")),
    "booleans beside ids": (COUNTS > 0).reset_index(),
    "sparse columns": COUNTS.astype(pd.SparseDtype(int, 0)),
    "Arrow long": pa.Table.from_pandas(LONG),
    "Arrow lists": pa.chunked_array([SHOP[:1], SHOP[1:]]),
}


@pytest.mark.parametrize("name", SOURCES)
def test_every_source_gives_the_same_baskets_and_is_left_alone(name):
    source = SOURCES[name]
    before = repr(source)
    assert as_sets(am.read(source)) == list(map(set, SHOP))
    assert repr(source) == before


def test_polars():
    pl = pytest.importorskip("polars")
    for source in (pl.DataFrame(LONG.to_dict("list")).lazy(), pl.Series(SHOP)):
        assert am.read(source).to_lists() == SHOP


def test_a_generator_may_reuse_its_list():
    def baskets():
        shared = []
        for basket in SHOP:
            shared[:] = basket
            yield shared

    assert am.read(baskets()).to_lists() == SHOP


@pytest.mark.parametrize("make", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_a_matrix_is_one_hot_with_numbered_items(make):
    matrix = make(np.array([[2, 0, 1], [0, 0, 0], [0, 5, -1]]))
    assert am.read(matrix).to_lists() == [[0, 2], [], [1]]
    assert am.read(matrix, layout="onehot").to_lists() == [[0, 2], [], [1]]
    assert am.read(matrix, drop=0, layout="onehot").to_lists() == [[2], [], [1]]


def test_a_sparse_matrix_stays_sparse():
    matrix = sparse.eye_array(50_000, format="csr")
    am.read(matrix)
    tracemalloc.start()
    baskets = am.read(matrix)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(baskets) == len(baskets.items) == 50_000
    assert peak < 30e6


def test_items_keep_their_types_and_whole_floats_become_integers():
    frame = pd.DataFrame({"order": [1, 1, 2, None], "item": [10, np.nan, 20, 30]})
    baskets = am.read(frame)
    assert [repr(item) for item in baskets.items] == ["10", "20"]
    assert baskets.notes[:2] == ["Skipped 1 row with no item.", "Skipped 1 row with no order."]


def test_several_key_columns():
    frame = pd.DataFrame({"Who ": list("abab"), "Day": [1, 1, 2, 1], "What": list("wxyz")})
    baskets = am.read(frame, basket=["who", "DAY"], item="what")
    assert baskets.to_lists() == [["w"], ["x", "z"], ["y"]]
    assert baskets.ids == [("a", 1), ("b", 1), ("a", 2)]


def test_ids_follow_the_rows_that_are_kept():
    assert list(am.read(pd.Series([["a"], None, ["b"]], index=list("xyz"))).ids) == ["x", "z"]
    assert list(am.read(COUNTS).ids) == am.read(LONG).ids == [7, 8, 9]


def test_returns_are_left_out_unless_they_are_asked_for():
    frame = LONG.assign(qty=[1, None, 0, -1, 3, -1])
    baskets = am.read(frame)
    assert baskets.to_lists() == [["bread", "milk"], ["eggs"]]
    assert "Skipped 3 rows" in baskets.notes[0]
    assert "--no-quantity" in baskets.notes[0]
    assert am.read(frame, quantity=False).to_lists() == SHOP


def test_weights():
    assert len(am.read(pd.DataFrame({"tea": 1, "jam": [3, 0], "n": [10, 5]}), weight="n")) == 15
    baskets = am.read(LONG.assign(n=[3.0, 3, 0, 0, 0, 2**32]), weight="n")
    assert (len(baskets), baskets.to_lists()) == (3 + 2**32, [SHOP[0], SHOP[2]])
    assert len(am.read({frozenset("ab"): 3, frozenset("a"): 2})) == 5


def test_a_table_is_cut_into_ranges_without_its_ids():
    frame = pd.DataFrame(
        {
            "id": range(1, 7),
            "age": [18, 21, 30, 44, None, 65.5],
            "class": [1.0, 2, 1, 1, 2, None],
            "zip": pd.Categorical([10, 20, 30, 40, 50, 50]),
        }
    )
    baskets = am.read(frame, layout="table", bins=2)
    assert baskets.to_lists()[0] == ["age=18 to 21", "class=1", "zip=10"]
    assert baskets.to_lists()[4:] == [["class=2", "zip=50"], ["age=30 to 65.5", "zip=50"]]
    assert baskets.ids == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (LONG, {"basket": "ordr", "item": "item"}, "Did you mean 'order'"),
        (LONG, {"weight": "qty"}, "varies within the basket on row 2"),
        (LONG.assign(n=0.5), {"weight": "n"}, "whole number"),
        (LONG.assign(n=-1), {"weight": "n"}, "whole number"),
        (LONG.assign(qty="two"), {"quantity": "qty"}, "'two' on row 1"),
        (LONG, {"layout": "onehot"}, "'bread' on row 1"),
        (LONG, {"layout": "table", "item": "item"}, "takes no --item"),
        (LONG.iloc[:0], {}, "no baskets"),
        (LONG.assign(item=[1, True, 2, 3, 4, 5]), {}, "True and 1"),
        ([[1], ["1"]], {}, "print alike"),
        ([1, 2], {}, "flat list"),
        ([["a"], "bc"], {}, "Row 2"),
        ([[{"a": 1}]], {}, "cannot be an item"),
        ([{"items": ["a"], "buyer": {"id": 1}}], {}, "'buyer' holds nested"),
        (7, {}, "type int"),
        (LONG.groupby("order"), {}, "whole data frames"),
        ([LONG, LONG], {}, "whole data frames"),
        (np.zeros((2, 2, 2)), {}, "3 dimensions"),
    ],
)
def test_refusals_name_the_cause(source, options, message):
    with pytest.raises(am.AssocError, match=message):
        am.read(source, **options)


@pytest.mark.parametrize("sep", [None, "tab", "space", ";"])
def test_a_cell_may_list_one_item_a_line(sep):
    assert am.read(list(map("\n".join, SHOP)), sep=sep).to_lists() == SHOP


def test_measurements_are_not_taken_for_ids():
    table = pd.DataFrame({"age": range(20, 40), "paid": np.arange(20) * 7.5, "trip_id": range(20)})
    assert list(am.read(table, layout="table").spec.cuts) == ["age", "paid"]
    assert am.read(pd.DataFrame({"tea": [1, 2, 3], "jam": [0, 4, 0]}), layout="onehot").items == [
        "tea",
        "jam",
    ]


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ([["T1", "a", "b"], ["T2", "b"]], [["a", "b"], ["b"]]),
        ([(1, "a"), (1, "b"), (2, "a")], [["a", "b"], ["a"]]),
        ([["order", "item"], [1, "a"], [1, "b"]], [["a", "b"]]),
        ([[1, 0, 1], [0, 1, 1]], [[0, 2], [1, 2]]),
        (["bread milk", "milk"], [["bread", "milk"], ["milk"]]),
        ([["a,b"], ["b,c"]], [["a,b"], ["b,c"]]),
        ([["tea", 0], ["tea", 1]], [["tea", 0], ["tea", 1]]),
        ([["g", "c", "g"], [], ["f", "c"]], [["g", "c"], [], ["f", "c"]]),
        ([[], []], [[], []]),
        ([["i1", "i2"]] * 3, [["i1", "i2"]] * 3),
        (
            pd.DataFrame([["a", "b"], ["b", None]], columns=["b", "a"]),
            [["b", "a"], ["a", "b"], ["b"]],
        ),
    ],
)
def test_rows_with_one_sensible_reading(source, wanted):
    assert am.read(source).to_lists() == wanted


def test_lists_that_may_be_amounts_are_noted():
    assert am.read([[2, 0, 1, 0], [0, 1, 1, 3]]).notes[0].endswith("--layout onehot")


def test_a_basket_keeps_its_row_number_when_rows_are_skipped():
    assert list(am.read(pa.table({"items": [["a"], None, ["a", "b"]]})).ids) == [0, 2]


def test_cut_points_and_further_item_columns():
    lines = LONG.assign(age=[12, 12, 13, 13, 13, 61])
    baskets = am.read(lines, basket="order", item=["item", "age"], bins={"age": [12, 60]})
    assert [b[1] for b in baskets.to_lists()] == [
        "age=up to 12",
        "age=over 12 to 60",
        "age=over 60",
    ]


@pytest.mark.parametrize(
    ("ignore_case", "items"),
    [
        (None, ["green tea", "Aa", "AA"]),
        (True, ["green tea", "AA"]),
        (False, ["green tea", "Aa", "Green Tea", "AA"]),
    ],
)
def test_spellings(ignore_case, items):
    lists = [["green tea", "Aa"], ["Green Tea", "AA"], ["green  tea"], ["green tea"]]
    assert am.read(lists, ignore_case=ignore_case).items == items


def test_baskets_pass_through_unless_options_are_given():
    baskets = am.read(SHOP)
    assert am.read(baskets) is baskets
    with pytest.raises(am.AssocError, match="already read"):
        am.read(baskets, ignore_case=True)


def test_the_summary_shows_counts_sizes_items_and_notes_as_text():
    baskets = am.read({"x": ["<b>", "Tea"], "y": ["<b>", "tea", "jam"], "z": []})
    for summary in (repr(baskets), baskets._repr_html_()):
        for fact in (
            "3 baskets, 3 items",
            "0 to 3 items, median 2",
            "66.7%",
            "z: (empty)",
            "-case",
        ):
            assert fact in summary
    assert "<b>" not in baskets._repr_html_()


@pytest.mark.parametrize("others", [["tea"], [7], ["tea", "jam"] * 2000])
def test_an_item_that_was_decoded_wrongly_is_refused(others):
    broken = b"caf\xe9".decode(errors="surrogateescape")
    with pytest.raises(am.AssocError, match=r"'caf.udce9' has a broken character"):
        am.read([others, [*others, broken]])
