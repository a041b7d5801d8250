"""One run's itemsets and rules as arrays: what a ``Result`` holds, and what views draw."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from ..data.baskets import Baskets, Offer
from ..data.itemsets import MAX_ITEMSETS, Itemsets
from ..data.summary import Aside
from ..errors import LimitError, counted
from ..mining.search import Search
from ..options import Affects, MiningOptions
from ..options.calls import mining_options
from ..options.exact import percent
from ..options.line import flags
from ..rules.constraints import Constraints
from ..rules.context import Context, known_totals
from ..rules.measures import columns, context_measures, measure_name
from ..rules.ruleset import Rules
from ..runtime.jobs import job, thread_count
from .levels import at_level, finer_level, under
from .limits import find_itemsets, make_rules
from .miner import Miner
from .support import chosen_search

# While these stay the same, a change in the others only filters the rules, or leaves them alone.
_MAKING_RULES = Affects.ITEMS | Affects.SEARCH | Affects.RULES | Affects.LIMITS
_NAMING_ITEMS = [name for name, option in MiningOptions.table().items() if option.metavar == "ITEM"]


@dataclass(frozen=True)
class _KnownRules:
    rules: Rules
    search: Search
    options: MiningOptions

    def cover(self, search: Search, options: MiningOptions) -> bool:
        return (
            self.search.algorithm == search.algorithm
            and self.search.min_count <= search.min_count
            and self.search.max_len == search.max_len
            and self.options.confidence <= options.confidence
            and self.options.changed(_MAKING_RULES) == options.changed(_MAKING_RULES)
        )


class Analysis:
    """The itemsets are mined at once, and the rules on first use."""

    @job()
    def __init__(
        self,
        baskets: Baskets,
        algorithm: str,
        options: MiningOptions,
        earlier: "Analysis | None" = None,
    ) -> None:
        self.source, self.algorithm, self.options = baskets, algorithm, options
        if earlier and (earlier.source is not baskets or earlier.options.level != options.level):
            earlier = None
        baskets = earlier.baskets if earlier else at_level(baskets, options.level)
        self.baskets: Baskets = baskets
        self.memo: dict[Any, Any] = earlier.memo if earlier else {}  # lives as long as the baskets
        self.is_filtered = False
        self.labels = baskets.labels
        self.n_baskets = len(baskets)
        self.sort = measure_name(options.sort, "--sort")
        self.measures = columns([*options.measures, self.sort], known_totals(baskets))
        self.context_measures = context_measures(known_totals(baskets))
        self.constraints = self.constraints_for(options)
        self._miner: Miner = Miner(baskets, earlier._miner.known if earlier else None)
        self._known_rules: _KnownRules | None = earlier._known_rules if earlier else None
        self._rules: Rules | str | None = None  # or why there are none
        search = self._with_support(
            Search(
                algorithm,
                min_count=1,
                min_len=options.min_len,
                max_len=options.max_len,
                excluded=self.constraints.excluded,
                target=options.target,
                limit=min(options.max_itemsets, MAX_ITEMSETS),
                threads=thread_count(options.threads),
            )
        )
        self.min_count = search.min_count
        self.search, self.itemsets, self._frequent = find_itemsets(
            self._miner, search, self.constraints
        )

    def refined(self, /, **changes: Any) -> "Analysis":
        """The same as a fresh run with these changes. Tighter thresholds only filter."""
        options = mining_options(self.options, **changes)
        return Analysis(self.source, self.algorithm, options, earlier=self)

    def constraints_for(self, options: MiningOptions) -> Constraints:
        """What some options ask of the rules of these baskets."""
        context = Context.resolve(options, self.baskets)
        return replace(Constraints.resolve(options, self.labels), context=context)

    def only(self, rules: Rules) -> "Analysis":
        """A copy that holds just these rules of the same baskets. ``refined`` starts afresh."""
        narrower = copy(self)
        narrower._rules, narrower.is_filtered = (
            rules if rules.totals else rules.on(self.baskets),
            True,
        )
        return narrower

    def drilled(self, items: Iterable[object], level: Any = None) -> "Analysis":
        """A run on the finer items under some of this one's, over all the baskets.

        Finer items are rarer, so it chooses its own support and asks for no confidence.
        """
        level = finer_level(self.source, self.options.level, level)
        keys = [str(self.labels.keys[self.labels.code(item, "drill")]) for item in items]
        options = self.options.without(Affects.THRESHOLDS).updated(
            dict.fromkeys(_NAMING_ITEMS) | {"level": level, "min_confidence": 0}
        )
        return Analysis(under(self.source, self.options.level, keys), self.algorithm, options)

    @property
    def frequent(self) -> Itemsets:
        """The frequent itemsets that the rules need, whatever the target and ``min_len``.

        They are all of them up to ``max_len``, unless the options name items and all were too many.
        """
        if self._frequent is None:
            search = replace(self.search, target="frequent")
            self._frequent = find_itemsets(self._miner, search, self.constraints).frequent
        assert self._frequent is not None
        return self._frequent

    @property
    def reading_notes(self) -> list[str]:
        """The baskets' notes. A line that one offers repeats this run's options too."""
        mining = flags(self.options.changed())
        # Whoever has named some such column knows that it can be done.
        kind = Aside if self.source.origin.options.changed(Affects.CONTEXT) else str
        return [
            kind(f"{note} {mining}".rstrip()) if isinstance(note, Offer) else note
            for note in self.baskets.notes
        ]

    @property
    def notes(self) -> list[str]:
        """What the reader of a result should know of how the options were applied."""
        partial = (
            "Only the itemsets that could make a rule under these options are listed, because the "
            "others are too many at this support."
        )
        return [*self.constraints.notes, *[partial] * bool(self.search.focus)]

    @property
    def rules(self) -> Rules:
        """The rules, in storage order, or a ``LimitError``."""
        if self._rules is None:
            try:
                self._rules = self._make_rules()
            except LimitError as error:
                self._rules = str(error)
        if isinstance(self._rules, str):
            raise LimitError(self._rules)
        return self._rules

    def describe(self) -> str:
        """What was read, and which thresholds held."""
        share = "more than there are"
        if self.min_count <= self.n_baskets:
            share = percent(self.min_count / self.n_baskets)
        chosen = ", chosen for you" if self.options.min_support is None else ""
        short = ""
        if self.search.max_len != self.options.max_len:
            short = f"; at most {self.search.max_len} items in a rule (--max-len{chosen})"
        return (
            f"{self.baskets.describe()}; support at least {counted(self.min_count, 'basket')} "
            f"({share}{chosen}); confidence at least {percent(self.options.confidence)}{short}"
        )

    def _with_support(self, search: Search) -> Search:
        if support := self.options.min_support:
            return replace(search, min_count=support.count(self.n_baskets))
        choice = self.options.updated({"min_confidence": None}).without(Affects.DISPLAY)
        known: tuple[MiningOptions, Search] | None = self.memo.get(chosen_search)
        if not known or known[0] != choice:
            known = choice, chosen_search(self._miner, search, self.constraints)
            self.memo[chosen_search] = known
        return replace(search, min_count=known[1].min_count, max_len=known[1].max_len)

    @job()
    def _make_rules(self) -> Rules:
        known = self._known_rules
        if known is not None and known.cover(self.search, self.options):
            frequent = known.rules.counts.ab >= self.min_count
            return known.rules.take(frequent & known.rules.confident(self.options.confidence))
        rules = make_rules(self.frequent, self.n_baskets, self.search, self.constraints)
        self._known_rules = _KnownRules(rules, self.search, self.options)
        return rules
