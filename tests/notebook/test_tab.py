import IPython
import pandas as pd
import pytest
from IPython.core.completer import provisionalcompleter

import assoc_magic as am
from assoc_magic.options import OPTIONS, TARGETS

pytestmark = pytest.mark.skipif(IPython.version_info < (8, 6), reason="no matchers before 8.6")


@pytest.fixture
def offers(shell, tmp_path):
    lines = pd.DataFrame({"order id": [1, 1, 2, 2], "item": ["green tea", "jam", "jam", "tea cup"]})
    lines.to_csv(tmp_path / "my lines.csv", index=False)
    goods = pd.DataFrame({"item": ["jam", "green tea", "tea cup"], "aisle": list("ffh")})
    shell.user_ns.update(
        lines=lines, goods=goods, low=0.5, read=am.read([["jam"]]), once=iter([["a"]])
    )

    def complete(cell):
        """The whole list, at the | or else at the end."""
        before, _, after = cell.partition("|")
        with provisionalcompleter():
            found = list(shell.Completer.completions(before + after, len(before)))
        assert all(before[c.start - 1] in " =" for c in found)
        return [c.text for c in found]

    return complete


@pytest.mark.parametrize(
    "cell", ["%%fpgrowth --", "%%apriori -s 2 |\na, b", "r = %apriori lines -"]
)
def test_only_flags_are_offered_and_thresholds_come_first(offers, cell):
    found = offers(cell)
    assert found[:2] == ["--min-support", "--min-confidence"]
    assert {flag.removeprefix("--").removeprefix("no-") for flag in found} == {
        name.replace("_", "-") for name in OPTIONS
    }


@pytest.mark.parametrize(
    ("cell", "wanted"),
    [
        ("%%apriori --pa", ["--panel"]),
        ("%%apriori --target ", list(TARGETS)),
        ("%%apriori --target=cl", ["closed"]),
        ("%fpgrowth lines --sort kul", ["kulczynski"]),
        ("%fpgrowth lines -s ", [""]),
        ("%fpgrowth lines -s $lo", ["$low"]),
        ("%fpgrowth ", ["lines", "goods", "read", "once", '"my lines.csv"']),
        ("%fpgrowth lines --catalog g", ["goods"]),
        ("%fpgrowth lines --basket ", ['"order id"', "item"]),
        ('%fpgrowth "my lines.csv" --basket "order ', ['"order id"']),
        ("%%fpgrowth --item |\nwho,what\n1,tea", ["who", "what"]),
        ("%fpgrowth lines --by mo", ["month"]),
        ("%fpgrowth lines --catalog goods --category a", ["aisle"]),
        ("%fpgrowth lines --catalog goods --level ", ["aisle"]),
        ("%fpgrowth lines --catalog goods --level aisle --rhs ", ["f", "h"]),
        ("%fpgrowth lines --lhs ", ["jam", '"green tea"', '"tea cup"']),
        ('%fpgrowth "my lines.csv" --exclude TEA', ['"green tea"', '"tea cup"']),
        ("%%apriori --rhs b|\nbread, milk\nbeer, bread", ["bread", "beer"]),
        ("%fpgrowth read --basket ", [""]),
        ("%fpgrowth read --rhs j", ["jam"]),
        ("%fpgrowth missing.csv --rhs x", ["x"]),
    ],
)
def test_a_flag_offers_only_its_own_values(offers, cell, wanted):
    assert offers(cell) == wanted


def test_tab_does_not_use_up_an_iterator(offers, shell):
    assert offers("%fpgrowth once --rhs ") == [""]
    assert list(shell.user_ns["once"]) == [["a"]]


def test_python_is_completed_as_ever_and_a_reload_adds_nothing(offers, shell):
    shell.run_line_magic("reload_ext", "assoc_magic")
    assert len(shell.Completer.custom_matchers) == 1
    assert "lines" in offers("x = lin")
