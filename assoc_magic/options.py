"""Every option, once. Python calls, magic lines, ``%config`` and the help all read these tables."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from keyword import iskeyword
from typing import Any, Self

from .errors import AssocError, glimpse, nearest
from .exact import exact_number

ALGORITHMS = {"fpgrowth": "FP-growth", "apriori": "Apriori"}
LAYOUTS = ("baskets", "long", "onehot", "table")
TARGETS = ("frequent", "closed", "maximal", "generators")


class _Expected(Exception):
    """Raised by a converter, with what it wanted instead."""


@dataclass(frozen=True)
class Option:
    """How an option is spelt, checked and described."""

    convert: Callable[[Any], Any]
    help: str
    metavar: str = ""  # empty for a switch
    aliases: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    value_optional: bool = False
    name: str = ""
    default: Any = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def repeats(self) -> bool:
        return self.convert is _several

    def check(self, value: Any) -> Any:
        """The value in its stored form. None stands for the default."""
        if value is None:
            return self.default
        if self.choices and not (isinstance(value, str) and value in self.choices):
            raise AssocError(
                f"{self.flag} must be one of {', '.join(self.choices)}, not {glimpse(value)}."
            )
        try:
            return self.convert(value)
        except _Expected as expected:
            raise AssocError(f"{self.flag} cannot be {glimpse(value)}: give {expected}.") from None


def _support(value: object) -> int | Fraction:
    number = exact_number(value)
    if number is not None and number > 0 and (isinstance(number, int) or number <= 1):
        return number
    raise _Expected("a count of baskets from 1 up (3), or a share of them up to 1 (0.05, 5%, 2/9)")


def _share(value: object) -> Fraction:
    number = exact_number(value)
    if number is not None and 0 <= number <= 1:
        return Fraction(number)
    if number is not None and 1 < number <= 100:
        raise _Expected(f"a share from 0 to 1, or write {float(number):g}%")
    raise _Expected("a share from 0 to 1, such as 0.7, 70% or 2/3")


def _ratio(value: object) -> Fraction:
    number = exact_number(value)
    if number is None or not 0 <= number < 10**300:
        raise _Expected("a number from 0 up, such as 1.5")
    return Fraction(number)


def _level(value: object) -> Fraction | None:
    if _is_switch(value):
        return Fraction(1, 20) if value else None
    number = exact_number(value)
    if number is None or not 0 < number <= 1:
        raise _Expected("a level above 0 and up to 1, such as 0.05")
    return Fraction(number)


def _whole(least: int, most: float = math.inf) -> Callable[[object], int]:
    def convert(value: object) -> int:
        number = exact_number(value)
        if number is None or number.denominator != 1 or not least <= number <= most:
            raise _Expected(
                f"a whole number from {least} " + ("up" if most == math.inf else f"to {most:,}")
            )
        return int(number)

    return convert


def _is_switch(value: object) -> bool:
    return type(value).__name__ == "bool"  # NumPy's too


def _switch(value: object) -> bool:
    if not _is_switch(value) and exact_number(value) not in (0, 1):
        raise _Expected("True or False")
    return bool(value if _is_switch(value) else exact_number(value))


def _text(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise _Expected("some text")
    return value


def _one(value: object) -> object:
    if isinstance(value, list | set | dict):
        raise _Expected("one name")
    return value


def _several(value: object) -> tuple[Any, ...]:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return (value,)
    return tuple(value)


def _variable(value: object) -> str:
    if not isinstance(value, str) or not value.isidentifier() or iskeyword(value):
        raise _Expected("a Python name, such as result")
    return value


def _option(default: Any, *spec: Any, **details: Any) -> Any:
    return field(default=default, metadata={"option": Option(*spec, **details)})


@dataclass(frozen=True)
class Options:
    """A checked, immutable group of options."""

    @classmethod
    def table(cls) -> dict[str, Option]:
        return {
            f.name: replace(f.metadata["option"], name=f.name, default=f.default)
            for f in fields(cls)
        }

    @classmethod
    def among(cls, settings: Mapping[str, Any]) -> Self:
        """This group's options, picked from those of all groups and checked."""
        return cls().updated({f.name: settings[f.name] for f in fields(cls)})

    def updated(self, given: Mapping[str, Any]) -> Self:
        """A copy with these options checked and set."""
        for name in given:
            if name not in self.__dataclass_fields__:
                raise AssocError(self._unknown(name))
        return replace(self, **{name: OPTIONS[name].check(value) for name, value in given.items()})

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = {f.name: getattr(self, f.name) for f in fields(self)}
        return {name: value for name, value in values.items() if value != OPTIONS[name].default}

    def _unknown(self, name: str) -> str:
        if name in ReadOptions.__dataclass_fields__:
            return f"{name} is a reading option: pass it to read(data, {name}=...)."
        if name in MiningOptions.__dataclass_fields__:
            return f"{name} is a mining option: pass it to fpgrowth or apriori."
        return f"There is no option {name!r}.{nearest(name, self.__dataclass_fields__)}"


