from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assoc_magic import AssocError
from assoc_magic.options import ReadOptions
from assoc_magic.options.line import Origin
from assoc_magic.reading.context.amounts import amounts
from assoc_magic.reading.context.times import times
from assoc_magic.reading.request import Request


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5),
    st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\u202f", ","), ("'", ".")]),
    st.sampled_from(
        ["{}", "${}", "£ {}", "{}\xa0€", "R$ {}", "CHF {}", "{} zł", "Rs.{}", "{} kr."]
    ),
    st.sampled_from(["-{}", "({})", "{}-", "−{}"]),
)
def test_amounts_in_any_countrys_style(cents, marks, currency, negative):
    def written(amount):
        digits = f"{abs(amount) / 100:,.2f}".translate(dict(zip(b",.", marks, strict=True)))
        return (negative if amount < 0 else "{}").format(currency.format(digits))

    assert amounts(list(map(written, cents)), "x").tolist() == [cent / 100 for cent in cents]


@pytest.mark.parametrize(
    ("values", "wanted"),
    [
        (["1,200", "3,5"], [1.2, 3.5]),
        (["1,200", "3.5"], [1200, 3.5]),
        (["1.200", "3,5"], [1200, 3.5]),
        (["1,200", "0,125"], [1.2, 0.125]),
        (["Rp 15.000", "Rp 950"], [15000, 950]),
        (["1.200", "1.200.000"], [1200, 1200000]),
        (["$1,200", "$2,499"], [1200, 2499]),
        (["1.459", "2.100"], [1.459, 2.1]),
        (["₹1,23,456.50", ".5", "1e3", "１２"], [123456.5, 0.5, 1000, 12]),
        (["12,-", "3,50"], [12, 3.5]),
        ([Decimal("1.10"), 2, "3,5", "N/A", "$ -"], [1.1, 2, 3.5, np.nan, np.nan]),
    ],
)
def test_the_column_settles_what_a_mark_means(values, wanted):
    np.testing.assert_array_equal(amounts(values, "x"), wanted)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["1,299 €", "2,499 €"], "thousands or decimals"),
        (["15.000", "7.500"], "thousands or decimals"),
        (["1.50", "2,50"], "'1.50', with a decimal point, and '2,50'"),
        (["$5", "€5"], "one currency"),
        *(([bad], "not an amount") for bad in ["free", "5%", "1.5k", "3-5", "1.2.3", True, 1e999]),
    ],
)
def test_amounts_that_are_refused(values, message):
    with pytest.raises(AssocError, match=message):
        amounts(values, "--value x")


def read(values, **options):
    request = Request(Origin("orders.csv", ReadOptions().updated(options)))
    return times(values, "--time when", request).tolist()


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%Y-%m-%d %H:%M:%S +0530",
        "%Y-%m-%d %H:%M:%S UTC",
        "%Y/%m/%d %H:%M",
        "%Y年%m月%d日 %H:%M",
        "%Y%m%d %H:%M",
        "%d/%m/%Y %H:%M",
        "%d.%m.%y, %H:%M",
        "%m/%d/%Y %I:%M %p",
        "%m-%d-%y %I:%M:%S%p",
        "%a %d/%m/%Y %H:%M",
        "%d-%b-%y %H:%M",
        "%B %d, %Y %H:%M",
        "%a %b %d %H:%M:%S %Y",
    ],
)
def test_times_as_people_save_them(form):
    whens = [
        datetime(2024, 1, 2, 0, 5),
        datetime(2023, 12, 31, 12, 0),
        datetime(2024, 3, 4, 23, 59),
    ]
    assert read([when.strftime(form) for when in whens]) == whens


def test_typed_times_keep_their_own_clock():
    late = datetime(2024, 1, 31, 23, 30)
    zoned = late.replace(tzinfo=timezone(timedelta(hours=-8)))
    values = [zoned, date(2024, 1, 1), 20240101, "2024-01", 1706743800, "n/a"]
    assert read(values) == [late, *[datetime(2024, 1, 1)] * 3, late, None]


def test_day_and_month_are_never_guessed():
    with pytest.raises(AssocError, match=r"(?s)orders.csv --day-first.*orders.csv --no-day-first"):
        read(["01/02/2024", "03/03/2024"])
    assert read(["01/02/2024"], day_first=True) == [datetime(2024, 2, 1)]
    assert read(["01/02/2024"], day_first=False) == [datetime(2024, 1, 2)]
    assert read(["03/03/2024"]) == [datetime(2024, 3, 3)]
    with pytest.raises(AssocError, match="'13/02/2024', with the day first, and '02/13/2024'"):
        read(["13/02/2024", "02/13/2024"])
    with pytest.raises(AssocError, match="may start with its year"):
        read(["24-01-15", "24-01-16"])
    with pytest.raises(AssocError, match="leave out --day-first"):
        read(["02/13/2024"], day_first=True)


@pytest.mark.parametrize(
    "bad", ["soon", "31/02/2024", "2024-13-01", "March 5", "Monday", 45292, 7, "2024-01-05 25:00"]
)
def test_what_is_no_date_is_refused(bad):
    with pytest.raises(AssocError, match=f"holds {bad!r}, which is not a date"):
        read(["2024-01-05", bad])
