"""FP-growth: share the top-level items among threads, then expand what they found."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.itemsets import Itemsets, TooMany
from ..runtime.jobs import checkpoint, run_tasks
from ..runtime.kernels import WORD_BITS, Array, resized
from . import fpgrowth_search as kernel
from .archive import fingerprinted, new_archive
from .database import Database, most_holders, scan_steps
from .families import expand, new_families
from .fptree import Nodes, new_forest, new_pattern_base
from .packed import reserve_top_level
from .search import Search

_TARGETS = {"frequent": kernel.FREQUENT, "closed": kernel.CLOSED, "maximal": kernel.MAXIMAL}
_LABEL = "Growing FP-trees"
_STEPS_PER_TASK = 50_000
_MOST_PACKED = WORD_BITS  # tests lower it, to reach the linked trees with few items


def fpgrowth(
    database: Database, order: Array, search: Search, roots: Array | None = None
) -> Itemsets:
    """The itemsets whose last-ranked item is among ``roots``: by default, all of them.

    A closed or maximal search needs all roots and no ``max_len``. Each of its steps consults
    everything found before, so it runs on one thread.
    """
    roots = np.arange(len(order), dtype=np.uint32) if roots is None else roots
    scale = 1
    if search.target == "closed" and len(order):
        database, scale = fingerprinted(database)
    longest = int(np.diff(database.offsets).max(initial=0))
    goal = kernel.Goal(
        target=_TARGETS[search.target],
        min_count=search.min_count * scale,
        max_len=min(search.max_len or longest + 1, longest + 1),
        limit=search.limit,
        most_packed=_MOST_PACKED,
    )
    run = _Run(database, goal, longest, scan_steps(database))
    n_tasks = 1
    if search.target == "frequent" and run.steps > _STEPS_PER_TASK:
        n_tasks = min(len(roots), 1 + run.steps // _STEPS_PER_TASK, 16 * search.threads)
    # Striding gives each task its share of the rare, costly items.
    tasks = [np.ascontiguousarray(roots[::-1][k::n_tasks][::-1]) for k in range(n_tasks)]
    harvests = run_tasks(_LABEL, tasks, run.mine, search.threads)
    itemsets = _expanded(harvests, order, goal.max_len, search.threads)
    if scale > 1:
        itemsets.counts[:] //= scale
    return itemsets


class _Workspace:
    """One thread's buffers."""

    def __init__(self, database: Database, longest: int, target: int) -> None:
        n_items = len(database.counts)
        most_rows = most_holders(database)
        most_entries = min(most_rows * longest, len(database.items))
        self.base = new_pattern_base(n_items, most_rows + 1, most_entries)
        # Memory that is never touched costs nothing, and a copy into a larger buffer does.
        self.forest = new_forest(4 * n_items + 2 * WORD_BITS, min(4 * most_entries + 64, 500_000))
        reserve_top_level(self.forest)
        self.found = new_families(1 << 16, (1 << 19) + 2 * n_items)
        self.n_found = 0
        self.target = target
        self.archive = new_archive(n_items, longest + 2, self.found, target == kernel.CLOSED)
        self.stack = kernel.Stack(
            prefix=np.empty(longest + 2, np.uint32),
            top=np.zeros(longest + 2, np.int64),
            next=np.zeros(longest + 2, np.int64),
            n_perfect=np.zeros(longest + 2, np.int64),
            perfect=np.empty(longest + 2, np.uint32),
        )

    def enlarge(self, status: int, depth: int) -> None:
        if status == kernel.NEEDS_FAMILIES:
            self.found = _enlarged(self.found)
            if self.target != kernel.FREQUENT:
                self.archive = _enlarged(self.archive, "chain_next", "chain_family", "signature")
        elif status == kernel.NEEDS_HEADERS:
            self.forest = self.forest._replace(headers=_enlarged(self.forest.headers))
        elif status == kernel.NEEDS_NODES:
            used = self.forest.headers.first_node[self.stack.next[depth]] if depth else 0
            nodes = (resized(old[:used], 2 * len(old)) for old in self.forest.nodes)
            self.forest = self.forest._replace(nodes=Nodes(*nodes))
        elif status == kernel.NEEDS_FOCUS:
            self.archive = _enlarged(self.archive, "focus")


def _enlarged(buffers: Any, *names: str) -> Any:
    arrays = {name: getattr(buffers, name) for name in names or buffers._fields}
    return buffers._replace(**{name: resized(old, 3 * len(old)) for name, old in arrays.items()})


@dataclass
class _Harvest:
    """The families that one task found: a range of its workspace's."""

    space: _Workspace
    first: int
    stop: int = 0
    n_itemsets: int = 0
    n_entries: int = 0


class _Run:
    """What the tasks of one search share."""

    def __init__(self, database: Database, goal: kernel.Goal, longest: int, steps: int) -> None:
        self.database, self.goal, self.longest, self.steps = database, goal, longest, steps
        self.spaces: dict[int, _Workspace] = {}
        self.harvests: list[_Harvest] = []

    def mine(self, roots: Array) -> _Harvest:
        thread = threading.get_ident()
        if thread not in self.spaces:
            self.spaces[thread] = _Workspace(self.database, self.longest, self.goal.target)
        space = self.spaces[thread]
        harvest = _Harvest(space, space.n_found)
        self.harvests.append(harvest)
        space.stack.next[0] = len(roots)
        status, depth = kernel.PAUSED, 0
        while status != kernel.DONE:
            space.enlarge(status, depth)
            step = kernel.search.sized(6 * self.steps, pauses=True)
            status, depth, space.n_found, n_itemsets, n_entries, steps = step(
                self.database,
                roots,
                self.goal,
                space.stack,
                space.forest,
                space.base,
                space.found,
                space.archive,
                depth,
                space.n_found,
                5_000_000 if kernel.search.loaded else 20_000,
            )
            self.steps += steps
            harvest.n_itemsets += n_itemsets
            harvest.n_entries += n_entries
            if sum(each.n_itemsets for each in self.harvests) > self.goal.limit:
                raise TooMany
            if self.goal.target == kernel.FREQUENT:
                checkpoint()
            else:  # the only task
                checkpoint(_LABEL, 1 - int(space.stack.next[0]) / max(len(roots), 1))
        harvest.stop = space.n_found
        return harvest


def _expanded(harvests: list[_Harvest], order: Array, max_len: int, threads: int) -> Itemsets:
    numbers = np.cumsum([0, *(harvest.n_itemsets for harvest in harvests)]).tolist()
    entries = np.cumsum([0, *(harvest.n_entries for harvest in harvests)]).tolist()
    offsets = np.empty(numbers[-1] + 1, np.int64)
    offsets[0] = 0
    itemsets = Itemsets(offsets, np.empty(entries[-1], np.uint32), np.empty(numbers[-1], np.int64))
    write = expand.sized(entries[-1] + 4 * numbers[-1])

    def write_harvest(k: int) -> None:
        harvest = harvests[k]
        write(
            harvest.space.found,
            harvest.first,
            harvest.stop,
            max_len,
            order,
            np.empty(max_len + 1, np.int64),
            offsets[numbers[k] + 1 :],
            itemsets.counts[numbers[k] :],
            itemsets.codes,
            entries[k],
        )

    threads = threads if entries[-1] > 200_000 else 1
    run_tasks("Listing itemsets", range(len(harvests)), write_harvest, threads)
    return itemsets
