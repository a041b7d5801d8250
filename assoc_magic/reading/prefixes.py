"""Lines that start with the basket's name: "T100: tea, jam", "1. tea" or "Ann {tea, jam}"."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from ..data.baskets import LocalBaskets
from ..errors import AssocError
from .cleaning import merge_equal
from .leftovers import glued
from .lists import split_cells
from .request import Request
from .rows import group
from .separators import ANY_SEPARATOR, head_of, plain_line_ends
from .words import common_stem, counts_up, is_id_stem, numbered, split_heading

_NUMBERED = r"[(\[]?(?P<id>(?:[^\W\d]{1,12}[ _-]?){0,2}#?\d{1,18})"
_NAME = r"(?P<id>[^\s,;:=|\"\[{(][^,;:=|\t\"\[{(]{0,40}?)"
_ARROW = r"[:：=]|-+>|=>|→|[-–—](?=\s)"
# In the order tried. The last two are doubtful: "2 apples, milk" and "Tea - green, milk" fit too.
_FORMS = {
    "marked": rf"{_NUMBERED}\s*(?:[)\]]\s*[:.]?|\.(?!\d)|、(?<=\d、)|{_ARROW})\s*(?P<rest>.*)",
    "lettered": r"\(?(?P<id>[A-Za-z])[.)]\s+(?P<rest>.*)",
    "bracketed": rf"{_NAME}[\s,;:=|]*(?P<rest>[\[{{(].*[\]}})]),?",
    "named": rf"{_NAME}\s*(?:[:：]|\s=\s|-+>|→)\s*(?P<rest>.*)",
    "spaced": rf"{_NUMBERED}(?:(?:\s*(?:{_ARROW})\s*|\s+)(?P<rest>[^\s,;|].*))?",
    "dashed": rf"{_NAME}\s[-–—]\s+(?P<rest>.*)",
}
_PATTERNS = {form: re.compile(pattern) for form, pattern in _FORMS.items()}
_SIGN_OF_ID = re.compile(r"[\d:：=\[{(→>]|\s[-–—]\s|^.[.)] ")  # every form holds one
_R_INSPECT = re.compile(r"^\[(\d+)\]\s+(\{[^{}]*\})[ \t]*(\S*)", re.MULTILINE)
_BETWEEN = " \t,;|，；"
_INLINE_ID = re.compile(r"(?P<stem>[^\W\d]{1,12} ?|)\d{1,9}(?P<mark> ?[:：=]|[.)] )")
_SAMPLE = 30


class _Line(NamedTuple):
    number: int
    text: str


def read_prefixed(data: bytes, request: Request) -> LocalBaskets | None:
    """The baskets, if each line starts with an id."""
    head = head_of(data)
    if "[1]" in head and _R_INSPECT.search(head):
        found = _R_INSPECT.findall(data.decode())
        cells = [re.sub(r"\s*\n\s*", "", cell).replace("}", ",}") for _, cell, _ in found]
        return _baskets([name or number for number, _, name in found], cells, request)
    if request.options.sep != "chars" and not head.encode().translate(None, b"0123456789 \n"):
        return None
    if not any(map(_SIGN_OF_ID.search, islice(filter(str.strip, head.split("\n", _SAMPLE)), 4))):
        return None
    sample = _lines(head, _SAMPLE)
    headings = next((k for k, line in enumerate(sample) if not _is_heading(line.text)), 0)
    for skipped in range(headings, min(headings + 2, len(sample))):
        body = sample[skipped:]
        for form, pattern in _PATTERNS.items():
            if not pattern.fullmatch(body[0].text) or (skipped > headings and len(body) < 2):
                continue
            matches = [match for line in body if (match := pattern.fullmatch(line.text))]
            doubt = skipped > headings or len(matches) < len(body)
            if len(matches) > len(body) / 2 and _are_ids(form, matches, doubt, headings, request):
                if skipped > headings:
                    request.note(f"Skipped line {sample[headings].number}, as a heading.")
                lines = _lines(plain_line_ends(data.decode()))[skipped:]
                ids, cells = map(list, zip(*_split(lines, form), strict=True))
                return _baskets(ids, cells, request)
    return None


def _lines(text: str, most: int = -1) -> list[_Line]:
    lines = text.split("\n", most)[: None if most < 0 else most]
    stripped = enumerate(map(str.strip, lines), 1)
    return [_Line(number, part) for number, text in stripped if text for part in _parts(text)]


def _parts(line: str) -> list[str]:
    """A line, cut before each further id that it holds.

    >>> _parts("T1: a, b; T2: b"), _parts("A1=x, A2=y")
    (['T1: a, b', 'T2: b'], ['A1=x, A2=y'])
    """
    first = _INLINE_ID.match(line)
    if first is None or line.count(first["mark"]) < 2:
        return [line]
    stem, mark = first["stem"], re.escape(first["mark"])
    found = list(re.finditer(rf"(?<![^{_BETWEEN}]){stem}(\d{{1,9}}){mark}", line))
    counted = counts_up([match[1] for match in found]) and "(" not in line
    if len(found) < 2 or not (is_id_stem(stem.casefold()) if stem else counted):
        return [line]
    starts = [match.start() for match in found]
    parts = [line[start:stop].rstrip(_BETWEEN) for start, stop in pairwise([*starts, None])]
    return parts if stem or all(" " in part for part in parts) else [line]  # not "1:5 2:3"


def _is_heading(text: str) -> bool:
    if text.endswith((":", "：")):
        return numbered(text[:-1]) is None
    return len(text) < 60 and split_heading(text) is not None


def _are_ids(
    form: str, matches: list[re.Match[str]], doubt: bool, headings: int, request: Request
) -> bool:
    ids = [match["id"] for match in matches]
    rests = [match["rest"] or "" for match in matches]
    sep = request.options.sep
    listing = sep == "chars" or any(ANY_SEPARATOR.search(rest.replace("\t", "")) for rest in rests)
    if form in ("spaced", "dashed") and (not listing or any("\t" in rest for rest in rests)):
        return False
    if form == "lettered":
        initials = any(re.search(r"\b[A-Z]\. ", rest) for rest in rests)  # "A. Smith, C. Wu"
        enough = len(ids) > 1 + (matches[0].string[1] == ".")
        return enough and not initials and ascii_lowercase.startswith("".join(ids).lower())
    stem, distinct = common_stem(ids), len(set(ids)) == len(ids)
    counted = len(ids) > 1 and counts_up(ids) and (len(ids) > 2 or ids[0].strip("0") in ("", "1"))
    sure = stem is not None and (is_id_stem(stem) or (counted and not stem) or bool(headings))
    if form == "marked":
        marks = {match.string[match.end("id") : match.start("rest")] for match in matches}
        tight = all(len(mark) == 1 for mark in marks)
        if tight and any(mark in rest for mark in marks for rest in rests):
            return False  # "1:0.5 2:0.1", "12:30:00" and "A1=x, A2=y"
        if marks == {"、"} or (tight and not stem and all(r[:1].isdigit() for r in rests)):
            return counted
        return sure or (stem is not None and (distinct or not doubt))
    if form == "bracketed":
        sure = sure or is_id_stem(common_stem([name.split()[0] for name in ids]) or "")
        return sure or (not doubt and distinct and all(rest[0] != "(" for rest in rests))
    if form == "named":
        again = sum(bool(re.search(r"[:：]|\s=\s|->|→", rest)) for rest in rests)
        spaced = all(re.search(r"\s|：", m.string[m.end("id") : m.start("rest")]) for m in matches)
        if doubt or again > len(rests) / 4 or any(rest[:2] == "//" for rest in rests):
            return False
        repeats = 1 < len(set(ids)) < len(ids)
        return (distinct and (spaced or listing)) or (spaced and not sep and (listing or repeats))
    if form == "spaced":
        if stem and any(re.search(rf"(?i)\b{re.escape(stem)} ?\d", rest) for rest in rests):
            return False
        if sure and (distinct or stem) and (stem or headings or sep in (None, "chars")):
            return True
    if doubt or len(ids) < 3 or not distinct or sep or (form == "spaced" and stem is None):
        return False
    if all("\t" in match.string for match in matches):
        return False  # a table of two columns
    raise glued("starts", ids[0])


def _split(lines: list[_Line], form: str) -> Iterator[tuple[str, str]]:
    for line in lines:
        match = _PATTERNS[form].fullmatch(line.text)
        if match is None and form == "marked":
            match = _PATTERNS["spaced"].fullmatch(line.text)
        if match is None:
            raise AssocError(
                f"The baskets start with an id, but line {line.number:,} does not "
                f"({line.text[:40]!r}): give every line an id and a colon, or none."
            )
        yield match["id"], match["rest"] or ""


def _baskets(ids: list[str], cells: list[str], request: Request) -> LocalBaskets:
    rows, how = split_cells(cells, request.options.sep, request)
    distinct, basket_of_row = merge_equal(list(ids))
    if len(distinct) < len(ids) and request.options.layout is None:
        twice = distinct[int(np.bincount(basket_of_row).argmax())]
        raise request.ambiguous(
            f"More than one line has the id {twice!r}.",
            ("lines with one id make one basket", {"layout": "long"}),
            ("each line is a basket", {"layout": "baskets"}),
        )
    if request.options.layout == "long":
        entry_baskets = np.repeat(basket_of_row, rows.widths)
        rows, ids = group(rows.values, entry_baskets, rows.codes, len(distinct)), distinct
    return request.finish(rows, ", ".join(filter(None, [how, "an id on each line"])), ids)
