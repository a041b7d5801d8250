"""What the user asks of a panel, and what the panel shows in answer."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from ...analysis.run import Analysis
from ...data.baskets import Baskets
from ...options import Affects, MiningOptions, Support
from ...rules.ruleset import Rules

if TYPE_CHECKING:
    from ...views.plots.canvas import Picture

RULES, ITEMSETS, PLOTS, STEPS = TABS = ("Rules", "Itemsets", "Plots", "Steps")


@dataclass(frozen=True)
class Settings:
    """Everything that decides the result."""

    algorithm: str
    options: MiningOptions

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        """A support that was chosen for the user is pinned, so that only they move its slider."""
        support = analysis.options.min_support or Support(analysis.min_count)
        return cls(analysis.algorithm, replace(analysis.options, min_support=support))

    def updated(self, algorithm: str | None = None, **changes: Any) -> Self:
        return type(self)(algorithm or self.algorithm, self.options.updated(changes))

    def run(self, earlier: Analysis) -> Analysis:
        """The analysis at these settings, from an earlier one's counts where they serve."""
        if Settings.of(earlier) == self:
            return earlier
        return Analysis(earlier.baskets, self.algorithm, self.options, earlier)

    @property
    def map_key(self) -> MiningOptions:
        """Equal for settings that have the same rules at each support and confidence."""
        return self.options.without(Affects.THRESHOLDS | Affects.DISPLAY)

    def line(self, baskets: Baskets) -> str:
        """The magic line that reproduces these settings."""
        options = self.options
        thresholds = {"min_support": options.min_support, "min_confidence": options.confidence}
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
