"""What lets FP-growth mine closed and maximal itemsets directly: a memory of those found so far.

The search meets an itemset's closure, and its maximal supersets, no later than the itemset itself.
So a branch is cut as soon as a stored itemset covers it. The itemset being judged, the *draft*,
is the family just past the last stored one.
"""

from typing import NamedTuple

import numpy as np

from ..data.index import random_keys
from ..runtime.kernels import Array, helper, prefetch, span
from .database import Database
from .families import Families

_COUNT_CHAINS = (1 << 21) - 9  # a prime


class Archive(NamedTuple):
    chain_head: Array  # chains of entries: by count when closed, by item when maximal
    chain_next: Array  # by entry, from 1
    chain_family: Array  # by entry, from 1
    signature: Array  # by family: a bit for each item, shared by every 63rd
    holder: Array  # by item: the last family checked that holds it
    focus: Array  # for each depth, the families that may hold the prefix
    focus_end: Array  # by depth
    n_known: Array  # by depth: the families that its focus has taken in


def new_archive(n_items: int, n_depths: int, families: Families, by_count: bool) -> Archive:
    return Archive(
        chain_head=np.zeros(_COUNT_CHAINS if by_count else n_items, np.uint32),
        chain_next=np.empty(len(families.items), np.uint32),
        chain_family=np.empty(len(families.items), np.uint32),
        signature=np.empty(len(families.counts), np.int64),
        holder=np.full(n_items, -1, np.int64),
        focus=np.empty(1024, np.uint32),
        focus_end=np.zeros(n_depths, np.int64),
        n_known=np.zeros(n_depths, np.int64),
    )


def fingerprinted(database: Database) -> tuple[Database, int]:
    """The database with each weight times a scale, plus noise too small ever to sum to the scale.

    Thresholds and ``count // scale`` stay exact, but two counts are now equal almost only when
    they come from the same rows. That makes an itemset's count a good hash key for its closure.
    """
    scale = 2**62 // (int(database.weights.sum()) + 1)
    n_rows = len(database.weights)
    weights = database.weights * scale + random_keys(n_rows) % max(scale // (n_rows + 1), 1)
    counts = np.add.reduceat(
        weights[database.holders[: len(database.n_before)]], database.holder_offsets[:-1]
    )
    return database._replace(weights=weights, counts=counts), scale


@helper
def _covers(archive: Archive, families: Families, family: int, draft: int) -> bool:
    for item in families.items[span(families.offsets, family)]:
        archive.holder[item] = family
    missing = 0
    for item in families.items[span(families.offsets, draft)]:
        missing += archive.holder[item] != family
    return missing == 0


@helper
def _link(archive: Archive, chain: int, entry: int, family: int) -> None:
    archive.chain_next[entry] = archive.chain_head[chain]
    archive.chain_family[entry] = family
    archive.chain_head[chain] = entry


@helper
def expect_counts(archive: Archive, counts: Array) -> None:
    """Fetch the chains that ``has_closure`` will want."""
    for count in counts:
        prefetch(archive.chain_head, count % _COUNT_CHAINS)


@helper
def has_closure(archive: Archive, families: Families, draft: int) -> bool:
    """Whether a stored superset of the draft has the same count."""
    count = families.counts[draft]
    entry = archive.chain_head[count % _COUNT_CHAINS]
    while entry:
        family = archive.chain_family[entry]
        if families.counts[family] == count and _covers(archive, families, family, draft):
            return True
        entry = archive.chain_next[entry]
    return False


@helper
def store_closed(archive: Archive, families: Families, draft: int) -> None:
    _link(archive, families.counts[draft] % _COUNT_CHAINS, draft + 1, draft)


@helper
def has_superset(archive: Archive, families: Families, draft: int, depth: int, item: int) -> bool:
    """Whether a stored family holds the draft. It also narrows the focus for the next depth."""
    focus = archive.focus
    start = end = archive.focus_end[depth]
    if depth == 0:
        entry = archive.chain_head[item]
        while entry:
            focus[end] = archive.chain_family[entry]
            end += 1
            entry = archive.chain_next[entry]
    else:
        for family in range(archive.n_known[depth], draft):
            focus[start] = family
            start += 1
        end = archive.focus_end[depth] = start
        archive.n_known[depth] = draft
        bit = item % 63
        for held in focus[archive.focus_end[depth - 1] : start]:
            focus[end] = held
            end += (archive.signature[held] >> bit) & 1
    archive.focus_end[depth + 1] = end
    archive.n_known[depth + 1] = draft
    wanted = 0
    for member in families.items[span(families.offsets, draft)]:
        wanted |= 1 << (member % 63)
    archive.signature[draft] = wanted
    for at in range(end - 1, start - 1, -1):
        held = focus[at]
        if archive.signature[held] & wanted == wanted and _covers(archive, families, held, draft):
            return True
    return False


@helper
def store_maximal(archive: Archive, families: Families, draft: int) -> None:
    for at in range(families.offsets[draft], families.offsets[draft + 1]):
        _link(archive, families.items[at], at + 1, draft)
