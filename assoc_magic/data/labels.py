"""Items and their printed names: ordering them, and finding the ones that an option names."""

import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import AssocError, nearest
from ..runtime.kernels import Array

if TYPE_CHECKING:
    import pyarrow as pa


class Labels:
    """The distinct items of some baskets. An item's code is its position here."""

    def __init__(self, items: Sequence[Hashable]) -> None:
        self.items = list(items)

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
    def code_of(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self)), strict=True))

    @cached_property
    def arrow(self) -> "pa.Array":
        """The items as an Arrow array: as they are if all are of one simple type, else as text."""
        import pyarrow as pa

        kinds = set(map(type, self.items))
        if kinds in ({float}, {bool}) or (kinds == {int} and max(map(abs, self.objects)) < 2**63):
            return pa.array(self.items)
        return pa.array(self.items if kinds == {str} else self.names, pa.string())

    def sorted_codes(self, codes: Iterable[int]) -> list[int]:
        """Codes in reading order: whole numbers by value, then the rest alphabetically."""
        names = self.names

        def key(code: int) -> tuple[int, str, str]:
            name = names[code]
            return (len(name) if name.isdecimal() else 1 << 30, name.casefold(), name)

        return sorted(codes, key=key)

    def spell(self, codes: Iterable[int]) -> list[str]:
        """The names of some items, in reading order."""
        return [self.names[code] for code in self.sorted_codes(codes)]

    def find(self, item: object) -> int | None:
        """The code of the item with this printed name, as given or as reading would clean it."""
        name = str(item)
        as_read = unicodedata.normalize("NFC", name.strip())
        if isinstance(item, float | np.floating) and item.is_integer():
            as_read = str(int(item))
        return self.code_of.get(name, self.code_of.get(as_read))

    def code(self, item: object, where: str) -> int:
        """As ``find``, but an unknown item is an error that offers the nearest names."""
        if (code := self.find(item)) is not None:
            return code
        hint = nearest(str(item).strip("*"), self.names) or " Check its spelling against .items."
        raise AssocError(f"{where}: no item is named {str(item)!r}.{hint}")

    def codes_in(self, other: "Labels", ignore_case: bool) -> Array:
        """Each item's code among other labels, or -1."""
        fold = str.casefold if ignore_case else str
        code_of = {fold(name): code for code, name in enumerate(other.names)}
        return np.array([code_of.get(fold(name), -1) for name in self.names], np.int64)

    def select(self, wanted: Iterable[Any], where: str) -> Array:
        """A mask of the items named. ``*`` is a wildcard, unless an item has that exact name."""
        mask = np.zeros(len(self), bool)
        for item in wanted:
            mask[self._matches(item, where)] = True
        return mask

    def _matches(self, item: object, where: str) -> list[int]:
        name = unicodedata.normalize("NFC", str(item))
        if "*" in name and self.find(item) is None:
            pattern = name.replace("[", "[[]").replace("?", "[?]")
            if codes := [k for k, known in enumerate(self.names) if fnmatchcase(known, pattern)]:
                return codes
        return [self.code(item, where)]
