"""What the user asks of a panel, and what the panel shows in answer."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from ...analysis import Analysis
from ...baskets import Baskets
from ...options import MiningOptions
from ...rules.ruleset import Rules

if TYPE_CHECKING:
    from ...views.plots.canvas import Picture

RULES, ITEMSETS, PLOTS, STEPS = TABS = ("Rules", "Itemsets", "Plots", "Steps")

_OFF_THE_MAP = dict.fromkeys(["min_support", "min_confidence", "sort", "measures"])


@dataclass(frozen=True)
class Settings:
    """Everything that decides the result."""

    algorithm: str
    options: MiningOptions

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        """A support that was chosen for the user is pinned, so that only they move its slider."""
        support = analysis.options.min_support or analysis.min_count
        return cls(analysis.algorithm, replace(analysis.options, min_support=support))

    def updated(self, algorithm: str | None = None, **changes: Any) -> Self:
        return type(self)(algorithm or self.algorithm, self.options.updated(changes))

    def run(self, earlier: Analysis) -> Analysis:
        """The analysis at these settings, from an earlier one's counts where they serve."""
        if Settings.of(earlier).is_same(self):
            return earlier
        return Analysis(earlier.baskets, self.algorithm, self.options, earlier)

    def is_same(self, other: "Settings") -> bool:
        """Stricter than ``==``, which takes a support of 1 basket for a share of 1."""
        return repr(self) == repr(other)

    @property
    def map_key(self) -> str:
        """Equal for settings that have the same rules at each support and confidence."""
        return repr(self.options.updated(_OFF_THE_MAP))

    def line(self, baskets: Baskets) -> str:
        """The magic line that reproduces these settings."""
        options = self.options
        thresholds = {"min_support": options.min_support, "min_confidence": options.min_confidence}
        origin = replace(baskets.origin, algorithm=self.algorithm)
        return origin.line(**thresholds | options.changed())


@dataclass(frozen=True, eq=False)
class View:
    """Which part of the result is on show."""

    tab: str = RULES
    page: int = 0  # of a table
    step: int = 0
    search: str = ""
    reverse: bool = False
    itemset_sort: str = "count"
    kind: str = "scatter"
    chosen: Rules | None = None  # one rule


@dataclass(frozen=True, eq=False)
class Page:
    """One page of a table, one step, or one plot."""

    html: str = ""
    number: int = 0
    last: int = 0
    position: str = ""  # such as "1–10 of 5,829"
    rules: Rules | None = None  # the rows, where they can be chosen
    chosen_row: int | None = None


@dataclass(frozen=True, eq=False)
class Screen:
    """All that a panel shows. Text is plain, except in ``page`` and ``detail``."""

    n_itemsets: int | None = None
    n_rules: int | None = None
    line: str = ""
    problem: str = ""  # why a count is missing
    page: Page = Page()
    detail: str = ""
    strip: "Picture | None" = None
    plot: "Picture | None" = None
    stale_tables: bool = True
    stale_pictures: bool = True
    progress: tuple[str, float | None] | None = None
