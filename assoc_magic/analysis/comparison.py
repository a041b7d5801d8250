"""Rules counted again in each group of baskets, with a test of each group against the rest."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..data.baskets import Baskets, LocalBaskets
from ..data.groups import Groups, period_groups, value_groups
from ..errors import AssocError, LimitError, counted
from ..mining.totals import count_by_group
from ..options.line import flags
from ..options.reading import PERIODS
from ..rules.hypergeometric import two_sided
from ..rules.ruleset import Rules
from ..runtime.kernels import Array
from .run import Analysis

LEVEL = 0.05
MAX_ROWS = 10_000_000
_SHOWN_ROWS = 1_500_000  # a report compares only as many of the commonest rules as make these
_POOL = 5_000
_STEADY = 0.6  # a trend is a straight line that explains this share of the periods' differences


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each array has a row for each rule and a column for each group."""

    by: Any
    groups: Groups
    rules: Rules
    ab: Array
    a: Array
    b: Array

    @cached_property
    def confidence(self) -> Array:
        return _ratio(self.ab, self.a)

    @property
    def lift(self) -> Array:
        return _ratio(self.confidence * self.groups.sizes, self.b)

    @cached_property
    def p_value(self) -> Array:
        """Fisher's test of the confidence in a group against the rest. NaN with no left side."""
        rule, _ = cells = np.nonzero(self.a)
        counts, p_values = self.rules.counts, np.full(self.a.shape, np.nan)
        p_values[cells] = two_sided(counts.a[rule], counts.ab[rule], self.a[cells], self.ab[cells])
        return p_values

    @cached_property
    def differs(self) -> Array:
        return np.asarray(self.p_value <= LEVEL / max(int(np.count_nonzero(self.a)), 1))

    def gaps(self, rule: int) -> Array:
        """How far a rule's confidence in each group is above that in the rest."""
        counts = self.rules.counts
        rest = _ratio(counts.ab[rule] - self.ab[rule], counts.a[rule] - self.a[rule])
        return np.asarray(self.confidence[rule] - rest)

    @cached_property
    def trend(self) -> Array:
        """For each rule, a score that is positive if it rises over the periods, negative if it
        fades, and otherwise 0. It is Cochran and Armitage's, corrected for the number of rules.
        """
        from statistics import NormalDist

        if not self.groups.in_sequence or not len(self.rules):
            return np.zeros(len(self.rules))
        tries = self.a.sum(axis=1, keepdims=True)
        share = _ratio(self.ab.sum(axis=1, keepdims=True), tries)
        variance, surplus = share * (1 - share) * self.a, self.ab - share * self.a
        time = np.arange(len(self.groups.names))
        time = time - _ratio(self.a @ time[:, None], tries)
        score = _ratio((surplus * time).sum(axis=1), np.sqrt((variance * time**2).sum(axis=1)))
        n_periods = np.count_nonzero(self.a, axis=1)
        beyond_chance = np.nansum(_ratio(surplus**2, variance), axis=1) - n_periods + 1
        steady = score**2 >= _STEADY * beyond_chance
        clear = abs(score) >= -NormalDist().inv_cdf(LEVEL / 2 / len(self.rules))
        # The score is normal only where enough baskets both keep and break the rule.
        enough = (variance.sum(axis=1) >= 5) & (n_periods >= 3)
        return np.where(steady & clear & enough, score, 0)

    @cached_property
    def varies(self) -> Array:
        """A mask of the rules that differ in some group, or have a trend."""
        return np.asarray(self.differs.any(axis=1) | (self.trend != 0))

    def unsold(self, rules: Array | int) -> Array:
        """The groups in which a right side sold less than a tenth of its usual amount."""
        usual = np.multiply.outer(
            self.rules.counts.b[rules] / self.rules.n_baskets, self.groups.sizes
        )
        return np.asarray(self.b[rules] < usual / 10)

    def leading(self, size: int, among: Array) -> list[int]:
        """The rules of a mask that differ most, with as few items in common as can be."""
        rows = np.flatnonzero(among)
        rules, ab, a = self.rules, self.ab[rows], self.a[rows]
        # A launch or an empty shelf is news about one item, and little about what goes with it.
        sold = ~self.unsold(rows)
        evidence = _unevenness(ab * sold, a * sold) + _unevenness(ab, a) / 20
        evidence /= rules.itemsets.lengths[rules.whole[rows]] - 1  # a longer rule must say more
        ranked = rows[np.lexsort([-rules.counts.ab[rows], -evidence])]
        # The best that rises and the best that fades are sure of a place, after the best of all.
        turning = [np.flatnonzero(sign * self.trend[ranked] > 0)[:1] for sign in (1, -1)]
        pool = np.arange(min(len(ranked), _POOL))
        wholes = [
            (place, frozenset(rules.itemsets[rules.whole[ranked[place]]]))
            for place in np.concatenate([pool[:1], *turning, pool[1:]]).tolist()
        ]
        chosen: dict[frozenset[int], int] = {}
        seen: set[int] = set()
        for most_seen in (0, 1, 2):
            for place, items in wholes:
                if len(chosen) < size and len(items & seen) <= most_seen:
                    chosen.setdefault(items, place)
                    seen |= items
        return [int(ranked[place]) for place in sorted(chosen.values())]


