"""Items as nodes, linked where two are bought together significantly more than by chance."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...analysis.candidates import pair_rules
from ...analysis.families import families
from ...analysis.pairs import Pairs
from ...analysis.run import Analysis
from ...errors import counted
from ...markup import number
from ...runtime.kernels import Array
from .canvas import GROUPS, INK, SLATE
from .chart import Chart
from .lettering import Lettering
from .placement import brick_cells, place
from .probes import Spot, nearest_spot

_LETTERS, _LINES = 15, 3  # of a node's name
_GAP = np.array([16, 13])  # the least room between boxes, in points
_MOST_NODES = 40
_SCALE = 0.86  # of the type
_FULL = 0.68  # the share of the cells that get a node
_FIRST_LINKS, _MOST_LINKS = 3, 5  # of one node
_FIRST_OF_A_GROUP = 5
_KEY_LINE = 1.7  # in ems


@dataclass(frozen=True)
class _Layout:
    pairs: Pairs  # those that fit
    codes: list[int]  # of each node
    links: Array  # each pair's two nodes
    centres: Array  # of each node, as shares of the width and the height


def network(chart: Chart, analysis: Analysis) -> None:
    pairs, rules, pair_of = pair_rules(analysis)
    pairs = pairs.take(np.unique(pair_of))
    chart.ax.set_axis_off()
    chart.title("Items bought together", " ")
    if not len(pairs):
        chart.say("No pair is bought together\nsignificantly more than by chance.")
        return
    chart.settle()
    group_of, names, size = _groups(analysis), analysis.labels.names, _SCALE * chart.size
    is_grouped = any(group is not None for group in group_of)
    width, height = np.multiply(chart.inches, 72)
    room = np.array([width, height - (2 * _KEY_LINE + 0.5) * size * is_grouped])
    layout = _lay_out(pairs, group_of, names, room, size)

    shown, ratios = len(layout.pairs), layout.pairs.ratio
    times = " to ".join(dict.fromkeys([number(ratios.min()), number(ratios.max())]))
    chart.title(
        f"{shown:,} of " * (shown < len(pairs)) + counted(len(pairs), "significant pair"),
        f"Line width: {times} times as often as by chance",
    )
    groups = [group_of[code] for code in layout.codes]
    colours = _colours(groups)
    lettering = chart.letter([names[code] for code in layout.codes], _LETTERS, _LINES)
    for text, group, centre in zip(lettering.labels, groups, layout.centres, strict=True):
        face = colours.get(group, SLATE if colours else GROUPS[0])
        _node(chart, centre, text, face, lettering.font | {"fontsize": size})
    _links(chart, layout.centres[layout.links], ratios)
    chart.ax.set(xlim=(0, 1), ylim=(height / room[1], 0))
    if colours:
        others = {} if colours.keys() >= set(groups) else {"others": SLATE}
        _write_key(chart, {str(group): colour for group, colour in colours.items()} | others)

    def spot(node: int) -> Spot:
        item = np.arange(len(names)) == layout.codes[node]
        held = rules.take(rules.itemsets.members(item)[rules.whole] > 0)
        return Spot(names[layout.codes[node]], held.take(held.top(analysis.labels, analysis.sort)))

    chart.probe = nearest_spot(chart.ax, layout.centres, spot, _boxes(lettering, size))


def _lay_out(
    pairs: Pairs, group_of: Sequence[Hashable], names: list[str], room: Array, size: float
) -> _Layout:
    """The longest name that may be shown sets the size of the cells, and so their number."""
    likely = _nodes(pairs.take(_chosen(pairs, group_of, _MOST_NODES)))[0]
    box = _boxes(Lettering([names[k] for k in likely], _LETTERS, _LINES), size).max(axis=0)
    enough = np.ceil(np.sqrt(len(likely) / _FULL) * np.array([1, 1.15]) + (0.3, 0))
    shape = np.clip(room // (box + _GAP), (1, 2), enough).astype(int)
    cells = brick_cells(*shape)
    pairs = pairs.take(np.isin(pairs.first, likely) & np.isin(pairs.second, likely))
    pairs = pairs.take(_chosen(pairs, group_of, max(int(_FULL * len(cells)), 2)))
    codes, links = _nodes(pairs)
    centres = place(links, cells, np.minimum(box * shape / room, 0.95))
    centres += (shape - centres.min(axis=0) - centres.max(axis=0)) / 2
    return _Layout(pairs, codes, links, centres / shape)


def _groups(analysis: Analysis) -> list[Hashable]:
    """By item code: its category or, if there are none, its family. Either may be None."""
    groups = analysis.baskets.categories
    if groups is None:
        found = families(analysis)
        groups = np.array([*found.names, None], object)[found.of_item]
    return list(groups)


def _chosen(pairs: Pairs, group_of: Sequence[Hashable], n_nodes: int) -> Array:
    """The strongest pairs that fit. At first no item, and no group, may take much of the room."""
    ends = list(zip(pairs.first.tolist(), pairs.second.tolist(), strict=True))
    links: Counter[int] = Counter()
    members: Counter[Hashable] = Counter()
    rows: dict[int, None] = {}
    for is_first in (True, False):
        for row, pair in enumerate(ends):
            new = [code for code in pair if code not in links]
            groups = [group_of[code] for code in new if group_of[code] is not None]
            busiest = max(links[code] for code in pair)
            if is_first:
                fits = busiest < _FIRST_LINKS and all(
                    members[g] < _FIRST_OF_A_GROUP for g in groups
                )
            else:
                fits = bool(new) or (busiest < _MOST_LINKS and len(rows) < 1.4 * n_nodes)
            if fits and row not in rows and len(links) + len(new) <= n_nodes:
                rows[row] = None
                links.update(pair)
                members.update(groups)
    return np.array(sorted(rows))


def _nodes(pairs: Pairs) -> tuple[list[int], Array]:
    """The items of some pairs, and each pair as two places among those."""
    codes, places = np.unique([pairs.first, pairs.second], return_inverse=True)
    return codes.tolist(), places.reshape(2, -1).T


def _boxes(lettering: Lettering, size: float) -> Array:
    """The width and the height of each node, in points."""
    texts = lettering.labels
    inner = [(lettering.width(text, size), 1.2 * size * (text.count("\n") + 1)) for text in texts]
    return np.asarray(np.add(inner, 0.7 * size))


def _colours(groups: list[Hashable]) -> dict[Hashable, str]:
    """Colours for the groups with the most nodes."""
    commonest = Counter(group for group in groups if group is not None).most_common()
    return {group: colour for (group, _), colour in zip(commonest, GROUPS, strict=False)}


def _node(chart: Chart, centre: Array, text: str, face: str, font: dict[str, Any]) -> None:
    box = {"boxstyle": "round,pad=0.35", "facecolor": face, "linewidth": 0}
    style: Any = font | {"ha": "center", "va": "center", "color": "white", "linespacing": 1.15}
    chart.write(text, tuple(centre), bbox=box, in_layout=False, **style)


def _links(chart: Chart, ends: Any, ratios: Array) -> None:
    from matplotlib.collections import LineCollection

    widths = 0.6 + 2.8 * np.log(ratios) / np.log(ratios.max())
    lines = LineCollection(ends, colors=INK, linewidths=widths, linestyles="-", alpha=0.75)
    chart.ax.add_collection(lines, autolim=False)


def _write_key(chart: Chart, colours: dict[str, str]) -> None:
    """The groups' names, in their colours, on two lines at the foot."""
    size, per_line = _SCALE * chart.size, -(-len(colours) // 2)
    pitch = chart.inches[0] * 72 / per_line
    lettering = chart.letter(colours, max(int(pitch / size / 0.68) - 2, 6))
    for k, (name, colour) in enumerate(colours.items()):
        row, column = divmod(k, per_line)
        at: Any = {"xycoords": "axes fraction", "in_layout": False, "fontsize": size}
        foot, rise = (column / per_line, 0), _KEY_LINE * size * (1 - row)
        chart.write("■", foot, (0, rise), color=colour, **at)
        chart.write(lettering.label(name), foot, (1.3 * size, rise), **lettering.font, **at)
