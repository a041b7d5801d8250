"""Several spellings of one item."""

from collections import Counter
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
        texts = () if set(map(type, values)) == {int} else values
        return "".join(value + "\0" for value in texts if isinstance(value, str))


def spelling_groups(values: Sequence[Hashable], ignore_case: bool | None) -> list[list[int]]:
    """The codes of each set of values that spell one item.

    >>> spelling_groups(["Milk", "Aa", "milk", "AA"], None)
    [[0, 2]]
    """
    text = joined_text(values)
    if (plain := " ".join(text.split()).casefold()) == text:
        return []
    rough = plain.split("\0")  # what may be one item: only those need their exact keys
    shared = {key for key, count in Counter(rough).items() if count > 1}
    codes = [code for code, value in enumerate(values) if isinstance(value, str)] if shared else []
    groups: dict[str, list[int]] = {}
    for code, key in zip(codes, rough, strict=False):
        if key in shared or len(rough) != len(codes) + 1:
            groups.setdefault(spelling_key(str(values[code]), ignore_case), []).append(code)
    return [codes for codes in groups.values() if len(codes) > 1]


def merge_spellings(values: Sequence[Hashable], counts: Array, request: Request) -> Array:
    """The code that each value takes: that of its commonest spelling."""
    return merge_groups(
        values, spelling_groups(values, request.options.ignore_case), counts, request
    )


def merge_groups(
    values: Sequence[Hashable], groups: list[list[int]], counts: Array, request: Request
) -> Array:
    merged = np.arange(len(values), dtype=np.int32)
    changes = []
    for codes in groups:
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
