"""Telling items that other data does not hold from items that it writes another way."""

from collections.abc import Hashable

import numpy as np

from ..data.baskets import Baskets
from ..errors import AssocError
from ..runtime.kernels import Array
from .request import listed
from .words import flag


def refuse_mismatch(own: Baskets, other: Baskets, wanted: Array, code_there: Array) -> None:
    """Refuse where a count of 0 for a wanted item would only show a difference in form.

    ``code_there`` holds the other baskets' code for each of the own items, or -1.
    """
    absent = [own.labels.names[code] for code in wanted.tolist() if code_there[code] < 0]
    _refuse_lacking_columns(own, other, absent)
    strangers = np.setdiff1d(np.arange(len(other.labels)), code_there).tolist()
    spellings = {_loosely(name): name for name in map(other.labels.names.__getitem__, strangers)}
    for name in absent:
        if (twin := spellings.get(_loosely(name))) is not None:
            cased = twin.casefold() == name.casefold()
            raise AssocError(
                f"The rules hold {name!r}, which the other data writes as {twin!r}: "
                f"{'read either with --ignore-case' if cased else 'write it one way in both'}."
            )
    if (code_there < 0).all():
        raise AssocError(
            f"The other data ({other.describe()}) shares no item with these baskets: "
            "read it with the options that fit it, and pass the Baskets."
        )


def _refuse_lacking_columns(own: Baskets, other: Baskets, absent: list[str]) -> None:
    def holds(names: list[str], title: str) -> bool:
        start = title.casefold() + "="
        return any(name.casefold().startswith(start) for name in names)

    titles = own.spec.attributes
    if lacking := [t for t in titles if holds(absent, t) and not holds(other.labels.names, t)]:
        raise AssocError(
            f"The rules use the column{'s' * (len(lacking) > 1)} {listed(lacking, 8)}, which the "
            "other data lacks or leaves empty: add or rename it there, or leave its rules out "
            f"with refine(exclude={[title + '=*' for title in lacking]!r})."
        )


def _loosely(name: str) -> Hashable:
    """What an item's spellings share.

    >>> _loosely("007") == _loosely("7.0"), _loosely("Paid=yes") == _loosely("paid=1")
    (True, True)
    """
    column, _, value = " ".join(name.casefold().split()).rpartition("=")
    if column and (said := flag(value)) is not None and value.isalnum():
        return column, "1" if said else ""
    whole = value.removesuffix(".0")
    return column, whole.lstrip("0") if whole.isdecimal() else value
