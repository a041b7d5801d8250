"""The order in which an explanation takes the items."""

import csv
from collections.abc import Iterable
from typing import Any

from ...data.labels import Labels
from ...errors import AssocError


def named_codes(order: Any, labels: Labels) -> list[int]:
    """The items that ``--order`` names: a sequence, or text with commas between them."""
    codes: dict[int, None] = {}
    for item in _items(order, labels):
        code = labels.find(item)
        if code is None:
            hint = " Put commas between the items." * (" " in str(item).strip())
            raise AssocError(f"--order: {labels.why_not_found(item)}{hint}")
        if code in codes:
            raise AssocError(f"--order names {str(item)!r} twice: name each item once.")
        codes[code] = None
    return list(codes)


def _items(order: Any, labels: Labels) -> Iterable[Any]:
    if order is None:
        return []
    if isinstance(order, set | frozenset):
        raise AssocError("--order cannot be a set, which has no order: give a list.")
    if not isinstance(order, str):
        return order if isinstance(order, Iterable) else [order]
    if labels.find(order) is not None:
        return [order]
    comma = "," if "," in order else "，"
    rows = csv.reader(order.splitlines(), delimiter=comma, skipinitialspace=True)
    return [name for row in rows for name in row if name.strip()]
