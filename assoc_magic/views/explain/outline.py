"""The part of an FP-tree that fits on a page, and its text forms."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush

from ...errors import counted
from ...markup import printable
from ...mining.tree_trace import ROOT, FpTree
from .notation import Notation

# A tree within these sizes is shown whole.
_WHOLE_LEAVES, _WHOLE_ITEMS, _WHOLE_PRINTED_NODES = 30, 30, 400
_BRIEF_NODES = 25  # where the tree is only a sample of the working
# The top of a larger one keeps within these.
_TOP_LEAVES, _TOP_ITEMS = 8, 8


@dataclass(eq=False)
class Branch:
    """A node with the children that are shown."""

    path: tuple[int, ...]  # item codes, from the root
    count: int
    n_children: int  # shown or not
    children: list["Branch"] = field(default_factory=list)

    @property
    def n_hidden(self) -> int:
        return self.n_children - len(self.children)

    def walk(self) -> Iterator["Branch"]:
        """This node and then all below it, depth first."""
        waiting = [self]
        while waiting:
            yield (branch := waiting.pop())
            waiting += reversed(branch.children)


class Outline:
    """A small tree whole, or a large one's heaviest nodes."""

    def __init__(self, tree: FpTree, printed: bool = False, brief: bool = False) -> None:
        self.tree = tree
        n_leaves = int((tree.n_children == 0).sum())
        self.whole = (n_leaves <= _WHOLE_LEAVES and len(tree.header) <= _WHOLE_ITEMS) or (
            printed and tree.n_nodes <= _WHOLE_PRINTED_NODES
        )
        self.whole &= not brief or tree.n_nodes <= _BRIEF_NODES
        self.root = Branch((), int(tree.count[ROOT]), int(tree.n_children[ROOT]))
        self._choose()
        shown = [branch.path[-1] for branch in self.root.walk() if branch.path]
        self.n_nodes = len(shown)
        items = set(shown)
        self.header = {code: n for code, n in tree.header.items() if code in items}

    def _choose(self) -> None:
        tree = self.tree
        waiting: list[tuple[int, int, int, Branch]] = []
        items: set[int] = set()
        n_leaves = 1

        def offer_children(node: int, branch: Branch) -> None:
            for child in tree.children(node).tolist():
                weight = 0 if self.whole else -int(tree.count[child])
                heappush(waiting, (weight, int(tree.first_path[child]), child, branch))

        offer_children(ROOT, self.root)
        while waiting:
            *_, node, parent = heappop(waiting)
            item = int(tree.items[node])
            n_leaves += bool(parent.children)
            items.add(item)
            if not self.whole and (n_leaves > _TOP_LEAVES or len(items) > _TOP_ITEMS):
                break
            branch = Branch((*parent.path, item), int(tree.count[node]), int(tree.n_children[node]))
            parent.children.append(branch)
            offer_children(node, branch)

    def omission(self) -> str:
        """A sentence on what is not shown, or nothing."""
        if self.n_nodes == self.tree.n_nodes:
            return ""
        return (
            f"Only the top of the tree is shown: {self.n_nodes:,} of its "
            f"{counted(self.tree.n_nodes, 'node')}, those with the highest counts, and "
            f"{len(self.header):,} of its {counted(len(self.tree.header), 'item')}. Each “more” "
            "counts a node's children that are left out. A tree's .paths() has every node."
        )

    def indented(self, notation: Notation) -> str:
        lines = []
        waiting = [(self.root, "", "")]
        while waiting:
            branch, lead, indent = waiting.pop()
            lines.append(lead + printable(_label(branch, notation)))
            for place, child in enumerate(reversed(branch.children)):
                fork, below = ("├─ ", "│  ") if place else ("└─ ", "   ")
                waiting.append((child, indent + fork, indent + below))
        return "\n".join(lines)

    def bracketed(self, notation: Notation) -> str:
        """The tree on one line, with each node's children in brackets."""

        def below(branch: Branch) -> str:
            return ", ".join(
                _label(child, notation) + (f" ({below(child)})" if child.children else "")
                for child in branch.children
            )

        return (below(self.root) or "empty") + (", …" if self.root.n_hidden else "")


def _label(branch: Branch, notation: Notation) -> str:
    label = notation.tally(branch.path[-1], branch.count) if branch.path else "root"
    return f"{label} +{branch.n_hidden:,} more" if branch.n_hidden else label
