"""The frame of a plot whose rows and columns are sides of rules: as many as can be read."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from ...markup import text_width
from .canvas import GRID
from .chart import Chart
from .lettering import Lettering

Side = Sequence[str]  # item names
Choice = Callable[[int, int], tuple[Sequence[Side], Sequence[Side]]]

MOST_ROWS, MOST_COLUMNS = 16, 12
_SLANT = math.radians(35)
_LINE = 1.2  # in ems


def draw_frame(chart: Chart, choose: Choice, row_label: str) -> tuple[int, int]:
    """Name and rule the rows and columns. Return the numbers of each that ``choose`` was given."""
    size = 0.92 * chart.size
    width, height = (inches * 72 / size for inches in chart.inches)
    n_rows, n_columns = MOST_ROWS, MOST_COLUMNS
    while True:
        rows, columns = choose(n_rows, n_columns)
        names = (name for side in (*rows, *columns) for name in side)
        chart.key = ()  # that of an earlier try
        lettering = chart.letter(names, chart.letters(0.33))
        left = [side_label(lettering, side, chart.letters(0.45)) for side in rows]
        pitch = (1.1 * width - _ems(left)) / _room(len(columns), n_columns)
        below = [side_label(lettering, side, int(pitch / 0.65), 5) for side in columns]
        depth = _lines(below) * _LINE
        if slanted := _ems(below) > pitch - 0.5 or _lines(below) > 4:
            below = [side_label(lettering, side, chart.letters(0.3)) for side in columns]
            depth = _ems(below) * math.sin(_SLANT) + _lines(below)
        across = (_lines(below) * _LINE + 0.5) / math.sin(_SLANT) if slanted else 0
        if n_columns > 2 and pitch < max(across, 3.6):
            n_columns -= 1
        elif n_rows > 2 and len(rows) * (_lines(left) * _LINE + 0.45) > 1.08 * height - depth:
            n_rows -= 1
        else:
            break

    font: dict[str, Any] = lettering.font | {"fontsize": size, "linespacing": 1.1}
    chart.bare()
    chart.ax.grid(False)
    chart.ax.spines["bottom"].set_position(("data", len(rows) - 0.5))
    chart.ticks("y", range(len(rows)), left, **font)
    if slanted:
        font |= {"rotation": math.degrees(_SLANT), "rotation_mode": "anchor"}
        font |= {"ha": "right", "va": "center"}
        chart.ax.tick_params("x", pad=4 + 3.5 * _lines(below))
    chart.ticks("x", range(len(columns)), below, **font)
    chart.label(x="right side", y=row_label)
    room = _room(len(rows), n_rows), _room(len(columns), n_columns)
    _rule_lines(chart, len(rows), len(columns), *room)
    return n_rows, n_columns


def side_label(lettering: Lettering, names: Side, width: int, n_lines: int = 3) -> str:
    """Some items on a few lines, with a count of any that do not fit.

    >>> side_label(Lettering("abcdef"), "abcdef", width=5, n_lines=2)
    'a, b,\\nc, d, +2'
    """
    labels = [lettering.label(name) for name in names]
    lines = labels[:1]
    for done, label in enumerate(labels[1:], 1):
        if text_width(f"{lines[-1]}, {label}") <= width:
            lines[-1] += f", {label}"
        elif len(lines) < n_lines:
            lines[-1] += ","
            lines.append(label)
        else:
            lines[-1] += f", +{len(labels) - done}"
            break
    return "\n".join(lines)


def _room(used: int, allowed: int) -> int:
    """The rows or columns to leave room for, so that one rule does not fill the page."""
    return max(used, min(allowed, 5))


def _lines(labels: Sequence[str]) -> int:
    return 1 + max(label.count("\n") for label in labels)


def _ems(labels: Sequence[str]) -> float:
    """About how wide the widest line is. Capitals and digits are wider than other letters."""
    lines = "\n".join(labels).split("\n")
    return max(
        0.54 * text_width(line) + 0.12 * sum(c.isupper() or c.isdigit() for c in line)
        for line in lines
    )


def _rule_lines(chart: Chart, n_rows: int, n_columns: int, tall: int, wide: int) -> None:
    ax = chart.ax
    ruling: Any = {"colors": GRID, "linewidths": 0.7, "linestyles": "-", "zorder": 0.5}
    ax.hlines(range(n_rows), -0.5, n_columns - 0.5, **ruling)
    ax.vlines(range(n_columns), -0.5, n_rows - 0.5, **ruling)
    ax.set(xlim=(-0.5, wide - 0.5), ylim=(tall - 0.5, -0.5))
    ax.xaxis.label.set_x(n_columns / wide / 2)
    ax.yaxis.label.set_y(1 - max(n_rows, 2) / tall / 2)
