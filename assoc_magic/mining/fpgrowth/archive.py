"""What lets FP-growth mine closed and maximal itemsets directly: a memory of those found so far.

The search meets an itemset's closure, and its maximal supersets, no later than the itemset itself.
So a branch is cut as soon as a stored itemset covers it.
"""

from typing import NamedTuple

import numpy as np

from ...data.index import random_keys
from ...runtime.kernels import MIX, Array, Kernel, helper, prefetch, resized, span
from ..database import Database
from .families import Families, no_families

FREQUENT, CLOSED, MAXIMAL = range(3)
AHEAD = 16  # families whose slots are on their way from memory


class Focus(NamedTuple):
    """One reader's scratch: for each depth of the search, the families that may hold the prefix."""

    families: Array
    end: Array  # by depth
    n_known: Array  # by depth: the families that it has taken in
    holder: Array  # by item: the last family checked that holds it
    steps: Array  # one number: the work done on the archive


class Archive(NamedTuple):
    families: Families
    slots: Array  # closed: by a hash of the count, a family's number plus 1
    chain_head: Array  # maximal: by item, its latest entry in a family, numbered from 1
    chain_next: Array  # by entry
    chain_family: Array  # by entry
    signature: Array  # maximal: by family, a bit for each item, shared by every 63rd
    focus: Focus


def new_focus(n_items: int, n_depths: int, size: int) -> Focus:
    end, n_known = np.zeros((2, n_depths), np.int64)
    return Focus(
        np.empty(size, np.uint32),
        end,
        n_known,
        np.full(n_items, -1, np.int64),
        np.zeros(1, np.int64),
    )


def new_archive(n_items: int, n_depths: int) -> Archive:
    """An archive with no room yet."""
    slots, head, link, family = (np.zeros(size, np.uint32) for size in (1, n_items, 1, 1))
    focus = new_focus(n_items, n_depths, 1)
    return Archive(no_families(), slots, head, link, family, np.empty(0, np.int64), focus)


def with_room(archive: Archive, target: int, more_families: int, more_entries: int) -> Archive:
    """The archive or, if it lacks room for so many more, a larger copy."""
    old = archive.families
    size, used = int(old.size[0]), old.n_entries
    if size + more_families < len(old.counts) and used + more_entries < len(old.rows.codes):
        return archive
    n_families, n_entries = 2 * size + more_families + 1, 2 * used + more_entries + 1
    larger = archive._replace(families=old.copied(n_families, n_entries))
    if target == CLOSED:
        larger = larger._replace(slots=np.zeros(2 << n_families.bit_length(), np.uint32))
        _give_slots.sized(8 * size)(larger.slots, larger.families.counts[:size])
    elif target == MAXIMAL:
        larger = larger._replace(
            chain_next=resized(archive.chain_next[: used + 1], n_entries + 1),
            chain_family=resized(archive.chain_family[: used + 1], n_entries + 1),
            signature=resized(archive.signature[:size], n_families),
        )
    return larger


def empty(archive: Archive) -> None:
    archive.families.size[:] = archive.slots[:] = archive.chain_head[:] = 0
    archive.focus.holder[:] = -1


def fingerprinted(database: Database) -> tuple[Database, int]:
    """The database with each weight times a scale, plus noise too small ever to sum to the scale.

    Thresholds and ``count // scale`` stay exact, but two counts are now equal almost only when
    they come from the same rows. That makes an itemset's count a good hash key for its closure.
    """
    scale = 2**62 // (int(database.weights.sum()) + 1)
    n_rows, holders = len(database.weights), database.holders
    weights = database.weights * scale + random_keys(n_rows) % max(scale // (n_rows + 1), 1)
    counts = np.add.reduceat(weights[holders.codes[: holders.offsets[-1]]], holders.offsets[:-1])
    return database._replace(weights=weights, counts=counts), scale


@helper
def _covers(archive: Archive, family: int, items: Array) -> bool:
    rows, holder = archive.families.rows, archive.focus.holder
    for item in rows.codes[span(rows.offsets, family)]:
        holder[item] = family
    archive.focus.steps[0] += (rows.offsets[family + 1] - rows.offsets[family] + len(items)) // 3
    missing = 0
    for item in items:
        missing += holder[item] != family
    return missing == 0


@helper
def _first_slot(slots: Array, count: int) -> int:
    return (count * MIX >> 32) & (len(slots) - 1)


@helper
def _give_slot(slots: Array, count: int, family: int) -> None:
    slot = _first_slot(slots, count)
    while slots[slot]:
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot] = family + 1


