"""The one rule generator: split each frequent itemset in every way that is confident enough."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ..data.itemsets import Itemsets, TooMany
from ..errors import LimitError
from ..mining.targets import on_target
from ..runtime.jobs import checkpoint, run_tasks, spans, thread_count
from ..runtime.kernels import Array
from .constraints import Constraints
from .ruleset import Rules
from .significance import might_be_significant, significant
from .splitting import Moves, Sides, Splits, split
from .subrules import non_redundant

_ITEMSETS_PER_TASK = 4_000
_BATCH_RULES = 1 << 19
_ADVISED = 1_000_000  # the most rules that advice leads to, so that finding it is quick
# So many confident rules may be put to the further tests, or more in step with a raised limit.
MAX_TESTED = 50_000_000


def generate(frequent: Itemsets, n_baskets: int, constraints: Constraints) -> Rules:
    """The rules of some itemsets, which include all their own subsets."""
    try:
        return RuleMaker(frequent, n_baskets, constraints).rules()
    except TooMany as error:
        raise LimitError(f"{error}.") from None


class RuleMaker:
    def __init__(self, frequent: Itemsets, n_baskets: int, constraints: Constraints) -> None:
        self.frequent, self.n_baskets, self.constraints = frequent, n_baskets, constraints
        self.options = options = constraints.options
        self.wholes = np.flatnonzero(constraints.eligible(frequent))
        if options.significant:
            counts, lengths = frequent.counts[self.wholes], frequent.lengths[self.wholes]
            self.wholes = self.wholes[
                might_be_significant(
                    counts, lengths, n_baskets, constraints.n_items, options.significant
                )
            ]
        ceilings = _left_ceilings(frequent.counts, n_baskets, options.confidence)
        if options.min_lift:  # lift is at most n_baskets over the left side's count
            ceilings = np.minimum(
                ceilings, min(math.floor(n_baskets / options.min_lift), n_baskets)
            )
        self.threads = thread_count(options.threads)
        self.sides = Sides(
            ceilings,
            self._can_lead(),
            constraints.in_lhs,
            constraints.in_rhs,
            min(options.max_rhs or 64, 64),
        )
        self.max_tested = max(MAX_TESTED, 10 * options.max_rules)
        if not options.significant and not options.non_redundant:  # lift is far quicker to test
            self.max_tested *= 4
        self.index = frequent.index
        self.steps = 10 * len(frequent.codes)

    def rules(self) -> Rules:
        """All the rules, or ``TooMany``."""
        sizes: list[int] = []
        tested: list[int] = []

        def work(bounds: tuple[int, int]) -> list[Rules]:
            batches = []
            for batch in self._batches(self.wholes[slice(*bounds)]):
                batches.append(self._passing(batch))
                sizes.append(len(batches[-1]))
                tested.append(len(batch))
                if sum(sizes) > self.options.max_rules:
                    raise TooMany(f"There are more than {self.options.max_rules:,} rules")
                if sum(tested) > self.max_tested:
                    raise TooMany(f"There are more than {self.max_tested:,} rules to test")
            return batches

        n_tasks = min(len(self.wholes) // _ITEMSETS_PER_TASK, 8 * self.threads)
        tasks = run_tasks("Making rules", spans(len(self.wholes), n_tasks), work, self.threads)
        batches = [batch for task in tasks for batch in task]
        left, right, whole = (
            np.concatenate([np.empty(0, np.int32), *(getattr(batch, side) for batch in batches)])
            for side in Splits._fields
        )
        rules = Rules(self.frequent, self.n_baskets, left, right, whole)
        context = self.constraints.context
        return rules.on(context.baskets) if context else rules

    def fitting_support(self) -> tuple[int, int]:
        """A support at which the rules are within the limits, and their number there."""
        first_too_many, n_rules = self._overflow(-self.frequent.counts, 0)
        return 1 - first_too_many, n_rules

    def fitting_length(self) -> tuple[int, int]:
        """A greatest length at which the rules are within the limits, and their number there."""
        first_too_many, n_rules = self._overflow(self.frequent.lengths, 65)
        return first_too_many - 1, n_rules

    def _can_lead(self) -> Array:
        """The itemsets that may be a left side. If one may, so may its subsets."""
        frequent, options = self.frequent, self.options
        if not (options.max_lhs or options.lhs_only or options.non_redundant):
            return np.empty(0, bool)
        mask: Array = frequent.lengths <= min(options.max_lhs or 64, 64)
        if options.lhs_only:
            mask &= frequent.members(self.constraints.in_lhs_only) == frequent.lengths
        if options.non_redundant:  # a subset with the same count would be as confident
            is_generator = on_target(frequent, "generators", self.n_baskets, self.threads)
            mask &= is_generator | (frequent.lengths == 1)
        return mask

    def _batches(self, wholes: Array) -> Iterator[Rules]:
        """The confident rules of these itemsets, in order. No itemset's span two batches."""
        moves = Moves(*np.empty((2, 64), np.int64))
        room = min(64 * len(wholes), _BATCH_RULES)
        while len(wholes):
            out = Splits(*np.empty((3, room), np.int32))
            done, size = split.sized(self.steps, pauses=True)(
                self.frequent, self.index, wholes[: split.budget // 50], self.sides, moves, out
            )
            room = room * 4 if not done or room < _BATCH_RULES else room
            wholes = wholes[done:]
            yield Rules(self.frequent, self.n_baskets, *(side[:size] for side in out))
            checkpoint()

    def _passing(self, rules: Rules) -> Rules:
        options = self.options
        if options.min_lift:
            rules = rules.take(rules.lifted(options.min_lift))
        if context := self.constraints.context:
            rules = context.passing(rules)
        if options.significant:
            rules = rules.take(significant(rules, self.constraints.n_items, options.significant))
        if options.non_redundant:
            rules = rules.take(non_redundant(self.frequent, rules.left, rules.right, rules.whole))
        return rules

    def _overflow(self, key: Array, passing: int) -> tuple[int, int]:
        """Taking itemsets by rising key: the key that passes a limit, and the rules before it.

        ``passing`` is above all keys, and stands where none does.
        """
        keys, room, tests_left = [], min(self.options.max_rules, _ADVISED), self.max_tested // 10
        for batch in self._batches(self.wholes[np.argsort(key[self.wholes])]):
            keys.append(key[self._passing(batch).whole])
            if len(keys[-1]) > room:
                passing = keys[-1][room]
                break
            if (tests_left := tests_left - len(batch)) < 0:
                passing = key[batch.whole[0]]
                break
            room -= len(keys[-1])
        return int(passing), sum(int((some < passing).sum()) for some in keys)


def _left_ceilings(counts: Array, n_baskets: int, min_confidence: Fraction) -> Array:
    """For each itemset, the highest count that the left side of a confident rule can have."""
    hits, tries = min_confidence.as_integer_ratio()
    if hits == 0:
        return np.full(len(counts), n_baskets)
    if tries * n_baskets < 2**63:
        return np.asarray(counts * tries // hits)
    distinct, which = np.unique(counts, return_inverse=True)
    ceilings = [min(count * tries // hits, n_baskets) for count in distinct.tolist()]
    return np.array(ceilings, np.int64)[which]
