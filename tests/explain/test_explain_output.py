"""How explanations show: in notebooks and terminals, with options, and on large data."""

import random
import subprocess
import sys
from base64 import b64decode

import pandas as pd
import pytest
from IPython.utils.capture import capture_output

import assoc_magic as am
from assoc_magic.data.baskets import Baskets
from assoc_magic.mining import level_trace
from assoc_magic.views.explain import steps

ROWS = [["tea", "jam", "bun"], ["tea", "jam"], ["tea", "bun"], ["jam", "bun", "egg"], ["tea"]]
both = pytest.mark.parametrize("mine", [am.fpgrowth, am.apriori])


def flat(explanation):
    return " ".join(str(explanation).split())


@pytest.fixture(scope="module")
def many():
    draw = random.Random(7)
    return am.read([draw.choices(range(60), range(60, 0, -1), k=8) for _ in range(600)])


def test_the_magic_saves_tables_and_images(shell):
    with capture_output() as captured:
        shell.run_cell_magic("fpgrowth", "-s 2 --explain --order b,a", "a, b\na, b\nc")
    outputs = [output.data for output in captured.outputs]
    images = [output for output in outputs if "image/png" in output]
    assert len(images) == 2
    assert b64decode(images[0]["image/png"]).startswith(b"\x89PNG")
    assert "└─ b:2\n   └─ a:2" in images[0]["text/plain"]
    pages = "".join(output.get("text/html", "") for output in outputs)
    assert "confidence({a} → {b}) = 2/2" in pages
    assert "<img" not in pages


def test_a_terminal_gets_text(shell, monkeypatch):
    monkeypatch.setattr(shell.display_formatter, "active_types", ["text/plain"])
    explanation = am.fpgrowth(ROWS, 2).explain()
    with capture_output() as captured:
        explanation._ipython_display_()
    assert [output.data for output in captured.outputs] == [{"text/plain": repr(explanation)}]


def test_typed_baskets_need_no_compiler_and_text_no_plotting():
    script = (
        "import sys, assoc_magic as am\n"
        f"[str(mine({ROWS}, 1).explain()) for mine in (am.fpgrowth, am.apriori)]\n"
        "print({'numba', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@both
def test_names_stay_text(mine):
    names = ['<img src=x a="b">', "$x^$", "\x1b[31m"]
    explanation = mine([names, names], 1).explain()
    page = explanation._repr_html_()
    assert "<img src=x" not in page
    assert "&lt;img src=x" in page
    assert "\x1b" not in str(explanation)


@both
def test_weights_count_as_repeats(mine):
    frame = pd.DataFrame({"id": ["T1", "T1", "T2"], "item": ["a", "b", "a"], "n": [3, 3, 2]})
    result = mine(am.read(frame, basket="id", item="item", weight="n"), 3)
    assert result.tree().paths() == {("a",): 5, ("a", "b"): 3}
    text = flat(result.explain())
    assert "confidence({a} → {b}) = 3/5" in text
    assert "T1 a, b" in text
    assert "3 baskets T2" in text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"exclude": "bun"}, "--exclude takes these out of every basket: bun."),
        ({"max_len": 1}, "up to --max-len 1"),
        ({"min_len": 2}, "--min-len 2 hides the shorter ones. That leaves 3 in the result"),
        ({"target": "maximal"}, "no frequent superset. That leaves 3 in the result"),
        ({"min_lift": 1}, "✗ rejected: lift < 1 (--min-lift)"),
        ({"max_rules": 2}, "There are more than 2 rules"),
        ({"min_support": "50%"}, "at least 3: 50% of 5 baskets, rounded up."),
        ({"min_support": 9}, "No item is frequent"),
    ],
)
@both
def test_it_says_what_an_option_did(mine, options, words):
    assert words in flat(mine(ROWS, **{"min_support": 2} | options).explain())