def _unevenness(hits: Array, tries: Array) -> Array:
    """For each row, how much better a share for each column fits than one for all: the G statistic,
    less what chance gives."""

    def fit(hits: Array, tries: Array) -> Array:
        return np.asarray(sum(k * np.log(k.clip(1) / tries.clip(1)) for k in (hits, tries - hits)))

    gain = fit(hits, tries).sum(axis=1) - fit(hits.sum(axis=1), tries.sum(axis=1))
    return np.asarray(2 * gain - np.count_nonzero(tries, axis=1) + 1).clip(0)


def _ratio(top: Array, bottom: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(top / bottom)


def compare(baskets: Baskets, rules: Rules, by: Any = None) -> Comparison:
    """Some rules in the groups of a ``--by``: by default, of the first."""
    baskets, by = _grouped(baskets, by)
    groups = baskets.groups[by]
    if len(rules) * len(groups.names) > MAX_ROWS:
        raise LimitError(
            f"{counted(len(rules), 'rule')} in {counted(len(groups.names), 'group')} make over "
            f"{MAX_ROWS:,} rows: keep at most {MAX_ROWS // len(groups.names):,} rules with "
            ".filter or a higher --min-support, or compare fewer groups."
        )
    used, places = np.unique([rules.whole, rules.left, rules.right], return_inverse=True)
    counts = count_by_group(baskets, rules.itemsets.take(used), by)
    return Comparison(by, groups, rules, *counts[places.reshape(3, -1)])


def comparison_to_show(analysis: Analysis, by: Any = None) -> Comparison:
    """That of a run's rules, or of the commonest if they are very many. It is remembered."""
    baskets, by = _grouped(analysis.baskets, by)
    rules = analysis.rules
    known = analysis.memo.get((compare, by))
    if known is None or known[0] is not rules:
        most = _SHOWN_ROWS // max(len(baskets.groups[by].names), 1)
        some = rules if len(rules) <= most else rules.take(rules.top(baskets.labels, "count", most))
        known = analysis.memo[compare, by] = rules, compare(baskets, some, by)
    comparison: Comparison = known[1]
    return comparison


def _grouped(baskets: Baskets, by: Any) -> tuple[Baskets, Any]:
    """Baskets that have these groups, and their name there. Kept columns and times also serve."""
    for name in baskets.groups:
        if by is None or str(by).casefold() == str(name).casefold():
            return baskets, name
    if isinstance(baskets, LocalBaskets) and isinstance(by, str):
        if by in PERIODS and baskets.times is not None:
            groups = period_groups(baskets.times, by, baskets.weights)
            return replace(baskets, groups={by: groups}), by
        if by in baskets.basket_columns:
            groups = value_groups(baskets.basket_columns[by], baskets.weights)
            return replace(baskets, groups={by: groups}), by
    if by is None:
        raise AssocError(
            "A comparison needs groups of baskets: add --by COLUMN, or --time COLUMN --by month."
        )
    time = "--time COLUMN " * (by in PERIODS and baskets.origin.options.time is None)
    known = f" They are grouped by {', '.join(map(str, baskets.groups))}." * bool(baskets.groups)
    raise AssocError(f"The baskets are not grouped by {by}: add {time}{flags({'by': by})}.{known}")
