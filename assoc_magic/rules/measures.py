"""The table of interest measures. Frames, sorting, the help, the docs and the panel all read it.

A rule A → B is four counts. Each measure derives from them, for many rules at once. A value that
the definition leaves as 0/0 is NaN.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import AssocError, nearest
from ..runtime.kernels import Array
from .context import lacking
from .hypergeometric import log_upper_tail, quantile


@dataclass(frozen=True)
class Counts:
    """The baskets behind some rules, as floats, which are exact up to 2^53."""

    n: float  # all baskets
    ab: Array  # those with both sides
    a: Array  # with the left side
    b: Array  # with the right side
    subrules: Callable[[], tuple[Array, Array]]  # first, the best confidence with a smaller A
    total: Callable[[str], Array] | None = None  # their "value" or their "customers"

    @property
    def a_only(self) -> Any:
        return self.a - self.ab

    @property
    def b_only(self) -> Any:
        return self.b - self.ab

    @property
    def neither(self) -> Any:
        return self.n - self.a - self.b_only

    @property
    def confidence(self) -> Any:
        return self.ab / self.a

    @property
    def confidence_without(self) -> Any:
        return self.b_only / (self.n - self.a)

    @property
    def excess(self) -> Any:
        """n² times the leverage."""
        return self.n * self.ab - self.a * self.b

    @property
    def margins(self) -> Any:
        return self.a * self.b * (self.n - self.a) * (self.n - self.b)


@dataclass(frozen=True)
class Measure:
    name: str
    formula: Callable[[Counts], Any]
    meaning: str
    lower_is_better: bool = False
    whole: bool = False
    needs: str | None = None  # the total that it takes from the baskets themselves

    @property
    def money(self) -> bool:
        return self.needs == "value"

    def __call__(self, counts: Counts) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self.formula(counts), np.int64 if self.whole else np.float64)


def _information(joint: Array, expected: Array, n: float) -> Array:
    """One cell's term of a divergence, with 0 log 0 = 0."""
    return np.where(joint > 0, joint / n * np.log(joint / expected), 0)


def _j_measure(c: Counts) -> Any:
    return _information(c.ab, c.a * c.b / c.n, c.n) + _information(
        c.a_only, c.a * (c.n - c.b) / c.n, c.n
    )


def _mutual_information(c: Counts) -> Any:
    def entropy(count: Array) -> Any:
        total = np.full_like(count, c.n)
        return -_information(count, total, c.n) - _information(c.n - count, total, c.n)

    without_a = Counts(c.n, c.b_only, c.n - c.a, c.b, c.subrules)
    least_entropy = np.minimum(entropy(c.a), entropy(c.b))
    shared = _j_measure(c) + _j_measure(without_a)
    return np.where(least_entropy > 0, shared / least_entropy, np.nan)


def _gini(c: Counts) -> Any:
    return np.where(c.excess == 0, 0, 2 * c.excess**2 / (c.n**2 * c.a * (c.n - c.a)))


def _lambda(c: Counts) -> Any:
    blind = np.maximum(c.b, c.n - c.b)
    informed = np.maximum(c.ab, c.a_only) + np.maximum(c.b_only, c.neither)
    return (informed - blind) / (c.n - blind)


def _rld(c: Counts) -> Any:
    slack = np.where(c.excess > 0, np.minimum(c.a_only, c.b_only), np.minimum(c.ab, c.neither))
    return abs(c.excess) / (abs(c.excess) + c.n * slack)


def _importance(c: Counts) -> Any:
    return np.log10((c.ab + 1) / (c.a + 2) / ((c.b_only + 1) / (c.n - c.a + 2)))


def _yule(c: Counts, power: float) -> Any:
    agree, differ = (c.ab * c.neither) ** power, (c.a_only * c.b_only) ** power
    return (agree - differ) / (agree + differ)


def _zhang(c: Counts) -> Any:
    scale = np.maximum(c.ab * (c.n - c.a), c.a * c.b_only)
    return np.where(scale == 0, 0, c.excess / scale)


def _total(c: Counts, name: str) -> Array:
    assert c.total is not None
    return c.total(name)


