"""The one rule generator: split each frequent itemset in every way that is confident enough."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..errors import LimitError, counted
from ..mining.index import Index, find
from ..mining.itemsets import Itemsets, TooMany
from ..runtime.jobs import checkpoint, run_tasks, spans, thread_count
from ..runtime.kernels import Array, Kernel, span
from .constraints import Constraints
from .ruleset import Rules
from .significance import might_be_significant, significant
from .subrules import best_subrules

_ITEMSETS_PER_TASK = 4_000
_BATCH_RULES = 1 << 19


def generate(frequent: Itemsets, n_baskets: int, constraints: Constraints) -> Rules:
    """The rules of some itemsets, which include all their own subsets."""
    generator = _Generator(frequent, n_baskets, constraints)
    try:
        return generator.all_rules()
    except TooMany:
        pass
    raise generator.refusal()


class _Generator:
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
        self.ceilings = _left_ceilings(frequent.counts, n_baskets, options.min_confidence)
        if options.min_lift:  # lift is at most n_baskets over the left side's count
            most = min(math.floor(n_baskets / options.min_lift), n_baskets)
            self.ceilings = np.minimum(self.ceilings, most)
        self.index = frequent.index
        self.steps = 10 * len(frequent.codes)

    def all_rules(self) -> Rules:
        sizes: list[int] = []

        def work(bounds: tuple[int, int]) -> list[Rules]:
            batches = []
            for batch in self.batches(self.wholes[slice(*bounds)]):
                batches.append(batch)
                sizes.append(len(batch))
                if sum(sizes) > self.options.max_rules:
                    raise TooMany
            return batches

        threads = thread_count(self.options.threads)
        n_tasks = min(len(self.wholes) // _ITEMSETS_PER_TASK, 8 * threads)
        tasks = run_tasks("Making rules", spans(len(self.wholes), n_tasks), work, threads)
        batches = [batch for task in tasks for batch in task]
        left, right, whole = (
            np.concatenate([np.empty(0, np.int32), *(getattr(batch, side) for batch in batches)])
            for side in _Splits._fields
        )
        return Rules(self.frequent, self.n_baskets, left, right, whole)

    def batches(self, wholes: Array) -> Iterator[Rules]:
        """The rules of these itemsets, in order. No itemset's rules span two batches."""
        frequent, constraints = self.frequent, self.constraints
        room = min(64 * len(wholes), _BATCH_RULES)
        while len(wholes):
            out = _Splits(*np.empty((3, room), np.int32))
            done, size = _split.sized(self.steps)(
                frequent.offsets,
                frequent.codes,
                frequent.counts,
                self.index,
                wholes[:200_000],
                self.ceilings,
                constraints.in_lhs,
                constraints.in_rhs,
                min(self.options.max_rhs or 64, 64),
                np.empty(64, np.int64),
                out,
            )
            self.steps += 20 * (size if done else room)
            room = room * 4 if not done or room < _BATCH_RULES else room
            wholes = wholes[done:]
            yield self._tested(Rules(frequent, self.n_baskets, *(side[:size] for side in out)))
            checkpoint()

    def _tested(self, rules: Rules) -> Rules:
        options = self.options
        if options.min_lift:
            rules = rules.take(rules.lifted(options.min_lift))
        if options.significant:
            rules = rules.take(significant(rules, self.constraints.n_items, options.significant))
        if options.non_redundant:
            rules = rules.take(~best_subrules(self.frequent, rules.left, rules.right)[1])
        return rules

    def refusal(self) -> LimitError:
        """Name the lowest support that fits or, if that leaves no rule, the greatest length."""
        negative_count, n_rules = self._overflow(-self.frequent.counts)
        fix = f"--min-support {1 - negative_count}"
        if not n_rules:
            length, n_rules = self._overflow(self.frequent.lengths)
            fix = f"--max-len {length - 1}"
        return LimitError(
            f"There are more than {self.options.max_rules:,} rules. {fix} fits "
            f"({counted(n_rules, 'rule')}); or raise --min-confidence, fix a side with --rhs, "
            "or raise --max-rules."
        )

    def _overflow(self, key: Array) -> tuple[int, int]:
        """Taking itemsets by rising key: the key that passes the limit, and the rules before it."""
        keys, room = [], self.options.max_rules
        for batch in self.batches(self.wholes[np.argsort(key[self.wholes])]):
            keys.append(key[batch.whole])
            if len(batch) > room:
                break
            room -= len(batch)
        passing = keys[-1][room]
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


class _Splits(NamedTuple):
    left: Array
    right: Array
    whole: Array


@Kernel
def _split(
    offsets: Array,
    codes: Array,
    counts: Array,
    index: Index,
    wholes: Array,
    ceilings: Array,
    in_lhs: Array,
    in_rhs: Array,
    max_rhs: int,
    moved: Array,
    out: _Splits,
) -> tuple[int, int]:
    """Move items to the right one by one. A move never raises confidence, so a failure is final.

    Return the itemsets finished before ``out`` filled up, and their rules.
    """
    size = 0
    for done in range(len(wholes)):
        whole = wholes[done]
        items = codes[span(offsets, whole)]
        anchors = 0  # items still on the left that satisfy --lhs
        for item in items:
            anchors += in_lhs[item]
        size_before = size
        right_hash = n_moved = at = 0
        while at < len(items) or n_moved:
            if at == len(items):
                n_moved -= 1
                at = moved[n_moved]
                right_hash ^= index.keys[items[at]]
                anchors += in_lhs[items[at]]
            elif in_rhs[items[at]] and anchors > in_lhs[items[at]]:
                longer_hash = right_hash ^ index.keys[items[at]]
                left = find(index, index.hashes[whole] ^ longer_hash)
                if counts[left] <= ceilings[whole]:
                    if size == len(out.whole):
                        return done, size_before
                    out.left[size], out.whole[size] = left, whole
                    out.right[size] = find(index, longer_hash)
                    size += 1
                    if n_moved + 1 < max_rhs:
                        moved[n_moved] = at
                        n_moved += 1
                        right_hash = longer_hash
                        anchors -= in_lhs[items[at]]
            at += 1
    return len(wholes), size
