"""The data that a magic is given: a cell's body, a variable or a file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from ..options import ReadOptions
from ..options.line import Origin, Word

if TYPE_CHECKING:
    from ..data.baskets import Baskets


@dataclass(frozen=True)
class Data:
    value: Any
    origin: Origin
    is_typed: bool = False  # the value is the text of the data, not a path to it

    @classmethod
    def of(
        cls, origin: Origin, cell: str | None, loose: list[Word], variables: Mapping[str, Any]
    ) -> Self:
        if cell is not None:
            return cls(cell, origin, is_typed=True)
        named = loose[0].source(variables)
        is_typed = isinstance(named.data, str) and "\n" in named.data
        return cls(named.data, replace(origin, source=named.name), is_typed)

    def baskets(self, given: Mapping[str, Any]) -> "Baskets":
        """``given`` holds the line's own options. Baskets that are read ignore ``%config``'s."""
        from ..data.baskets import Baskets
        from ..sources import parse_from, read_from

        if isinstance(self.value, Baskets) and not given.keys() & ReadOptions.table():
            origin = replace(self.origin, options=self.value.origin.options, is_read=True)
            return replace(self.value, origin=origin)
        return (parse_from if self.is_typed else read_from)(self.value, self.origin)
