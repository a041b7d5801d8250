"""The checks that keep ids, counts, dates and tables from being mined as baskets."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .request import AS_TABLE, Request, Way, listed
from .rows import Row, Rows, filled
from .words import are_codes, common_stem, counts_up, has_stem, is_date, is_id_stem, is_number

SAMPLE_ROWS = 40


class Headerless:
    def __init__(self, rows: Rows, head: list[Row], request: Request, first: int) -> None:
        self.rows, self.request, self.first = rows, request, first
        self.head = [filled(row) if None in row else row for row in head]
        self.firsts = [row[0] for row in head]
        self.rest = set[Any]().union(*(row[1:] for row in head)) - {None}
        self.width = len(head[0]) if len(set(map(len, self.head))) == 1 else 0
        self.may_refuse = request.options.layout is None

    def items_and_ids(self) -> tuple[Rows, list[Any] | None]:
        rows = self.rows
        if len(self.head) < 2 or not self.rest:
            return rows, None
        self._refuse_dates()
        if self._first_counts_items():
            self.request.note("Left out the first column, which counts the items in each row.")
            return rows.without_cells([0]), None
        if None not in self.firsts and self._first_is_id():
            codes = rows.column(0)
            if codes.min() >= 0 and np.bincount(codes).max() == 1:
                return rows.without_cells([0]), [rows.values[code] for code in codes.tolist()]
            self._refuse("The first column holds ids, and some of them repeat.", *self._by_key())
        if self.width:
            self._refuse_tables()
        self._refuse_ids_at_the_end()
        return rows, None

    def _refuse(self, cause: str, *ways: Way) -> None:
        if self.may_refuse:
            every = [*ways, ("every cell is an item", {"layout": "baskets"})]
            raise self.request.ambiguous(cause, *((m, {"header": False, **o}) for m, o in every))

    def _by_key(self) -> list[Way]:
        key = {"basket": self.first}
        if self.width:
            words = [k for k, cell in enumerate(self.head[0]) if k and not is_number(cell)]
            words = [k for k in words if not is_date(self.head[0][k])]
            if len(words) == 1 or self.width < 4:
                item = self.first + (words or [self.width - 1])[-1]
                return [("one row for each item of a basket", key | {"item": item})]
        return [("rows with one id make one basket", key | {"layout": "baskets"})]

    def _without(self, positions: list[int]) -> Way:
        dropped = [self.first + position for position in positions]
        return "the other cells are items", {"layout": "baskets", "drop": dropped}

    def _columns_of(self, kind: Callable[[Any], bool], most: int | None = None) -> list[int]:
        return [
            position
            for position in range(len(self.head[0][:most]))
            if all(len(row) > position and kind(row[position]) for row in self.head)
        ]

    def _refuse_dates(self) -> None:
        dates = self._columns_of(is_date, 8)
        if dates and not all(map(is_date, self.rest | {self.head[0][0]})):
            ids = [0] if dates[0] and is_number(self.firsts[0]) else []
            ways = self._by_key() if len(set(self.firsts)) < len(self.firsts) else []
            cause = f"Column {self.first + dates[0]} holds dates or times."
            self._refuse(cause, *ways, self._without(ids + dates))

    def _first_counts_items(self) -> bool:
        if self.width or not all(str(row[0]) == str(len(row) - 1) for row in self.head):
            return False
        return len(self.head) > 7 or not any(map(is_number, self.rest))

    def _first_is_id(self) -> bool:
        firsts, count = self.firsts, len(self.firsts)
        distinct, apart = len(set(firsts)) == count, self.rest.isdisjoint(firsts)
        if not distinct and not apart:
            return False
        stem = common_stem(firsts)
        if stem is not None and not any(has_stem(cell, stem) for cell in self.rest):
            counted = distinct and counts_up(firsts)
            if is_id_stem(stem) or (not stem and (counted or count > 2)):
                return len(set(firsts)) > 1
        elif stem == "" and distinct and count > 2 and counts_up(firsts):
            return self._counter_is_id(apart)
        else:
            counted = False
        if distinct and apart and ((counted and count > 3) or self._never_recurs()):
            self._refuse_ids()
        return False

    def _counter_is_id(self, apart: bool) -> bool:
        """Whether 1, 2, 3 or 100, 200, 300 before numbered items are ids."""
        numbers = [int(cell) for cell in self.rest if str(cell).isdecimal() and len(str(cell)) < 19]
        if str(self.firsts[0]).isdecimal() and int(self.firsts[0]) > max([9, *numbers]):
            return True
        chained = all(len(row) > 1 for row in self.head) and counts_up([r[1] for r in self.head])
        if not chained and len(self.head) > (3 if apart else 5):
            self._refuse_ids()
        elif not chained and self.may_refuse:
            self.request.note(
                "The first numbers count up, but were read as items. If they are ids, add "
                f"--basket {self.first} --layout baskets."
            )
        return False

    def _never_recurs(self) -> bool:
        if len(self.head) < 20:
            return False
        counts = self.rows.counts
        lone = np.count_nonzero(counts == 1) - len(self.rows)
        others = counts.sum() - len(self.rows)
        return bool((counts[self.rows.column(0)] == 1).all() and lone < others / 2)

    def _refuse_ids(self) -> None:
        self._refuse(
            f"The first column ({listed(self.firsts[:3])}) looks like ids.",
            ("they are ids", {"layout": "baskets", "basket": self.first}),
        )

    def _refuse_ids_at_the_end(self) -> None:
        lasts = [row[-1] for row in self.head if len(row) > 1]
        stem = common_stem(lasts) if len(set(lasts)) == len(self.head) > 3 else None
        if stem is None or not (is_id_stem(stem) if stem else counts_up(lasts)):
            return
        rows, others = self.rows, (cell for row in self.head for cell in row[:-1])
        recur = any(rows.counts[rows.values.index(last)] > 1 for last in lasts)
        if not recur and not any(has_stem(cell, stem) for cell in others):
            key = {"layout": "baskets", "basket": self.first + self.width - 1}
            self._refuse(
                f"The last cells ({listed(lasts[:3])}) look like ids, which should come first.",
                *([("they are ids", key)] if self.width else []),
            )

    def _refuse_tables(self) -> None:
        head, count = self.head, len(self.head)
        twice = sum(len(set(row)) < len(row) for row in head)
        numeric = all(map(is_number, self.rest))
        if twice > count / 2 and self.width > 2 and count > (2 if numeric else 4):
            zeros = any("0" in map(str, row) for row in head) and numeric
            if not all(str(row[-1]) == str(row[-2]) or len(set(row)) == len(row) for row in head):
                onehot: list[Way] = [("quantities of each column", {"layout": "onehot"})] * zeros
                self._refuse("Most rows repeat a value, as a table's do.", *onehot, AS_TABLE)
        numbers = [] if numeric and is_number(self.firsts[0]) else self._columns_of(is_number, 50)
        if numbers and count > 2 and len(numbers) < self.width:
            cause = f"Column {self.first + numbers[0]} holds only numbers, beside words."
            ways = [self._without(numbers), *self._by_key()]
            keyed = not numbers[0] and len(set(self.firsts)) < count
            self._refuse(cause, *(ways[::-1] if keyed else ways), AS_TABLE)
        if self.width < 4 and self._keys_come_in_runs(numeric):
            cause = "Rows with the same first cell come together, as order lines do."
            self._refuse(cause, *self._by_key())
        if self.width == 2 and count > 19 and are_codes(self.firsts) and not are_codes(self.rest):
            self._refuse("Each row pairs something like an id with a word.", *self._by_key())

    def _keys_come_in_runs(self, numeric: bool) -> bool:
        firsts, count = self.firsts, len(self.firsts)
        runs = [key for k, key in enumerate(firsts) if not k or key != firsts[k - 1]]
        if len(runs) != len(set(runs)) or not 1 < len(runs) < count:
            return False
        if not self.rest.isdisjoint(firsts):
            return numeric and count == SAMPLE_ROWS and counts_up(runs)
        if numeric and count > 3 and self.width == 2:
            return counts_up(runs)
        if self.width == 2 and count < 10 and count > 3 and self.may_refuse:
            self.request.note(
                f"If the first cell names the basket, add --basket {self.first} "
                f"--item {self.first + 1}."
            )
        return count > 9 and len(runs) > 3
