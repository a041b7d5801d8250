"""An FP-tree beside its header table.

Each node sits on its item's row of the table, and each subtree has columns of its own. So node
links are straight, and no line passes behind a node.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise, product

from ...data.labels import Labels
from ...markup import text_width
from ..plots.canvas import MARK
from ..plots.lettering import Lettering, wrapped
from .outline import Branch, Outline
from .sheet import FILLED, NEUTRAL, PADDING, Look, Point, Sheet, box_height, box_width, room

Path = tuple[int, ...]

_TOUCHED = Look("#b06400", MARK, "white")
_HEADING = Look("#39424c", NEUTRAL.edge, NEUTRAL.ink)
_ROW_GAP, _TABLE_GAP = 16, 10
_WIDE_GAP, _NARROW_GAP = 18, 7  # between columns
_STEM = 4  # an edge comes straight down into its node, so that a flat one cannot graze it


class _Layout:
    """Where each node of an outline goes, given the way to label nodes."""

    def __init__(
        self, outline: Outline, label: Callable[[int, int], str], lettering: Lettering, gap: float
    ) -> None:
        self._label = label
        branches = list(outline.root.walk())
        labels = {branch.path: self.text(branch) for branch in branches}
        self.width = {path: box_width(lettering, text) for path, text in labels.items()}
        self.node_height = max(map(box_height, labels.values()))
        self.row = {code: row for row, code in enumerate(outline.header, 1)}
        self.x: dict[Path, float] = {}
        span: dict[Path, float] = {}
        for branch in reversed(branches):
            own = self.width[branch.path] + gap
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
    outline: Outline,
    labels: Labels,
    pixels: float,
    touched: Path = (),
    finished: Outline | None = None,
) -> Sheet:
    """A tree with the ``touched`` path marked, and its nodes placed as in the ``finished`` one."""
    frame = finished or outline
    lettering = Lettering([labels.names[code] for code in frame.header], int(pixels / 24))
    names = {code: lettering.label(labels.names[code]) for code in frame.header}
    table = [("item", "count"), *((names[code], f"{n:,}") for code, n in frame.header.items())]
    measure = partial(box_width, lettering)
    table_width = sum(max(map(measure, column)) for column in zip(*table, strict=True))
    left = table_width + _TABLE_GAP
    layout = _fitting_layout(frame, names, lettering, room(pixels) - left)
    sheet = Sheet(
        left + layout.tree_width, layout.y(len(names)) + layout.node_height / 2, lettering
    )

    for row, (name, count) in enumerate(table):
        y = layout.y(row)
        sheet.box((table_width / 2, y), table_width, box_height(name), NEUTRAL if row else _HEADING)
        sheet.text((PADDING, y), name, NEUTRAL.ink, "left")
        sheet.text((table_width - PADDING, y), count, NEUTRAL.ink, "right")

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


def _fitting_layout(
    outline: Outline, names: dict[int, str], lettering: Lettering, width: float
) -> _Layout:
    """The fullest labels that fit. A node can do without its name, since its row gives that."""

    def stacked(short: dict[int, str]) -> Callable[[int, int], str]:
        return lambda code, count: f"{short[code]}\n{count:,}"

    spellings: list[Callable[[int, int], str]] = []
    if max(map(text_width, names.values()), default=0) <= 20:
        spellings.append(lambda code, count: f"{names[code]}:{count}")
    most_lines = 2 if outline.whole else 1  # else a node also says what is hidden below it
    for letters, lines in ((20, 1), (16, most_lines), (11, most_lines)):
        short = {code: wrapped(name, letters, lines) for code, name in names.items()}
        if len(set(short.values())) == len(short):  # else two items would look alike
            spellings.append(stacked(short))
    spellings.append(lambda code, count: f"{count:,}")
    for label, gap in product(spellings, (_WIDE_GAP, _NARROW_GAP)):
        layout = _Layout(outline, label, lettering, gap)
        if layout.tree_width <= width:
            break
    return layout


def _draw_node(sheet: Sheet, layout: _Layout, left: float, branch: Branch, touched: Path) -> None:
    path, half = branch.path, layout.node_height / 2
    x, y = left + layout.x[path], layout.y(layout.row_of(path))
    look = NEUTRAL if not path else _TOUCHED if touched[: len(path)] == path else FILLED
    sheet.box((x, y), layout.width[path], 2 * half, look, layout.text(branch))
    if not path:
        return
    above = layout.row_of(path[:-1])
    start = (left + layout.x[path[:-1]], layout.y(above) + half)
    sheet.lines([[start, (x, layout.y(above + 1) - half - _STEM), (x, y - half)]], look.edge, 1.3)
