"""The mining calls, and the ``Result`` that users hold."""

import sys
from collections.abc import Hashable, Iterable
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack

from .analysis.run import Analysis
from .data.baskets import Baskets
from .errors import AssocError
from .mining.engine import baskets_holding
from .mining.ordering import top_itemsets
from .options.calls import lists_options, run_options
from .options.keywords import MiningKeywords, RunKeywords
from .rules.evaluation import recounted
from .rules.recommendation import in_memory, known_rows, one_basket, recommend
from .rules.ruleset import Rules
from .runtime.jobs import job
from .sources import read, read_like
from .views import frames
from .views.findings import families_frame, findings_frame, substitutes_frame

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from matplotlib.axes import Axes

    from .views.explain import Explanation, Tree


@lists_options
def fpgrowth(
    data: Any, min_support: Any = None, min_confidence: Any = None, **options: Unpack[RunKeywords]
) -> "Result":
    """Mine frequent itemsets and rules with FP-growth.

    ``data`` is ``Baskets`` or whatever ``read`` takes. An integer ``min_support`` is a count of
    baskets, and anything else is a share of them.

    >>> fpgrowth([["tea", "jam"], ["tea", "jam"], ["tea"]], 2, "70%").rules.confidence.tolist()
    [1.0]
    """
    return _mine(
        "fpgrowth", data, min_support=min_support, min_confidence=min_confidence, **options
    )


@lists_options
def apriori(
    data: Any, min_support: Any = None, min_confidence: Any = None, **options: Unpack[RunKeywords]
) -> "Result":
    """Mine with Apriori. The options and the result are those of ``fpgrowth``."""
    return _mine("apriori", data, min_support=min_support, min_confidence=min_confidence, **options)


def _mine(algorithm: str, data: Any, /, **options: Any) -> "Result":
    reading, mining = run_options(**options)
    with job():  # not as a decorator, which would hide the options from editors
        return Result(Analysis(read(data, **reading), algorithm, mining))


