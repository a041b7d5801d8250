"""One read in progress: its options, its notes, its refusals and its last step."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, SupportsInt

from ..data.baskets import Baskets, LocalBaskets, Ranges
from ..errors import AssocError, counted
from ..options import Affects, ReadOptions
from ..options.line import Origin
from ..runtime.kernels import Array
from .cleaning import (
    case_groups,
    case_note,
    joined_text,
    merge_case,
    near_twins,
    refuse_broken_text,
    refuse_lookalikes,
)
from .rows import Rows, translate

# What a reading means, and the options that ask for it.
Way = tuple[str, Mapping[str, Any]]
AS_TABLE: Way = ("each cell is a column=value item", {"layout": "table"})

COLUMN_OPTIONS = ReadOptions.names(Affects.COLUMNS)


@dataclass
class Request:
    origin: Origin
    notes: list[str] = field(default_factory=list)
    like: Baskets | None = None  # earlier baskets, whose ranges a table takes over
    cuts: dict[Any, Ranges | None] = field(default_factory=dict)

    @property
    def options(self) -> ReadOptions:
        return self.origin.options

    @property
    def named_columns(self) -> list[Any]:
        """Every column that an option names."""
        o = self.options
        named = [*o.basket, o.item, o.quantity, o.weight, *o.columns, *o.drop]
        return [name for name in named if name is not None]

    @property
    def wants_columns(self) -> bool:
        return bool(self.named_columns) or self.options.layout not in (None, "baskets")

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def skipped(self, number: SupportsInt, noun: str, why: str) -> None:
        if int(number):
            self.note(f"Skipped {counted(int(number), noun)} {why}.")

    def ambiguous(self, cause: str, *ways: Way) -> AssocError:
        """A refusal that prints the magic line for each reading that makes sense."""
        lines = [f"\n  {self.origin.line(**options)}  # {meaning}" for meaning, options in ways]
        return AssocError(f"{cause} Say how to read it:{''.join(lines)}")

    def empty(self) -> AssocError:
        skipped = "".join(f" {note}" for note in self.notes if note.startswith("Skipped"))
        source = self.origin.source or "The cell"
        return AssocError(
            f"{source} holds no baskets with items: give one basket a line, such as "
            f"bread, milk.{skipped}"
        )

    def finish(
        self, rows: Rows, how: str, ids: Any = None, weights: Array | None = None
    ) -> LocalBaskets:
        """Baskets with one stored row for each row. They take over its arrays."""
        if not len(rows):
            raise self.empty()
        codes = rows.codes
        if self.options.ignore_case and (groups := case_groups(rows.values)):
            used = [[code for code in codes if rows.counts[code]] for codes in groups]
            if groups := [codes for codes in used if len(codes) > 1]:
                codes = translate(codes, merge_case(groups, rows.counts))
                self.note(case_note(rows.values, groups, merged=True))
        baskets = LocalBaskets.from_codes(
            rows.values, rows.offsets, codes, weights, ids=ids, how=how, origin=self.origin
        )
        items = baskets.labels.items
        text = rows.text if len(items) == len(rows.values) else joined_text(items)
        refuse_broken_text(text)
        if text.count("\0") != len(items):  # not all text
            refuse_lookalikes(items)
        if groups := case_groups(items, text):
            self.note(case_note(items, groups, merged=False))
        if twins := near_twins(text):
            pairs = "; ".join(f"{one!r} and {other!r}" for one, other in twins[:3])
            self.note(f"Some items look alike but count apart: {pairs}.")
        baskets.notes, baskets.cuts = self.notes, self.cuts
        return baskets


def origin_name(source: Any) -> str:
    """What stands for a source on a magic line."""
    return os.fsdecode(source) if isinstance(source, str | os.PathLike) else "data"


def listed(values: Iterable[Any], most: int = 5) -> str:
    """A few values for a message.

    >>> listed(["a", 2, "c"], 2)
    "'a', 2 and 1 more"
    """
    every = list(values)
    shown = ", ".join(repr(v if not isinstance(v, str) else v[:60]) for v in every[:most])
    return shown + (f" and {len(every) - most:,} more" if len(every) > most else "")
