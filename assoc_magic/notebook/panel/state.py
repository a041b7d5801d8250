"""What the user asks of a panel, and what the panel shows in answer."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from ...analysis.run import Analysis
from ...data.baskets import Baskets
from ...options import Affects, MiningOptions
from .rule_keys import RuleKey

if TYPE_CHECKING:
    from ...views.plots.canvas import Picture
    from ...views.plots.probes import Spot

TABS = ("Findings", "Rules", "Itemsets", "Compare", "Starred", "Plots", "Steps")
FINDINGS, RULES, ITEMSETS, COMPARE, STARRED, PLOTS, STEPS = TABS

# The options that name items, with the titles of their lists.
ITEM_OPTIONS = {
    "lhs": "Left side holds one of",
    "lhs_only": "Left side holds only",
    "rhs": "Right side holds only",
    "exclude": "Excluded items",
}


def chosen_length(analysis: Analysis) -> int | None:
    """The most items in a rule, where that was chosen along with the support."""
    return analysis.search.max_len if analysis.options.max_len is None else None


@dataclass(frozen=True)
class Settings:
    """Everything that decides the result. A threshold stays None until the user sets it."""

    algorithm: str
    options: MiningOptions

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        return cls(analysis.algorithm, analysis.options)

    def updated(self, algorithm: str | None = None, **changes: Any) -> Self:
        if changes.get("level", self.options.level) != self.options.level:
            changes = dict.fromkeys(ITEM_OPTIONS) | changes  # another level has other items
        return type(self)(algorithm or self.algorithm, self.options.updated(changes))

    def run(self, earlier: Analysis) -> Analysis:
        """The analysis at these settings, from an earlier one's counts where they serve."""
        if Settings.of(earlier) == self:
            return earlier
        return Analysis(earlier.source, self.algorithm, self.options, earlier)

    @property
    def map_key(self) -> MiningOptions:
        """Equal for settings that have the same rules at each support and confidence."""
        return self.options.without(Affects.THRESHOLDS | Affects.DISPLAY)

    def line(self, source: Baskets, **display: Any) -> str:
        """The magic line that reproduces these settings."""
        origin = replace(source.origin, algorithm=self.algorithm)
        return origin.line(**self.options.changed(), **display)


@dataclass(frozen=True, eq=False)
class View:
    """Which part of the result is on show."""

    tab: str = RULES
    page: int = 0  # of a table
    trail: tuple[str, ...] = ()  # the title of the step on show, after those of the steps before it
    search: str = ""
    reverse: bool = False
    itemset_sort: str = "count"
    kind: str = "scatter"
    width: int = 880  # of the pictures
    spot: "Spot | None" = None  # the clicked point of a plot
    chosen: RuleKey | None = None
    starred: tuple[RuleKey, ...] = ()

    def step_among(self, steps: tuple[str, ...]) -> int:
        """The number of the step on show or, if it is gone, of the nearest one before it."""
        return next((steps.index(key) for key in self.trail[::-1] if key in steps), 0)


@dataclass(frozen=True, eq=False)
class Page:
    """One page of a table, or one step."""

    html: str = ""
    number: int = 0
    last: int = 0
    position: str = ""  # such as "1–10 of 5,829"
    steps: tuple[str, ...] = ()  # the titles of all the steps


@dataclass(frozen=True, eq=False)
class Screen:
    """All that a panel shows. Text is plain, except in ``page``."""

    n_itemsets: int | None = None
    n_rules: int | None = None
    problem: str = ""  # why a count is missing
    complaint: str = ""  # why the last thing typed was refused
    page: Page = Page()
    strip: "Picture | None" = None
    plot: "Picture | None" = None
    stale_tables: bool = True
    stale_pictures: bool = True
    progress: tuple[str, float | None] | None = None