@both
@pytest.mark.parametrize("rows", [[["a"]], [["a"], [], ["b"]]])
def test_every_step_shows_on_next_to_no_data(mine, rows):
    result = mine(rows, 1)
    assert all("</p>" in step.html() for step in steps(result.analysis))
    assert repr(result.tree()).startswith("root")


def test_closed_itemsets_are_explained_where_the_frequent_are_too_many():
    result = am.fpgrowth([list(range(40))] * 2, 1, target="closed", max_itemsets=100)
    text = flat(result.explain())
    assert "more than --max-itemsets" in text
    assert "That leaves 1 in the result" in text


@both
def test_large_data_gets_a_sample_and_the_totals(mine, many):
    result = mine(many, 3)
    text = flat(result.explain())
    assert len(text) < 20_000
    assert "Left out" in text
    totals = result.itemsets.length.value_counts().sort_index()
    assert " ".join(f"{length} {total:,}" for length, total in totals.items()) in text
    assert f"{result.n_rules:,} rules kept" in text
    assert len(steps(result.analysis)) < 25


def test_a_narrow_question_is_explained_on_all_the_itemsets():
    rows = [["a", "b", *range(15)]] * 2 + [["a", "x"]] * 2
    result = am.apriori(rows, rhs="x")
    text = flat(result.explain())
    assert result.n_itemsets < 10
    assert f"In all: {2**17 + 1:,} frequent itemsets" in text
    assert "confidence({x} → {a}) = 2/2 = 1 (2/2) / (4/4) = 1 ✗ rejected: another item" in text


def test_the_steps_say_when_they_skip_baskets(many):
    found = steps(am.fpgrowth(many, 3).analysis)
    *earlier, last = (flat(step) for step in found if step.title.startswith("Insert"))
    assert "Left out: the other 590 baskets" in last
    assert not any("the other" in text for text in earlier)


def test_a_likely_misreading_is_noted_above_the_steps():
    text = flat(am.fpgrowth(am.parse("T1 ACD\nT2 BCE\nT3 ABCE\nT4 BE"), 2).explain())
    assert text.index("--sep chars") < text.index("First scan")


def test_ties_are_ordered_as_the_steps_say():
    result = am.fpgrowth([["I10", "I2", "b", "A", "10", "9"]], 1, max_len=2)
    assert "9, 10, A, b, I2, I10. Ties are alphabetical, and 2 comes" in flat(result.explain())


def test_a_result_keeps_the_order_of_its_line(shell):
    shell.run_cell("%%fpgrowth -s 1 --explain --order c, b ,a -o r\na, b, c\na")
    result = shell.user_ns["r"]
    for same in (result, result.refine(min_confidence=1)):
        assert list(same.tree().header) == ["c", "b", "a"]
        assert "from --order: c, b, a." in flat(same.explain())
    assert list(result.tree("b").header) == ["b", "a", "c"]


def test_a_large_tree_shows_its_top_and_keeps_every_path(many):
    tree = am.fpgrowth(many, 3).tree()
    for shown in (repr(tree), tree._repr_html_()):
        assert f"of its {len(tree.paths()):,} nodes" in shown
    assert len(repr(tree).splitlines()) < 60


def test_a_level_too_large_to_prune_again_says_so(many, monkeypatch):
    monkeypatch.setattr(level_trace, "_JOINS_TO_TALLY", 10)
    assert "A dash marks" in flat(am.apriori(many, 3).explain())


def test_a_tree_needs_baskets_in_memory():
    class Elsewhere(Baskets):
        def to_lists(self):
            raise NotImplementedError

    result = am.fpgrowth(ROWS, 2)
    held = result.baskets
    result.analysis.baskets = Elsewhere(
        labels=held.labels, item_counts=held.item_counts, size_counts=held.size_counts
    )
    for call in (result.tree, result.explain):
        with pytest.raises(am.AssocError, match="baskets in memory"):
            call()
