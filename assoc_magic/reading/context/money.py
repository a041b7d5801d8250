"""The money of each item in each basket."""

from typing import Any, NamedTuple

import numpy as np

from ...data.baskets import LocalBaskets
from ...data.groups import numbered
from ...errors import AssocError, counted
from ...runtime.kernels import Array
from ..lines import Lines
from ..request import Request
from ..table import Table
from .amounts import amounts
from .catalog import Catalog
from .cells import column_of, own_lines, used_values


class Money(NamedTuple):
    """Where the money comes from."""

    flag: str
    name: Any
    prices: Array | None  # by item code, if the catalogue has them; NaN for none

    def __str__(self) -> str:
        return f"{self.flag} {self.name}"


def money_column(table: Table | None, catalog: Catalog | None, request: Request) -> Money | None:
    value, price = request.options.value, request.options.price
    if value is not None and price is not None:
        raise AssocError(
            "Give --value for a line's amount or --price for its unit price, not both."
        )
    if price is None:
        return None if value is None else Money("--value", value, None)
    in_lines = table is not None and table.get(price) is not None
    listed = catalog.table.get(price) if catalog and not in_lines else None
    if catalog is None or listed is None or listed.title not in catalog.columns:
        return Money("--price", price, None)
    prices, codes = numbered(catalog.columns[listed.title])
    return Money("--price", price, np.append(amounts(prices, f"--price {price}"), np.nan)[codes])


def check_blank_money(n_blank: int, n_lines: int, flag: str, name: Any, request: Request) -> None:
    if n_blank == n_lines:
        raise AssocError(f"{flag} {name} holds no amounts: name another column.")
    if n_blank:
        request.note(f"Counted no money for {counted(n_blank, 'line')} with no {name}.")


def one_amount_for_several(flag: str, name: Any) -> AssocError:
    return AssocError(
        f"{flag} {name} gives one amount for a row of several items: give order lines, with a "
        "row for each item, or take --price from a --catalog."
    )


def line_values(
    baskets: LocalBaskets, lines: Lines, catalog: Catalog | None, request: Request
) -> Array | None:
    """A value for each entry of the baskets' rows."""
    if (money := money_column(lines.table, catalog, request)) is None:
        return None
    own = own_lines(baskets, lines)
    if money.prices is None:
        found = _from_lines(lines, lines.rows[own], money, baskets.spec.sep)
    else:
        found = money.prices[lines.items[own]]
    blank = np.isnan(found)
    check_blank_money(int(blank.sum()), len(blank), money.flag, money.name, request)
    found[blank] = 0
    if money.flag == "--price" and lines.quantities is not None:
        found *= np.nan_to_num(lines.quantities[lines.rows[own]], nan=1)
    values = np.zeros(len(lines.items))
    values[own] = found
    return lines.totals(values)


def _from_lines(lines: Lines, rows: Array, money: Money, sep: str | None) -> Array:
    column = column_of(lines.table, money.name, money.flag)
    if np.bincount(rows).max(initial=0) > 1:
        raise one_amount_for_several(money.flag, money.name)
    found = amounts(column.values, str(money), used_values(column, rows), sep)
    return np.append(found, np.nan).take(column.codes[rows])
