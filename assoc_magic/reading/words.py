"""What a cell's value looks like: a number, a date, a code, a yes or a no."""

import datetime
import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from itertools import pairwise
from typing import Any

_NUMBERED = re.compile(r"(|.{0,40}?\D)(\d{1,18})")
_NUMERAL = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_CODE = re.compile(r"(?=\D*\d)[\w#][\w#./:-]*|\S+@\S+\.\w+|[a-f]{8}")
_DATE = re.compile(
    r"(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|\d\d?[ -][A-Z][a-z]{2,8}[ -]\d{2,4}|[A-Z][a-z]{2,8} \d\d?, \d{4})(?:,?[ T]\d\d?:\d\d.*)?"
    r"|\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?"
)
_TOTAL = re.compile(
    r"(?:grand |sub)?totals?:?|sum|summe|gesamt\w*|总计|合计|合計|итого|\(?\d+ rows?\b.*"
)

# What programs write for a missing value, and what people do. The latter may also be an item.
NULLS = frozenset({"nan", "<na>", "nat", "null", "\\n", "#n/a"})
MISSING = NULLS | {"na", "n/a", "none", "?", "-"}
SHEET_ERRORS = frozenset({"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"})

_YES = (
    "1 1.0 1,0 true t yes y x ✓ ✔ √ ✅ ○ + checked ja wahr oui vrai sí si sì sim verdadero vero "
    "ya tak ano evet igen kyllä да так ναι نعم 是 有 はい 예"
)
_NO = (
    "0 0.0 0,0 false f no n ✗ ✘ × ❌ unchecked nein nee nej nei falsch non faux não falso "
    "tidak nie ne hayır nem ei нет ні όχι لا 否 无 無 いいえ 아니요"
)
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys([*_NO.split(), *MISSING], False)


def is_missing(value: Any) -> bool:
    return isinstance(value, str) and value.casefold() in MISSING


def is_null(value: Any) -> bool:
    return isinstance(value, str) and (value.casefold() in NULLS or value in SHEET_ERRORS)


def is_total(value: Any) -> bool:
    """Whether a row that starts with this sums up the rows above it."""
    return isinstance(value, str) and bool(_TOTAL.fullmatch(value.casefold()))


def flag(value: Any) -> bool | None:
    """Whether a one-hot cell says present or absent, if it says either."""
    return _FLAGS.get(str(value).casefold())


def are_flags(values: Collection[Any]) -> bool:
    """Whether values are yes and no, rather than letters that are items.

    >>> are_flags(["Yes", "no", "?"]), are_flags(["x", "y"])
    (True, False)
    """
    if not 0 < len(values) <= 12 or any(flag(v) is None and not is_null(v) for v in values):
        return False
    letters = {text for v in values if len(text := str(v).casefold()) == 1 and text.isalpha()}
    return len(letters) < 2 or letters in ({"t", "f"}, {"y", "n"}, {"是", "否"})


def shape(value: Any) -> str:
    """One of number, date, code and text. A code is one word with a digit in it.

    >>> [shape(value) for value in ("2.5", "2024-01-31", "SO-17", "tea")]
    ['number', 'date', 'code', 'text']
    """
    if isinstance(value, str):
        if _NUMERAL.fullmatch(value):
            return "number"
        return "date" if _DATE.fullmatch(value) else "code" if _CODE.fullmatch(value) else "text"
    if isinstance(value, datetime.date | datetime.time):
        return "date"
    return "number" if isinstance(value, int | float | Decimal) else "code"


def common_shape(values: Iterable[Any]) -> str | None:
    """The shape of all values that are not missing. Numbers may stand among codes."""
    shapes = set()
    for value in values:
        if not is_missing(value):
            shapes.add(shape(value))
        if "text" in shapes:
            return "text"
    return "code" if len(shapes) > 1 else next(iter(shapes), None)


def numbered(value: Any) -> tuple[str, int] | None:
    """A value's stem and the number at its end.

    >>> numbered("Item 12"), numbered(7), numbered("tea")
    (('item ', 12), ('', 7), None)
    """
    found = _NUMBERED.fullmatch(str(value))
    return found and (found[1].casefold(), int(found[2]))


def common_stem(values: Iterable[Any]) -> str | None:
    """The stem that numbered values share: empty for plain numbers, None if there is none."""
    stem = None
    for parts in map(numbered, values):
        if parts is None or stem not in (None, parts[0]):
            return None
        stem = parts[0]
    return stem


def step_of(values: Collection[Any]) -> int | None:
    """The step between values that go 1, 2, 3 or T100, T200, T300 once they are sorted."""
    if common_stem(values) is None:
        return None
    numbers = sorted({parts[1] for parts in map(numbered, values) if parts})
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return steps.pop() if steps in ({1}, {10}, {100}, {1000}) else None
