"""How options are spelt and quoted on a magic line, in both directions.

A backslash is an ordinary character, so Windows paths arrive intact. A quote opens only at the
start of a value, so ``Jerry's`` needs none. Inside quotes, a doubled quote stands for itself.
What a line cannot hold, such as a line break, is written ``e"Order\\nID"``, with JSON's escapes.
"""

import csv
import io
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from ..errors import AssocError, nearest
from . import OPTIONS, Option, ReadOptions
from .convert import Source, several, source
from .exact import exact_number, spell

# Each spelling with its option and, for a switch, the value that it sets.
FLAGS: dict[str, tuple[Option, bool]] = {
    **{flag: (o, True) for o in OPTIONS.values() for flag in (o.flag, *o.aliases)},
    **{o.off_flag: (o, False) for o in OPTIONS.values() if o.off_flag},
}

_WORD = re.compile(
    r"""\s*(?:(?P<flag>--?[A-Za-z][\w-]*)=)?"""
    r"""(?:e(?P<escaped>"(?:[^"\\]|\\(?:["\\/bfnrt]|u[0-9A-Fa-f]{4}))*")"""
    r"""|"(?P<double>(?:[^"]|"")*)"|'(?P<single>(?:[^']|'')*)'|(?P<bare>[^\s"']\S*))(?=\s|$)"""
)
_REFERENCE = re.compile(r"\$(?P<dollar>[^\W\d]\w*)|\$?\{(?P<braced>[^\W\d]\w*)\}")
_FLAG = re.compile(r"--?[A-Za-z].*")
_JOINED = re.compile(r"(-[sc])([\d.].*)")
# These would end the line or, like a no-break space, change when it is copied from a page.
_UNTYPABLE = re.compile(r"[\x00-\x1f\x7f-\xa0\u2028\u2029]")
_PLAIN = re.compile(r"[\w./][\w./%:+=*,-]*(?<!,)")


@dataclass(frozen=True)
class Word:
    text: str
    quoted: bool = False
    after: tuple[str, str] | None = None  # for a loose word: the flag and value that it follows

    @property
    def is_flag(self) -> bool:
        return not self.quoted and bool(_FLAG.fullmatch(self.text))

    @property
    def variable(self) -> str | None:
        """The name in a whole, unquoted ``$name`` or ``{name}``."""
        match = None if self.quoted else _REFERENCE.fullmatch(self.text)
        return match and (match["dollar"] or match["braced"])

    def value(self, variables: Mapping[str, Any]) -> Any:
        if self.variable is None:
            return self.text
        if self.variable not in variables:
            raise AssocError(
                f"{self.text} names no variable: define {self.variable} first, "
                f'or write "{self.text}" in quotes if it is text.'
            )
        return variables[self.variable]

    def source(self, variables: Mapping[str, Any]) -> Source:
        """A variable's data, with or without its ``$``, or else a path."""
        name = self.variable or self.text
        is_variable = not self.quoted and name in variables
        return Source(variables[name] if is_variable else self.value(variables), name)


def split(line: str) -> list[Word]:
    """The words of a line, up to any ``# comment``."""
    words = []
    rest = line.strip()
    while rest and not re.match(r"#(\s|$)", rest):
        match = _WORD.match(rest)
        if match is None or re.match(r"""--?[\w-]+=["']""", match["bare"] or ""):
            raise AssocError(
                f"The quote in {rest[:40]} is not closed: end the value with the same quote, "
                "then a space."
            )
        if match["flag"]:
            words.append(Word(match["flag"]))
        if match["bare"]:
            words.append(Word(match["bare"]))
        elif match["escaped"]:
            words.append(Word(json.loads(match["escaped"], strict=False), quoted=True))
        else:
            mark, text = (
                ("'", match["single"]) if match["double"] is None else ('"', match["double"])
            )
            words.append(Word(text.replace(mark * 2, mark), quoted=True))
        rest = rest[match.end() :].lstrip()
    return words


