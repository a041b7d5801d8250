"""The ``amount`` of each line: its money or, where the catalogue has the prices, its quantity."""

from dataclasses import replace

import numpy as np

from ..data.baskets import Baskets
from ..reading.context.amounts import amounts
from ..reading.context.catalog import Catalog
from ..reading.context.money import check_blank_money, money_column, one_amount_for_several
from ..reading.request import Request
from ..runtime.kernels import Array
from .cluster import fetch
from .survey import Survey
from .values import NUMERIC, READING, Distinct, as_numbers, assigned, kind_of, with_numbers


def with_money(
    survey: Survey, items: Baskets, catalog: Catalog | None, request: Request
) -> tuple[Survey, Array | None]:
    """A survey whose lines have amounts, and any prices of the items to multiply them by."""
    lines = survey.lines
    if (money := money_column(lines.sample, catalog, request)) is None:
        return survey, None
    times = "nvl(quantity, 1D)" if money.flag == "--price" else "1D"
    if money.prices is not None:
        entries = survey.entries * items.is_product
        n_blank, n_lines = entries[np.isnan(money.prices)].sum(), entries.sum()
        frame, prices = assigned(lines.frame, amount=times), np.nan_to_num(money.prices)
    else:
        column = lines.sample.find(money.name, money.flag)
        if not lines.is_long:
            raise one_amount_for_several(money.flag, money.name)

        def read(found: Distinct) -> Array:
            return amounts(found.column.values, str(money), found.total_by_value("used") > 0)

        frame = assigned(lines.frame, amount=lines.aliases[column])
        if kind_of(frame, "amount") in NUMERIC:
            frame = as_numbers(frame, "amount")
        else:
            frame = with_numbers(frame, "amount", column.title, read, used="kept")
        sums = frame.where("kept").selectExpr(
            "count_if(amount IS NULL) AS n_blank", "count(*) AS n", "max(abs(amount)) AS largest"
        )
        n_blank, n_lines, largest = fetch(READING, sums).to_pylist()[0].values()
        amounts([largest], str(money))  # which refuses infinity
        frame, prices = assigned(frame, amount=f"nvl(amount, 0D) * {times}"), None
    check_blank_money(int(n_blank), int(n_lines), money.flag, money.name, request)
    return replace(survey, lines=replace(lines, frame=frame)), prices
