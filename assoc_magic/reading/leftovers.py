"""Items that show that a split went wrong: half a list, or a name with something stuck to it."""

import re

from ..errors import AssocError
from .request import Request
from .rows import Rows, filled

MOST_TYPED_LINES = 1000
_PREFIXED = re.compile(r"(\S.*?[\s-])(\w.*)")
_COUNTED = re.compile(r"(.*?\w)(\s*[:(]\s*[x×]?\d+\)?|\s+[x×]?\d+)")
_AND = re.compile(r"(?:^| )and ")


def refuse_cut_lists(rows: Rows) -> None:
    if "[" not in rows.text and "{" not in rows.text:
        return
    for code, value in enumerate(rows.values):
        opened = any(value.count(a) > value.count(b) for a, b in ("[]", "{}"))
        if opened and "\x1b" not in value and rows.counts[code]:
            raise AssocError(
                f"On {rows.place_of(code)}, {value[:40]!r} opens a bracket: put every basket "
                "in brackets, or none. If it is part of an item, quote it or give --sep."
            )


def check_line_ends(rows: Rows, request: Request) -> None:
    """Lines such as "Ann tea, jam", "tea, jam (x3)" and "tea, rye and jam"."""
    if not 2 < len(rows) <= MOST_TYPED_LINES or (" " not in rows.text and "-" not in rows.text):
        return
    lines = list(filter(None, map(filled, rows.head(40))))
    later = {cell for line in lines for cell in line[1:]}
    earlier = {cell for line in lines for cell in line[:-1]}
    _refuse_prefixes([line[0] for line in lines], later)
    lasts = [line[-1] for line in lines]
    counts = list(filter(None, map(_COUNTED.fullmatch, lasts)))
    counted = len(counts) == len(lines) and not any(map(_COUNTED.fullmatch, earlier))
    if counted and not earlier.isdisjoint(found[1] for found in counts):
        raise glued("ends", counts[0][2].strip())
    joined = [
        last for last in lasts if not earlier.isdisjoint(_AND.split(last)) and last not in earlier
    ]
    if joined:
        request.note(f"{joined[0][:60]!r} is one item. If it is more, put a comma for the 'and'.")


def _refuse_prefixes(firsts: list[str], items: set[str]) -> None:
    """Refuse first cells that all open differently, but mostly end in something that recurs."""
    openings = {found[1] for found in map(_PREFIXED.fullmatch, firsts) if found}
    if len(openings) < len(firsts) or not items.isdisjoint(firsts):
        return
    tails = [_without_words(first, items) for first in firsts]
    again = sum(tail in items or tails.count(tail) > 1 for tail in tails)
    if again > max(len(tails) / 2, 2) and not items.isdisjoint(tails):
        first = next(k for k, tail in enumerate(tails) if tail in items)
        raise glued("starts", firsts[first].removesuffix(tails[first]).strip())


def _without_words(text: str, items: set[str]) -> str:
    """The end of a text that is an item, or else its last word."""
    while text not in items and (found := _PREFIXED.fullmatch(text)):
        text = found[2]
    return text


def glued(where: str, example: str) -> AssocError:
    fix = {
        "starts": "names the basket, put a colon after it",
        "ends": "counts the basket, give it a column of its own and name that with --weight",
    }
    return AssocError(
        f"Each line {where} with something like {example!r}. If it {fix[where]}. If it is part "
        'of an item, give --sep, such as --sep ",".'
    )
