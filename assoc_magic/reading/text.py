"""Text to baskets: a cell body, or a text file once it is UTF-8."""

import re

from ..data.baskets import LocalBaskets
from .grid import read_grid
from .lists import is_bracketed, pieces_recur
from .literal import looks_like_literal, parse_literal
from .objects import read_collection
from .pasted import as_plain_text, unwrap
from .prefixes import read_prefixed
from .request import Request
from .rows import Rows
from .separators import (
    ANY_SEPARATOR,
    canonical,
    choose_separator,
    head_of,
    plain_line_ends,
    split,
    split_how,
)
from .special_formats import is_arff, is_spmf, read_arff, read_spmf
from .words import is_list_name, role

_SET_APART = re.compile(r"[^\n]+\n[,;\t ]*\n[^\n\w]*\w.*\n[^\n\w]*\w")
_TITLE = re.compile(r"\s*[^\n\[\]{}()=,]*[^\d\s][:：][ \t]*(?=\n)")


def read_text(data: bytes, request: Request, suffix: str = "") -> LocalBaskets:
    head = head_of(data)
    if is_arff(head):
        return read_arff(data.decode(), request)
    if is_spmf(head):
        return read_spmf(data, request)
    data = unwrap(data, request)
    head = head_of(data).lstrip() or head_of(data.lstrip())
    title = _TITLE.match(head)
    if looks_like_literal(head[title.end() :] if title else head):
        text = plain_line_ends(data.decode())
        text = text.replace(title[0], "", 1) if title else text
        sep = request.options.sep and canonical(request.options.sep)
        return read_collection(parse_literal(text, sep), request, "lists in brackets")
    data, outer, marked = as_plain_text(data, request)
    tabular = outer or request.named_columns or request.options.layout in ("onehot", "table")
    if not tabular and (baskets := read_prefixed(data, request)) is not None:
        return baskets
    given = request.options.sep and canonical(request.options.sep)
    outer = outer or _column_separator(data, given, request, suffix)
    rows = split(data, outer)
    lines = whole_lines(rows, request)
    if lines is not None and len(lines) < len(data.strip()):  # something came off
        return read_text(lines, request)
    return read_grid(
        rows,
        request,
        lambda baskets: _how(baskets, outer, request),
        marked=marked,
        titled=bool(_SET_APART.match(head)),
        spaced=outer == "space",
        item_sep=given if given != canonical(outer) else None,
    )


def _column_separator(data: bytes, given: str | None, request: Request, suffix: str) -> str:
    head = head_of(data)
    if given:
        # Under a header that another separator splits, --sep is for the items inside a cell.
        top = head.lstrip().partition("\n")[0]
        marks = [mark for mark in "\t;|," if mark in top and canonical(mark) != given]
        named = bool(marks) and any(role(name.strip(' "')) for name in top.split(marks[0]))
        if marks and given in ("|", "space", "chars") and given not in head:
            after_id = re.compile(rf"[A-Za-z]*\d+[{marks[0]}][^{marks[0]}]*")
            named = named or all(map(after_id.fullmatch, filter(None, head.split("\n"))))
        return canonical(marks[0]) if named and (given not in top or given == "chars") else given
    if suffix in (".tsv", ".tab") and "\t" in head:
        return "tab"
    sep = choose_separator(data, request)
    if sep == "space" and is_list_name(head.lstrip().partition("\n")[0].strip()):
        return "tab"  # one named column
    if sep == "space" and suffix in (".csv", ".tsv"):  # one column, or words that are items
        return (
            sep if pieces_recur([",".join(line.split()) for line in {*head.split("\n")}]) else ","
        )
    return sep


def whole_lines(rows: Rows, request: Request) -> bytes | None:
    """The text inside, where each row is one cell that holds a whole line of it."""
    if (
        not len(rows)
        or rows.offsets[1] > 64
        or any(sum(map(bool, row)) > 1 for row in rows.head(3))
    ):
        return None
    texts = rows.values[:200]
    lists = sum(bool(ANY_SEPARATOR.search(text)) for text in texts)
    if not lists or rows.sizes.max() > 1 or (is_list_name(texts[0]) and is_bracketed(texts[-1])):
        return None
    if not pieces_recur(texts) and (request.options.sep or lists < len(texts) / 2):
        return None
    lines = (cell for row in rows.head(len(rows)) for cell in row if cell)
    text = "\n".join(line.replace("\n", ",") for line in lines)
    return text.encode() if '"' not in text or ANY_SEPARATOR.search(_unquoted(text)) else None


def _unquoted(text: str) -> str:
    return re.sub(r'"[^"]*"|\n', "", text)


def _how(rows: Rows, sep: str, request: Request) -> str:
    """How plain baskets were split."""
    joined = rows.text
    if "\n" in joined:
        code = next(code for code, value in enumerate(rows.values) if "\n" in value)
        request.note(f"An item on {rows.place_of(code)} runs over several lines: check its quotes.")
    if len(rows) == 1 and " " in joined:
        request.note("There is one line, so one basket: put each basket on a line of its own.")
    return split_how(rows, sep, request)
