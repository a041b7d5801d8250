"""FP-growth's depth-first search, as a kernel that can pause and resume.

At depth 0 the items to grow are the top-level ones that the caller chose. At any other depth they
are the header entries of the prefix's conditional tree, taken from the bottom up.
"""

from typing import NamedTuple

from ..runtime.kernels import WORD_BITS, Array, Kernel, helper, span
from .archive import Archive, expect_counts, has_closure, has_superset, store_closed, store_maximal
from .database import Database
from .families import Families, append_items, family_size
from .fptree import (
    Forest,
    PatternBase,
    base_from_rows,
    base_from_tree,
    headers_from_base,
    nodes_from_base,
    sort_headers,
)
from .packed import (
    headers_from_paths,
    nodes_from_paths,
    paths_from_base,
    paths_from_rows,
    room_for_nodes,
)

FREQUENT, CLOSED, MAXIMAL = range(3)
# Why the kernel returned.
DONE, PAUSED, NEEDS_FAMILIES, NEEDS_HEADERS, NEEDS_NODES, NEEDS_FOCUS = range(6)


class Goal(NamedTuple):
    target: int
    min_count: int
    max_len: int
    limit: int
    most_packed: int  # items in a packed tree


class Stack(NamedTuple):
    prefix: Array  # by depth
    top: Array  # by depth: the tree's first header entry
    next: Array  # by depth: one past the entry to grow next
    n_perfect: Array  # by depth
    perfect: Array  # the prefix's perfect extensions


@Kernel
def search(
    database: Database,
    roots: Array,
    goal: Goal,
    stack: Stack,
    forest: Forest,
    base: PatternBase,
    found: Families,
    archive: Archive,
    depth: int,
    n_found: int,
    budget: int,
) -> tuple[int, int, int, int, int, int]:
    """Return the status, the new depth and n_found, and this call's itemsets, entries and steps."""
    headers, nodes = forest.headers, forest.nodes
    n_itemsets = n_entries = steps = 0
    status = PAUSED
    while steps < budget and n_itemsets <= goal.limit:
        top, entry = stack.top[depth], stack.next[depth] - 1
        if entry < top:
            if depth == 0:
                status = DONE
                break
            depth -= 1
            continue

        # Take the next item. Its tree will start past the header entries that are still needed.
        if depth == 0:
            item, start, n_above = roots[entry], WORD_BITS, roots[entry]
            count = database.counts[item]
        else:
            item, start, n_above = headers.item[entry], entry + 1, entry - top
            count = headers.count[entry]
        status = _shortage(len(base.tally), forest, start, found, n_found)
        if goal.target == MAXIMAL and archive.focus_end[depth] + 2 * n_found >= len(archive.focus):
            status = NEEDS_FOCUS
        if status != PAUSED:
            break
        steps += 8
        stack.next[depth] = entry
        stack.prefix[depth] = item

        # Draft the prefix as a family.
        found.offsets[n_found + 1] = found.offsets[n_found]
        found.counts[n_found] = count
        append_items(found, n_found, stack.prefix[: depth + 1])
        if goal.target == CLOSED and has_closure(archive, found, n_found):
            continue

        # The item's pattern base, packed if it can be, and the conditional tree's header table.
        stop, n_perfect = start, stack.n_perfect[depth]
        grows = depth + 1 < goal.max_len and n_above > 0
        is_packed = n_above <= goal.most_packed
        paths, weights = base.word[:0], base.weight[:0]
        size = 0
        if grows and depth == 0:
            n_paths = len(database.holders[span(database.holder_offsets, item)])
            paths, weights = base.word[:n_paths], base.weight[:n_paths]
            if is_packed:
                paths_from_rows(database, item, base)
            else:
                size = base_from_rows(database, item, base)
        elif grows:
            first, end = headers.first_node[entry], headers.end_node[entry]
            paths, weights = nodes.path[first:end], nodes.count[first:end]
            if not is_packed:
                size = base_from_tree(forest, entry, base)
                paths, weights = base.word[: len(paths)], base.weight[: len(paths)]
        min_count, perfect = goal.min_count, stack.perfect
        if grows and is_packed:
            stop, n_perfect = headers_from_paths(
                paths, weights, top, n_above, count, min_count, headers, start, perfect, n_perfect
            )
            steps += len(paths) * (1 + n_above // 4)
        elif grows:
            stop, n_perfect = headers_from_base(
                base, size, count, min_count, headers, start, perfect, n_perfect
            )
            steps += size
        packs = stop - start <= goal.most_packed
        most_nodes = room_for_nodes(len(paths), headers.count[start:stop]) if packs else size
        if headers.first_node[start] + most_nodes + 2 >= len(nodes.count):
            status, stack.next[depth] = NEEDS_NODES, entry + 1
            break
        append_items(found, n_found, stack.perfect[:n_perfect])

        # Keep the draft if it is wanted.
        n_optional = n_perfect if goal.target == FREQUENT else 0
        n_fixed = depth + 1 + n_perfect - n_optional
        if goal.target == CLOSED:
            store_closed(archive, found, n_found)
            expect_counts(archive, headers.count[start:stop])
        elif goal.target == MAXIMAL:
            append_items(found, n_found, headers.item[start:stop])
            steps += archive.focus_end[depth] // 4
            if has_superset(archive, found, n_found, depth, item):
                continue
            if stop == start:
                store_maximal(archive, found, n_found)
        if goal.target != MAXIMAL or stop == start:
            found.n_fixed[n_found] = n_fixed
            n_found += 1
            itemsets, entries = family_size(n_fixed, n_optional, goal.max_len, goal.limit)
            n_itemsets += itemsets
            n_entries += entries

        # Grow the tree's nodes, if its entries will need them, and go down into it.
        if stop - start < 2 or depth + 2 >= goal.max_len:
            for unused in range(start, stop):
                headers.first_node[unused + 1] = headers.first_node[start]
        elif packs:
            if not is_packed:
                paths_from_base(base, size, paths, headers, start, stop)
            nodes_from_paths(paths, weights, forest, start, stop)
        else:
            sort_headers(headers, start, stop)
            nodes_from_base(base, size, forest, start, stop)
        if stop > start:
            depth += 1
            stack.top[depth], stack.next[depth], stack.n_perfect[depth] = start, stop, n_perfect
    return status, depth, n_found, n_itemsets, n_entries, steps


@helper
def _shortage(n_items: int, forest: Forest, start: int, found: Families, n_found: int) -> int:
    """The buffer that might overflow in the next step, or PAUSED if none."""
    if n_found + 2 >= len(found.counts) or found.offsets[n_found] + n_items + 2 >= len(found.items):
        return NEEDS_FAMILIES
    if start + n_items + 2 >= len(forest.headers.item):
        return NEEDS_HEADERS
    return PAUSED
