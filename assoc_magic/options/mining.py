"""The options that say which itemsets and rules to find."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from .convert import one, ratio, several, share, significance, support, switch, text, whole
from .option import Affects, Options, option
from .support import Support

ALGORITHMS = {"fpgrowth": "FP-growth", "apriori": "Apriori"}
TARGETS = ("frequent", "closed", "maximal", "generators")
DEFAULT_CONFIDENCE = Fraction(1, 2)

THRESHOLDS, RULES, LISTING = Affects.THRESHOLDS, Affects.RULES, Affects.LISTING
ITEMS, LIMITS, DISPLAY = Affects.ITEMS, Affects.LIMITS, Affects.DISPLAY


@dataclass(frozen=True)
class MiningOptions(Options):
    """What to find in some baskets."""

    belongs: ClassVar[str] = "It is a mining option: pass it to fpgrowth, apriori or refine."

    min_support: Support | None = option(
        None,
        THRESHOLDS,
        support,
        "a count of baskets (3) or a share (0.5, 50%, 2/9); chosen for you if left out",
        "SUPPORT",
        aliases=("-s", "--minSup"),
    )
    min_confidence: Fraction | None = option(
        None,
        THRESHOLDS,
        share,
        "the least confidence of a rule; 0.5 if left out",
        "SHARE",
        aliases=("-c", "--minConfidence"),
        rejects="confidence < {}",
    )
    auto_itemsets: int = option(
        1000,
        THRESHOLDS,
        whole(1),
        "a chosen support leaves at most this many itemsets of 2+ items",
        "N",
    )
    min_lift: Fraction | None = option(
        None, RULES, ratio, "the least lift of a rule", "LIFT", rejects="lift < {}"
    )
    min_len: int = option(
        1,
        RULES | LISTING,
        whole(1),
        "the fewest items in an itemset or a whole rule",
        "N",
        rejects="fewer than {} items",
    )
    max_len: int | None = option(
        None, Affects.SEARCH, whole(1), "the most items in an itemset or a whole rule", "N"
    )
    max_lhs: int | None = option(
        None,
        RULES,
        whole(1),
        "the most items on a rule's left side",
        "N",
        rejects="more than {} on the left",
    )
    max_rhs: int | None = option(
        None,
        RULES,
        whole(1),
        "the most items on a rule's right side",
        "N",
        rejects="more than {} on the right",
    )
    lhs: tuple[Any, ...] = option(
        (),
        RULES,
        several,
        "the left side holds at least one of these items; * is a wildcard",
        "ITEM",
        rejects="no chosen item on the left",
    )
    lhs_only: tuple[Any, ...] = option(
        (),
        RULES,
        several,
        "the left side holds only these items",
        "ITEM",
        rejects="another item on the left",
    )
    rhs: tuple[Any, ...] = option(
        (),
        RULES,
        several,
        "the right side holds only these items",
        "ITEM",
        rejects="another item on the right",
    )
    exclude: tuple[Any, ...] = option(
        (), ITEMS, several, "remove this item from every basket", "ITEM"
    )
    level: Any = option(
        None, ITEMS, one, "mine this catalogue column in place of the items", "COLUMN"
    )
    across: bool = option(
        False,
        RULES,
        switch,
        "keep rules whose two sides share no category",
        rejects="the sides share a category",
    )
    min_customers: int | None = option(
        None,
        RULES,
        whole(1),
        "keep rules that this many different customers stand behind",
        "N",
        rejects="fewer than {} customers",
    )
    target: str = option(
        "frequent", LISTING, str, "which itemsets to list", "TARGET", choices=TARGETS
    )
    non_redundant: bool = option(
        False,
        RULES,
        switch,
        "drop a rule when one with a smaller left side is as confident",
        rejects="a smaller left side is as confident",
    )
    significant: Fraction | None = option(
        None,
        RULES,
        significance,
        "keep rules that pass a corrected Fisher test at this level, or else at 0.05",
        "LEVEL",
        value_optional=True,
        rejects="not significant at {}",
    )
    measures: tuple[str, ...] = option((), DISPLAY, several, "add this measure, or all", "MEASURE")
    sort: str = option(
        "lift", DISPLAY, text, "order the rules by this measure, best first", "MEASURE"
    )
    max_itemsets: int = option(5_000_000, LIMITS, whole(1), "refuse to find more itemsets", "N")
    max_rules: int = option(5_000_000, LIMITS, whole(1), "refuse to make more rules", "N")
    threads: int | None = option(
        None, Affects.SPEED, whole(1), "threads to use; all cores if left out", "N"
    )

    @property
    def confidence(self) -> Fraction:
        """The least confidence that holds, whether or not the user gave one."""
        return DEFAULT_CONFIDENCE if self.min_confidence is None else self.min_confidence
