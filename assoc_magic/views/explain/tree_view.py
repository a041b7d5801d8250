"""The FP-tree that users hold."""

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

from ...errors import AssocError, counted
from ...markup import printable
from ...mining.tree_trace import FpTree
from .document import PAGE_WIDTH, Block, Document, Drawing
from .notation import Notation
from .outline import Outline

if TYPE_CHECKING:
    from .sheet import Sheet

Path = tuple[Hashable, ...]


class Tree(Document):
    """An FP-tree. It displays as a picture, and prints as an indented tree."""

    def __init__(self, tree: FpTree, notation: Notation, suffix: tuple[int, ...] = ()) -> None:
        self._tree, self._notation, self._suffix = tree, notation, suffix
        self._items = notation.labels.items

    @property
    def header(self) -> dict[Hashable, int]:
        """The header table: each item's count, from the top down."""
        return {self._items[code]: count for code, count in self._tree.header.items()}

    def paths(self) -> dict[Path, int]:
        """Each node's path from the root, with its count."""
        tree = self._tree
        paths: list[Path] = [()]
        for parent, code in zip(tree.parent[1:].tolist(), tree.items[1:].tolist(), strict=True):
            paths.append((*paths[parent], self._items[code]))
        return dict(zip(paths[1:], tree.count[1:].tolist(), strict=True))

    def pattern_base(self, item: Hashable) -> dict[Path, int]:
        """The path above each of an item's nodes, root first, with that node's count.

        A node directly under the root has nothing above it, and is left out.
        """
        base = self._tree.pattern_base(self._code(item))
        return {
            tuple(self._items[code] for code in base[k]): count
            for k, count in enumerate(base.counts.tolist())
            if base.lengths[k]
        }

    def conditional(self, item: Hashable) -> "Tree":
        """The tree of an item's pattern base, without the items that are infrequent there."""
        code = self._code(item)
        return Tree(self._tree.conditional(code), self._notation, (code, *self._suffix))

    def __repr__(self) -> str:
        outline = Outline(self._tree, printed=True)
        return f"{outline.indented(self._notation)}\n{outline.omission()}".rstrip()

    def _blocks(self) -> Iterator[Block]:
        yield tree_drawing(self._tree, self._notation, self._suffix)

    def _code(self, item: Hashable) -> int:
        code = self._notation.labels.code(item, "tree")
        if code not in self._tree.header:
            raise AssocError(
                f"{str(item)!r} is not in this tree, which holds "
                f"{self._notation.names(list(self._tree.header))}. A tree keeps the items that its "
                f"paths hold at least {counted(self._tree.min_count, 'time')} (--min-support)."
            )
        return code


def tree_drawing(
    tree: FpTree,
    notation: Notation,
    suffix: tuple[int, ...] = (),
    brief: bool = False,
    width: float = PAGE_WIDTH,
) -> Drawing:
    """A tree with its header table."""
    outline, printed = Outline(tree, brief=brief), Outline(tree, printed=True, brief=brief)
    title = f"Conditional FP-tree of {notation.set(suffix)}" if suffix else "FP-tree"

    def draw() -> "Sheet":
        from .tree_picture import draw_tree

        return draw_tree(outline, notation.labels, width)

    header = printable(
        f"header table: {notation.tallies(tree.header, max(len(printed.header), 10))}"
    )
    text = f"{header}\n{printed.indented(notation)}"
    alt = f"{title}: {outline.bracketed(notation)}"
    return Drawing(draw, alt, text, outline.omission(), printed.omission())
