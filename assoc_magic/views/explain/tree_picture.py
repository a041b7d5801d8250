"""An FP-tree beside its header table.

Each node sits on its item's row of the table, and each subtree has columns of its own. So node
links are straight, and no line passes behind a node.
"""

from collections.abc import Callable
from itertools import pairwise
from textwrap import fill

from ...data.labels import Labels
from ...markup import text_width
from ..plots.canvas import INK, LINE, MARK, WASH
from ..plots.lettering import Lettering, shortened
from .outline import Branch, Outline
from .sheet import FILLED, PADDING, PAGE_WIDTH, Look, Point, Ruler, Sheet

Path = tuple[int, ...]

_TOUCHED = Look("#b06400", MARK, "white")
_ROOT = Look(WASH, INK, INK)
_ROW_GAP, _COLUMN_GAP, _TABLE_GAP = 20, 18, 14
_STEM = 4  # an edge comes straight down into its node, so that a flat one cannot graze it


class _Layout:
    """Where each node of an outline goes, given the way to label nodes."""

    def __init__(self, outline: Outline, label: Callable[[int, int], str], ruler: Ruler) -> None:
        self._label = label
        branches = list(outline.root.walk())
        labels = {branch.path: self.text(branch) for branch in branches}
        self.width = {path: ruler.width(text) for path, text in labels.items()}
        self.node_height = max(map(ruler.height, labels.values()))
        self.row = {code: row for row, code in enumerate(outline.header, 1)}
        self.x: dict[Path, float] = {}
        span: dict[Path, float] = {}
        for branch in reversed(branches):
            own = self.width[branch.path] + _COLUMN_GAP
            span[branch.path] = max(own, sum(span[child.path] for child in branch.children))
        start = dict.fromkeys(labels, 0.0)
        for branch in branches:
            self.x[branch.path] = x = start[branch.path] + span[branch.path] / 2
            x -= sum(span[child.path] for child in branch.children) / 2
            for child in branch.children:
                start[child.path] = x
                x += span[child.path]
        self.tree_width = span[()]

    def text(self, branch: Branch) -> str:
        text = self._label(branch.path[-1], branch.count) if branch.path else "root"
        return f"{text}\n+{branch.n_hidden:,} more" if branch.n_hidden else text

    def y(self, row: int) -> float:
        return row * (self.node_height + _ROW_GAP) + self.node_height / 2

    def row_of(self, path: Path) -> int:
        return self.row[path[-1]] if path else 0


def draw_tree(
    outline: Outline, labels: Labels, touched: Path = (), finished: Outline | None = None
) -> Sheet:
    """A tree with the ``touched`` path marked, and its nodes placed as in the ``finished`` one."""
    frame = finished or outline
    lettering = Lettering([labels.names[code] for code in frame.header], width=32)
    ruler = Ruler(lettering)
    names = {code: lettering.label(labels.names[code]) for code in frame.header}
    table = [("item", "count"), *((names[code], f"{n:,}") for code, n in frame.header.items())]
    table_width = sum(max(map(ruler.width, column)) for column in zip(*table, strict=True))
    left = table_width + _TABLE_GAP
    layout = _fitting_layout(frame, names, ruler, PAGE_WIDTH - left)
    height = layout.y(len(names)) + (layout.node_height + _ROW_GAP) / 2
    sheet = Sheet(left + layout.tree_width, height, lettering)

    for row, (name, count) in enumerate(table):
        sheet.text((PADDING, layout.y(row)), name, align="left")
        sheet.text((table_width - PADDING, layout.y(row)), count, align="right")
        below = layout.y(row) + (layout.node_height + _ROW_GAP) / 2
        sheet.lines([[(0, below), (table_width, below)]], LINE if row else INK, 0.7)

    branches = list(outline.root.walk())
    for branch in branches:
        _draw_node(sheet, layout, left, branch, touched)
    links: list[tuple[Point, Point]] = []
    for code, row in layout.row.items():
        boxes = [
            (left + layout.x[b.path], layout.width[b.path] / 2)
            for b in branches
            if b.path[-1:] == (code,)
        ]
        for (x, half), (next_x, next_half) in pairwise([(table_width, 0), *sorted(boxes)]):
            links.append(((x + half, layout.y(row)), (next_x - next_half, layout.y(row))))
    sheet.arrows(links, MARK)
    return sheet


def _fitting_layout(outline: Outline, names: dict[int, str], ruler: Ruler, room: float) -> _Layout:
    """The fullest labels that fit. A node can do without its name, since its row gives that."""
    spellings: list[Callable[[int, int], str]] = [
        lambda code, count: f"{names[code]}:{count}",
        lambda code, count: f"{shortened(names[code], 20)}\n{count:,}",
        lambda code, count: f"{fill(names[code], 11, max_lines=2, placeholder='…')}\n{count:,}",
        lambda code, count: f"{shortened(names[code], 11)}\n{count:,}",
        lambda code, count: f"{count:,}",
    ]
    too_long_for_a_line = max(map(text_width, names.values()), default=0) > 20
    for label in spellings[too_long_for_a_line:]:
        layout = _Layout(outline, label, ruler)
        if layout.tree_width <= room:
            break
    return layout


def _draw_node(sheet: Sheet, layout: _Layout, left: float, branch: Branch, touched: Path) -> None:
    path, half = branch.path, layout.node_height / 2
    x, y = left + layout.x[path], layout.y(layout.row_of(path))
    look = _ROOT if not path else _TOUCHED if touched[: len(path)] == path else FILLED
    sheet.box((x, y), layout.width[path], 2 * half, look, layout.text(branch))
    if not path:
        return
    above = layout.row_of(path[:-1])
    start = (left + layout.x[path[:-1]], layout.y(above) + half)
    sheet.lines([[start, (x, layout.y(above + 1) - half - _STEM), (x, y - half)]], look.edge, 1.3)
