import re
from itertools import chain

import pytest

import assoc_magic as am
from assoc_magic.data.summary import Aside
from assoc_magic.options.line import parse_words, split
from assoc_magic.rules.selection import varied

FILLER = [["milk"]] * 200


def test_a_small_result_is_shown_whole_and_weak_rules_are_marked():
    text = repr(am.apriori([["tea", "jam"], ["tea", "jam"], ["tea", "rye"], ["rye"], ["jam"]], 1))
    assert text.startswith("Apriori: 3 rules and 5 itemsets\n5 baskets, 3 items")
    assert "support at least 1 basket (20%); confidence at least 50%" in text
    assert re.search(r"rye +tea +1 +20% +50% +▽ 0.833", text)
    assert re.search(r"tea +jam +2 +40% +66.7% +1.11", text)


def test_item_names_stay_text():
    result = am.fpgrowth([["<script>", "$5_off_$20", "a\x1b[2J"]] * 2)
    page = result._repr_html_()
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert "mathjax_ignore" in page
    assert "data:image/png" in page
    assert "\x1b" not in repr(result)


def test_the_selection_looks_past_one_family_of_products():
    family = [[f"cup {colour}" for colour in "abcdefgh"]] * 5
    pairs = [[f"p{k}", f"q{k}"] for k in range(3)] * 10
    result = am.fpgrowth(family + pairs + FILLER, 5)
    analysis = result.analysis
    shown = varied(analysis.rules, analysis.labels, "lift", 7)
    items = list(chain.from_iterable(shown.itemsets[whole] for whole in shown.whole))
    assert len(set(items)) == len(items) == 14


@pytest.mark.parametrize("rest", [[], [["jam", "rye"]] * 2], ids=["only it", "others too"])
def test_the_way_past_a_best_seller_gives_rules(rest):
    rows = [["whole milk", k] for k in range(12)] * 3 + [[k, k + 1] for k in range(0, 12, 2)] * 2
    result = am.fpgrowth(rows + rest, 2)
    assert "whole milk is on the right of 12 of the" in repr(result)
    line = re.search(r'--exclude "whole milk"( -c [\d.]+)?', repr(result))[0]
    assert result.refine(**parse_words(split(line), {})[1]).n_rules > 0


def test_a_best_seller_that_every_rule_needs_is_not_to_be_excluded():
    text = repr(am.fpgrowth([["whole milk", k] for k in range(1, 13)] * 2, 2, layout="baskets"))
    assert "whole milk is on the right of 12 of the 12 rules" in text
    assert "--exclude" not in text


@pytest.mark.parametrize(("support", "confidence"), [(1, 0.9), (4, 0.1), (4, 0.9)])
def test_an_empty_result_names_thresholds_that_give_rules(support, confidence):
    result = am.fpgrowth([["tea", "jam"], ["tea"], ["jam"]] * 3, support, confidence)
    line, size = re.search(r"settings\. (.+?) gives (\d+) rule", repr(result)).groups()
    assert result.refine(**parse_words(split(line), {})[1]).n_rules == int(size) > 0


def test_past_the_rule_limit_the_itemsets_are_still_shown():
    result = am.fpgrowth([list("abcdef")] * 2, 2, max_rules=100)
    for text in (repr(result), result._repr_html_()):
        assert "more than 100 rules" in text
        assert "63 itemsets" in text
        assert "a, b" in text


def test_advice_caps_the_length_where_a_lower_support_would_explode():
    assert "-s 2 --max-len 2 gives" in repr(am.fpgrowth([list(range(40))] * 2))
    assert "-s 50% would be a share" in repr(am.fpgrowth([["tea", "jam"]] * 5, 50))


def test_an_exercise_shows_all_its_rules_and_no_findings():
    rows = ["MONKEY", "DONKEY", "MAKE", "MUCKY", "COKIE"]
    result = am.fpgrowth(list(map(list, rows)), 2, 0.9)
    assert 30 < result.n_rules <= 100
    rules = repr(result).split("Rules: all, by lift\n")[1].split("\n\n")[0]
    assert rules.count("100%") >= result.n_rules
    assert "Findings" not in repr(result)


@pytest.mark.parametrize(
    ("asked", "column"),
    [("conviction", "conviction"), ("leverage", "leverage"), ("all", "yule_q"), ("Phi", "phi")],
)
def test_every_measure_asked_for_is_in_the_report(asked, column):
    result = am.fpgrowth([["tea", "jam"], ["tea"], ["rye"]], 1, measures=asked)
    assert column in repr(result).split("Rules:")[1]
    assert f">{column}</th>" in result._repr_html_()


def test_a_low_count_may_have_meant_a_share():
    rows = [[k % 7, 7 + k % 11, 20 + k % 77] for k in range(2000)]
    hint = "-s 5% would be a share"
    assert hint in repr(am.fpgrowth(rows, 5))
    with pytest.raises(am.LimitError, match=hint):
        am.fpgrowth(rows, 5, max_itemsets=100)
    with pytest.raises(am.LimitError, match=hint):
        _ = am.fpgrowth(rows, 5, max_rules=10).rules
    for result in (am.fpgrowth(rows, 5 / 2000), am.fpgrowth(rows, 25), am.fpgrowth(rows[:90], 1)):
        assert "would be a share" not in repr(result)


def test_advice_to_exclude_works_as_printed_and_then_goes():
    result = am.fpgrowth({"order": [1, 1, 2, 2, 3], "item": ["tea", "?", "jam", "tea", "jam"]}, 1)
    line = re.search("--exclude .*", repr(result))[0]
    assert "counts as an item" not in repr(result.refine(**parse_words(split(line), {})[1]))


def test_minor_notes_are_folded_and_the_first_baskets_are_near_the_top():
    result = am.fpgrowth([["tea", "<jam>"], ["rye"]], 1)
    result.baskets.notes += [Aside("A trifle."), "This matters."]
    page, text = result._repr_html_(), repr(result)
    assert "1 minor note</summary><p>A trifle.</p></details>" in page
    assert page.index("&lt;jam&gt;") < page.index("This matters.") < page.index("<details")
    assert text.index("First baskets") < text.index("This matters.") < text.index("Rules:")
    assert text.endswith("A trifle.")


def test_small_gaps_in_a_catalogue_and_further_offers_are_folded():
    items = ["tea", "jam"] * 200 + ["oil"]
    lines = {"order": [k // 2 for k in range(401)], "item": items, "price": [1] * 401}

    def folded(**options):
        notes = am.fpgrowth(lines, basket="order", item="item", **options).analysis.reading_notes
        return {note.split()[0]: isinstance(note, Aside) for note in notes}

    assert folded() == {"To": False}
    for known, is_small in [(["tea", "jam"], True), (["tea"], False)]:
        catalog = {"item": known, "kind": ["food"] * len(known)}
        wanted = {"The": is_small, "Left": is_small, "To": True}
        assert folded(catalog=catalog, level="kind") == wanted
