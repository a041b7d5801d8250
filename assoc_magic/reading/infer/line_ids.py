"""Whether each line starts with an id. An id is no item, and what follows it is one."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from ...data.spec import ReadSpec
from ..load.text import Text, cutter
from ..names import is_id_stem, split_heading
from ..prefixes import PREFIXES
from ..request import EVERY_CELL, Request
from ..table import SAMPLE_ROWS
from ..words import common_stem, numbered, shape, step_of
from .facts import MANY


@dataclass
class _Cut:
    """Lines cut after what may be their ids."""

    ids: list[str]
    marks: set[str]
    leads: list[str]  # each line's first cell, uncut
    rests: list[list[str]]

    @cached_property
    def items(self) -> set[str]:
        return {item for rest in self.rests for item in rest}

    @cached_property
    def later(self) -> set[str]:
        return {item for rest in self.rests for item in rest[1:]}

    @cached_property
    def recurring(self) -> float:
        """The share of the first items that also follow another id, or stand later on a line."""
        pairs = [(id, rest[0]) for id, rest in zip(self.ids, self.rests, strict=True) if rest]
        owners = Counter(item for _, item in set(pairs))
        return sum(item in self.later or owners[item] > 1 for _, item in pairs) / (len(pairs) or 1)

    @property
    def are_distinct(self) -> bool:
        return len(set(self.ids)) == len(self.ids)

    @property
    def is_bare(self) -> bool:
        """Whether only a space follows each id."""
        return self.marks == {""}


def with_prefix(text: Text, spec: ReadSpec, request: Request) -> ReadSpec:
    """The spec with the kind of id that starts each line, and the lines above those, if any."""
    lines, sep = text.lines[:SAMPLE_ROWS], spec.sep or ","
    for name, pattern in PREFIXES.items():
        probes = filter(None, map(pattern.match, (lines[-1], lines[len(lines) // 2], lines[0])))
        if not any(found["mark"] or sep != " " or " " in found["id"] for found in probes):
            continue  # there is none, or it is a cell of its own
        top = _heading_lines(lines, name)
        found = _cut(lines[top:], name, sep)
        if found is None or _are_data(lines[:top], found, sep) or _are_parts_of_cells(found, sep):
            continue
        verdict = _are_numbers_ids(found) if name == "number" else _are_words_ids(found, name)
        if verdict is None and "1" not in map(str, request.named()):
            raise request.ambiguous(
                f"Each line starts with something like {found.ids[0]!r}, which may be an id.",
                *[("", {"layout": "baskets", "drop": "1"})] * (not found.are_distinct),
                ("", {"layout": "baskets", "basket": "1"}),
                ("", EVERY_CELL),
            )
        if verdict is not False:
            return replace(spec, prefix=name, skip=text.head.split("\n").index(lines[top]))
    return spec


def _heading_lines(lines: list[str], name: str) -> int:
    def kind(line: str) -> object:
        found = None if split_heading(line) else PREFIXES[name].match(line)
        return found and (common_stem([found["id"]]) if name == "number" else True)

    usual = kind(lines[len(lines) * 2 // 3]) or kind(lines[-1]) or kind(lines[len(lines) // 2])
    return next((k for k, line in enumerate(lines[:4]) if kind(line) == usual), 0)


def _cut(lines: list[str], name: str, sep: str) -> _Cut | None:
    """None if some lines have no id, unless the others make it plain that those lost theirs."""
    matches = [found for found in map(PREFIXES[name].match, lines) if found]
    is_plain = name == "number" and all(found["mark"] for found in matches)
    if not matches or len(matches) < (0.6 if is_plain else 1) * len(lines):
        return None
    cut = cutter(sep)

    def cells(line: str) -> list[str]:
        return list(filter(None, (cell.strip(' \t"') for cell in cut.split(line))))

    return _Cut(
        [found["id"].strip() for found in matches],
        {found["mark"].strip() for found in matches},
        [cells(found.string)[0] for found in matches],
        [cells(found.string[found.end() :]) for found in matches],
    )


def _are_data(above: list[str], found: _Cut, sep: str) -> bool:
    """Whether the lines above the ids are baskets, or a header of as many columns as they have."""
    widths = set(map(len, found.rests))
    rows = [list(map(str.strip, line.split(sep))) for line in above if not split_heading(line)]
    is_header = sep != " " and any(len(row) > 1 and widths == {len(row)} for row in rows)
    return is_header or any(not found.items.isdisjoint(row) for row in rows)


def _are_parts_of_cells(found: _Cut, sep: str) -> bool:
    """Whether they are cells of their own, parts of items that recur, or as in size: L, age: 3."""
    if found.is_bare and sep == " " and " " not in found.ids[0]:
        return True
    if found.is_bare and all(": " in "".join(rest[:1]) + " " for rest in found.rests):
        return True  # the id runs on to the colon
    if sep == " " and "-" in found.items:
        return True
    later = [item for rest in found.rests for item in rest[1:]]
    marks = [mark for mark in found.marks if mark not in ").]"]
    mark_recurs = sum(any(mark in item for mark in marks) for item in later) > len(later) / 2
    lead_recurs = bool(found.later & set(found.leads) - set(found.ids))
    return mark_recurs or lead_recurs or shape(found.leads[0]) == "date"


def _are_numbers_ids(found: _Cut) -> bool | None:
    """None means that it could be either."""
    stem = common_stem(found.ids)
    if is_id_stem(stem):
        return True
    if stem is None or not found.are_distinct:
        return False if found.is_bare or not found.recurring else None
    if step_of(found.ids) or (len(found.ids) == 1 and not found.is_bare):
        return True if found.recurring or not found.is_bare else None
    if not found.is_bare:
        return True if found.recurring else None
    numbers = [parts[1] for parts in map(numbered, found.ids) if parts]
    is_sorted = numbers == sorted(numbers) and len(numbers) > 2
    return (True if is_sorted or len(numbers) >= MANY else None) if found.recurring else False


def _are_words_ids(found: _Cut, name: str) -> bool | None:
    if (
        name == "time"
        or found.marks == {")"}
        or all(" " in id and is_id_stem(id.split()[0]) for id in found.ids)
    ):
        return True
    if not found.items.isdisjoint(found.ids) and name == "label":
        return False
    stands_later = any(rest[0] in found.later for rest in found.rests if rest)
    if found.are_distinct and stands_later and found.recurring >= 1 / 3:
        return True
    return None if name == "label" and (found.recurring or found.are_distinct) else False