def parse_words(
    words: list[Word], variables: Mapping[str, Any]
) -> tuple[list[Word], dict[str, Any]]:
    """The words that belong to no flag, and the unchecked value of each option given."""
    loose: list[Word] = []
    given: dict[str, Any] = {}
    pending = words[::-1]
    after = None
    while pending:
        word = pending.pop()
        if not word.quoted and (joined := _JOINED.fullmatch(word.text)):
            word = Word(joined[1])
            pending.append(Word(joined[2]))
        if not word.is_flag:
            loose.append(replace(word, after=after))
            continue
        (option, value), after = _look_up(word.text), None
        if value and _takes(option, pending[-1] if pending else None):
            taken = _pop_list(pending) if option.is_list else pending.pop()
            value = taken.source(variables) if option.convert is source else taken.value(variables)
            after = word.text, taken.text
        elif value and option.metavar and not option.value_optional:
            dashed = ", in quotes if it starts with a dash" * bool(pending and option.repeats)
            raise AssocError(
                f"{word.text} needs a value: write {word.text} {option.metavar}{dashed}."
            )
        _store(given, option, value)
    return loose, given


def _pop_list(pending: list[Word]) -> Word:
    """The next word, with those that commas join to it: ``K, E, O`` is one value."""
    word = pending.pop()
    while pending and not pending[-1].is_flag:
        if not {word.text[-1:], pending[-1].text[:1]} & {",", "，"}:
            break
        word = Word(f"{word.text} {pending.pop().text}", quoted=True)
    return word


def _store(given: dict[str, Any], option: Option, value: Any) -> None:
    if option.repeats:
        value = given.get(option.name, ()) + several(value)
    elif option.name in given and given[option.name] is not value:
        fix = f"write {option.flag} {option.metavar}" if option.is_list else "keep one"
        raise AssocError(f"{option.flag} is given twice, and takes one value: {fix}.")
    given[option.name] = value


def _look_up(flag: str) -> tuple[Option, Any]:
    found = FLAGS.get(flag.replace("_", "-"))
    if found is None:
        raise AssocError(f"There is no flag {flag}.{nearest(flag, FLAGS)} --help lists them all.")
    return found


def _takes(option: Option, following: Word | None) -> bool:
    if not option.metavar or following is None or following.is_flag:
        return False
    return not option.value_optional or bool(
        following.variable or exact_number(following.text) is not None
    )


def quote(value: object) -> str:
    """A value as one word that reads back unchanged.

    >>> print(quote("milk"), quote("$5 off"), quote('12" pizza'))
    milk "$5 off" '12" pizza'
    """
    text = spell(value) if isinstance(value, Fraction) else str(value)
    if _PLAIN.fullmatch(text):
        return text
    if _UNTYPABLE.search(text):
        escaped = json.dumps(text, ensure_ascii=False)
        return "e" + _UNTYPABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped)
    if '"' in text and "'" not in text:
        return f"'{text}'"
    return '"' + text.replace('"', '""') + '"'


def flags(options: Mapping[str, Any]) -> str:
    """Options as they are typed.

    >>> flags({"min_support": 3, "rhs": ["tea cup", "jam"], "header": False})
    '-s 3 --rhs "tea cup" --rhs jam --no-header'
    """
    words = []
    for name, value in options.items():
        option = OPTIONS[name]
        flag = option.aliases[0] if option.aliases else option.flag
        if value is None:
            continue
        if option.off_flag and (value is False or not (value or option.metavar)):
            words.append(option.off_flag)
        elif not option.metavar or (option.value_optional and value is True):
            words.append(flag)
        elif option.is_list and not isinstance(value, str):
            words.append(f"{flag} {quote(_joined(several(value)))}")
        else:
            values = several(option.check(value)) if option.repeats else [value]
            words += [f"{flag} {quote(each)}" for each in values]
    return " ".join(words)


def _joined(values: tuple[Any, ...]) -> str:
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow(values)
    return row.getvalue()


@dataclass(frozen=True)
class Origin:
    """Where baskets came from, in the terms of a magic line."""

    source: str | None = "data"  # a variable or a path; None for a cell body
    options: ReadOptions = field(default_factory=ReadOptions)
    algorithm: str = "fpgrowth"
    is_read: bool = False  # the source names Baskets, so a line needs no reading flags
    others: str = ""  # the flags on the user's line that are not about reading

    def line(self, **options: Any) -> str:
        """The magic line that reads this source, with more options.

        >>> Origin("my data.csv").line(basket="order", item="name")
        '%fpgrowth "my data.csv" --basket order --item name'
        """
        start = (
            ["%%" + self.algorithm]
            if self.source is None
            else ["%" + self.algorithm, quote(self.source)]
        )
        reading = {} if self.is_read else self.options.changed()
        return " ".join([*start, flags(reading | options)]).rstrip()

    def retry(self, **options: Any) -> str:
        """The line to run in place of one that was refused, with all that the user typed."""
        return f"{self.line(**options)} {self.others}".rstrip()
