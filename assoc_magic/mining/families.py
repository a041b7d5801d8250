"""FP-growth's compact output, and its expansion into itemsets.

A family is some fixed items and some optional ones, the perfect extensions. The fixed items with
any choice of the optional ones make an itemset, and all of these have the family's count. So a
search can tell that it has found 2^40 itemsets without writing one.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.kernels import Array, Kernel, helper, span


class Families(NamedTuple):
    offsets: Array  # family f holds items[offsets[f]:offsets[f + 1]], the fixed ones first
    n_fixed: Array
    counts: Array
    items: Array


def new_families(n_families: int, n_entries: int) -> Families:
    families = Families(
        offsets=np.empty(n_families, np.int64),
        n_fixed=np.empty(n_families, np.int64),
        counts=np.empty(n_families, np.int64),
        items=np.empty(n_entries, np.uint32),
    )
    families.offsets[0] = 0
    return families


@helper
def append_items(families: Families, family: int, items: Array) -> None:
    at = families.offsets[family + 1]
    for item in items:
        families.items[at] = item
        at += 1
    families.offsets[family + 1] = at


@helper
def family_size(n_fixed: int, n_optional: int, max_len: int, limit: int) -> tuple[int, int]:
    """A family's itemsets, and their items in all. Counting stops past ``limit``."""
    n_itemsets, n_entries = 1, n_fixed
    choices = 1
    for chosen in range(1, min(n_optional, max_len - n_fixed) + 1):
        choices = choices * (n_optional - chosen + 1) // chosen
        n_itemsets += choices
        if n_itemsets > limit:
            break
        n_entries += choices * (n_fixed + chosen)
    return n_itemsets, n_entries


@Kernel
def expand(
    families: Families,
    first: int,
    stop: int,
    max_len: int,
    order: Array,
    chosen: Array,
    ends: Array,
    counts: Array,
    codes: Array,
    end: int,
) -> None:
    """Write the itemsets of some families into ``codes`` from ``end`` on, with ranks as codes."""
    number = 0
    for family in range(first, stop):
        items = families.items[span(families.offsets, family)]
        n_fixed = length = option = families.n_fixed[family]
        start = end
        for item in items[:n_fixed]:
            codes[end] = order[item]
            end += 1
        while True:
            ends[number] = end
            counts[number] = families.counts[family]
            number += 1
            while length > n_fixed and (option == len(items) or length == max_len):
                length -= 1
                option = chosen[length] + 1
            if option == len(items) or length == max_len:
                break
            # The next itemset is a prefix of the one just written, plus one option.
            for code in codes[start : start + length]:
                codes[end] = code
                end += 1
            start = end - length
            codes[end] = order[items[option]]
            end += 1
            chosen[length] = option
            length += 1
            option += 1
