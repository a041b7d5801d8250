"""Brute force with exact fractions, straight from the definitions."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import ceil, comb

from hypothesis import strategies as st

ITEMS = "abcdefg"
baskets = st.lists(st.lists(st.sampled_from(ITEMS), max_size=7), min_size=1, max_size=14).filter(
    any
)
# Repeats make associations strong enough to be significant.
repeated_baskets = baskets.flatmap(
    lambda rows: st.tuples(*(st.sampled_from([1, 1, 2, 12]) for _ in rows)).map(
        lambda times: [row for row, n in zip(rows, times, strict=True) for _ in range(n)]
    )
)


def subsets(items, proper=False):
    """The non-empty subsets."""
    sizes = range(1, len(items) + (not proper))
    return [frozenset(subset) for size in sizes for subset in combinations(items, size)]


class Oracle:
    def __init__(self, rows, min_support=None, min_confidence=Fraction(1, 2), **options):
        self.options = options
        self.n = len(rows)
        rows = Counter(frozenset(row) - set(options.get("exclude", ())) for row in rows)
        self.items = frozenset().union(*rows)
        self.count = Counter()
        for row, times in rows.items():
            self.count.update(dict.fromkeys(subsets(row), times))
        self.min_confidence = Fraction(min_confidence)
        self.min_count = self._min_count(min_support)
        self.frequent = {s for s, count in self.count.items() if count >= self.min_count}

    def _min_count(self, support):
        if support is not None:
            return support if isinstance(support, int) else ceil(Fraction(support) * self.n)
        floor = max(2, min(20, ceil(Fraction(self.n, 50))))
        if not {"lhs", "lhs_only", "rhs"} & set(self.options):
            return self._lowest(floor)[0]
        floor = min(floor, max(2, ceil(Fraction(self._ceiling(), 4))))
        options, (count, n_eligible) = self.options, self._lowest(floor)
        chosen = options
        for length in [3, 2] if "max_len" not in options else []:
            self.options = options | {"max_len": length}
            short, n_short = self._lowest(floor)
            if n_short and (not n_eligible or (length == 3 and count > 2 * short)):
                count, n_eligible, chosen = short, n_short, self.options
        self.options = chosen
        return count

    def _lowest(self, floor):
        """The lowest support with few enough itemsets that can be split, and their number."""
        counts = [count for s, count in self.count.items() if any(self._splits(s))]
        sizes = ((c, sum(k >= c for k in counts)) for c in range(floor, self.n + 3))
        return next(size for size in sizes if size[1] <= self.options.get("auto_itemsets", 1000))

    def _ceiling(self):
        """The count of the second commonest item, or of either side's commonest if lower."""
        counts = {item: self.count[frozenset([item])] for item in self.items}
        lhs, only, rhs = (
            self.items & set(self.options.get(name, counts)) for name in ("lhs", "lhs_only", "rhs")
        )
        sides = [max(map(counts.get, side), default=0) for side in (lhs & only, rhs)]
        return min(*sides, sorted([0, 0, *counts.values()])[-2])

    def _length_fits(self, itemset):
        return self.options.get("min_len", 1) <= len(itemset) <= self.options.get("max_len", 99)

    def _on_target(self, itemset):
        count = self.count[itemset]
        larger = [self.count[itemset | {item}] for item in self.items - itemset]
        smaller = [self.count[s] for s in subsets(itemset, proper=True)] + [self.n]
        return {
            "frequent": True,
            "closed": count not in larger,
            "maximal": all(other < self.min_count for other in larger),
            "generators": count not in smaller,
        }[self.options.get("target", "frequent")]

    def itemsets(self):
        kept = (s for s in self.frequent if self._length_fits(s) and self._on_target(s))
        return {itemset: self.count[itemset] for itemset in kept}

    def _splits(self, whole):
        for left in subsets(whole, proper=True) if self._length_fits(whole) else ():
            right = whole - left
            if (
                left & set(self.options.get("lhs", left))
                and right <= set(self.options.get("rhs", right))
                and left <= set(self.options.get("lhs_only", left))
                and len(right) <= self.options.get("max_rhs", 99)
                and len(left) <= self.options.get("max_lhs", 99)
            ):
                yield left, right

    def confidence(self, left, right):
        return Fraction(self.count[left | right], self.count[left])

    def lift(self, left, right):
        return self.confidence(left, right) * self.n / self.count[right]

    def p_value(self, left, right):
        a, b, both = self.count[left], self.count[right], self.count[left | right]
        ways = sum(comb(b, k) * comb(self.n - b, a - k) for k in range(both, a + 1))
        return Fraction(ways, comb(self.n, a))

    def _passes(self, left, right):
        confidence, length = self.confidence(left, right), len(left | right)
        n_tests = 2 ** (length - 1) * comb(len(self.items), length) * (2**length - 2)
        level = self.options.get("significant")
        rivals = subsets(left, proper=True) if self.options.get("non_redundant") else []
        return (
            confidence >= self.min_confidence
            and self.lift(left, right) >= Fraction(self.options.get("min_lift", 0))
            and all(self.confidence(smaller, right) < confidence for smaller in rivals)
            and (not level or self.p_value(left, right) <= Fraction(level) / n_tests)
        )

    def rules(self):
        splits = (split for whole in self.frequent for split in self._splits(whole))
        return {split: self.count[split[0] | split[1]] for split in splits if self._passes(*split)}


@st.composite
def mining_options(draw, rows, at_most=None):
    """Any combination of the options that choose itemsets and rules."""
    some_items = st.lists(st.sampled_from(sorted(set().union(*rows))), min_size=1, max_size=3)
    choices = {
        "min_confidence": st.fractions(0, 1, max_denominator=6),
        "auto_itemsets": st.integers(1, 20),
        "min_lift": st.fractions(0, 3, max_denominator=4),
        "min_len": st.integers(1, 3),
        "max_len": st.integers(3, 4) | st.just(2),
        "max_rhs": st.integers(1, 2),
        "max_lhs": st.integers(1, 2),
        "lhs": some_items,
        "lhs_only": some_items,
        "rhs": some_items,
        "exclude": some_items,
        "target": st.sampled_from(["closed", "maximal", "generators"]),
        "non_redundant": st.just(True),
        "significant": st.sampled_from(["0.05", "1"]),
    }
    names = draw(st.lists(st.sampled_from(sorted(choices)), unique=True, max_size=at_most or 6))
    options = {name: draw(choices[name]) for name in names}
    if options.get("max_len") == 2:
        options.pop("min_len", None)
    shares = st.fractions(Fraction(1, 10), 1, max_denominator=10)
    return options | {"min_support": draw(st.integers(1, 4) | st.just(1) | shares | st.none())}


def itemsets_of(result):
    found = dict(zip(result.itemsets.itemsets, result.itemsets["count"], strict=True))
    assert len(found) == result.n_itemsets
    return found


def rules_of(result):
    rules = result.rules
    sides = zip(rules.antecedents, rules.consequents, strict=True)
    found = dict(zip(sides, rules["count"], strict=True))
    assert len(found) == result.n_rules
    return found
