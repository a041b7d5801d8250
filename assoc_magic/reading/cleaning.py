"""Raw values to item labels. Each distinct value is cleaned once, however often it occurs."""

import re
import sys
from collections.abc import Hashable, Sequence
from decimal import Decimal
from functools import partial
from typing import Any
from unicodedata import normalize

import numpy as np

from ..errors import AssocError, glimpse
from ..runtime.kernels import Array

# The distinct labels, and the new code of each old value, with -1 for a missing one.
Recoding = tuple[list[Any], Array]

_INVISIBLE = "\0\ufeff\u200b\u2060\u200e\u200f"
_SURROGATE = re.compile("[\ud800-\udfff]")
_GAP = re.compile("  +")
_EDGES = re.compile(rf"^[\s{_INVISIBLE}]+|(?<![\s{_INVISIBLE}])[\s{_INVISIBLE}]+$")


def clean_label(value: Any) -> Hashable | None:
    """Text trimmed and in NFC, a whole float as an integer, and None for anything missing.

    >>> [clean_label(value) for value in (" tea ", 3.0, 2.5, float("nan"), "")]
    ['tea', 3, 2.5, None, None]
    """
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]")
    if isinstance(value, np.floating):
        value = float(str(value))  # float32's 0.1 stays 0.1
    elif isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bytes):
        value = _decoded(value)
    if isinstance(value, str):
        return normalize("NFC", _EDGES.sub("", value)) or None
    if isinstance(value, float | Decimal):
        if value != value:
            return None
        return int(value) if -(2**63) < value < 2**63 and value == int(value) else value
    pandas = sys.modules.get("pandas")
    missing = pandas is not None and (value is pandas.NA or value is pandas.NaT)
    return None if missing else value


def _decoded(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        raise AssocError(
            f"The item {glimpse(value)} is not UTF-8: decode it to text first."
        ) from None


def clean_labels(values: Sequence[Any]) -> Recoding:
    """Clean distinct values, and merge those that become equal.

    >>> clean_labels(["tea", " ", "tea ", 7.0])
    (['tea', 7], array([ 0, -1,  0,  1], dtype=int32))
    """
    kinds = set(map(type, values))
    if kinds == {str}:
        return clean_texts(list(values))
    if kinds <= {int} or kinds == {bool}:
        return list(values), np.arange(len(values), dtype=np.int32)
    return merge_typed(list(map(clean_label, values)))


def merge_typed(labels: list[Any]) -> Recoding:
    """``merge_equal``, which refuses to take True for 1."""
    truths = {label for label in labels if isinstance(label, bool)}
    for label in labels if truths else ():
        if label in truths and not isinstance(label, bool):
            raise AssocError(
                f"The data holds both {bool(label)} and {label}, which Python takes for one "
                "item: convert one of them to text."
            )
    return merge_equal(labels)


def clean_texts(texts: list[str], distinct: bool = True) -> Recoding:
    """``clean_labels`` for text alone, without a Python call for each label."""
    joined = "".join(texts)
    labels: list[Any]
    if any(mark in joined for mark in _INVISIBLE):
        labels = list(map(clean_label, texts))
    else:
        labels = list(map(str.strip, texts))
        if not joined.isascii():
            labels = list(map(partial(normalize, "NFC"), labels))
    if distinct and labels == texts and all(labels):
        return labels, np.arange(len(labels), dtype=np.int32)
    return merge_equal(labels)


def merge_equal(labels: list[Any]) -> Recoding:
    """Give equal labels one code, and None and empty text the code -1."""
    distinct = dict.fromkeys(labels)
    distinct.pop(None, None)
    distinct.pop("", None)
    code_of = dict(zip(distinct, range(len(distinct)), strict=True)) | {None: -1, "": -1}
    return list(distinct), np.fromiter(map(code_of.__getitem__, labels), np.int32, len(labels))


def joined_text(labels: Sequence[Any]) -> str:
    """The labels that are text, each followed by a NUL."""
    try:
        return "\0".join(labels) + "\0"
    except TypeError:
        return "".join(label + "\0" for label in labels if isinstance(label, str))


def refuse_lookalikes(labels: Sequence[Hashable]) -> None:
    """Options name an item by its printed label, so no two items may print alike."""
    if len(set(map(type, labels))) < 2:
        return
    printed: dict[str, Hashable] = {}
    for label in labels:
        if (other := printed.setdefault(str(label), label)) is not label:
            raise AssocError(
                f"The data holds both {other!r} and {label!r}, which print alike: "
                "convert the items to one type, such as text."
            )


def refuse_broken_text(text: str) -> None:
    """No file or page can hold a lone surrogate. ``text`` is the items' ``joined_text``."""
    if not text.isascii() and (found := _SURROGATE.search(text)):
        item = text.split("\0")[text.count("\0", 0, found.start())]
        raise AssocError(
            f"The item {glimpse(item)} has a broken character: decode the data with its real "
            "encoding."
        )


def case_groups(labels: Sequence[Hashable], text: str | None = None) -> list[list[int]]:
    """The codes of each set of labels that differ only in letter case.

    ``text`` is their ``joined_text``, if that is at hand.
    """
    text = text or joined_text(labels)
    if (folded := text.casefold()) == text or len(set(every := folded.split("\0"))) == len(every):
        return []
    groups: dict[str, list[int]] = {}
    for code, label in enumerate(labels):
        if isinstance(label, str):
            groups.setdefault(label.casefold(), []).append(code)
    return [codes for codes in groups.values() if len(codes) > 1]


def near_twins(text: str) -> list[tuple[str, str]]:
    """Labels in a ``joined_text`` that differ only by a full stop, spaces or full-width letters.

    >>> near_twins(joined_text(["tea.", "jam", "tea"]))
    [('tea.', 'tea')]
    """
    if text.isascii() and ("." not in text or ".\0" not in text) and not _has_gap(text):
        return []
    plain = _GAP.sub(" ", normalize("NFKC", text)).replace(".\0", "\0").replace("。\0", "\0")
    labels, plain_labels = text.split("\0"), plain.split("\0")
    known = set(labels) - {""}
    pairs = zip(labels, plain_labels, strict=True)
    return [(label, twin) for label, twin in pairs if label != twin and twin in known]


def _has_gap(text: str) -> bool:
    return " " in text and "  " in text


def merge_case(groups: list[list[int]], counts: Array) -> Array:
    """The code that each label takes under ``ignore_case``: that of its commonest spelling."""
    merged = np.arange(len(counts), dtype=np.int32)
    for codes in groups:
        merged[codes] = codes[int(np.argmax(counts[codes]))]
    return merged


def case_note(labels: Sequence[Hashable], groups: list[list[int]], merged: bool) -> str:
    named = "; ".join(" and ".join(repr(labels[code]) for code in codes) for codes in groups[:5])
    if len(groups) > 5:
        named += f"; and {len(groups) - 5:,} more"
    if merged:
        return f"Merged items that differ only in letter case: {named}."
    return f"Some items differ only in letter case: {named}. --ignore-case merges them."