@dataclass(frozen=True)
class ReadOptions(Options):
    """How a source becomes baskets."""

    layout: str | None = _option(
        None, str, "how the data is laid out, where it is ambiguous", "LAYOUT", choices=LAYOUTS
    )
    sep: str | None = _option(
        None, _text, "what separates items or columns: any text, or tab, space or chars", "SEP"
    )
    header: bool | None = _option(
        None, _switch, "the first row holds column names (--no-header: it is data)"
    )
    basket: tuple[Any, ...] = _option((), _several, "the column that identifies a basket", "COLUMN")
    item: Any = _option(None, _one, "the column that holds the items", "COLUMN")
    quantity: Any = _option(None, _one, "keep only rows where this column is above 0", "COLUMN")
    weight: Any = _option(None, _one, "the column that says how often a basket counts", "COLUMN")
    columns: tuple[Any, ...] = _option((), _several, "read only this column", "COLUMN")
    drop: tuple[Any, ...] = _option((), _several, "leave this column out", "COLUMN")
    bins: int = _option(4, _whole(2, 1000), "ranges to cut a table's numeric column into", "N")
    sheet: Any = _option(None, _one, "the Excel sheet to read", "NAME")
    encoding: str | None = _option(None, _text, "the file's encoding, if not UTF-8", "NAME")
    ignore_case: bool = _option(False, _switch, "merge items that differ only in letter case")


@dataclass(frozen=True)
class MiningOptions(Options):
    """Which itemsets and rules to find."""

    min_support: int | Fraction | None = _option(
        None,
        _support,
        "a count of baskets (3) or a share (0.5, 50%, 2/9); chosen for you if left out",
        "SUPPORT",
        aliases=("-s", "--minSup"),
    )
    min_confidence: Fraction = _option(
        Fraction(1, 2),
        _share,
        "the least confidence of a rule",
        "SHARE",
        aliases=("-c", "--minConfidence"),
    )
    auto_itemsets: int = _option(
        1000, _whole(1), "a chosen support leaves at most this many itemsets of 2+ items", "N"
    )
    min_lift: Fraction | None = _option(None, _ratio, "the least lift of a rule", "LIFT")
    min_len: int = _option(1, _whole(1), "the fewest items in an itemset or a whole rule", "N")
    max_len: int | None = _option(
        None, _whole(1), "the most items in an itemset or a whole rule", "N"
    )
    max_rhs: int | None = _option(None, _whole(1), "the most items on a rule's right side", "N")
    lhs: tuple[Any, ...] = _option(
        (), _several, "the left side holds at least one of these items; * is a wildcard", "ITEM"
    )
    rhs: tuple[Any, ...] = _option((), _several, "the right side holds only these items", "ITEM")
    exclude: tuple[Any, ...] = _option((), _several, "remove this item from every basket", "ITEM")
    target: str = _option("frequent", str, "which itemsets to list", "TARGET", choices=TARGETS)
    non_redundant: bool = _option(
        False, _switch, "drop a rule when one with a smaller left side is as confident"
    )
    significant: Fraction | None = _option(
        None,
        _level,
        "keep rules that pass a corrected Fisher test at this level (0.05 if bare)",
        "LEVEL",
        value_optional=True,
    )
    measures: tuple[str, ...] = _option((), _several, "add this measure, or all", "MEASURE")
    sort: str = _option("lift", _text, "order the rules by this measure, best first", "MEASURE")
    max_itemsets: int = _option(5_000_000, _whole(1), "refuse to find more itemsets", "N")
    max_rules: int = _option(5_000_000, _whole(1), "refuse to make more rules", "N")
    threads: int | None = _option(None, _whole(1), "threads to use; all cores if left out", "N")


@dataclass(frozen=True)
class MagicOptions(Options):
    """What a magic does with its result."""

    panel: bool = _option(False, _switch, "show live sliders")
    explain: bool = _option(False, _switch, "show the algorithm's steps")
    order: Any = _option(None, lambda order: order, "the item order of the FP-tree", "A,B,C")
    show: int | None = _option(
        None, _whole(0), "rows in each table; if left out, 10, or all of up to 30", "N"
    )
    plot: bool = _option(True, _switch, "leave the plots out of the report")
    output: str | None = _option(
        None, _variable, "store the result in this variable", "NAME", aliases=("-o",)
    )


OPTIONS = ReadOptions.table() | MiningOptions.table() | MagicOptions.table()
