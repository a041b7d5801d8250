"""Items and their printed names: ordering them, and finding the ones that an option names."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from fnmatch import translate
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import AssocError, nearest
from ..runtime.kernels import Array

if TYPE_CHECKING:
    import pyarrow as pa

_NUMBER = re.compile(r"0*(\d+)(?:\.(\d+))?", re.ASCII)
_BRACKETED = re.compile(r" \([^()]*\)$")


def spelling_key(name: str, ignore_case: bool | None = None) -> str:
    """What all spellings of one item share. By default words lose their case, and codes keep it.

    >>> spelling_key("SET  OF 3"), spelling_key("85123A"), spelling_key("Aa", ignore_case=True)
    ('set of 3', '85123A', 'aa')
    """
    words = unicodedata.normalize("NFC", name).split()
    if ignore_case is None:
        ignore_case = any(len(word) > 2 and word.isalpha() for word in words)
    return " ".join(words).casefold() if ignore_case else " ".join(words)


def _by_value(number: re.Match[str]) -> str:
    """A number, spelt so that it sorts by its value."""
    return f"0{len(number[1]):04}{number[1]}{number[2] or ''}\0"


class Labels:
    """The distinct items of some baskets. An item's code is its position here.

    Where items were given names, ``keys`` holds the user's own codes for them.
    """

    def __init__(self, items: Sequence[Hashable], keys: Sequence[Hashable] | None = None) -> None:
        self.items = list(items)
        self.keys = self.items if keys is None else list(keys)

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def names(self) -> list[str]:
        """Each item as it is printed."""
        return list(map(str, self.items))

    @cached_property
    def objects(self) -> Array:
        return np.fromiter(self.items, object, len(self))

    @cached_property
    def key_names(self) -> list[str]:
        return self.names if self.keys is self.items else list(map(str, self.keys))

    @cached_property
    def code_of(self) -> dict[str, int]:
        """By name or by key. A name wins."""
        codes = range(len(self))
        return {n: code for names in self._columns for code, n in zip(codes, names, strict=True)}

    @cached_property
    def arrow(self) -> "pa.Array":
        """The items as an Arrow array: as they are if all are of one simple type, else as text."""
        import pyarrow as pa

        kinds = set(map(type, self.items))
        if kinds in ({float}, {bool}) or (kinds == {int} and max(map(abs, self.objects)) < 2**63):
            return pa.array(self.items)
        return pa.array(self.items if kinds == {str} else self.names, pa.string())

    def sorted_codes(self, codes: Iterable[int]) -> list[int]:
        """Codes in reading order: whole numbers, then the rest alphabetically, I2 before I10."""
        codes = list(codes)
        items: list[Any] = self.items
        # Ids need not be spelt.
        if all(type(item := items[code]) is int and item >= 0 for code in codes):
            return sorted(codes, key=items.__getitem__)
        names = self.names

        def key(code: int) -> tuple[int, str, str]:
            name = names[code]
            if name.isdecimal():
                return len(name), name, name
            return 1 << 30, _NUMBER.sub(_by_value, name.casefold()), name

        return sorted(codes, key=key)

    def spell(self, codes: Iterable[int]) -> list[str]:
        """The names of some items, in reading order."""
        return [self.names[code] for code in self.sorted_codes(codes)]

    def find(self, item: object) -> int | None:
        """The code of the one item with this name or key, if there is just one."""
        codes = self._named(item)
        return codes[0] if len(codes) == 1 else None

    def code(self, item: object, where: str) -> int:
        """As ``find``, but an unknown item is an error that offers the nearest names."""
        if (code := self.find(item)) is not None:
            return code
        raise AssocError(f"{where}: {self.why_not_found(item)}")

    def why_not_found(self, item: object) -> str:
        """That a name is unknown or is shared, with the names that may be meant."""
        if codes := self._named(item):
            names = " or ".join(map(repr, self.spell(codes)[:3]))
            return f"several items are named {str(item)!r}. Did you mean {names}?"
        hint = nearest(str(item).strip("*"), self.names) or " Check its spelling against .items."
        return f"no item is named {str(item)!r}.{hint}"

    def codes_in(self, other: "Labels", ignore_case: bool) -> Array:
        """Each item's code among other labels, or -1. Keys decide, since names vary by file."""
        fold = str.casefold if ignore_case else str
        by_key, by_name = (
            {fold(name): code for code, name in enumerate(names)}
            for names in (other.key_names, other.names)
        )
        # Two items that both have keys can share a name, and still be different.
        named = {} if len(self._columns) == len(other._columns) else by_name
        pairs = zip(map(fold, self.key_names), map(fold, self.names), strict=True)
        return np.array([by_key.get(key, named.get(name, -1)) for key, name in pairs], np.int64)

    def select(self, wanted: Iterable[Any], where: str) -> Array:
        """A mask of the items that some names or patterns match. Each must match one."""
        mask = np.zeros(len(self), bool)
        for item in wanted:
            if not (codes := self.matching(item)):
                raise AssocError(f"{where}: {self.why_not_found(item)}")
            mask[codes] = True
        return mask

    def matching(self, item: object) -> list[int]:
        """The items that an option's value stands for: by name, or else with ``*`` as a wildcard.

        >>> labels = Labels(["DOTCOM POSTAGE", "Tea", "tea", "Jam"])
        >>> [labels.matching(item) for item in ("*dotcom*", "tea", "jam", "t*", "cake")]
        [[0], [2], [3], [1, 2], []]
        """
        return self._named(item) or (self._fitting(str(item)) if "*" in str(item) else [])

    def search(self, text: str) -> list[int]:
        """For a search box: what a pattern matches, or the items whose names hold plain text."""
        return self.matching(text) if "*" in text else self._fitting(f"*{text.strip()}*")

    def _fitting(self, pattern: str) -> list[int]:
        """Patterns ignore letter case, and only ``*`` is special in them."""
        fits = re.compile(
            translate(re.sub(r"[\[?]", r"[\g<0>]", spelling_key(pattern, True)))
        ).match
        return sorted(
            {code for name, codes in self._folded.items() if fits(name) for code in codes}
        )

    def _named(self, item: object) -> list[int]:
        """The item with this name or key, or else those that it is another spelling of."""
        names = [str(item), unicodedata.normalize("NFC", str(item).strip())]
        if isinstance(item, float | np.floating) and item.is_integer():
            names.append(str(int(item)))
        exact = [self.code_of[name] for name in names if name in self.code_of]
        return exact[:1] or self._spellings.get(spelling_key(str(item)), [])

    @property
    def _columns(self) -> list[list[str]]:
        return [self.names] if self.keys is self.items else [self.key_names, self.names]

    @cached_property
    def _spellings(self) -> dict[str, list[int]]:
        return self._grouped(ignore_case=None)

    @cached_property
    def _folded(self) -> dict[str, list[int]]:
        return self._grouped(ignore_case=True)

    def _grouped(self, ignore_case: bool | None) -> dict[str, list[int]]:
        """The items of each spelling. MUG stands for both MUG (1a) and MUG (1b)."""
        columns = self._columns
        if self.keys is not self.items:
            columns.append([_BRACKETED.sub("", name) for name in self.names])
        groups: dict[str, list[int]] = {}
        for code, names in enumerate(zip(*columns, strict=True)):
            for key in {spelling_key(name, ignore_case) for name in names}:
                groups.setdefault(key, []).append(code)
        return groups