def _excess_value(c: Counts) -> Any:
    return np.where(c.ab > 0, _total(c, "value") * c.excess / (c.n * c.ab), 0)


_TABLE = [
    Measure("antecedent support", lambda c: c.a / c.n, "P(A)"),
    Measure("consequent support", lambda c: c.b / c.n, "P(B)"),
    Measure("support", lambda c: c.ab / c.n, "P(A and B)"),
    Measure("confidence", lambda c: c.confidence, "P(B given A)"),
    Measure("lift", lambda c: c.n * c.ab / (c.a * c.b), "confidence / P(B); 1 is independence"),
    Measure("leverage", lambda c: c.excess / c.n**2, "support − P(A) P(B)"),
    Measure(
        "conviction",
        lambda c: np.where(c.a_only == 0, np.inf, c.a * (c.n - c.b) / (c.n * c.a_only)),
        "(1 − P(B)) / (1 − confidence); infinite at confidence 1",
    ),
    Measure("count", lambda c: c.ab, "baskets with A and B", whole=True),
    Measure("added_value", lambda c: c.excess / (c.n * c.a), "confidence − P(B)"),
    Measure(
        "certainty",
        lambda c: np.where(c.b == c.n, 0, c.excess / (c.a * (c.n - c.b))),
        "added value / (1 − P(B)); 0 where B is in every basket",
    ),
    Measure("chi_squared", lambda c: c.n * c.excess**2 / c.margins, "Pearson's χ², uncorrected"),
    Measure("confirmed_confidence", lambda c: (c.ab - c.a_only) / c.a, "2 confidence − 1"),
    Measure("cosine", lambda c: c.ab / np.sqrt(c.a * c.b), "support / √(P(A) P(B))"),
    Measure("counterexample", lambda c: (c.ab - c.a_only) / c.ab, "(n11 − n10) / n11"),
    Measure("coverage", lambda c: c.a / c.n, "arules' name for antecedent support"),
    Measure(
        "doc", lambda c: c.confidence - c.confidence_without, "P(B given A) − P(B given not A)"
    ),
    Measure(
        "fishers_exact_test",
        lambda c: np.exp(log_upper_tail(c.n, c.a, c.b, c.ab)),
        "the one-sided p-value, uncorrected",
        lower_is_better=True,
    ),
    Measure("gini", _gini, "the fall in B's Gini impurity from knowing A"),
    Measure(
        "hyper_confidence",
        lambda c: -np.expm1(log_upper_tail(c.n, c.a, c.b, c.ab)),
        "the chance of a lower count under independence",
    ),
    Measure(
        "hyper_lift",
        lambda c: c.ab / quantile(c.n, c.a, c.b, 0.99),
        "count / its 99th percentile under independence",
    ),
    Measure(
        "imbalance",
        lambda c: abs(c.a - c.b) / (c.a + c.b_only),
        "the gap between P(A) and P(B), over P(A or B)",
        lower_is_better=True,
    ),
    Measure(
        "implication_index",
        lambda c: -c.excess / np.sqrt(c.n * c.a * (c.n - c.b)),
        "n10 less its expected value, over that value's root",
        lower_is_better=True,
    ),
    Measure("importance", _importance, "log10 of the relative risk, Laplace-smoothed"),
    Measure(
        "improvement",
        lambda c: c.confidence - np.maximum(c.subrules()[0], c.b / c.n),
        "confidence less the best with a smaller left side, the empty one included",
    ),
    Measure("j_measure", _j_measure, "the information that A gives about B, in nats"),
    Measure("jaccard", lambda c: c.ab / (c.a + c.b_only), "P(A and B) / P(A or B)"),
    Measure(
        "kappa",
        lambda c: 2 * c.excess / (c.a * (c.n - c.b) + c.b * (c.n - c.a)),
        "Cohen's agreement beyond chance",
    ),
    Measure(
        "kulczynski", lambda c: (c.confidence + c.ab / c.b) / 2, "the mean of both confidences"
    ),
    Measure("lambda", _lambda, "Goodman and Kruskal's fall in the error of predicting B"),
    Measure("laplace", lambda c: (c.ab + 1) / (c.a + 2), "confidence, Laplace-smoothed"),
    Measure("least_contradiction", lambda c: (c.ab - c.a_only) / c.b, "(n11 − n10) / count of B"),
    Measure(
        "lerman",
        lambda c: c.excess / np.sqrt(c.n * c.a * c.b),
        "count less its expected value, over that value's root",
    ),
    Measure(
        "maxconfidence", lambda c: c.ab / np.minimum(c.a, c.b), "the higher of both confidences"
    ),
    Measure("mutual_information", _mutual_information, "shared information / the lower entropy"),
    Measure("n00", lambda c: c.neither, "baskets with neither side", whole=True),
    Measure("n01", lambda c: c.b_only, "baskets with B but not A", True, whole=True),
    Measure("n10", lambda c: c.a_only, "baskets with A but not B", True, whole=True),
    Measure("n11", lambda c: c.ab, "baskets with both sides", whole=True),
    Measure(
        "odds_ratio", lambda c: c.ab * c.neither / (c.a_only * c.b_only), "n11 n00 / (n10 n01)"
    ),
    Measure("phi", lambda c: c.excess / np.sqrt(c.margins), "the correlation of A and B"),
    Measure("ralambondrainy", lambda c: c.a_only / c.n, "P(A and not B)", lower_is_better=True),
    Measure(
        "relative_risk",
        lambda c: c.confidence / c.confidence_without,
        "P(B given A) / P(B given not A)",
    ),
    Measure("rhs_support", lambda c: c.b / c.n, "arules' name for consequent support"),
    Measure(
        "rld", _rld, "relative linkage disequilibrium: leverage over its largest possible size"
    ),
    Measure("rule_power_factor", lambda c: c.ab / c.n * c.confidence, "support × confidence"),
    Measure("sebag", lambda c: c.ab / c.a_only, "n11 / n10"),
    Measure("varying_liaison", lambda c: c.excess / (c.a * c.b), "lift − 1"),
    Measure("yule_q", lambda c: _yule(c, 1), "the odds ratio on a scale from −1 to 1"),
    Measure("yule_y", lambda c: _yule(c, 0.5), "the odds ratio's root on a scale from −1 to 1"),
    Measure("zhangs_metric", _zhang, "association, from −1 to 1"),
    Measure(
        "value",
        lambda c: _total(c, "value"),
        "the money of the rule's own lines in its baskets; needs --value or --price",
        needs="value",
    ),
    Measure(
        "excess_value",
        _excess_value,
        "value × (1 − 1 / lift): the part of it beyond chance",
        needs="value",
    ),
    Measure(
        "customers",
        lambda c: _total(c, "customers"),
        "different customers among the rule's baskets; needs --customer",
        whole=True,
        needs="customers",
    ),
]
MEASURES = {measure.name: measure for measure in _TABLE}
STANDARD = tuple(MEASURES)[:8]  # the columns that every rules frame has


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()


_BY_SQUEEZED_NAME = {_squeezed(name): name for name in MEASURES}


def measure_name(name: object, flag: str) -> str:
    """A measure's name in the table. Case and underscores are free, so arules' names work."""
    found = _BY_SQUEEZED_NAME.get(_squeezed(str(name).removeprefix("table.")))
    if found is None:
        hint = nearest(str(name), MEASURES)
        raise AssocError(f"{flag}: there is no measure {name!r}.{hint} --help lists them all.")
    return found


def context_measures(totals: Collection[str]) -> list[str]:
    """The measures that these totals of the baskets make possible."""
    return [measure.name for measure in _TABLE if measure.needs in totals]


def columns(wanted: Iterable[object], totals: Collection[str] = ()) -> list[str]:
    """The standard measures, those that the baskets' totals give, then those asked for."""
    names = [*STANDARD, *context_measures(totals)]
    for name in wanted:
        if name == "all":
            names += [measure.name for measure in _TABLE if not measure.needs]
            continue
        measure = MEASURES[measure_name(name, "--measures")]
        if measure.needs and measure.needs not in totals:
            raise lacking(measure.needs, f"The measure {measure.name}")
        names.append(measure.name)
    return list(dict.fromkeys(names))
