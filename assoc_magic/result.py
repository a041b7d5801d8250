"""The mining calls, and the ``Result`` that users hold."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

from .analysis import Analysis
from .baskets import Baskets
from .errors import AssocError
from .mining.engine import baskets_holding
from .mining.ordering import top_itemsets
from .options import MiningOptions
from .reading import read
from .rules.ruleset import Rules
from .runtime.jobs import job
from .views import frames

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from matplotlib.axes import Axes

    from .views.explain import Explanation, Tree


def fpgrowth(
    data: Any, min_support: Any = None, min_confidence: Any = 0.5, **mining: Any
) -> "Result":
    """Mine frequent itemsets and rules with FP-growth.

    ``data`` is ``Baskets`` or whatever ``read`` takes. An integer ``min_support`` is a count of
    baskets and anything else a share; with none, one is chosen. ``%fpgrowth --help`` lists the
    other options.

    >>> fpgrowth([["tea", "jam"], ["tea", "jam"], ["tea"]], 2, "70%").rules.confidence.tolist()
    [1.0]
    """
    return _mine("fpgrowth", data, min_support=min_support, min_confidence=min_confidence, **mining)


def apriori(
    data: Any, min_support: Any = None, min_confidence: Any = 0.5, **mining: Any
) -> "Result":
    """Mine with Apriori. The options and the result are those of ``fpgrowth``."""
    return _mine("apriori", data, min_support=min_support, min_confidence=min_confidence, **mining)


@job()
def _mine(algorithm: str, data: Any, /, **mining: Any) -> "Result":
    options = MiningOptions().updated(mining)
    return Result(Analysis(read(data), algorithm, options))


class Result:
    """Frequent itemsets and their rules. It displays as a report."""

    def __init__(self, analysis: Analysis, show: int = 10, plots: bool = True) -> None:
        self.analysis = analysis
        self._show, self._plots = show, plots

    @property
    def baskets(self) -> Baskets:
        return self.analysis.baskets

    @property
    def min_count(self) -> int:
        """The minimum support, in baskets."""
        return self.analysis.min_count

    @property
    def n_itemsets(self) -> int:
        return len(self.analysis.itemsets)

    @property
    def n_rules(self) -> int:
        return len(self.analysis.rules)

    @cached_property
    @job()
    def itemsets(self) -> "pd.DataFrame":
        """Every itemset, by count, highest first."""
        order = top_itemsets(self.analysis.itemsets, self.analysis.labels)
        return frames.itemsets_frame(self._listed_sets, order, self.analysis.n_baskets)

    @cached_property
    @job()
    def rules(self) -> "pd.DataFrame":
        """Every rule, by lift and then count, or by the ``sort`` measure."""
        return frames.rules_frame(self._sorted_rules, self._rule_sets, self.analysis.measures)

    @job()
    def to_arrow(self, what: str = "rules") -> "pa.Table":
        """The "itemsets" or the "rules" as an Arrow table, unsorted. It is quicker than a frame."""
        analysis = self.analysis
        if what == "itemsets":
            return frames.itemsets_table(analysis.itemsets, analysis.labels, analysis.n_baskets)
        if what == "rules":
            return frames.rules_table(analysis.rules, analysis.labels, analysis.measures)
        raise AssocError(f'to_arrow takes "itemsets" or "rules", not {what!r}.')

    def refine(self, **mining: Any) -> "Result":
        """A new result with some options changed. It reuses this one's counts where it can."""
        return Result(self.analysis.refined(**mining), self._show, self._plots)

    def recommend(self, basket: Iterable[Hashable], top: int | None = None) -> "pd.DataFrame":
        """The items to add to a basket, best first, each with the rule behind it."""
        return self.recommend_many([_items(basket)], top).drop(columns=["basket", "rank"])

    @job()
    def recommend_many(self, baskets: Any, top: int | None = 3) -> "pd.DataFrame":
        """The ``top`` items for each of many baskets: ``Baskets`` or whatever ``read`` takes."""
        from .views.findings import recommendations_frame

        return recommendations_frame(self.analysis, self._rule_sets, baskets, top)

    def matching(self, items: Any) -> "pd.DataFrame":
        """The baskets that hold all these items, or both sides of a row of ``rules``."""
        from .views.findings import wanted_codes

        return baskets_holding(self.baskets, wanted_codes(self.analysis.labels, items))

    @job()
    def evaluate(self, other_data: Any) -> "pd.DataFrame":
        """The ``rules`` frame, with each rule's measures on other baskets beside its own."""
        from .views.findings import evaluation_columns

        return self.rules.assign(
            **evaluation_columns(self.analysis, self._sorted_rules, read(other_data))
        )

    def plot(self, kind: str = "scatter", ax: "Axes | None" = None) -> "Axes":
        """Draw support, confidence, lift, scatter, items, matrix, grouped, graph or thresholds."""
        from .views.plots import plot

        return plot(self.analysis, kind, ax)

    def explain(self, order: Any = None) -> "Explanation":
        """The algorithm's steps on these baskets. ``order`` sets the order of the items."""
        from .views.explain import explain

        return explain(self.analysis, order)

    def tree(self, order: Any = None) -> "Tree":
        """The FP-tree of these baskets."""
        from .views.explain import tree

        return tree(self.analysis, order)

    @job()
    def export(self, path: str | PathLike[str]) -> None:
        """Write every row to a .csv, .xlsx, .parquet, .json, .graphml or .html file."""
        from .views.export import export

        export(self.analysis, path)

    def __repr__(self) -> str:
        from .views.report import report_text

        return report_text(self.analysis, self._show)

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, Any]:
        from .views.report import report_bundle

        return report_bundle(self.analysis, self._show, self._plots)

    @cached_property
    def _sorted_rules(self) -> Rules:
        rules = self.analysis.rules
        return rules.take(rules.top(self.analysis.labels, self.analysis.sort))

    @cached_property
    def _listed_sets(self) -> frames.FrozenSets:
        return frames.FrozenSets(self.analysis.itemsets, self.analysis.labels)

    @cached_property
    def _rule_sets(self) -> frames.FrozenSets:
        itemsets = self.analysis.rules.itemsets
        if itemsets is self.analysis.itemsets:
            return self._listed_sets
        return frames.FrozenSets(itemsets, self.analysis.labels)


def _items(basket: Any) -> list[Hashable]:
    return (
        list(basket) if isinstance(basket, Iterable) and not isinstance(basket, str) else [basket]
    )