class Result:
    """Frequent itemsets and their rules. It displays as a report."""

    def __init__(
        self, analysis: Analysis, show: int | None = None, plots: bool = True, order: Any = None
    ) -> None:
        self.analysis = analysis
        self.show, self.plots, self.order = show, plots, order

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
        return frames.itemsets_frame(self._listed_sets, order, self.baskets)

    @cached_property
    @job()
    def rules(self) -> "pd.DataFrame":
        """Every rule, by lift and then count, or by the ``sort`` measure."""
        return frames.rules_frame(self._sorted_rules, self._rule_sets, self.analysis.measures)

    @cached_property
    @job()
    def findings(self) -> "pd.DataFrame":
        """At most ten rules to act on, best first. Only thresholds that you gave limit them."""
        return findings_frame(self.analysis)

    @cached_property
    @job()
    def families(self) -> "pd.DataFrame":
        """Variants of one product that are bought as a set, with a row for each family."""
        return families_frame(self.analysis)

    @job()
    def substitutes(self) -> "pd.DataFrame":
        """Pairs that are bought together less often than by chance, within a category if any."""
        return substitutes_frame(self.analysis)

    @job()
    def compare(self, by: Any = None) -> "pd.DataFrame":
        """Each rule counted again in each group of a ``by``, which is the first by default."""
        from .views.comparison import comparison_frame

        return comparison_frame(self.analysis, self._sorted_rules, self._rule_sets, by)

    @job()
    def to_arrow(self, what: str = "rules") -> "pa.Table":
        """The "itemsets" or the "rules" as an Arrow table, unsorted. It is quicker than a frame."""
        analysis = self.analysis
        if what == "itemsets":
            return frames.itemsets_table(analysis.itemsets, analysis.labels, self.baskets)
        if what == "rules":
            return frames.rules_table(analysis.rules, analysis.labels, analysis.measures)
        raise AssocError(f'to_arrow takes "itemsets" or "rules", not {what!r}.')

    @lists_options
    def refine(self, **mining: Unpack[MiningKeywords]) -> "Result":
        """A new result with some options changed. It reuses this one's counts where it can."""
        return self._like(self.analysis.refined(**mining))

    def filter(self, mask: Any) -> "Result":
        """A result with only some rules: a mask over ``rules``, or a query such as "lift > 3"."""
        caller = sys._getframe(1)  # a query may name its variables, as in "lift > @least"
        rows = frames.chosen_rows(self.rules, mask, caller.f_globals | dict(caller.f_locals))
        return self._like(self.analysis.only(self._sorted_rules.take(rows)))

    @job()
    def drill(self, rule: Any, level: Any = None) -> "Result":
        """A result for the finer items under a rule's items, over all the baskets.

        ``rule`` is a row of ``rules``, ``findings`` or ``itemsets``, or some items.
        """
        drilled = self.analysis.drilled(_items_of_row(rule, "drill"), level)
        return Result(drilled, self.show, self.plots)

    @job()
    def recommend(
        self, basket: Any, top: int | None = None, by: str = "confidence"
    ) -> "pd.DataFrame":
        """The items to add to a basket, best first, each with the rule behind it."""
        analysis, rows = self.analysis, one_basket(self.baskets, basket)
        found = recommend(analysis.rules, self.baskets, analysis.constraints, rows, top, by)
        return frames.recommendations_frame(found, self._rule_sets, self.analysis.measures)

    @job()
    def recommend_many(
        self, baskets: Any, top: int | None = 3, by: str = "confidence"
    ) -> "pd.DataFrame":
        """The ``top`` items for each of many baskets: ``Baskets`` or whatever ``read`` takes."""
        own, analysis = self.baskets, self.analysis
        others = in_memory(read_like(baskets, own), "recommend_many")
        rows = known_rows(others, own.labels, own.spec)
        found = recommend(analysis.rules, own, analysis.constraints, rows, top, by)
        table = frames.recommendations_frame(found, self._rule_sets, self.analysis.measures)
        table.insert(0, "basket", others.ids_of(found.row))
        table.insert(1, "rank", found.place + 1)
        return table

    @job()
    def matching(self, items: Any) -> "pd.DataFrame":
        """The baskets that hold all of some items, or of a row of ``itemsets`` or ``rules``."""
        wanted = _items_of_row(items, "matching")
        codes = [self.analysis.labels.code(item, "matching") for item in wanted]
        return baskets_holding(self.baskets, codes)

    @job()
    def evaluate(self, other_data: Any) -> "pd.DataFrame":
        """The rules, with each measure on other baskets beside its own, as "other lift" and so on.

        ``holds`` says whether a rule meets the minimum confidence there too.
        """
        rules = self._sorted_rules
        there = recounted(rules, self.baskets, read_like(other_data, self.baskets))
        measures, least = self.analysis.measures, self.analysis.options.confidence
        return frames.evaluation_frame(rules, there, self._rule_sets, measures, least)

    def plot(self, kind: str = "scatter", ax: "Axes | None" = None) -> "Axes":
        """Draw one kind of plot, and return its axes.

        The kinds are support, confidence, lift, scatter, items, matrix, grouped, graph, network,
        compare and thresholds.
        """
        from .views.plots import plot

        return plot(self.analysis, kind, ax)

    def explain(self, order: Any = None) -> "Explanation":
        """The algorithm's steps on these baskets. ``order`` sets the order of the items."""
        from .views.explain import explain

        return explain(self.analysis, self.order if order is None else order)

    def tree(self, order: Any = None) -> "Tree":
        """The FP-tree of these baskets."""
        from .views.explain import tree

        return tree(self.analysis, self.order if order is None else order)

    @job()
    def export(self, path: str | PathLike[str], what: str | None = None) -> None:
        """Write every row to a .csv, .xlsx, .parquet, .json, .graphml or .html file.

        ``what`` is "rules", "itemsets" or "findings". By default a file holds all that it can.
        """
        from .views.export import export

        export(self.analysis, path, what)

    def __repr__(self) -> str:
        from .views.report import report_text

        return report_text(self.analysis, self.show)

    def _repr_html_(self) -> str:
        from .views.report import report_html

        return report_html(self.analysis, self.show, self.plots)

    def _ipython_display_(self) -> None:
        from .views.report import display_report

        display_report(self.analysis, self.show, self.plots)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("rules", "itemsets", "findings", "families"):
            raise AssocError(
                f"A result's .{name} cannot be replaced. To keep some rules, write "
                "result = result.filter(result.rules.lift > 3)"
            )
        super().__setattr__(name, value)

    def _like(self, analysis: Analysis) -> "Result":
        """A result of the same items, displayed as this one is."""
        return Result(analysis, self.show, self.plots, self.order)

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


def _items_of_row(row: Any, method: str) -> list[Hashable]:
    """The items of a frame's row, or just the items given."""
    if getattr(row, "ndim", 1) == 2:
        raise AssocError(f"{method} takes one row, such as result.rules.iloc[0], or some items.")
    sides = [getattr(row, name) for name in frames.SET_COLUMNS if hasattr(row, name)]
    return [item for side in sides for item in side] if sides else _items(row)
