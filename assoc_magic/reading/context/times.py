"""Dates and times as people save them. Each is taken as the clock showed it, in its own zone.

Arrow cuts each text into its date and its clock. The distinct dates are few, and Python reads them.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time
from numbers import Real
from typing import Any

import numpy as np

from ...errors import AssocError
from ...runtime.kernels import Array
from ..request import Request
from .cells import says_nothing

_CLOCK = (
    r"(?i)^(?P<date>|.*?(?:[\s,]|\dT))(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d))?"
    r"(?:[.,]\d+)?\s*(?:(?P<half>[ap])\.?m\.?)?\s*(?:[a-z]{1,5})?\s*(?:[-+]\d\d:?\d{0,2})?"
    r"(?P<year>\s\d{4})?$"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年]\s?(\d\d?)(?:[-/.月]\s?(\d\d?))?[.月日]?|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)\.?")
_UNIX = re.compile(r"([12]\d{9})(?:\d{3}){0,3}(?:\.\d+)?")  # seconds, or finer, from 2001 to 2065
_NO_DATE = date(1970, 1, 1)
_UNREADABLE = np.datetime64("0001-01-01", "s")


def times(values: Sequence[Any], what: str, request: Request, used: Array | None = None) -> Array:
    """The time in each of a column's distinct values, or NaT where it says that there is none.

    Only ``used`` values must be times, but all help to tell the day from the month.
    """
    found = np.full(len(values), "NaT", "datetime64[s]")
    is_typed = np.fromiter((isinstance(value, date) for value in values), bool, len(values))
    typed, others = (np.flatnonzero(mask).tolist() for mask in (is_typed, ~is_typed))
    found[typed] = np.array([_seconds(values[place]) for place in typed], np.int64)
    if others:
        found[others] = _read([_text(values[place]) for place in others], what, request)
    if len(bad := np.flatnonzero((found == _UNREADABLE) & (True if used is None else used))):
        value = values[bad[0]]
        is_period = isinstance(value, Real) or str(value).isdecimal()
        raise AssocError(
            f"{what} holds {value!r}, which is not a date: write dates like 2024-03-31 14:05."
            + " A column that already numbers the periods goes after --by." * is_period
        )
    return found


def _seconds(when: date) -> int:
    days = when.toordinal() - _NO_DATE.toordinal()
    if isinstance(when, datetime):
        return ((24 * days + when.hour) * 60 + when.minute) * 60 + when.second
    return 86_400 * days


def _text(value: Any) -> str:
    if isinstance(value, time):
        return value.isoformat()
    return "null" if value is None else str(value).strip()


def _read(texts: list[str], what: str, request: Request) -> Array:
    import pyarrow as pa
    import pyarrow.compute as pc

    cells = pa.array(texts, pa.string())
    parts = pc.extract_regex(cells, _CLOCK)

    def part(name: str) -> Any:
        return pc.struct_field(parts, name)

    hour, minute, second = (
        pc.utf8_lpad(part(name).fill_null(""), 1, "0").cast(pa.int64()).to_numpy()
        for name in ("hour", "minute", "second")
    )
    is_am, is_pm = (
        pc.equal(pc.utf8_lower(part("half")), half).fill_null(False).to_numpy(False)
        for half in "ap"
    )
    hour = hour - 12 * (is_am & (hour == 12)) + 12 * (is_pm & (hour < 12))
    before = pc.utf8_rtrim(part("date"), " ,T")
    days = pc.coalesce(pc.binary_join_element_wise(before, part("year"), ""), cells)
    days = days.dictionary_encode()
    found = _dates(days.dictionary.to_pylist(), what, request)[days.indices.to_numpy()]
    fits = (found != _UNREADABLE) & (hour <= 24) & (minute < 60) & (second <= 60)
    return np.where(fits, found + (hour * 60 + minute) * 60 + second, _UNREADABLE)


def _dates(texts: list[str], what: str, request: Request) -> Array:
    year_last = {text: match for text in texts if (match := _YEAR_LAST.fullmatch(text))}
    day_first = _day_first(year_last, what, request)
    found = np.full(len(texts), _UNREADABLE)
    for place, text in enumerate(texts):
        with suppress(ValueError, OverflowError):
            if match := year_last.get(text):
                day, month = (match[1], match[2]) if day_first else (match[2], match[1])
                year = int(match[3]) if len(match[3]) == 4 else _full_year(int(match[3]))
                found[place] = date(year, int(month), int(day))
            else:
                found[place] = _other_date(text)
    return found


def _full_year(year: int) -> int:
    return year + (1900 if year >= 69 else 2000)  # as strptime has it


def _other_date(text: str) -> Any:
    """A date whose day and month cannot be taken for each other."""
    if not text or says_nothing(text) or text in ("NaT", "-"):
        return np.datetime64("NaT", "s") if text else _NO_DATE
    if match := _YEAR_FIRST.fullmatch(text):
        return date(int(match[1]), int(match[2] or match[4]), int(match[3] or match[5] or 1))
    if match := _UNIX.fullmatch(text):
        return np.datetime64(int(match[1]), "s")
    from dateutil.parser import parse, parserinfo  # type: ignore[import-untyped, unused-ignore]

    # Whatever the text leaves out is taken from the default, so two defaults show it up.
    one, other = (
        parse(text, default=datetime(y, y - 2000, 1), ignoretz=True) for y in (2001, 2003)
    )
    if one != other or not any(map(parserinfo().month, re.findall(r"[A-Za-z]+", text))):
        raise ValueError(text)
    return one


def _may_start_with_year(dates: list[re.Match[str]]) -> bool:
    """Whether dates such as 24-01-15 would span fewer years if their years came first."""
    fits = all(len(m[1]) == len(m[3]) == 2 and int(m[2]) <= 12 and int(m[3]) <= 31 for m in dates)
    return fits and len({m[1] for m in dates}) < len({m[3] for m in dates})


def _day_first(dates: dict[str, re.Match[str]], what: str, request: Request) -> bool:
    """Whether dates such as 01/02/2024 start with the day."""
    given = request.options.day_first
    if given is None and _may_start_with_year(list(dates.values())):
        raise AssocError(
            f"{what} holds {next(iter(dates))!r}, which may start with its year: write years with "
            "four digits or, if the year comes last, add --day-first or --no-day-first."
        )
    day, month = (
        next((text for text, m in dates.items() if int(m[one]) > 12 >= int(m[other])), None)
        for one, other in ((1, 2), (2, 1))
    )
    if day and month:
        raise AssocError(
            f"{what} holds {day!r}, with the day first, and {month!r}, with the month first: "
            "write them all one way."
        )
    if day or month:
        if given is not None and given != bool(day):
            raise AssocError(
                f"{what} holds {day or month!r}, with the {'day' if day else 'month'} first: "
                f"leave out --{'no-' * (not given)}day-first."
            )
        return bool(day)
    twofold = [text for text, m in dates.items() if int(m[1]) != int(m[2]) and int(m[1]) <= 12]
    if given is None and twofold:
        raise request.ambiguous(
            f"No date in {what} shows whether {twofold[0]} starts with the day or the month.",
            ("the day comes first", {"day_first": True}),
            ("the month comes first", {"day_first": False}),
        )
    return bool(given)