@Kernel
def _give_slots(slots: Array, counts: Array) -> None:
    for family in range(len(counts)):
        expect_counts(slots, counts[family + AHEAD : family + AHEAD + 1])
        _give_slot(slots, counts[family], family)


@helper
def expect_counts(slots: Array, counts: Array) -> None:
    """Fetch the slots that ``has_closure`` will want."""
    for count in counts:
        prefetch(slots, _first_slot(slots, count))


@helper
def has_closure(archive: Archive, items: Array, count: int) -> bool:
    """Whether a stored superset of some items has their count.

    Another thread may be filling slots, but only with families past this archive's size.
    """
    slots, families = archive.slots, archive.families
    slot = _first_slot(slots, count)
    family = slots[slot] - 1
    while 0 <= family < families.size[0]:
        if families.counts[family] == count and _covers(archive, family, items):
            return True
        slot = (slot + 1) & (len(slots) - 1)
        family = slots[slot] - 1
    return False


@helper
def lacks_focus(archive: Archive, depth: int) -> bool:
    """Whether narrowing at a depth might overflow the focus."""
    needed: int = archive.focus.end[depth] + 2 * archive.families.size[0]
    return needed >= len(archive.focus.families)


@helper
def narrow(archive: Archive, depth: int, item: int, n_skipped: int) -> None:
    """Focus on the families that also hold the prefix's newest item.

    Those in the archive's first ``n_skipped`` entries are left out.
    """
    focus, size = archive.focus, archive.families.size[0]
    held = focus.families
    start = end = focus.end[depth]
    first = focus.end[depth - 1] if depth else start
    if depth == 0:
        entry = archive.chain_head[item]
        while entry > n_skipped:
            held[end] = archive.chain_family[entry]
            end += 1
            entry = archive.chain_next[entry]
    else:
        for family in range(focus.n_known[depth], size):
            held[start] = family
            start += 1
        end = focus.end[depth] = start
        focus.n_known[depth] = size
        bit = item % 63
        for known in held[first:start]:
            held[end] = known
            end += (archive.signature[known] >> bit) & 1
    focus.end[depth + 1], focus.n_known[depth + 1] = end, size
    focus.steps[0] += end - first if depth else 8 * (end - first)


@helper
def signature_of(items: Array) -> int:
    signature = 0
    for item in items:
        signature |= 1 << (item % 63)
    return signature


@helper
def has_superset(archive: Archive, items: Array, wanted: int, depth: int) -> bool:
    """Whether a family in the focus, as narrowed at a depth, holds items with this signature."""
    focus = archive.focus
    for at in range(focus.end[depth + 1] - 1, focus.end[depth] - 1, -1):
        family = focus.families[at]
        if archive.signature[family] & wanted == wanted and _covers(archive, family, items):
            return True
    return False


@helper
def keep_draft(archive: Archive, target: int, n_fixed: int) -> None:
    families = archive.families
    draft, rows = families.size[0], families.rows
    if target == CLOSED:
        _give_slot(archive.slots, families.counts[draft], draft)
    elif target == MAXIMAL:
        archive.signature[draft] = signature_of(rows.codes[span(rows.offsets, draft)])
        for entry in range(rows.offsets[draft] + 1, rows.offsets[draft + 1] + 1):
            item = rows.codes[entry - 1]
            archive.chain_next[entry], archive.chain_family[entry] = archive.chain_head[item], draft
            archive.chain_head[item] = entry
    families.n_fixed[draft] = n_fixed
    families.size[0] = draft + 1
