"""Python lists to coded rows. Text and whole numbers never pass through a dict."""

import operator
from array import array
from collections.abc import Collection, Sequence
from functools import reduce
from io import BytesIO
from typing import Any

import numpy as np

from ..errors import AssocError, glimpse
from ..runtime.jobs import checkpoint
from ..runtime.kernels import Array
from .cleaning import Recoding, clean_labels
from .rows import Rows, batches, offsets_of, renumber, translate
from .tokenizer import Dialect, tokenize

BASKET_TYPES = {list, tuple, set, frozenset}
_JOINED = Dialect(("\0",), quotes="", row_ends=b"\1")
_FEW = 2000  # up to here a dict is as quick


class Lists:
    """What one visit learns of some lists: their types, their lengths and, if all is text, that.

    They lie scattered in memory, and reaching them costs more than all else. So everything is
    asked of one batch at a time, while it is in the processor's cache.
    """

    def __init__(self, lists: Sequence[Any]) -> None:
        self.lists = lists
        self.kinds: set[type] = set()
        self._widths: list[int] = []
        self._text: BytesIO | None = BytesIO()
        for batch in batches(lists, 400):
            checkpoint("Reading")
            self.kinds.update(map(type, batch))
            if self.kinds <= BASKET_TYPES:
                self._widths += map(len, batch)
                self._join(batch)

    def _join(self, batch: Sequence[Any]) -> None:
        try:
            if self._text is not None:
                self._text.write("\1".join([*map("\0".join, batch), ""]).encode())
        except (TypeError, UnicodeEncodeError):  # not all text
            self._text = None

    def rows(self) -> Rows:
        if not self.kinds <= BASKET_TYPES:
            return Lists(list(map(list, self.lists))).rows()
        widths = np.frombuffer(array("Q", self._widths), np.int64)
        offsets = offsets_of(widths)
        text = self._text.getvalue() if self._text and offsets[-1] > _FEW else None
        coded = _code_text(text, widths) if text else None
        values, codes = coded or code_values(reduce(operator.iadd, self.lists, []))
        return Rows(values, offsets, codes)


def rows_of_lists(lists: Sequence[Collection[Any]]) -> Rows:
    """
    >>> rows_of_lists([["tea", " jam"], [], ["jam", None]]).head(3)
    [['tea', 'jam'], [], ['jam', None]]
    """
    return Lists(lists).rows()


def code_values(values: list[Any]) -> Recoding:
    """The distinct labels in a list, and the code of each of its values."""
    return (_code_whole_numbers(values) if len(values) > _FEW else None) or _code_objects(values)


def _code_text(data: bytes, widths: Array) -> Recoding | None:
    if np.count_nonzero(np.frombuffer(data, np.uint8) == 1) != len(widths):
        return None
    rows = tokenize(data, _JOINED)
    # An item may hold one of the joining characters, or be a basket's lone blank, and then the
    # rows do not come back as they went in.
    return (rows.values, rows.codes) if np.array_equal(rows.widths, widths[widths > 0]) else None


def _code_whole_numbers(values: list[Any]) -> Recoding | None:
    if not isinstance(values[0], int | np.integer):
        return None
    try:
        whole = np.frombuffer(array("Q", values), np.uint64)
    except (TypeError, OverflowError):
        return None
    could_be_bool = np.flatnonzero(whole <= 1).tolist()
    if bool in set(map(type, map(values.__getitem__, could_be_bool))):
        return None
    return code_integers(whole)


def code_integers(whole: Array) -> Recoding:
    low, high = (int(whole.min()), int(whole.max())) if len(whole) else (0, 0)
    if high - low < min(4 * len(whole) + 1000, 2**31):
        shifted = np.subtract(whole, low, dtype=whole.dtype if whole.itemsize == 8 else np.int64)
        used, codes = renumber(shifted.astype(np.int32), high - low + 1)
        return [low + step for step in used.tolist()] if low else used.tolist(), codes
    import pandas as pd

    codes, distinct = pd.factorize(whole)
    return distinct.tolist(), codes.astype(np.int32)


def _code_objects(values: list[Any]) -> Recoding:
    # True, 1 and 1.0 are one key in a dict, so a bool's type joins its key.
    typed = not set(map(type, values)).isdisjoint((bool, np.bool_))
    keys = list(zip(map(type, values), values, strict=True)) if typed else values
    code_of: dict[Any, int] = {}
    try:
        for batch in batches(keys, 500_000):
            checkpoint("Reading")
            code_of |= dict.fromkeys(batch, 0)
    except TypeError:
        odd = next((value for value in values if not _is_hashable(value)), None)
        raise AssocError(
            f"{glimpse(odd)} cannot be an item: give a list of baskets, each a flat list of text "
            "or numbers."
        ) from None
    code_of = dict(zip(code_of, range(len(code_of)), strict=True))
    codes = np.empty(len(keys), np.int32)
    for start in range(0, len(keys), 500_000):
        checkpoint("Reading")
        batch = keys[start : start + 500_000]
        codes[start : start + len(batch)] = np.fromiter(map(code_of.__getitem__, batch), np.int32)
    labels, new_codes = clean_labels([key[1] for key in code_of] if typed else list(code_of))
    return labels, translate(codes, new_codes)


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
