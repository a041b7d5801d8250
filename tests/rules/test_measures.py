import csv
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

import assoc_magic as am
import oracle
from assoc_magic.rules.hypergeometric import log_upper_tail, quantile
from assoc_magic.rules.measures import MEASURES, Counts, measure_name

with (Path(__file__).parents[1] / "cases/measures.csv").open() as file:
    ARULES = list(csv.DictReader(file))


def column(name):
    return np.array([float(row[name].replace("NA", "nan")) for row in ARULES])


@pytest.mark.parametrize("name", list(ARULES[0])[2:])
def test_values_match_arules(name):
    both = column("table.n11")
    counts = Counts(9835.0, both, both + column("table.n10"), both + column("table.n01"), None)
    ours = MEASURES[measure_name(name, "--measures")](counts)
    theirs = column(name)
    if name == "leastContradiction":  # arules leaves out the counterexamples
        theirs -= column("table.n10") / counts.b
    at_limit = np.isnan(theirs)  # arules gives up at confidence 1, where the limit exists
    np.testing.assert_allclose(ours[~at_limit], theirs[~at_limit], rtol=1e-8, atol=1e-12)
    nearly = Counts(counts.n, both - 1e-13 * both, counts.a, counts.b, None)
    limits = MEASURES[measure_name(name, "--measures")](nearly)
    np.testing.assert_allclose(ours[at_limit], limits[at_limit], rtol=1e-5)


@pytest.mark.usefixtures("either_engine")
@given(n=st.integers(1, 3000), data=st.data())
def test_hypergeometric_functions_match_scipy(n, data):
    a, b = (data.draw(st.integers(0, n)) for _ in range(2))
    shared = data.draw(st.integers(max(0, a + b - n), min(a, b)))
    sides = np.array([a]), np.array([b])
    ours = math.exp(log_upper_tail(n, *sides, np.array([shared]))[0])
    assert ours == pytest.approx(hypergeom.sf(shared - 1, n, a, b), rel=1e-8, abs=1e-300)
    assert quantile(n, *sides, 0.99)[0] == hypergeom.ppf(0.99 - 1e-12, n, a, b)


@pytest.mark.usefixtures("either_engine")
@given(oracle.baskets)
def test_core_measures_and_improvement_match_their_definitions(rows):
    truth = oracle.Oracle(rows, 1)
    for rule in am.fpgrowth(rows, 1, max_len=4, measures="all").rules.head(40).itertuples():
        left, right = rule.antecedents, rule.consequents
        confidence, base_rate = truth.confidence(left, right), truth.count[right] / len(rows)
        rivals = [truth.confidence(smaller, right) for smaller in oracle.subsets(left, proper=True)]
        assert (rule.confidence, rule.lift) == (float(confidence), float(truth.lift(left, right)))
        assert rule.improvement == pytest.approx(confidence - max([base_rate, *rivals]))
        assert rule.fishers_exact_test == pytest.approx(float(truth.p_value(left, right)))
        conviction = math.inf if confidence == 1 else (1 - base_rate) / (1 - confidence)
        assert rule.conviction == pytest.approx(conviction)


def test_zhangs_metric_runs_from_minus_one_to_one():
    counts = Counts(8.0, *np.array([[0.0, 2, 4, 3], [4, 4, 4, 4], [4, 4, 4, 4]]), None)
    assert MEASURES["zhangs_metric"](counts).tolist() == [-1, 0, 1, 2 / 3]


ROWS = [np.flatnonzero(row).tolist() for row in np.random.default_rng(2).random((50, 6)) < 0.5]


@pytest.mark.parametrize("name", [name for name in MEASURES if not MEASURES[name].needs])
def test_sort_puts_the_best_first(name):
    values = am.fpgrowth(ROWS, 2, sort=name).rules[name].dropna()
    assert (values if MEASURES[name].lower_is_better else -values).is_monotonic_increasing


def test_independent_items_yield_no_significant_rule_and_planted_ones_survive():
    clean = 0
    for seed in range(100):
        rng = np.random.default_rng(seed)
        table = rng.random((400, 10)) < rng.uniform(0.1, 0.5, 10)
        clean += not am.fpgrowth(table, 5, 0.1, significant=True).n_rules
        table[:, 1] |= table[:, 0]
        found = oracle.rules_of(am.fpgrowth(table, 5, 0.1, significant=True))
        assert (frozenset([0]), frozenset([1])) in found
    assert clean >= 90


@pytest.mark.parametrize("n", [10**9 + k for k in range(8)])
def test_the_quantile_for_an_item_in_every_one_of_a_billion_baskets(n):
    counts = np.array([n, n - 1, n - 2])
    assert quantile(n, np.full(3, n), counts, 0.99).tolist() == counts.tolist()
