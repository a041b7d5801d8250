"""Users' text in a plot: in a font that covers it, as typed, and never as boxes."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from textwrap import wrap
from typing import Any

from ...markup import printable, text_width
from .canvas import FAMILY

# Families with these words in their names come first, in this order.
_PREFERRED = ("Sans CJK SC", "Sans SC", "PingFang", "YaHei", "Sans CJK", "Hei", "Gothic", "Sans")
# Scripts whose letters join or change places. Matplotlib lays them out properly from 3.11.
_SHAPED = range(0x0590, 0x10A0)
_THAI_AND_LAO = range(0x0E00, 0x0F00)


class Lettering:
    """The labels for some names. With a ``width``, longer names wrap or lose their middle.

    A name gets a number, and a line in ``key``, if no font can draw it or if it would look like
    another once shortened.

    >>> Lettering(["wholemeal bread, sliced"], width=14).label("wholemeal bread, sliced")
    'wholemea…liced'
    """

    def __init__(
        self, names: Iterable[str], width: int | None = None, lines: int = 1, first: int = 1
    ) -> None:
        shown = {name: wrapped(printable(name), width, lines) for name in names}
        families, missing = _cover(frozenset("".join(shown.values())) - {"\n"})
        self.font: dict[str, Any] = {
            "fontfamily": list(families),
            "fontweight": "normal",
            "fontstyle": "normal",
            "parse_math": False,
            "usetex": False,
        }
        self.key: list[tuple[str, str]] = []
        self._labels = dict(shown)
        texts = Counter(shown.values())
        numbers = (f"#{k}" for k in count(first) if f"#{k}" not in shown)
        for name, text in shown.items():
            drawable = missing.isdisjoint(text)
            if not drawable or (text != name and texts[text] > 1):
                number = next(numbers)
                self.key.append((number, name))
                self._labels[name] = f"{text} {number}" if drawable else number

    def label(self, name: str) -> str:
        return self._labels[name]

    @property
    def labels(self) -> list[str]:
        return list(self._labels.values())

    def width(self, text: str, size: float) -> float:
        """The width in points of the widest line of some text."""
        return (
            max(_line_width(line, tuple(self.font["fontfamily"])) for line in text.split("\n"))
            * size
        )


@lru_cache(maxsize=4096)
def _line_width(line: str, families: tuple[str, ...]) -> float:
    """In ems."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(family=families, style="normal", weight="normal", size=1)
    return text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]


def wrapped(text: str, width: int | None, lines: int) -> str:
    """Text on at most some lines of a width. The last line loses its middle if it must.

    >>> wrapped("set of 3 cake tins pantry design", 12, 2)
    'set of 3\\ncake ti…sign'
    """
    if width is None or lines == 1 or text_width(text) <= width:
        return shortened(text, width)
    parts = wrap(text, max(width * len(text) // text_width(text), 1))
    last = " ".join(parts[lines - 1 :])
    return "\n".join(filter(None, [*parts[: lines - 1], shortened(last, width)]))


def shortened(text: str, width: int | None) -> str:
    """Text cut to a width in narrow letters. Both ends stay, since either may tell names apart."""
    if width is None or text_width(text) <= width:
        return text

    def fitting(letters: str, room: int) -> str:
        letters = letters[:room]
        while text_width(letters) > room:
            letters = letters[:-1]
        return letters

    tail = (width - 1) * 2 // 5
    return f"{fitting(text, width - 1 - tail).rstrip()}…{fitting(text[::-1], tail)[::-1].lstrip()}"


@lru_cache(maxsize=64)
def _cover(letters: frozenset[str]) -> tuple[tuple[str, ...], frozenset[str]]:
    """Font families that between them draw these letters, and the letters that none does."""
    from matplotlib import __version_info__

    garbled = frozenset(filter(_needs_shaping, letters) if __version_info__ < (3, 11) else ())
    missing = set(letters - garbled)
    families = []
    for family, path in _installed_fonts():
        if drawn := _drawn(path, missing):
            families.append(family)
            missing -= drawn
        if not missing:
            break
    return tuple(dict.fromkeys([FAMILY, *families])), garbled | missing


def _needs_shaping(letter: str) -> bool:
    right_to_left = unicodedata.bidirectional(letter) in ("R", "AL")
    return right_to_left or (ord(letter) in _SHAPED and ord(letter) not in _THAI_AND_LAO)


def _drawn(path: str, letters: set[str]) -> set[str]:
    from matplotlib.font_manager import get_font

    font = get_font(path)
    return {letter for letter in letters if font.get_char_index(ord(letter))}


def _installed_fonts() -> Iterator[tuple[str, str]]:
    """Each family with the file that matplotlib would draw it from, best first."""
    from matplotlib.font_manager import FontProperties, fontManager

    def regular(family: str, weight: Any = "normal") -> tuple[str, str]:
        wanted = FontProperties(family=[family], style="normal", weight=weight, stretch="normal")
        return family, fontManager.findfont(wanted)

    def rank(family: str) -> tuple[int, str]:
        places = (k for k, word in enumerate(_PREFERRED) if word in family)
        return next(places, len(_PREFERRED)), family

    yield regular(FAMILY)
    _register_new_fonts()
    # Each family's most regular weight wins. Asking for one that it lacks would print a warning.
    weights = {
        font.name: weight
        for weight in (300, 500, 400, "normal")
        for font in fontManager.ttflist
        if (font.style, font.weight) == ("normal", weight)
        # These two have a placeholder or a mathematical sign where a letter should be.
        and not font.name.replace(" ", "").lstrip(".").startswith(("LastResort", "cm"))
    }
    yield from (regular(family, weights[family]) for family in sorted(weights, key=rank))


@lru_cache(maxsize=1)
def _register_new_fonts() -> None:
    """Matplotlib lists the system's fonts once and for all, so it misses any installed since."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        try:
            fontManager.addfont(path)
        except (OSError, RuntimeError, ValueError):  # a bitmap or damaged font
            continue
