"""Reading other data as some baskets were read, so that their items match."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..data.baskets import Baskets, Ranges
from ..data.labels import Labels
from ..errors import AssocError
from ..options import ReadOptions
from ..options.line import Origin
from ..runtime.jobs import job
from .columns import MissingColumn, name_key
from .objects import drained
from .request import COLUMN_OPTIONS, Request, listed, origin_name
from .separators import is_delimiter
from .sources import read_source, source_kind
from .words import is_weight, role

Given = dict[str, Any]

_FROM_ONE = ("text", "workbook")  # these number their unnamed columns from 1, and the rest from 0


@job()
def read_alike(source: Any, baskets: Baskets) -> Baskets:
    """``source``, read with those options of ``baskets`` that apply to it, and cut as they were."""
    if isinstance(source, Baskets):
        _refuse_other_cuts(source, baskets)
        return source
    if isinstance(source, Iterator) and source_kind(source) == "lists":
        source = drained(source)  # it may be read twice

    def read(given: Given) -> Baskets:
        origin = Origin(origin_name(source), ReadOptions(**given), baskets.origin.algorithm)
        return read_source(source, Request(origin, like=baskets))

    given = _for_kind(baskets, source_kind(source))
    try:
        other = read(given)
    except AssocError as error:
        fewer = _after_refusal(given, error)
        if fewer == given or isinstance(source, Iterator):
            raise
        try:
            other = read(fewer)
        except AssocError:
            if baskets.cuts and "layout" not in fewer:
                raise error from None  # it names the table's column
            raise
    if baskets.origin.options.ignore_case:
        other.labels = _spelt_like(other.labels, baskets.labels)
    return other


def _for_kind(baskets: Baskets, kind: str) -> Given:
    """The options that mean the same for a source of this kind."""
    given = baskets.origin.options.changed()
    if baskets.cuts:
        given = _without(given, "drop", "bins") | {"layout": "table", "columns": (*baskets.cuts,)}
    if kind == baskets.source_kind:
        return given
    given = _without(given, "encoding", "sheet", "header")
    given = _without(given, "sep") if kind == "spark" else _without_delimiter(given)
    if kind in ("lists", "sparse"):
        return _without(given, "layout", *COLUMN_OPTIONS)
    step = (kind in _FROM_ONE) - (baskets.source_kind in _FROM_ONE)
    if step and any(str(name).isdecimal() for name in given.get("basket", ())):
        given |= {name: _moved(given[name], step) for name in COLUMN_OPTIONS if name in given}
    return given


def _moved(column: Any, step: int) -> Any:
    if isinstance(column, tuple):
        return tuple(_moved(each, step) for each in column)
    return int(column) + step if str(column).isdecimal() else column


def _after_refusal(given: Given, error: AssocError) -> Given:
    """The options without those that the source turned out to have no use for."""
    if isinstance(error, MissingColumn):
        return _for_columns(given, error.names)
    return _without(given, "layout") if given.keys().isdisjoint(COLUMN_OPTIONS) else given


def _for_columns(given: Given, names: Sequence[Any]) -> Given:
    """The options for a source with these columns. Order lines must have their whole key."""
    known = set(map(name_key, names)) - {"index"}
    options = ReadOptions(**given)

    def found(*wanted: Any) -> tuple[Any, ...]:
        return tuple(name for name in wanted if name is not None and name_key(name) in known)

    kept = replace(options, columns=found(*options.columns), drop=found(*options.drop)).changed()
    lacking = [name for name in ("item", "quantity", "weight") if not found(given.get(name))]
    renamed = {"quantity": "quantity" in map(role, names), "weight": any(map(is_weight, names))}
    lacking = [name for name in lacking if not renamed.get(name)]
    if not found(*options.basket) and (len(known) == 1 or not found(options.item)):
        lacking += ["basket", "item"]
    kept = _without(kept, *lacking)
    if any(name in given and name not in kept for name in ("item", "columns", "basket")):
        kept = _without(kept, "layout")
    if kept.keys().isdisjoint(COLUMN_OPTIONS):
        return _without_delimiter(_without(kept, "header"))
    return kept


def _without(given: Given, *names: str) -> Given:
    return {name: value for name, value in given.items() if name not in names}


def _without_delimiter(given: Given) -> Given:
    """A mark between columns says nothing about another source's items, as --sep chars does."""
    return _without(given, "sep") if is_delimiter(given.get("sep", "")) else given


def _spelt_like(labels: Labels, model: Labels) -> Labels:
    spelling = {item.casefold(): item for item in model.items if isinstance(item, str)}
    return Labels([spelling.get(str(item).casefold(), item) for item in labels.items])


def _refuse_other_cuts(other: Baskets, baskets: Baskets) -> None:
    theirs = {name_key(name): ranges for name, ranges in other.cuts.items()}
    for name, ranges in baskets.cuts.items():
        if (there := theirs.get(name_key(name), ranges)) != ranges:
            raise AssocError(
                f"Column {name!r} is {_described(ranges)} in these baskets, but "
                f"{_described(there)} in the other ones: pass their frame or file itself, and it "
                "is cut the same way."
            )


def _described(ranges: Ranges | None) -> str:
    return "not cut" if ranges is None else f"cut into {listed(ranges.names, 4)}"
