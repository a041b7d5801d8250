"""FP-growth's depth-first search, as a kernel that can pause and resume.

At depth 0 the items to grow are the top-level ones that the caller chose. At any other depth they
are the header entries of the prefix's conditional tree, taken from the bottom up.
"""

from typing import NamedTuple

from ...runtime.kernels import WORD_BITS, Array, Kernel, helper, span
from ..database import Database
from .archive import (
    CLOSED,
    FREQUENT,
    MAXIMAL,
    Archive,
    expect_counts,
    has_closure,
    has_superset,
    keep_draft,
    lacks_focus,
    narrow,
    signature_of,
)
from .families import add_to_draft, family_size, start_draft
from .packed import (
    headers_from_paths,
    nodes_from_paths,
    pack_base,
    paths_from_rows,
    room_for_nodes,
)
from .tree import (
    Forest,
    Headers,
    PatternBase,
    base_from_rows,
    base_from_tree,
    headers_from_base,
    nodes_from_base,
    sort_headers,
)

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


class Branch(NamedTuple):
    """An item that is being added to the prefix."""

    depth: int
    entry: int
    item: int
    count: int  # type: ignore[assignment]
    n_above: int  # items that may be in its pattern base: none where it may not grow
    is_packed: bool  # whether they fit a word
    start: int  # its tree's first header entry, past those that are still needed


