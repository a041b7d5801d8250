"""FP-trees in flat arrays, and the textbook way to build a conditional tree.

Trees are stacked in one ``Forest``. A tree is a range of header entries. Each entry's nodes lie
side by side, so they need no node links, and a parent always precedes its children. Node 0 is the
root of every tree.

A conditional tree is built from its pattern base in two steps: the header table, then the nodes.
``packed`` takes the same steps more quickly where the items fit one word.

An item found in every path is a *perfect extension*: adding it to an itemset leaves the count
unchanged. It goes to a list of its own and stays out of the tree.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.kernels import SPILL, WORD_BITS, Array, copy_run, helper
from ..database import Database, next_row

TWIN_BITS = 16


class Headers(NamedTuple):
    item: Array
    count: Array  # type: ignore[assignment]
    first_node: Array  # entry h has room for nodes first_node[h] up to first_node[h + 1]
    end_node: Array  # where the nodes that it has end
    bit: Array  # what stands for it in a packed path: 0 past the tree's first 63 entries


class Nodes(NamedTuple):
    item: Array
    count: Array  # type: ignore[assignment]
    parent: Array
    last_child: Array
    path: Array  # the bits of its own entry and its ancestors'


class Forest(NamedTuple):
    headers: Headers
    nodes: Nodes
    queue_end: Array  # scratch for packing, by the length of a path's word
    twins: Array  # scratch for packing: by a hash of a path, the last node that has it


class PatternBase(NamedTuple):
    """Weighted paths, as (path, item) entries."""

    entry_item: Array
    entry_path: Array
    weight: Array  # by path
    tip: Array  # by path: the node that it has reached in the growing tree
    word: Array  # by path: its items, packed
    bit: Array  # by item: what stands for it in a word; zero between uses
    tally: Array  # by item: its count; zero between uses
    seen: Array  # the distinct items
    queue: Array  # paths, grouped by item
    queue_start: Array  # by item
    queue_stop: Array  # by item


def new_forest(n_headers: int, n_nodes: int) -> Forest:
    def arrays(size: int, *types: type) -> list[Array]:
        return [np.empty(size, kind) for kind in types]

    number, count = np.uint32, np.int64
    forest = Forest(
        Headers(*arrays(n_headers, number, count, number, number, count)),
        Nodes(*arrays(n_nodes, number, count, number, number, count)),
        np.zeros(WORD_BITS + 1, number),
        np.empty(1 << TWIN_BITS, number),
    )
    forest.headers.first_node[0] = 1
    return forest


def new_pattern_base(n_items: int, n_paths: int, n_entries: int) -> PatternBase:
    return PatternBase(
        entry_item=np.empty(n_entries + SPILL, np.uint32),
        entry_path=np.empty(n_entries + SPILL, np.uint32),
        weight=np.empty(n_paths, np.int64),
        tip=np.empty(n_paths, np.uint32),
        word=np.empty(n_paths, np.int64),
        bit=np.zeros(n_items, np.int64),
        tally=np.zeros(n_items, np.int64),
        seen=np.empty(n_items + 1, np.uint32),
        queue=np.empty(n_entries, np.uint32),
        queue_start=np.empty(n_items, np.uint32),
        queue_stop=np.empty(n_items, np.uint32),
    )


@helper
def base_from_rows(database: Database, item: int, base: PatternBase) -> int:
    """Fill a top-level item's pattern base from its rows, and return its number of entries."""
    size = 0
    path = 0
    for at in range(database.holders.offsets[item], database.holders.offsets[item + 1]):
        start, base.weight[path] = next_row(database, at)
        base.tip[path] = 0
        length = database.n_before[at]
        copy_run(database.rows.codes, start, length, base.entry_item, base.entry_path, size, path)
        size += length
        path += length > 0
    return size


@helper
def base_from_tree(forest: Forest, entry: int, base: PatternBase) -> int:
    """Fill a header entry's pattern base with the paths above its nodes.

    All paths climb together, a step at a time: an entry holds a node until its turn comes, and
    then queues that node's parent. No branch depends on the length of a path.
    """
    headers, nodes = forest.headers, forest.nodes
    size = 0
    for path, node in enumerate(range(headers.first_node[entry], headers.end_node[entry])):
        base.weight[path] = nodes.count[node]
        base.tip[path] = 0
        base.entry_item[size], base.entry_path[size] = nodes.parent[node], path
        size += nodes.parent[node] != 0
    at = 0
    while at < size:
        ancestor = base.entry_item[at]
        parent = nodes.parent[ancestor]
        base.entry_item[at] = nodes.item[ancestor]
        base.entry_item[size], base.entry_path[size] = parent, base.entry_path[at]
        size += parent != 0
        at += 1
    return size


