"""The itemset lattice, with the empty set at the top and a row for each length."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from string import ascii_uppercase

from ...data.labels import Labels
from ...mining.level_trace import Codes
from ..plots.canvas import ACCENT, INK, LINE, MARK, WASH
from ..plots.lettering import Lettering
from .lattice import Fate, Lattice
from .sheet import FILLED, LINE_HEIGHT, Look, Point, Sheet, box_height, box_width, room

_LOOKS = {
    Fate.FREQUENT: FILLED,
    Fate.INFREQUENT: Look("#d17a0026", MARK, MARK),
    Fate.PRUNED: Look("none", MARK, INK, dashed=True),
    Fate.UNSEEN: Look(WASH, LINE, INK),
}
_ROW_GAP, _COLUMN_GAP, _SWATCH = 30, 4, 18


def draw_lattice(lattice: Lattice, labels: Labels, pixels: float) -> Sheet:
    lettering = Lettering([labels.names[code] for code in lattice.items], width=16)
    measure = partial(box_width, lettering)
    names = {code: lettering.label(labels.names[code]) for code in lattice.items}
    letters = dict(zip(names, ascii_uppercase, strict=False))
    spellings: list[Callable[[Codes], str]] = [
        lambda codes: ",".join(map(names.__getitem__, codes)),
        lambda codes: "\n".join(map(names.__getitem__, codes)),
        lambda codes: (
            f"{letters[codes[0]]} = {names[codes[0]]}"
            if len(codes) == 1
            else "".join(map(letters.__getitem__, codes))
        ),
    ]
    legend_width = sum(_SWATCH + measure(fate.value) + 10 for fate in Fate)
    for spell in spellings:
        texts = [[_label(lattice, codes, spell) for codes in row] for row in lattice.rows]
        widths = [max(map(measure, row)) for row in texts]
        width = max(len(row) * (w + _COLUMN_GAP) for row, w in zip(texts, widths, strict=True))
        if width <= max(room(pixels), legend_width):
            break
    width = max(width, legend_width)
    heights = [max(map(box_height, row)) for row in texts]
    bottom = sum(heights) + _ROW_GAP * (len(heights) - 1)
    sheet = Sheet(width, bottom + 30, lettering)

    tops: dict[Codes, Point] = {}
    bottoms: dict[Codes, Point] = {}
    y = 0.0
    for row, row_texts, wide, height in zip(lattice.rows, texts, widths, heights, strict=True):
        pitch = min(width / len(row), wide + 50)
        for place, (codes, text) in enumerate(zip(row, row_texts, strict=True)):
            x = width / 2 + (place - (len(row) - 1) / 2) * pitch
            look = _LOOKS[lattice.fate(codes)] if codes else Look("none", INK, INK)
            sheet.box((x, y + height / 2), wide, height, look, text)
            tops[codes], bottoms[codes] = (x, y), (x, y + height)
        y += height + _ROW_GAP
    for frequent, colour in ((False, "#80808045"), (True, ACCENT)):
        edges = [
            (bottoms[subset], tops[codes])
            for codes in tops
            if codes and (lattice.fate(codes) is Fate.FREQUENT) == frequent
            for subset in combinations(codes, len(codes) - 1)
        ]
        sheet.lines(edges, colour, 0.7)

    x, y = (width - legend_width) / 2, bottom + 20
    for fate, look in _LOOKS.items():
        sheet.box((x + _SWATCH / 2, y), _SWATCH, LINE_HEIGHT, look)
        sheet.text((x + _SWATCH + 4, y), fate.value, align="left")
        x += _SWATCH + measure(fate.value) + 10
    return sheet


def _label(lattice: Lattice, codes: Codes, spell: Callable[[Codes], str]) -> str:
    count = lattice.candidates.get(codes)
    return (spell(codes) or "{ }") + ("" if count is None else f"\n({count:,})")
