from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assoc_magic as am
from assoc_magic.options.exact import exact_number, spell

HUNDRED = [["tea", "jam"]] * 7 + [["rye"]] * 93


@pytest.mark.parametrize(
    ("support", "count"),
    [
        (7, 7),
        ("7", 7),
        (np.int64(7), 7),
        (1, 1),
        (1.0, 100),
        ("1.0", 100),
        (0.07, 7),
        (np.float32(0.07), 7),
        (Decimal("0.07"), 7),
        ("7%", 7),
        ("7e-2", 7),
        ("2/9", 23),
        (Fraction(7, 100), 7),
        (0.0701, 8),
        (1e-300, 1),
        (10**30, 10**30),
    ],
)
def test_support_is_a_count_or_a_share(support, count):
    assert am.fpgrowth(HUNDRED, support).min_count == count


@pytest.mark.parametrize(
    "support", [0, -1, 0.0, 2.5, 3.0, True, "", "half", "150%", "1/0", float("nan"), "1e9999", [1]]
)
def test_bad_support(support):
    with pytest.raises(am.AssocError, match="--min-support cannot be"):
        am.fpgrowth(HUNDRED, support)


@given(st.fractions(0, 1, max_denominator=10**6))
def test_a_float_means_the_simplest_fraction_and_spelling_reads_back(share):
    assert exact_number(float(share)) == share
    assert exact_number(spell(share)) == share
    assert isinstance(exact_number(spell(share)), Fraction)


@pytest.mark.parametrize(
    ("confidence", "n_rules"), [(2 / 3, 2), ("0." + "6" * 30, 2), ("0." + "6" * 29 + "7", 1)]
)
def test_confidence_is_exact_to_any_digit(confidence, n_rules):
    rows = [["tea", "jam"], ["tea", "jam"], ["tea"]]
    assert am.fpgrowth(rows, 1, confidence).n_rules == n_rules
    loose = am.fpgrowth(rows, 1, 0)
    assert loose.n_rules == 2
    assert loose.refine(min_confidence=confidence).n_rules == n_rules


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_suport": 2}, "Did you mean 'min_support'"),
        ({"panel": True}, "of the magics alone"),
        ({"target": "shut"}, "one of frequent, closed"),
        ({"min_len": 3, "max_len": 2}, "above --max-len"),
        ({"max_len": 0}, "whole number from 1"),
        ({"rhs": "te"}, "--rhs: no item is named 'te'. Did you mean 'tea'"),
        ({"lhs_only": "*zz*"}, "--lhs-only: no item"),
        ({"sort": "lyft"}, "Did you mean 'lift'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(am.AssocError, match=message):
        am.fpgrowth(HUNDRED, **options)


@pytest.mark.parametrize("name", ["*zz*", "te"])
def test_excluding_what_is_not_there_is_a_note(name):
    result = am.fpgrowth(HUNDRED, 2, exclude=[name, "rye"])
    assert result.n_itemsets == 3
    (note,) = result.analysis.constraints.notes
    assert note.startswith(f"--exclude removed nothing: no item is named {name!r}.")


def test_wildcards_and_exact_names():
    rows = [["a*", "ab", "a?[x]", "POSTAGE", "DOTCOM POSTAGE", 7]]

    def left_after(name):
        return set().union(*am.fpgrowth(rows, 1, exclude=name).itemsets.itemsets)

    assert left_after("*POSTAGE*") == {"a*", "ab", "a?[x]", 7}
    assert left_after("a*") == set(rows[0]) - {"a*"}
    assert left_after("*?[x]") == set(rows[0]) - {"a?[x]"}
    assert left_after("7") == left_after(7) == set(rows[0]) - {7}


@pytest.mark.parametrize("option", ["min_support", "max_len", "target"])
def test_a_bad_value_is_shown_on_one_line(option):
    with pytest.raises(am.AssocError, match=r"\A--[^\n]{20,200}\Z"):
        am.fpgrowth([["tea"]], **{option: np.eye(9)})
