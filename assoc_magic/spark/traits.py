"""Baskets' groups. A block holds each basket's hour and its value in each ``by`` column."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.groups import Groups, period_groups, value_groups
from ..reading.context.baskets import is_period, note_unknown
from ..reading.context.cells import cells, spelt_alike
from ..reading.context.times import times
from ..reading.request import Request
from ..runtime.kernels import Array
from .coding import Lookup
from .counts import Grouping, count_traits
from .passes import Blocks
from .survey import Survey
from .values import Distinct, assigned, distinct, kind_of, with_numbers

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_CLOCKS = {"date": "0", "timestamp": "hour(hour)", "timestamp_ntz": "hour(hour)"}


@dataclass(frozen=True)
class Trait:
    flag: str
    title: str
    values: Array  # what each code stands for
    serves: list[Any]  # each ``by`` that it groups


def with_traits(survey: Survey, request: Request) -> tuple[Survey, list[Trait]]:
    """A survey whose coder also codes the columns that the baskets are grouped by."""
    lines, options = survey.lines, request.options
    frame, lookups, traits = lines.frame, {}, []
    periods = [by for by in options.by if is_period(by, lines.sample, request)]
    if options.time is not None:
        column = lines.sample.find(options.time, "--time")
        frame = _with_hours(assigned(frame, hour=lines.aliases[column]), column.title, request)
        stored = distinct(frame.where("kept"), "hour", column.title).stored
        hours = stored.to_numpy(zero_copy_only=False)
        known = np.isfinite(hours)
        lookups["hour"] = Lookup(stored, np.where(known, np.arange(len(hours)), -1))
        when = np.where(known, hours, 0).astype(np.int64).astype("datetime64[h]")
        traits.append(Trait("--time", column.title, when, periods))
    for by in (by for by in options.by if by not in periods):
        column, name = lines.sample.find(by, "--by"), f"by{len(traits)}"
        frame = assigned(frame, **{name: lines.aliases[column]})
        found = distinct(lines.frame, lines.aliases[column], column.title)
        lookups[name] = Lookup(found.stored, spelt_alike(found.column, request))
        values = cells(found.column.values, np.arange(found.column.n_values))
        traits.append(Trait("--by", column.title, values, [by]))
    coder = replace(survey.coder, traits=lookups)
    return replace(survey, lines=replace(lines, frame=frame), coder=coder), traits


def _with_hours(frame: "DataFrame", title: str, request: Request) -> "DataFrame":
    """With ``hour`` counted from 1970, on the clock of the session's time zone."""
    if clock := _CLOCKS.get(kind_of(frame, "hour")):
        return assigned(frame, hour=f"24D * unix_date(date(hour)) + {clock}")

    def read(found: Distinct) -> Array:
        used = found.total_by_value("used") > 0
        when = times(found.column.values, f"--time {title}", request, used)
        return np.where(np.isnat(when), np.nan, when.astype("datetime64[h]").astype(np.int64))

    return with_numbers(frame, "hour", title, read, used="kept")


def groupings(
    blocks: Blocks, traits: list[Trait], n_baskets: int, request: Request
) -> tuple[dict[Any, Groups], dict[Any, Grouping]]:
    """For each ``by``: the groups that some basket is in, and how a block's rows fall in them."""
    found, how = {}, {}
    sizes = count_traits(blocks, [len(trait.values) for trait in traits]) if traits else []
    for number, (trait, counts) in enumerate(zip(traits, sizes, strict=True)):
        note_unknown(n_baskets - int(counts.sum()), n_baskets, trait.flag, trait.title, request)
        values = trait.values.copy()
        values[counts == 0] = None
        for by in trait.serves:
            is_time = trait.flag == "--time"
            groups = period_groups(values, by, counts) if is_time else value_groups(values, counts)
            assert groups.of_row is not None
            found[by] = replace(groups, of_row=None)
            how[by] = Grouping(number, groups.names, groups.of_row)
    return {by: found[by] for by in request.options.by}, how
