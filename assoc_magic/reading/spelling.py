"""Several spellings of one item."""

from collections.abc import Hashable, Sequence

import numpy as np

from ..data.labels import spelling_key
from ..data.summary import Aside
from ..runtime.kernels import Array
from .request import Request


def joined_text(values: Sequence[Hashable]) -> str:
    """The values that are text, each followed by a NUL."""
    try:
        return "\0".join(values) + "\0"  # type: ignore[arg-type]
    except TypeError:
        return "".join(value + "\0" for value in values if isinstance(value, str))


def spelling_groups(values: Sequence[Hashable], ignore_case: bool | None) -> list[list[int]]:
    """The codes of each set of values that spell one item.

    >>> spelling_groups(["Milk", "Aa", "milk", "AA"], None)
    [[0, 2]]
    """
    text = joined_text(values)
    plain = " ".join(text.split()).casefold()
    if plain == text or len(set(every := plain.split("\0"))) == len(every):
        return []
    groups: dict[str, list[int]] = {}
    for code, value in enumerate(values):
        if isinstance(value, str):
            groups.setdefault(spelling_key(value, ignore_case), []).append(code)
    return [codes for codes in groups.values() if len(codes) > 1]


def merge_spellings(values: Sequence[Hashable], counts: Array, request: Request) -> Array:
    """The code that each value takes: that of its commonest spelling."""
    merged = np.arange(len(values), dtype=np.int32)
    changes = []
    for codes in spelling_groups(values, request.options.ignore_case):
        kept = min(codes, key=lambda code: (-counts[code], str(values[code])))
        merged[codes] = kept
        changes += [(values[code], values[kept]) for code in codes if code != kept and counts[code]]
    if changes:
        shown = "; ".join(f"{old!r} as {new!r}" for old, new in changes[:3])
        more = f"; and {len(changes) - 3:,} more" if len(changes) > 3 else ""
        cased = any(str(old).split() != str(new).split() for old, new in changes)
        keep = " --no-ignore-case keeps letter case apart." if cased else ""
        request.note(Aside(f"Merged spellings, counting {shown}{more}.{keep}"))
    return merged
