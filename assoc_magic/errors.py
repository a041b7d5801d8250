"""The faults that a user's input can cause, and the wording that their messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class AssocError(ValueError):
    """A fault in the input or the options. The message names the cause and the fix."""


class LimitError(AssocError):
    """A job that would pass a limit. The message names a setting that fits."""


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known names closest to a mistyped one, or nothing.

    >>> nearest("mlk", ["milk", "tea"])
    " Did you mean 'milk'?"
    """
    folded = {candidate.casefold(): candidate for candidate in known}
    wanted = name.casefold()
    close = get_close_matches(wanted, folded, n=3, cutoff=0.7)
    close += sorted((key for key in folded if wanted in key and key not in close), key=len)
    close = close or get_close_matches(wanted, folded, n=3, cutoff=0.55)
    return f" Did you mean {' or '.join(repr(folded[key]) for key in close[:3])}?" if close else ""


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "basket"), counted(9835, "basket")
    ('1 basket', '9,835 baskets')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def glimpse(value: object) -> str:
    """The start of a value's ``repr``, on one line.

    >>> len(glimpse(list(range(99))))
    60
    """
    return " ".join(map(str.strip, repr(value)[:60].splitlines()))
