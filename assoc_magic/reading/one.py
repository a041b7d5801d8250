"""Reading one basket by a stored spec, in microseconds."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from ..data.labels import Labels
from ..data.spec import ReadSpec
from ..errors import AssocError, glimpse
from .alike import item_key
from .build.cells import BRACKETS, is_present, pieces
from .cleaning import clean_label
from .names import name_key
from .numerals import number
from .words import is_null


class BasketReader:
    """
    >>> reader = BasketReader(ReadSpec("onehot", items=("tea", "jam")), Labels(["tea", "jam"]))
    >>> reader.read([0, 1]), reader.read({"Tea": 2, "jam": 0, "rye": 1})
    (([1], []), ([0], ['rye']))
    """

    def __init__(self, spec: ReadSpec, labels: Labels) -> None:
        self.spec, self.labels = spec, labels

    def read(self, basket: Any) -> tuple[list[int], list[Hashable]]:
        """The codes of the items that the labels know, and the other items."""
        codes: dict[int, None] = {}
        unknown = []
        for value in self._items(basket):
            code = self.labels.code_of.get(value) if isinstance(value, str) else None
            if code is None and (item := _item(value)) is not None:
                code = self.labels.code_of.get(str(item))
                code = (
                    self._spelt.get(item_key(item, self.spec.ignore_case)) if code is None else code
                )
                unknown += [item] * (code is None)
            if code is not None:
                codes[code] = None
        return list(codes), unknown

    @cached_property
    def _spelt(self) -> dict[str, int]:
        names = self.labels.code_of.items()
        return {item_key(name, self.spec.ignore_case): code for name, code in names}

    @cached_property
    def _columns(self) -> dict[str, str]:
        """The columns that give column=value items."""
        return {name_key(name): name for name in self.spec.attributes}

    def _items(self, basket: Any) -> Iterable[Any]:
        if isinstance(basket, Mapping):
            return self._of_row(basket)
        if hasattr(basket, "columns"):
            return self._of_frame(basket)
        if hasattr(basket, "iloc") and self._is_row(basket):
            return self._of_row(dict(basket.items()))
        if hasattr(basket, "_asdict"):
            return self._of_row(basket._asdict())
        if isinstance(basket, str | bytes) or not isinstance(basket, Iterable):
            return self._of_cell(basket)
        return basket if isinstance(basket, set | frozenset) else self._of_sequence(basket)

    def _of_cell(self, cell: Any) -> list[Any]:
        sep = self.spec.item_sep
        is_whole = sep is None or sep == BRACKETS or str(cell) in self.labels.code_of
        return [cell] if is_whole else pieces(cell, str(sep))

    def _of_sequence(self, basket: Any) -> list[Any]:
        basket = basket.toarray() if hasattr(basket, "toarray") else basket
        if isinstance(basket, np.ndarray) and basket.shape[:-1] == (1,):
            basket = basket[0]
        values = basket.tolist() if hasattr(basket, "tolist") else list(basket)
        if self._is_positional(values):
            return self._of_row(dict(zip(self.spec.items, values, strict=True)))
        if self.spec.layout == "onehot" and not self.spec.items and self._is_matrix_row(values):
            return [position for position, amount in enumerate(values) if amount > 0]
        return values

    def _is_matrix_row(self, values: list[Any]) -> bool:
        """Whether numbers are one for each column, and not some columns' numbers."""
        is_wide = len(values) >= len(self.labels) and _are_amounts(values)
        return is_wide and (set(values) <= {0, 1} or len(set(values)) < len(values))

    def _is_row(self, series: Any) -> bool:
        """Whether a pandas series is indexed by items or columns, and is no list of items."""
        return series.dtype == bool or any(isinstance(name, str) for name in series.index[:1])

    def _is_positional(self, values: list[Any]) -> bool:
        """Whether values are a cell for each of the spec's columns, in their order."""
        if self.spec.layout == "onehot" and values and _are_amounts(values) and self.spec.items:
            are_known = all(str(clean_label(value)) in self.labels.code_of for value in values)
            if len(values) != len(self.spec.items) and not are_known:
                raise AssocError(
                    f"A one-hot row needs {len(self.spec.items):,} values, not {len(values):,}: "
                    "give one for each column, or the items' names."
                )
            is_row = set(values) <= {0, 1} or len(set(values)) < len(values) or not are_known
            return len(values) == len(self.spec.items) and is_row
        is_table = self.spec.layout == "table" and len(values) == len(self.spec.items)
        return is_table and not any("=" in str(value) for value in values)

    def _of_frame(self, frame: Any) -> list[Any]:
        rows = (
            frame.to_dict("records")
            if hasattr(frame, "iloc")
            else frame.to_dicts()
            if hasattr(frame, "to_dicts")
            else frame.to_pylist()
        )
        keys = {tuple(row.get(name) for name in self.spec.key) for row in rows}
        if len(keys) > 1 or (len(rows) > 1 and self.spec.layout != "long"):
            raise AssocError("This frame holds several baskets: give one, or use recommend_many.")
        return [item for row in rows for item in self._of_row(row)]

    def _of_row(self, row: Mapping[Any, Any]) -> list[Any]:
        """The items of a table's row, of an order line, or of {item: quantity}."""
        spec = self.spec
        named = {name_key(name): value for name, value in row.items()} if spec.items else {}
        cells = [(self._columns[key], named[key]) for key in self._columns if key in named]
        found = [self._attribute(column, value) for column, value in cells]
        if spec.layout == "table" and cells:
            return found
        if spec.layout in ("long", "baskets") and spec.items and name_key(spec.items[0]) in named:
            amount = number(named.get(name_key(spec.quantity))) if spec.quantity else None
            is_returned = amount is not None and amount <= 0
            return [] if is_returned else [*self._items(named[name_key(spec.items[0])]), *found]
        unread = {*spec.key, spec.id, spec.weight, *spec.drop}
        return [name for name, v in row.items() if str(name) not in unread and _is_bought(name, v)]

    def _attribute(self, column: str, cell: Any) -> str | None:
        value, ranges = clean_label(cell), self.spec.cuts.get(column)
        if value is None or is_null(value):
            return None
        if ranges is None or (amount := number(value)) is None:
            return f"{column}={value}"
        return (
            None
            if amount != amount
            else f"{column}={ranges.names[bisect_left(ranges.limits, amount)]}"
        )


def _item(value: Any) -> Hashable | None:
    if isinstance(value, list | set | dict | np.ndarray):
        raise AssocError(
            f"{glimpse(value)} cannot be an item: give one basket, or use recommend_many."
        )
    return clean_label(value)


def _are_amounts(values: list[Any]) -> bool:
    return all(isinstance(value, Real | np.bool_) for value in values)


def _is_bought(name: Any, cell: Any) -> bool:
    value = clean_label(cell)
    if value is None or (said := is_present(value)) is not None:
        return value is not None and bool(said)
    raise AssocError(f"{glimpse(name)} has {glimpse(cell)}, which is no yes, no or quantity.")
