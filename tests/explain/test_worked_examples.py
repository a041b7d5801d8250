"""Examples that textbooks work by hand."""

import pytest

import assoc_magic as am
from assoc_magic.views.explain import steps

FOUR = [[1, 3, 4], [2, 3, 5], [1, 2, 3, 5], [2, 5]]
SIX = "r z h j p\nz y x w v u t s\nz\nr x n o s\ny r x z q t p\ny z x e q s t m"
NINE = [[f"I{digit}" for digit in str(row)] for row in (125, 24, 23, 124, 13, 23, 13, 1235, 123)]
ORDER = "z,x,y,s,r,t"


def lines(explanation):
    return [" ".join(line.split()) for line in str(explanation).splitlines()]


@pytest.fixture
def six():
    return am.fpgrowth(am.parse(SIX), 3)


@pytest.mark.usefixtures("either_engine")
def test_apriori_on_four_baskets():
    text = lines(am.apriori(FOUR, 0.5, 0.7).explain())
    assert [line for line in text if line[:1] == "L" and " = " in line] == [
        "L1 = {1}, {2}, {3}, {5}",
        "L2 = {1,3}, {2,3}, {2,5}, {3,5}",
        "L3 = {2,3,5}",
    ]
    assert "4 1 ✗ dropped: 1 < 2" in text
    assert "{1,2} {1} + {2} 1 ✗ dropped: 1 < 2" in text
    assert "{2,3,5} {2,3} + {2,5} 2 ✓ frequent" in text
    assert "2 6 0 6 4" in text
    kept = [line.split("(")[1].split(")")[0] for line in text if line.endswith("✓ rule")]
    assert kept == ["{1} → {3}", "{2} → {5}", "{5} → {2}", "{2,3} → {5}", "{3,5} → {2}"]
    assert "{2,3,5} confidence({2,3} → {5}) = 2/2 = 1 (2/2) / (3/4) ≈ 1.33 ✓ rule" in text
    assert sum(line.endswith("✗ rejected: confidence < 0.7") for line in text) == 9
    assert "level 2, counted, but infrequent: {1,2}, {1,5}" in text
    assert "level 5, never counted: not a candidate: {1,2,3,4,5}" in text


def test_pruned_candidates_name_the_subset_to_blame():
    text = lines(am.apriori(NINE, 2).explain())
    assert [line for line in text if "✗ pruned" in line] == [
        "{I1,I3,I5} {I1,I3} + {I1,I5} – ✗ pruned: {I3,I5} is not frequent",
        "{I2,I3,I4} {I2,I3} + {I2,I4} – ✗ pruned: {I3,I4} is not frequent",
        "{I2,I3,I5} {I2,I3} + {I2,I5} – ✗ pruned: {I3,I5} is not frequent",
        "{I2,I4,I5} {I2,I4} + {I2,I5} – ✗ pruned: {I4,I5} is not frequent",
        "{I1,I2,I3,I5} {I1,I2,I3} + {I1,I2,I5} – ✗ pruned: {I2,I3,I5} is not frequent",
    ]
    assert "level 4, never counted: pruned: {I1,I2,I3,I5}" in text


@pytest.mark.usefixtures("either_engine")
def test_the_tree_of_six_baskets(six):
    tree = six.tree(ORDER)
    assert {"".join(path): count for path, count in tree.paths().items()} == {
        **{"z": 5, "zr": 1, "zx": 3, "zxy": 3, "zxys": 2, "zxyst": 2, "zxyr": 1, "zxyrt": 1},
        **{"x": 1, "xs": 1, "xsr": 1},
    }
    assert tree.header == {"z": 5, "x": 4, "y": 3, "s": 3, "r": 3, "t": 3}
    assert tree.pattern_base("t") == {tuple("zxys"): 2, tuple("zxyr"): 1}
    assert tree.pattern_base("z") == {}
    assert repr(tree.conditional("t")) == "root\n└─ z:3\n   └─ x:3\n      └─ y:3"
    assert tree.conditional("t").conditional("x").paths() == {("z",): 3}
    assert tree.conditional("r").paths() == {}
    drawn = "FP-tree: z:5 (r:1, x:3 (y:3 (s:2 (t:2), r:1 (t:1)))), x:1 (s:1 (r:1))"
    assert f'alt="{drawn}"' in tree._repr_html_()


def test_fpgrowth_on_six_baskets(six):
    text = lines(six.explain(ORDER))
    assert "5 y, r, x, z, q, t, p z, x, y, r, t" in text
    assert [line.split()[-2] for line in text if "that end in" in line] == list("trsyxz")
    assert "{z,x,y,s} 2 {z,x,y}" in text
    assert "s yields {s}:3, {x,s}:3" in text
    assert "In all: 18 frequent itemsets." in text
    assert not any("Left out" in line for line in text)


def test_a_branching_conditional_tree_is_mined_in_turn():
    text = lines(am.fpgrowth(NINE, 2).explain())
    assert "{I1,I3} {I2}:2 I2:2 {I1,I3}:4, {I2,I1,I3}:2" in text
    assert "I3 yields {I3}:6, {I1,I3}:4, {I2,I3}:4, {I2,I1,I3}:2" in text


def test_stepping_grows_the_tree_a_basket_at_a_time(six):
    inserts = [step for step in steps(six.analysis, ORDER) if step.title.startswith("Insert")]
    assert len(inserts) == 6
    fifth = " ".join(lines(inserts[4]))
    assert "The path {z,x,y} is there already" in fifth
    assert "Under y, start the new branch {r,t}" in fifth
    assert "z:4 (r:1, x:2 (y:2 (s:1 (t:1), r:1 (t:1)))), x:1 (s:1 (r:1))" in inserts[4].html()


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        (None, "zxrsty"),
        ("", "zxrsty"),
        (" t, y ,", "tyzxrs"),
        ("y，t", "ytzxrs"),
        (["q", "y"], "yzxrst"),
        (iter("ts"), "tszxry"),
    ],
)
def test_order(six, order, expected):
    assert "".join(six.tree(order).header) == expected


def test_items_keep_their_type_and_numbers_tie_by_value():
    result = am.fpgrowth([[10, 9, "a,b"], [9, 10, "a,b"]], 1)
    assert list(result.tree().header) == [9, 10, "a,b"]
    assert list(result.tree('10, "a,b"').header) == [10, "a,b", 9]
    assert list(result.tree("a,b").header) == ["a,b", 9, 10]
    assert result.tree(10).pattern_base(9) == {(10,): 2}


@pytest.mark.parametrize(
    ("order", "message"),
    [("z,xx", "no item is named 'xx'"), ("z,x,z", "'z' twice"), ({"z", "x"}, "give a list")],
)
def test_a_bad_order_is_refused(six, order, message):
    for call in (six.tree, six.explain):
        with pytest.raises(am.AssocError, match=f"--order.*{message}"):
            call(order)


def test_an_item_outside_the_tree_is_refused(six):
    with pytest.raises(am.AssocError, match="'q' is not in this tree"):
        six.tree().pattern_base("q")
    with pytest.raises(am.AssocError, match="no item is named 'qq'"):
        six.tree().conditional("qq")