@helper
def _tally(base: PatternBase, size: int) -> int:
    """Count the items of a pattern base, and return how many different ones were seen."""
    tally, seen, weights, paths = base.tally, base.seen, base.weight, base.entry_path
    n_seen = 0
    for at, item in enumerate(base.entry_item[:size]):
        so_far = tally[item]
        seen[n_seen], tally[item] = item, so_far + weights[paths[at]]
        n_seen += so_far == 0
    return n_seen


@helper
def headers_from_base(
    base: PatternBase,
    size: int,
    count: int,
    min_count: int,
    headers: Headers,
    start: int,
    perfect: Array,
    n_perfect: int,
) -> tuple[int, int]:
    """Write the frequent items from ``start`` on. Return where headers and ``perfect`` end."""
    stop = start
    for item in base.seen[: _tally(base, size)]:
        tally = base.tally[item]
        if tally == count:
            perfect[n_perfect] = item
            n_perfect += 1
        else:
            headers.item[stop] = item
            headers.count[stop] = tally
            stop += tally >= min_count
        base.tally[item] = 0
    return stop, n_perfect


@helper
def sort_headers(headers: Headers, start: int, stop: int) -> None:
    """Most frequent first, by Shell sort."""
    gap = stop - start
    while gap > 1:
        gap = gap // 3 + 1 if gap > 4 else 1
        for entry in range(start + gap, stop):
            item, count = headers.item[entry], headers.count[entry]
            at = entry
            while at - gap >= start and headers.count[at - gap] < count:
                headers.item[at] = headers.item[at - gap]
                headers.count[at] = headers.count[at - gap]
                at -= gap
            headers.item[at] = item
            headers.count[at] = count


@helper
def _add_child(
    nodes: Nodes, parent: int, item: int, bit: int, count: int, first: int, end: int
) -> int:
    """Add ``count`` to the parent's child for an item whose nodes are ``first`` up to ``end``.

    Return the child, which is ``end`` if it is new.
    """
    nodes.count[end] = 0
    nodes.last_child[end] = 0
    known = nodes.last_child[parent]
    child = known if known >= first else end
    nodes.last_child[parent] = child
    nodes.parent[child] = parent
    nodes.item[child] = item
    nodes.path[child] = nodes.path[parent] | bit
    nodes.count[child] += count
    return child


@helper
def _queue_paths(base: PatternBase, size: int, items: Array) -> None:
    """List the paths that hold each of some items. The base loses its other entries."""
    for item in items:
        base.bit[item] = 1
    n_kept = 0
    for at in range(size):
        item = base.entry_item[at]
        base.entry_item[n_kept], base.entry_path[n_kept] = item, base.entry_path[at]
        n_kept += base.bit[item]
    for item in base.entry_item[:n_kept]:
        base.tally[item] += 1
    queued = 0
    for item in items:
        base.queue_start[item] = base.queue_stop[item] = queued
        queued += base.tally[item]
        base.tally[item] = base.bit[item] = 0
    for at in range(n_kept):
        item = base.entry_item[at]
        base.queue[base.queue_stop[item]] = base.entry_path[at]
        base.queue_stop[item] += 1


@helper
def nodes_from_base(base: PatternBase, size: int, forest: Forest, start: int, stop: int) -> None:
    """Insert all paths together, one header entry at a time, so that none needs sorting."""
    headers, nodes = forest.headers, forest.nodes
    _queue_paths(base, size, headers.item[start:stop])
    nodes.last_child[0] = nodes.path[0] = 0
    end = headers.first_node[start]
    for entry in range(start, stop):
        item = headers.item[entry]
        bit = headers.bit[entry] = 1 << (entry - start) if entry - start < WORD_BITS else 0
        first = end
        for path in base.queue[base.queue_start[item] : base.queue_stop[item]]:
            child = _add_child(nodes, base.tip[path], item, bit, base.weight[path], first, end)
            base.tip[path] = child
            end += child == end
        headers.first_node[entry + 1] = headers.end_node[entry] = end
