from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager

from assoc_magic.options import MiningOptions
from assoc_magic.options.exact import exact_number
from assoc_magic.options.line import flags, parse_words, split

ODD_LETTERS = " \"'\\$#{}-=?e茶%\n\r\t\x85\xa0\u2028"


def parsed(line, **variables):
    return parse_words(split(line), variables)[1]


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ('"$5 off"', "$5 off"),
        ("$5", "$5"),
        ('"$name"', "$name"),
        ("$name", "tea"),
        ("{name}", "tea"),
        (r"C:\new\t.csv", r"C:\new\t.csv"),
        ('"C:\\my files\\"', "C:\\my files\\"),
        ("Jerry's", "Jerry's"),
        ("'12\" pizza'", '12" pizza'),
        ('"say ""hi"""', 'say "hi"'),
        ('"--panel"', "--panel"),
        ("-5", "-5"),
        ("#python", "#python"),
        ("jam  # a comment", "jam"),
        ("sex=male", "sex=male"),
        (r'e"Order\n\"ID\"\u00a0"', 'Order\n"ID"\xa0'),
        (r'"Order\nID"', r"Order\nID"),
    ],
)
def test_values_arrive_intact(typed, value):
    assert parsed(f"--rhs {typed}", name="tea") == {"rhs": (value,)}
    assert parsed(f"--rhs={typed}", name="tea") == {"rhs": (value,)}


def test_spellings():
    assert parsed("-s2 --no-significant") == {"min_support": "2", "significant": False}
    assert parsed("--minSup 3 --minConfidence=.5 --max_len 2 --no-plot --significant") == {
        "min_support": "3",
        "min_confidence": ".5",
        "max_len": "2",
        "plot": False,
        "significant": True,
    }
    assert parsed("--lhs a --lhs $more --significant 1%", more=["b", "c"]) == {
        "lhs": ("a", "b", "c"),
        "significant": "1%",
    }


@settings(max_examples=300)
@given(st.lists(st.text(ODD_LETTERS, min_size=1), min_size=1), st.fractions(0, 1))
def test_a_spelt_line_reads_back(names, confidence):
    options = MiningOptions().updated({"lhs": names, "min_confidence": confidence})
    line = flags(options.changed())
    assert MiningOptions().updated(parsed(line)) == options
    assert line.isprintable()
    cell = TransformerManager().transform_cell(f"%apriori {line}")
    assert cell == f"get_ipython().run_line_magic('apriori', {line!r})\n"


@pytest.mark.parametrize("step", [0.1, 0.05, 0.01, 0.001])
def test_floats_with_rounding_errors_mean_their_round_number(step):
    n_steps = round(1 / step)
    for shares in (np.arange(step, 1 + step / 2, step), np.linspace(step, 1, n_steps)):
        supports = [MiningOptions().updated({"min_support": s}).min_support for s in shares]
        assert [support.count(n_steps) for support in supports] == list(range(1, n_steps + 1))


def test_numbers_as_people_type_them():
    assert [exact_number(text) for text in ("1,000", "５０％", "0,5", "1,00")] == [
        1000,
        0.5,
        None,
        None,
    ]
    assert exact_number(0.300000001) > Fraction(3, 10)
