"""What separates the cells of a line."""

import re
from collections import Counter

from ...errors import AssocError
from ..load.text import WIDE_COMMA, Text, cutter, with_one_wide_comma
from ..request import Request, Way
from ..table import SAMPLE_ROWS
from ..words import shape
from .facts import MOSTLY, OFTEN

MARKS = ("\t", ";", "；", "|", ",", WIDE_COMMA)  # the likeliest to part columns first
JOINERS = (" + ", " / ", " & ", " and ", " -> ", " - ")
SEP_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*"')
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_BESIDE_A_MARK = re.compile(r"(?<=[,;|])\t+(?=\S)")


def sep_option(sep: str) -> str:
    return next((name for name, mark in SEP_NAMES.items() if mark == sep), sep)


def sample_lines(text: Text) -> list[str]:
    """The first lines, with a word in place of whatever is quoted."""
    head = _QUOTED.sub("q", text.head) if '"' in text.head else text.head
    head = _BESIDE_A_MARK.sub("", head) if "\t" in head else head
    head = with_one_wide_comma(head)
    return list(filter(str.strip, head.split("\n")))[:SAMPLE_ROWS]


def is_regular(lines: list[str], mark: str) -> bool:
    """Whether a mark occurs equally often on every line, as between columns, but for titles."""
    counts = [line.count(mark) for line in lines]
    usual, times = Counter(counts).most_common(1)[0]
    body = counts[min(4, max(0, len(counts) - 2) // 2) :]
    return usual > 0 and (times >= 0.9 * len(counts) or set(body) == {usual})


def separator(lines: list[str], request: Request) -> str:
    whole = "\n".join(lines)
    marks = [mark for mark in MARKS if mark in whole]
    if len(marks) > 1 and "," in marks and _are_decimal_commas(lines, marks):
        marks.remove(",")
    if not marks:
        return next((j for j in JOINERS if j in whole and _joins(lines, j)), " ")
    sep = marks[0] if len(marks) == 1 else _outer_mark(lines, marks, request)
    if _are_spaced_too(lines, sep):
        raise _several([sep, " "], request)
    return sep


def _joins(lines: list[str], joiner: str) -> bool:
    """Whether it is on most lines, and is no cell, nor a dash or an arrow after an id."""
    counts = [line.count(joiner) for line in lines]
    is_a_cell = any(joiner.strip() in line.split()[-1:] for line in lines)
    is_after_ids = "-" in joiner and set(counts) == {1}
    return counts.count(0) <= len(lines) / 2 and not is_after_ids and not is_a_cell


def _are_decimal_commas(lines: list[str], marks: list[str]) -> bool:
    if "," in _DECIMAL_COMMA.sub("", "\n".join(lines)):
        return False
    follows_ids = all(re.match(r"\d+,", line) for line in lines) and is_regular(lines, ",")
    return not follows_ids or is_regular(lines, marks[0])


def _outer_mark(lines: list[str], marks: list[str], request: Request) -> str:
    """Of several marks, the one between the cells. The others are then inside some of them."""
    regular = [mark for mark in marks if len(lines) > 1 and is_regular(lines, mark)]
    if regular:
        regular = [mark for mark in regular if mark in lines[0]] or regular
        leading = min(regular, key=lambda mark: len(lines[-1].split(mark)[0]))
        return leading if shape(lines[-1].split(leading)[0]) != "text" else regular[0]
    reach = {mark: sum(mark in line for line in lines) for mark in marks}
    major, *minors = sorted(marks, key=lambda mark: -reach[mark])
    cells = {cell.strip() for line in lines for cell in line.split(major)}
    rivals = [m for m in minors if reach[m] > reach[major] / 2 or _lists_items(cells, m)]
    if {major, *rivals} == {",", WIDE_COMMA}:
        return WIDE_COMMA
    if rivals:
        raise _several([major, *rivals], request)
    return major


def _lists_items(cells: set[str], mark: str) -> bool:
    """Whether a cell holds, on both sides of a mark, what other cells hold alone."""
    split = ([p.strip() for p in cell.split(mark) if p.strip()] for cell in cells if mark in cell)
    return any(len(pieces) > 1 and cells.issuperset(pieces) for pieces in split)


def _are_spaced_too(lines: list[str], sep: str) -> bool:
    """Whether the lines that lack a separator have spaces in its place."""
    cut = cutter(sep)
    spaced = [line.split() for line in lines if " " in line.strip() and not cut.search(line)]
    if len(spaced) <= OFTEN * len(lines):
        return False
    if len(spaced) > MOSTLY * len(lines) and sum(map(len, spaced)) > 3 * len(spaced):
        return True
    cells = {cell.strip() for line in lines if cut.search(line) for cell in cut.split(line)}
    listing = [w for w in spaced if cells.issuperset(w) and " ".join(w) not in cells]
    return len(listing) > len(spaced) / 2


def _several(marks: list[str], request: Request) -> AssocError:
    ways: list[Way] = [("", {"sep": sep_option(mark)}) for mark in marks]
    return request.ambiguous(
        "The lines hold more than one separator, and each basket needs a line of its own.", *ways
    )
