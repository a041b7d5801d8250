"""What the steps of one explanation share: the item order, how much to show, and the first scan."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...analysis.run import Analysis
from ...data.baskets import LocalBaskets
from ...data.itemsets import Itemsets
from ...data.summary import Aside
from ...errors import AssocError, LimitError, counted
from ...mining.tree_trace import FpTree
from ...options import ALGORITHMS, Affects
from ...options.exact import percent
from ...runtime.kernels import Array
from .document import PAGE_WIDTH, Block, Heading, Kept, Out, Table, Text, left_out
from .notation import Notation
from .order import named_codes

# Up to these sizes everything is shown.
FEW_BASKETS = 60
FEW_ITEMS = 26
FEW_ITEMSETS = 300
# Past them, a list shows this many rows, and this many items or levels are worked through.
SAMPLE_ROWS = 10
SAMPLE_PARTS = 3


@dataclass(frozen=True)
class Room:
    """A list is shown whole if it has at most ``most`` rows, and otherwise only its start."""

    most: int

    def __call__(self, n_rows: int) -> int:
        return n_rows if n_rows <= self.most else SAMPLE_ROWS


class Lesson:
    def __init__(
        self, analysis: Analysis, algorithm: str, order: Any, width: float = PAGE_WIDTH
    ) -> None:
        self.analysis, self.algorithm, self.width = analysis, algorithm, width
        self.baskets, self.labels = analysis.baskets, analysis.labels
        self.options = replace(analysis.options, max_len=analysis.search.max_len)
        self.min_count = analysis.min_count
        if algorithm == "fpgrowth" and not isinstance(self.baskets, LocalBaskets):
            raise AssocError(
                "An FP-tree can only be shown for baskets in memory, and these are in Spark. "
                "Explain a sample, such as frame.limit(1000).toPandas(), or use %apriori --explain."
            )
        frequent = set(analysis.search.item_order(self.baskets).tolist())
        self._all_named = named_codes(order, self.labels)
        self.named = [code for code in self._all_named if code in frequent]
        rest = self._default_order(list(frequent.difference(self.named)))
        self.order = np.array(self.named + rest, np.uint32)
        self.rank = {code: place for place, code in enumerate(self.named + rest)}
        self.notation = Notation(self.labels, frequent)

    @cached_property
    def local(self) -> LocalBaskets:
        assert isinstance(self.baskets, LocalBaskets)
        return self.baskets

    @cached_property
    def tree(self) -> FpTree:
        return FpTree.of_baskets(self.local, self.order, self.min_count)

    def every_frequent(self) -> Itemsets:
        """A question about some items may have mined only those, and the textbooks mine all."""
        if not self.analysis.constraints.focus:
            return self.analysis.frequent
        plain = dict.fromkeys(self.options.names(Affects.RULES | Affects.LISTING))
        thresholds = {"min_support": self.min_count, "max_len": self.options.max_len}
        return self.analysis.refined(**plain, **thresholds).frequent

    @cached_property
    def frequent(self) -> Itemsets | None:
        """None if only the itemsets that the result lists fit the limit."""
        try:
            return self.every_frequent()
        except LimitError:
            return None

    @cached_property
    def complete(self) -> bool:
        """Whether there are few enough itemsets to work through them all."""
        few_items = len(self.order) <= FEW_ITEMS
        return few_items and self.frequent is not None and len(self.frequent) <= FEW_ITEMSETS

    @cached_property
    def yields(self) -> Array | None:
        """By place in the order: how many frequent itemsets end in that item."""
        if self.frequent is None:
            return None
        rank = np.zeros(len(self.labels), np.uint32)
        rank[self.order] = np.arange(len(self.order))
        last = np.maximum.reduceat(rank[self.frequent.codes], self.frequent.offsets[:-1])
        return np.bincount(last, minlength=len(self.order))

    @property
    def set_room(self) -> Room:
        return Room(400 if self.complete else SAMPLE_ROWS + 2)

    @property
    def basket_room(self) -> Room:
        return Room(FEW_BASKETS if len(self.local.weights) <= FEW_BASKETS else SAMPLE_ROWS + 2)

    @cached_property
    def basket_ids(self) -> list[str]:
        """The user's own ids of the baskets that are shown, or else numbers from 1."""
        n_shown = self.basket_room(len(self.local.weights))
        if self.local.ids is None:
            return [str(row + 1) for row in range(n_shown)]
        return list(map(str, self.local.ids_of(np.arange(n_shown))))

    def basket(self, row: int) -> list[int]:
        return self.local.rows[row]

    def in_order(self, codes: list[int]) -> list[int]:
        """The frequent ones among some items."""
        return sorted(filter(self.rank.__contains__, codes), key=self.rank.__getitem__)

    def as_written(self, codes: Iterable[int]) -> list[int]:
        """A set's items in reading order, but for Apriori with those of ``--order`` first."""
        rest = set(codes)
        first = [code for code in self._all_named if code in rest and self.algorithm == "apriori"]
        return first + self.labels.sorted_codes(rest.difference(first))

    @cached_property
    def written_rank(self) -> dict[int, int]:
        return {code: place for place, code in enumerate(self.as_written(self.rank))}

    def introduction(self) -> list[Block]:
        title = f"{ALGORITHMS[self.algorithm]}, step by step"
        notes = [*self.baskets.notes, *self.analysis.notes]
        return [
            Heading(title, "am-title"),
            Text(self.analysis.describe(), "am-muted"),
            *(Text(note, "am-note") for note in notes if not isinstance(note, Aside)),
        ]

    def first_scan(self) -> Iterator[Block]:
        """Each item's count, and whether it is frequent."""
        notation, counts = self.notation, self.baskets.item_counts
        yield Text(f"Count the baskets that hold each item. {self._threshold()}")
        excluded = self.labels.sorted_codes(self.analysis.search.excluded)
        if excluded:
            yield Text(f"--exclude takes these out of every basket: {notation.names(excluded)}.")
        rare = counts < self.min_count
        rare[excluded] = False
        dropped = self._default_order(np.flatnonzero(rare).tolist())
        # A few dropped items get rows, as in a textbook. More would bury the frequent ones.
        in_table = self.complete and len(dropped) <= 6
        shown = self.order[: self.set_room(len(self.order))].tolist()
        if in_table:
            shown += dropped
            if self.algorithm == "apriori" and not self.named:
                shown = self._default_order(shown)
        if shown:
            rows = [self.verdict([notation.name(code)], int(counts[code])) for code in shown]
            yield Table(["item", "count", "outcome"], rows)
        if len(shown) < len(self.order):
            rest = counted(len(self.order) - len(shown), "more frequent item")
            yield left_out(f"Left out: {rest}, of {len(self.order):,}.")
        if dropped and not in_table:
            tallies = dict(zip(dropped, counts[dropped].tolist(), strict=True))
            yield Text(
                f"Dropped, with a count below {self.min_count:,}: "
                f"{notation.tallies(tallies, 40 if self.complete else SAMPLE_ROWS)}."
            )
        if not len(self.order):
            yield Text("No item is frequent, so there is nothing to mine. Lower --min-support.")

    def basket_table(self, reordered: bool = False) -> Iterator[Block]:
        notation, weights = self.notation, self.local.weights
        shown = range(self.basket_room(len(weights)))
        most = 40 if len(shown) == len(weights) else SAMPLE_ROWS
        columns = {
            "basket": self.basket_ids,
            "items": [notation.names(self.basket(row), most) for row in shown],
        }
        if reordered:
            paths = [self.in_order(self.basket(row)) for row in shown]
            columns["frequent items, in order"] = [notation.names(path, most) for path in paths]
        if len(weights) != self.analysis.n_baskets:
            columns["counts as"] = [counted(int(weights[row]), "basket") for row in shown]
        yield Table(list(columns), list(zip(*columns.values(), strict=True)))
        if len(shown) < len(weights):
            yield left_out(f"Left out: {counted(len(weights) - len(shown), 'more basket')}.")

    def verdict(self, cells: list[str], count: int) -> list[str]:
        """A table row, ended with a count and how it compares with the minimum support."""
        if count >= self.min_count:
            return [*cells, f"{count:,}", Kept("✓ frequent")]
        return list(map(Out, [*cells, f"{count:,}", f"✗ dropped: {count:,} < {self.min_count:,}"]))

    def _threshold(self) -> str:
        support, n_baskets = self.options.min_support, self.analysis.n_baskets
        sentence = f"To be frequent takes a count of at least {self.min_count:,}"
        if support is None or support.is_count:
            return f"{sentence}."
        rounded = "" if support.amount * n_baskets == self.min_count else ", rounded up"
        return f"{sentence}: {percent(support.amount)} of {counted(n_baskets, 'basket')}{rounded}."

    def _default_order(self, codes: list[int]) -> list[int]:
        """Reading order for Apriori. For FP-growth that only breaks ties between counts."""
        codes = self.labels.sorted_codes(codes)
        if self.algorithm == "apriori":
            return codes
        by_count = np.argsort(-self.baskets.item_counts[codes], kind="stable")
        return [codes[place] for place in by_count.tolist()]
