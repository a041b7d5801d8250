"""Cells that each hold a whole basket: real lists, lists in brackets, or separated text."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import AssocError
from ..runtime.kernels import Array
from .columns import Column
from .literal import parse_cells
from .python_values import rows_of_lists
from .request import Request
from .rows import Rows, offsets_of
from .separators import ANY_SEPARATOR, choose_separator, marks_of, split, split_how
from .words import is_item_name

_SAMPLE = 200


def _texts(column: Column) -> list[str]:
    return [value for value in column.values[:_SAMPLE] if isinstance(value, str)]


def is_bracketed(text: str) -> bool:
    return text[:1] + text[-1:] in ("[]", "{}", "()") or text.startswith(("frozenset(", "c("))


def holds_brackets(column: Column) -> bool:
    texts = _texts(column)
    return bool(texts) and all(map(is_bracketed, texts))


def holds_separators(column: Column) -> bool:
    """Whether a good share of a column's distinct cells look like lists of items."""
    if column.load_lists:
        return False
    texts = _texts(column)
    lists = [text for text in texts if ANY_SEPARATOR.search(text)]
    return (len(lists) > len(texts) / 4 and not all(text[:1] == "-" for text in lists)) or (
        bool(lists) and pieces_recur(texts)
    )


def pieces_recur(texts: Sequence[Any]) -> bool:
    """Whether most texts with a separator are made of pieces that other texts hold too."""
    pieces = [{piece.strip() for piece in ANY_SEPARATOR.split(str(text))} - {""} for text in texts]
    counts = Counter(piece for each in pieces for piece in each)
    lists = [each for each in pieces if len(each) > 1]
    shared = [sum(counts[piece] > 1 for piece in each) for each in lists]
    return sum(count >= (2 if len(texts) > 20 else 1) for count in shared) > len(lists) / 2


def note_unsplit(column: Column, request: Request) -> None:
    if pieces_recur(texts := _texts(column)):
        example = next(text for text in texts if ANY_SEPARATOR.search(text))
        request.note(
            f"Each {column.name} cell, such as {example[:60]!r}, is one item. "
            "If the cells are lists, add --layout baskets."
        )


def _words_are_items(texts: list[str], one_item: bool, request: Request) -> bool:
    """Whether spaces separate items. ``one_item`` says that the column's name is singular."""
    lines = [text.split() for text in dict.fromkeys(texts[:_SAMPLE])]
    several = [words for words in lines if len(words) > 1]
    if not several or all(len(w) < 3 or w[-1].isdigit() for words in lines for w in words):
        return True
    counts = Counter(word for words in lines for word in words)
    recur = 2 * sum(any(counts[word] > 1 for word in words) for words in several) >= len(several)
    if recur == one_item:
        raise request.ambiguous(
            f"{' '.join(several[0])[:60]!r} could be one item or several.",
            ("each word is an item", {"sep": "space"}),
            ("names hold spaces", {"sep": "|"}),
        )
    return recur


def column_lists(column: Column, sep: str | None, request: Request) -> tuple[Rows, Array, str]:
    """Each row's items, whether the row holds anything, and how its text was split."""
    if column.load_lists is not None:
        return *column.load_lists(), ""
    distinct, how = split_cells([*column.values, ""], sep, request, is_item_name(column.name))
    codes = column.codes.astype(np.int64)
    return distinct.take(codes % len(distinct)), codes >= 0, how


def split_cells(
    cells: Sequence[Any], sep: str | None, request: Request, one_item: bool = False
) -> tuple[Rows, str]:
    """One row of items for each cell, and how they were split."""
    if not any(isinstance(cell, str) and cell for cell in cells):
        return rows_of_lists([[cell] for cell in cells]), ""
    texts = list(map(str, cells))
    if all(map(is_bracketed, filter(None, texts[:_SAMPLE]))):
        return rows_of_lists(parse_cells(texts, sep)), ""
    joined = "\x1e".join(texts)
    if "\n" in joined:  # a spreadsheet cell with one item on each of its lines
        found = ANY_SEPARATOR.search(joined.replace("\n", ""))
        mark = marks_of(sep)[0] if sep else found[0] if found else "\t"
        joined = joined.replace("\r\n", "\n").replace("\n", mark)
    data = joined.replace("\r", " ").replace("\x1e", "\n").encode()
    if sep is None:
        sep = choose_separator(data, request)
        if sep == "space" and not _words_are_items(texts, one_item, request):
            sep = "tab"
    rows = split(data, sep)
    filled = np.fromiter((bool(text.strip()) for text in texts), bool, len(texts))
    if len(rows) != filled.sum():
        raise AssocError("A quote in a list of items is not closed: close it, or remove it.")
    widths = np.zeros(len(texts), np.int64)
    widths[filled] = rows.widths
    rows = Rows(rows.values, offsets_of(widths), rows.codes)
    return rows, split_how(rows, sep, request)
