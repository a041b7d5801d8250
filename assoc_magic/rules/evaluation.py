"""Rules counted again on other baskets."""

from dataclasses import replace

import numpy as np

from ..data.baskets import Baskets
from ..data.itemsets import Itemsets
from ..mining.engine import count_itemsets
from ..reading.mismatch import refuse_mismatch
from ..runtime.kernels import Array
from .ruleset import Rules


def shared_codes(source: Baskets, target: Baskets) -> Array:
    """Each of the source's items as a code of the target's, or -1."""
    ignore_case = bool(source.spec.ignore_case or target.spec.ignore_case)
    return source.labels.codes_in(target.labels, ignore_case)


def recounted(rules: Rules, own: Baskets, other: Baskets) -> Rules:
    """The same rules, with the counts of their sides and unions taken from other baskets."""
    code_there = shared_codes(own, other)
    itemsets = rules.itemsets
    needed = np.zeros(len(itemsets), bool)
    for numbers in (rules.left, rules.right, rules.whole):
        needed[numbers] = True
    if (countless := needed & (itemsets.members(code_there < 0) > 0)).any():
        refuse_mismatch(own, other, np.unique(itemsets.where(countless).codes), code_there)
        needed &= ~countless
    counts = np.zeros(len(itemsets), np.int64)
    if needed.any():
        chosen = itemsets.where(needed)
        translated = Itemsets.from_lengths(chosen.lengths, code_there[chosen.codes], chosen.counts)
        counts[needed] = count_itemsets(other, translated)
    there = replace(rules, itemsets=replace(itemsets, counts=counts), n_baskets=len(other))
    return there.on(other, code_there)
