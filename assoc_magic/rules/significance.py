"""Fisher's test, with Bonferroni's correction over every possible rule, in layers by length."""

import math
from fractions import Fraction

import numpy as np

from ..runtime.kernels import Array
from .hypergeometric import exact_upper_tail, log_upper_tail
from .ruleset import Rules

# A p-value within rounding error of its bound is settled in integers, up to this many terms.
_EXACT_TERMS = 2_000


def _n_tests(length: int, n_items: int) -> int:
    return (1 << length - 1) * math.comb(n_items, length) * ((1 << length) - 2)


def _log_bounds(lengths: Array, n_items: int, level: Fraction) -> Array:
    log_level = math.log(level.numerator) - math.log(level.denominator)
    layers = range(2, int(lengths.max(initial=1)) + 1)
    return np.array([0, 0, *(log_level - math.log(_n_tests(k, n_items)) for k in layers)])[lengths]


def _rounding_error(n_baskets: int) -> float:
    return 1e-10 + 1e-14 * n_baskets * math.log(n_baskets)


def significant(rules: Rules, n_items: int, level: Fraction) -> Array:
    """A mask of the rules that pass the test, among ``n_items`` distinct items."""
    lengths, c = rules.itemsets.lengths[rules.whole], rules.counts
    margin = _log_bounds(lengths, n_items, level) - log_upper_tail(c.n, c.a, c.b, c.ab)
    passed = np.asarray(margin >= 0)
    close = (abs(margin) < _rounding_error(rules.n_baskets)) & (np.minimum(c.a, c.b) < _EXACT_TERMS)
    for k in np.flatnonzero(close):
        p_value = exact_upper_tail(rules.n_baskets, int(c.a[k]), int(c.b[k]), int(c.ab[k]))
        passed[k] = p_value * _n_tests(int(lengths[k]), n_items) <= level
    return passed


def might_be_significant(
    counts: Array, lengths: Array, n_baskets: int, n_items: int, level: Fraction
) -> Array:
    """Whether an itemset's best conceivable rule, with no basket against it, would pass."""
    distinct, which = np.unique(counts, return_inverse=True)
    best = log_upper_tail(n_baskets, distinct, distinct, distinct)[which]
    return np.asarray(best <= _log_bounds(lengths, n_items, level) + _rounding_error(n_baskets))
