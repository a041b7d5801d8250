"""How many baskets two independent itemsets share, for millions of rules at once.

Among ``n`` baskets, ``a`` hold one itemset and ``b`` the other. SciPy's functions for this
distribution take from microseconds to milliseconds for each value.
"""

import math
from fractions import Fraction

import numpy as np

from ..runtime.jobs import run_tasks, spans, thread_count
from ..runtime.kernels import Array, Kernel, helper

_RULES_PER_TASK = 20_000


def log_upper_tail(n: float | Array, a: Array, b: Array, shared: Array) -> Array:
    """The log of the chance of sharing at least so many: Fisher's one-sided p-value."""
    return _each(_log_upper_tails, n, a, b, shared)


def two_sided(n: Array, a: Array, b: Array, shared: Array) -> Array:
    """Twice the smaller tail, at most 1. The tail on the mean's side is a half or more."""
    few = shared * n < a * b  # sharing few with B is sharing many with the baskets that lack B
    tail = log_upper_tail(n, a, np.where(few, n - b, b), np.where(few, a - shared, shared))
    return np.asarray(np.minimum(2 * np.exp(tail), 1))


def quantile(n: float, a: Array, b: Array, level: float) -> Array:
    """The least number shared whose cumulative chance reaches a level above one half."""
    return _each(_quantiles, n, a, b, np.full(len(a), level))


def exact_upper_tail(n: int, a: int, b: int, shared: int) -> Fraction:
    a, b = sorted((a, b))
    ways = sum(math.comb(b, k) * math.comb(n - b, a - k) for k in range(shared, a + 1))
    return Fraction(ways, math.comb(n, a))


def _each(kernel: "Kernel[..., None]", n: float | Array, *columns: Array) -> Array:
    columns = np.broadcast_to(n, len(columns[0])), *columns
    out = np.empty(len(columns[0]))
    call = kernel.sized(50 * len(out))

    def work(bounds: tuple[int, int]) -> None:
        part = slice(*bounds)
        call(*(np.array(column[part], float) for column in columns), out[part])

    run_tasks("Testing rules", spans(len(out), len(out) // _RULES_PER_TASK), work, thread_count())
    return out


@helper
def _log_ways(n: float, k: float) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


@helper
def _log_chance(n: float, a: float, b: float, k: float) -> float:
    return _log_ways(b, k) + _log_ways(n - b, a - k) - _log_ways(n, a)


@helper
def _log_falling_tail(n: float, a: float, b: float, k: float) -> float:
    """The upper tail from a k above the mean, where each term is smaller than the last."""
    if k > min(a, b):
        return -math.inf
    first = _log_chance(n, a, b, k)
    term = total = 1.0
    while term > 1e-17 * total:
        term *= (a - k) * (b - k) / ((k + 1) * (n - a - b + k + 1))
        total += term
        k += 1
    return first + math.log(total)


@Kernel
def _log_upper_tails(totals: Array, a: Array, b: Array, shared: Array, out: Array) -> None:
    for at, n in enumerate(totals):
        if shared[at] * n > a[at] * b[at]:
            out[at] = _log_falling_tail(n, a[at], b[at], shared[at])
        else:  # sharing fewer with B is sharing more with the baskets that lack B
            fewer = _log_falling_tail(n, a[at], n - b[at], a[at] - shared[at] + 1)
            out[at] = math.log1p(-math.exp(fewer))


@Kernel
def _quantiles(totals: Array, a: Array, b: Array, level: Array, out: Array) -> None:
    for at, n in enumerate(totals):
        # The mean, kept from rounding to a number that cannot be shared.
        k = min(max(a[at] * b[at] // n, a[at] + b[at] - n), min(a[at], b[at]))
        beyond = math.exp(_log_falling_tail(n, a[at], b[at], k + 1))
        chance = math.exp(_log_chance(n, a[at], b[at], k))
        while beyond > 1 - level[at] + 1e-12 and k < min(a[at], b[at]):
            chance *= (a[at] - k) * (b[at] - k) / ((k + 1) * (n - a[at] - b[at] + k + 1))
            beyond -= chance
            k += 1
        out[at] = k
