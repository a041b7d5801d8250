"""Ids that stand on lines of their own, as in a table copied from a page, or a list in R."""

import re

from .separators import head_of, plain_line_ends
from .words import common_stem, counts_up, has_stem, is_id_stem, role

_ID_LINE = re.compile(r"(?:\$`?|\[\[)?((?:[^\W\d]{1,12}[ _-]?)?#?\d{1,18})(?:`|\]\]|[:：])?")
_LEADER = re.compile(r"\[\d+\] +|[-*+•] +")  # R's position in a vector, or a bullet
_SAMPLE = 200


def beside_their_ids(data: bytes, first_lines: list[str]) -> bytes:
    """The text with the lines under each id moved up beside it."""
    start = next((k for k, line in enumerate(first_lines[:3]) if not role(line.strip())), 0)
    if len(first_lines) < 4 or not _ID_LINE.fullmatch(first_lines[start].strip()):
        return data
    sample = list(filter(None, map(str.strip, head_of(data).split("\n")[:_SAMPLE])))[start:]
    stem = common_stem([_id(sample[0]) or ""]) or ""
    if (stem and not is_id_stem(stem)) or not _are_stacked(sample, stem):
        return data
    lines = list(map(str.strip, plain_line_ends(data.decode()).split("\n")))
    baskets: dict[int, list[str]] = {}
    parts: list[str] = []  # the headings above the first id go nowhere
    for number, line in enumerate(lines):
        if has_stem(_id(line), stem):
            parts = baskets[number] = []
        elif line:
            parts.append(line)
    return "\n".join(
        f"{_id(line)}: {_joined(baskets[number])}" if number in baskets else ""
        for number, line in enumerate(lines)
    ).encode()


def _id(line: str) -> str | None:
    found = _ID_LINE.fullmatch(line)
    return found and found[1]


def _are_stacked(lines: list[str], stem: str) -> bool:
    """Whether ids count up, with lines between them that hold nothing like an id."""
    is_id = [has_stem(_id(line), stem) for line in lines]
    ids = [_id(line) for line, chosen in zip(lines, is_id, strict=True) if chosen]
    if 2 * len(ids) > len(lines) + 1 or not counts_up(ids):
        return False
    others = [line for line, chosen in zip(lines, is_id, strict=True) if not chosen]
    if not stem and not lines[0].isdecimal():  # its marks show that it is an id
        return True
    return not any(has_stem(word, stem) for word in re.findall(r"\w+", " ".join(others)))


def _joined(lines: list[str]) -> str:
    items = [line[found.end() :] if (found := _LEADER.match(line)) else line for line in lines]
    if lines and lines[0].startswith("[1]"):
        return " ".join(items)
    return ", ".join(item.rstrip(",") for item in items)