@Kernel
def search(
    database: Database,
    roots: Array,
    goal: Goal,
    stack: Stack,
    forest: Forest,
    base: PatternBase,
    archives: tuple[Archive, Archive],
    depth: int,
    budget: int,
) -> tuple[int, int, int, int, int]:
    """Return the status, the new depth, and this call's itemsets, entries and steps.

    The first archive is what earlier tasks found. This task's families go to the second.
    """
    (known, own), nodes = archives, forest.nodes
    known.focus.steps[0] = own.focus.steps[0] = 0
    found = own.families
    status, n_itemsets, n_entries, steps = PAUSED, 0, 0, 0
    while steps + known.focus.steps[0] + own.focus.steps[0] < budget and n_itemsets <= goal.limit:
        if stack.next[depth] == stack.top[depth]:
            if depth == 0:
                status = DONE
                break
            depth -= 1
            continue
        branch = _next_branch(database, roots, goal, stack, forest.headers, depth)
        status = _shortage(goal, forest.headers, archives, branch)
        if status != PAUSED:
            break
        stack.next[depth], stack.prefix[depth] = branch.entry, branch.item
        steps += 8
        if goal.target == CLOSED and _is_enclosed(archives, stack.prefix[: depth + 1], branch):
            continue

        first, end, size = _pattern_base(database, forest, base, branch)
        in_tree = depth > 0 and branch.is_packed
        paths = nodes.path[first:end] if in_tree else base.word[: end - first]
        weights = nodes.count[first:end] if in_tree else base.weight[: end - first]
        stop = _header_table(goal, stack, forest.headers, base, branch, paths, weights, size)
        steps += size + len(paths) * (1 + branch.is_packed * branch.n_above // 4)
        if not _has_room_for_nodes(goal, forest, branch.start, stop, len(paths), size):
            status, stack.next[depth] = NEEDS_NODES, branch.entry + 1
            break

        n_perfect = stack.n_perfect[depth + 1]
        start_draft(found, branch.count)
        add_to_draft(found, stack.prefix[: depth + 1])
        add_to_draft(found, stack.perfect[:n_perfect])
        if goal.target == MAXIMAL:  # the most that the branch could come to
            add_to_draft(found, forest.headers.item[branch.start : stop])
            if _is_covered(archives, branch):
                continue
        if goal.target != MAXIMAL or stop == branch.start:
            n_optional = n_perfect if goal.target == FREQUENT else 0
            n_fixed = depth + 1 + n_perfect - n_optional
            keep_draft(own, goal.target, n_fixed)
            itemsets, entries = family_size(n_fixed, n_optional, goal.max_len, goal.limit)
            n_itemsets, n_entries = n_itemsets + itemsets, n_entries + entries

        if stop > branch.start:
            if goal.target == CLOSED:
                expect_counts(known.slots, forest.headers.count[branch.start : stop])
                expect_counts(own.slots, forest.headers.count[branch.start : stop])
            _grow_nodes(goal, forest, base, branch, paths, weights, size, stop)
            depth += 1
            stack.top[depth], stack.next[depth] = branch.start, stop
    return status, depth, n_itemsets, n_entries, steps + known.focus.steps[0] + own.focus.steps[0]


@helper
def _next_branch(
    database: Database, roots: Array, goal: Goal, stack: Stack, headers: Headers, depth: int
) -> Branch:
    entry = stack.next[depth] - 1
    if depth == 0:
        item, start, n_above = roots[entry], WORD_BITS, roots[entry]
        count = database.counts[item]
    else:
        item, start, n_above = headers.item[entry], entry + 1, entry - stack.top[depth]
        count = headers.count[entry]
    n_above = n_above if depth + 1 < goal.max_len else 0
    return Branch(depth, entry, item, count, n_above, n_above <= goal.most_packed, start)


@helper
def _shortage(
    goal: Goal, headers: Headers, archives: tuple[Archive, Archive], branch: Branch
) -> int:
    """The buffer that might overflow as a branch is grown, or PAUSED if none."""
    found, n_items = archives[1].families, len(archives[1].chain_head)
    size, rows = found.size[0], found.rows
    if size >= len(found.counts) or rows.offsets[size] + n_items > len(rows.codes):
        return NEEDS_FAMILIES
    if branch.start + n_items + 2 >= len(headers.item):
        return NEEDS_HEADERS
    if goal.target == MAXIMAL and (
        lacks_focus(archives[0], branch.depth) or lacks_focus(archives[1], branch.depth)
    ):
        return NEEDS_FOCUS
    return PAUSED


@helper
def _is_enclosed(archives: tuple[Archive, Archive], prefix: Array, branch: Branch) -> bool:
    """Whether the branch's closure has been found, and with it all that could grow from it."""
    known, own = archives
    return has_closure(own, prefix, branch.count) or has_closure(known, prefix, branch.count)


@helper
def _is_covered(archives: tuple[Archive, Archive], branch: Branch) -> bool:
    """Whether a maximal itemset that has been found holds the draft."""
    known, own = archives
    draft = own.families.rows.codes[span(own.families.rows.offsets, own.families.size[0])]
    signature = signature_of(draft)
    narrow(own, branch.depth, branch.item, 0)
    if has_superset(own, draft, signature, branch.depth):
        return True
    narrow(known, branch.depth, branch.item, 0)
    return has_superset(known, draft, signature, branch.depth)


@helper
def _pattern_base(
    database: Database, forest: Forest, base: PatternBase, branch: Branch
) -> tuple[int, int, int]:
    """Gather the paths above an item. Return the range of its rows or nodes, and their entries.

    The paths of a packed tree are its nodes, so they stay where they are.
    """
    if branch.n_above == 0:
        return 0, 0, 0
    size = 0
    if branch.depth == 0:
        first, end = (
            database.holders.offsets[branch.item],
            database.holders.offsets[branch.item + 1],
        )
        if branch.is_packed:
            paths_from_rows(database, branch.item, base)
        else:
            size = base_from_rows(database, branch.item, base)
    else:
        first, end = forest.headers.first_node[branch.entry], forest.headers.end_node[branch.entry]
        if not branch.is_packed:
            size = base_from_tree(forest, branch.entry, base)
    return first, end, size


@helper
def _header_table(
    goal: Goal,
    stack: Stack,
    headers: Headers,
    base: PatternBase,
    branch: Branch,
    paths: Array,
    weights: Array,
    size: int,
) -> int:
    """List the base's frequent items and stack its perfect extensions. Return the table's end."""
    depth, _, _, count, n_above, is_packed, start = branch
    least, perfect, n_perfect = goal.min_count, stack.perfect, stack.n_perfect[depth]
    if is_packed:
        top = stack.top[depth]
        stop, n_perfect = headers_from_paths(
            paths, weights, top, n_above, count, least, headers, start, perfect, n_perfect
        )
    else:
        stop, n_perfect = headers_from_base(
            base, size, count, least, headers, start, perfect, n_perfect
        )
    stack.n_perfect[depth + 1] = n_perfect
    return stop


@helper
def _has_room_for_nodes(
    goal: Goal, forest: Forest, start: int, stop: int, n_paths: int, size: int
) -> bool:
    headers = forest.headers
    packs = stop - start <= goal.most_packed
    most_nodes = room_for_nodes(n_paths, headers.count[start:stop]) if packs else size
    has_room: bool = headers.first_node[start] + most_nodes + 2 < len(forest.nodes.count)
    return has_room


@helper
def _grow_nodes(
    goal: Goal,
    forest: Forest,
    base: PatternBase,
    branch: Branch,
    paths: Array,
    weights: Array,
    size: int,
    stop: int,
) -> None:
    """Build the conditional tree under its header table, if its entries will need it."""
    headers, start = forest.headers, branch.start
    if stop - start < 2 or branch.depth + 2 >= goal.max_len:
        for unused in range(start, stop):
            headers.first_node[unused + 1] = headers.first_node[start]
        return
    if not branch.is_packed:
        sort_headers(headers, start, stop)
        if stop - start > goal.most_packed:
            nodes_from_base(base, size, forest, start, stop)
            return
        pack_base(base, size, paths, headers, start, stop)
    nodes_from_paths(paths, weights, forest, start, stop)
