"""One thread's buffers for the search, and how they grow."""

import numpy as np

from ...runtime.kernels import WORD_BITS, resized
from ..database import Database, most_holders
from . import growth
from .archive import Archive, lacks_focus, new_archive, with_room
from .packed import reserve_top_level
from .tree import Headers, Nodes, new_forest, new_pattern_base

# Memory that is never touched costs nothing, and a copy into a larger buffer does.
FIRST_FAMILIES, FIRST_NODES, FIRST_HEADERS_PER_ITEM = 1 << 14, 500_000, 4


class Workspace:
    def __init__(self, database: Database, longest: int, target: int) -> None:
        n_items, most_rows = len(database.counts), most_holders(database)
        most_entries = min(most_rows * longest, len(database.rows.codes))
        self.target = target
        self.base = new_pattern_base(n_items, most_rows + 1, most_entries)
        self.forest = new_forest(
            FIRST_HEADERS_PER_ITEM * n_items + WORD_BITS + 1,
            min(4 * most_entries + 64, FIRST_NODES),
        )
        reserve_top_level(self.forest)
        self.known = new_archive(n_items, longest + 2)  # what earlier tasks found
        self.own = new_archive(n_items, longest + 2)
        self.stack = growth.Stack(
            prefix=np.empty(longest + 2, np.uint32),
            top=np.zeros(longest + 2, np.int64),
            next=np.zeros(longest + 2, np.int64),
            n_perfect=np.zeros(longest + 2, np.int64),
            perfect=np.empty(longest + 2, np.uint32),
        )
        self.enlarge(growth.NEEDS_FAMILIES, 0)

    def enlarge(self, status: int, depth: int) -> None:
        """Give the search what it stopped for."""
        forest = self.forest
        if status == growth.NEEDS_FAMILIES:
            n_entries = 8 * FIRST_FAMILIES + len(self.base.tally)
            self.own = with_room(self.own, self.target, FIRST_FAMILIES, n_entries)
        elif status == growth.NEEDS_HEADERS:
            headers = (resized(old, 2 * len(old)) for old in forest.headers)
            self.forest = forest._replace(headers=Headers(*headers))
        elif status == growth.NEEDS_NODES:
            used = forest.headers.first_node[self.stack.next[depth]] if depth else 0
            nodes = (resized(old[:used], 2 * len(old)) for old in forest.nodes)
            self.forest = forest._replace(nodes=Nodes(*nodes))
        elif status == growth.NEEDS_FOCUS:
            self.known, self.own = (_with_wider_focus(a, depth) for a in (self.known, self.own))


def _with_wider_focus(archive: Archive, depth: int) -> Archive:
    if not lacks_focus(archive, depth):
        return archive
    focus, size = archive.focus, int(archive.families.size[0])
    used = int(focus.end[depth])
    wider = resized(focus.families[:used], 2 * used + 4 * size + FIRST_FAMILIES)
    return archive._replace(focus=focus._replace(families=wider))
