import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assoc_magic as am
import oracle
from assoc_magic.mining import apriori, fpgrowth
from assoc_magic.rules import generation

both_algorithms = pytest.mark.parametrize("mine", [am.fpgrowth, am.apriori])
RANDOM = [np.flatnonzero(row).tolist() for row in np.random.default_rng(1).random((60, 12)) < 0.6]


def advised(error):
    """The setting that a LimitError names, and how many results it promises."""
    flag, value, size = re.search(r"--([\w-]+) (\d+) fits \(([\d,]+)", str(error.value)).groups()
    return {flag.replace("-", "_"): int(value)}, int(size.replace(",", ""))


@both_algorithms
@pytest.mark.parametrize("target", ["frequent", "closed", "maximal", "generators"])
@pytest.mark.parametrize("rows", [RANDOM, [list(range(40))] * 2], ids=["random", "long"])
def test_the_advised_setting_fits_the_itemset_limit(mine, rows, target):
    options = {"min_support": 2, "max_itemsets": 100, "target": target}
    if mine is am.fpgrowth and rows is not RANDOM and target in ("closed", "maximal"):
        assert mine(rows, **options).n_itemsets == 1
        return
    with pytest.raises(am.LimitError) as error:
        mine(rows, **options)
    setting, size = advised(error)
    assert mine(rows, **options | setting).n_itemsets == size


@both_algorithms
def test_limits_are_inclusive(mine):
    full = mine(RANDOM, 10)
    at_limit = mine(RANDOM, 10, max_itemsets=full.n_itemsets, max_rules=full.n_rules)
    assert at_limit.n_rules == full.n_rules
    with pytest.raises(am.LimitError):
        full.refine(max_itemsets=full.n_itemsets - 1)
    with pytest.raises(am.LimitError):
        _ = full.refine(max_rules=full.n_rules - 1).rules


@pytest.mark.parametrize("rows", [RANDOM, [list(range(12))] * 2], ids=["random", "long"])
def test_the_advised_setting_fits_the_rule_limit(rows):
    result = am.fpgrowth(rows, 2, max_rules=500)
    with pytest.raises(am.LimitError) as error:
        _ = result.n_rules
    setting, size = advised(error)
    assert 0 < result.refine(**setting).n_rules == size <= 500
    assert len(result.itemsets) == result.n_itemsets


def test_billions_of_rules_are_refused_but_a_fixed_right_side_runs():
    result = am.fpgrowth([list(range(20))] * 2, 2)
    assert result.n_itemsets == 2**20 - 1
    with pytest.raises(am.LimitError, match="--max-len 5 fits"):
        _ = result.n_rules
    assert result.refine(rhs=0).n_rules == 2**19 - 1


def test_a_hopeless_apriori_level_is_refused_before_it_is_joined(monkeypatch):
    monkeypatch.setattr(apriori, "MAX_JOINS", 0)
    with pytest.raises(am.LimitError, match=r"would join 20,708,500 candidates.*--max-len 2 fits"):
        am.apriori([list(range(500))] * 2, 2, max_itemsets=150_000)


@both_algorithms
def test_a_hundred_thousand_frequent_items(mine):
    result = mine([[k, k + 1] for k in range(0, 100_000, 2)] * 2, 2)
    assert (result.n_itemsets, result.n_rules) == (150_000, 100_000)


@both_algorithms
def test_a_very_long_basket_in_pairs(mine):
    result = mine([list(range(5000))], 1, max_len=2, max_itemsets=13_000_000)
    found = result.analysis.itemsets
    assert len(found) == 5000 + 5000 * 4999 // 2
    assert (np.bincount(found.codes) == 5000).all()


@both_algorithms
def test_limits_stop_a_search_of_real_dense_data(mine, data_folder):
    chess = am.read(data_folder / "fimi/chess.dat")
    with pytest.raises(am.LimitError) as error:
        mine(chess, "1%", 0.9)
    setting, size = advised(error)
    fitting = mine(chess, min_confidence=0.9, **setting)
    assert fitting.n_itemsets == size
    assert f"{fitting.n_rules:,} rules" in str(error.value)


def test_a_filter_that_rejects_endless_rules_is_refused(monkeypatch):
    monkeypatch.setattr(generation, "MAX_TESTED", 0)
    monkeypatch.setattr(generation, "_BATCH_RULES", 100)
    rows = [list(range(11))] * 40 + [[0, 1]]  # the rules are confident, and none is significant
    result = am.fpgrowth([*rows, ["other"]], 2, significant=1, max_rules=3000)
    monkeypatch.setattr(generation, "might_be_significant", lambda counts, *_: counts > 0)
    with pytest.raises(am.LimitError, match="more than 30,000 rules to test") as error:
        _ = result.n_rules
    setting, size = advised(error)
    assert result.refine(**setting).n_rules == size


def test_redundant_rules_are_not_even_made(monkeypatch):
    monkeypatch.setattr(generation, "MAX_TESTED", 0)
    result = am.fpgrowth([list(range(12))] * 2, 2, non_redundant=True, max_rules=25_000)
    assert result.n_rules == 12 * (2**11 - 1)  # of half a million


@both_algorithms
@given(rows=oracle.baskets, data=st.data())
def test_what_a_refusal_says_fits_passes_both_limits(mine, rows, data):
    options = data.draw(oracle.mining_options(rows, 2))
    options |= {name: data.draw(st.integers(7, 40)) for name in ("max_itemsets", "max_rules")}
    try:
        assert mine(rows, **options).n_rules <= options["max_rules"]
    except am.LimitError as error:
        advice = re.search(r"\. (.*) fits \(.*?([\d,]+) rule", str(error))
        named = re.findall(r"--(min-support|max-len) (\d+)", advice[1])
        options |= {flag.replace("-", "_"): int(value) for flag, value in named}
        if "Without --min-len" in advice[1]:
            del options["min_len"]
        n_rules = int(advice[2])
    else:
        return
    assert mine(rows, **options).n_rules == n_rules


@pytest.mark.parametrize("target", ["closed", "maximal"])
def test_a_search_that_works_too_long_is_refused(monkeypatch, target):
    monkeypatch.setattr(fpgrowth, "MAX_STEPS", 2000)
    rows = RANDOM + [list(range(20, 60))] * 2
    with pytest.raises(am.LimitError, match=r"the search is longer.* alone, a support") as error:
        am.fpgrowth(rows, 2, target=target)
    setting, size = advised(error)
    assert am.fpgrowth(rows, target=target, **setting).n_itemsets == size
    assert am.fpgrowth(rows, 2, target=target, max_itemsets=10**9).n_itemsets > size / 2


def test_a_refusal_of_a_small_count_mentions_the_share():
    with pytest.raises(am.LimitError, match="-s 5%"):
        am.fpgrowth([list(range(40))] * 200, 5)


def test_advice_never_contradicts_min_len():
    with pytest.raises(am.LimitError, match="Without --min-len, --max-len 2 fits"):
        am.fpgrowth([list(range(8))] * 2, 2, min_len=5, max_itemsets=50)
    with pytest.raises(am.LimitError, match="--min-support 3 fits"):
        _ = am.fpgrowth([list("abcd")] * 2, 2, min_len=3, max_rules=5).n_rules


@both_algorithms
def test_a_chosen_support_is_not_raised_silently_to_fit_the_limit(mine):
    rows = [list(range(14))] * 30
    with pytest.raises(am.LimitError, match=r"--min-support 2 --max-len \d fits"):
        mine(rows, min_len=13, max_itemsets=5000)
    assert mine(rows, min_len=13).min_count == 2
