"""Reading other data by an earlier spec, so that its items match the earlier ones."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from ..data.labels import Labels, spelling_key
from ..data.spec import Ranges, ReadSpec
from ..errors import AssocError
from ..options import Affects, ReadOptions
from .build.cells import LETTERS
from .build.tabulate import tabulate
from .infer import infer
from .infer.dialect import MARKS, sep_option
from .infer.shape import shape_of
from .load import Loaded
from .load.text import Text
from .names import is_weight_name, name_key, role
from .request import Request, listed
from .table import Table


def adapt(like: ReadSpec, source: Loaded, request: Request) -> ReadSpec:
    """The earlier spec where the source has its columns, and otherwise the source's own."""
    hinted = request.given(_hints(like, source))
    hinted.notes = request.notes
    if like.items or like.key or like.weight:
        shape = shape_of(source, hinted)
        table = tabulate(source, replace(shape, layout=like.layout), hinted)
        if (spec := _fitted(like, shape, table)) is not None:
            return spec
    return infer(source, hinted)


def _hints(like: ReadSpec, source: Loaded) -> dict[str, Any]:
    """The options that settle what was in doubt the first time, where they fit this source."""
    hints: dict[str, Any] = {"ignore_case": like.ignore_case}
    top = source.top if isinstance(source, Text) else ""
    if like.item_sep == LETTERS or (like.item_sep and not top):
        hints["sep"] = sep_option(like.item_sep) if like.item_sep != "brackets" else None
    elif like.sep and like.sep in top and (like.sep != " " or not any(m in top for m in MARKS)):
        hints["sep"] = sep_option(like.sep)
    names = [name_key(name) for name in like.columns if like.header]
    if (
        any(name in name_key(top.partition("\n")[0]) and len(name) > 1 for name in names)
        and like.layout == "table"
    ):
        hints["header"] = True
    elif like.verbatim and like.sep and top:
        hints |= {"layout": "baskets", "header": False}
    return hints


def _fitted(like: ReadSpec, shape: ReadSpec, table: Table) -> ReadSpec | None:
    if (
        table.format in ("lists", "dicts")
        and not table.named
        and (like.header or like.sep or like.layout != "long")
        and not _are_marks(like, table)
    ):
        return None
    shift = (shape.sep is not None) - (like.sep is not None)  # text numbers its columns from 1

    def found(names: Sequence[str | None]) -> tuple[str, ...]:
        if not table.named and like.header:
            return ()
        moved = [int(n) + shift if not like.header and n.isdecimal() else n for n in names if n]
        return tuple(column.title for name in moved if (column := table.get(name)))

    items = found(like.items)
    if like.layout == "onehot" and not table.named and len(table.columns) == len(like.items):
        for column, name in zip(table.columns, like.items, strict=True):
            column.name = column.title = name
        items = like.items
    if like.items and not items:
        if like.layout == "table" and table.named:
            table.find(like.items[0], "The table")
        return None
    if like.layout == "long" and (
        table.find(items[0], "--item").is_list or not (found(like.key) or len(table.columns) > 1)
    ):
        return None
    if not like.header and (
        table.named
        or len(items) < len(like.items)
        or not like.items
        or len(set(map(len, table.sample))) > 1
    ):
        return None
    for name in like.key if like.layout == "long" and like.header else ():
        table.find(name, "--basket")
    amounts = {"quantity": lambda n: role(n) == "quantity", "weight": is_weight_name}
    for option, is_named in amounts.items():
        name = getattr(like, option)
        if name and not found([name]) and any(is_named(c.name) for c in table.columns):
            table.find(name, f"--{option}")
    text = {f: getattr(shape, f) for f in ("skip", "sep", "header", "subheader", "prefix")}
    cuts = {title: ranges for name, ranges in like.cuts.items() for title in found([name])}
    for name in like.items + like.extras if like.layout == "table" or like.extras else ():
        if (column := table.get(name)) is not None and like.header and column.title != name:
            cuts |= {name: cuts.pop(column.title)} if column.title in cuts else {}
            column.title = name
    return replace(
        like,
        **text,
        key=found(like.key),
        items=found(like.items) if like.layout == "table" else items,
        extras=found(like.extras),
        drop=found(like.drop),
        has_sums=False,
        cuts=cuts,
        **{f: next(iter(found([getattr(like, f)])), None) for f in ("id", "quantity", "weight")},
    )


def _are_marks(like: ReadSpec, table: Table) -> bool:
    rows = table.sample
    is_wide = like.layout == "onehot" and {len(row) for row in rows} == {len(like.items)}
    return is_wide and all(isinstance(cell, int | float | None) for row in rows for cell in row)


def context_for(context: ReadOptions, table: Table | None) -> dict[str, Any]:
    """Those of the earlier context options that this table can serve."""
    given = context.changed(Affects.CONTEXT)
    in_catalog = ("label", "category", "price") if context.catalog else ()
    return {
        name: value
        for name, value in given.items()
        if name in ("catalog", *in_catalog)
        or (name not in ("time", "by", "day_first") and table and table.get(value))
    }


def spelt_like(labels: Labels, model: Labels, ignore_case: bool | None) -> Labels:
    """The labels, with the model's spelling of each item that it spells another way."""
    strangers = [k for k, name in enumerate(labels.names) if name not in model.code_of]
    if not strangers:
        return labels
    spellings = {item_key(item, ignore_case): item for item in model.keys if isinstance(item, str)}
    items, taken = list(labels.items), set(labels.names)
    for code in strangers:
        twin = spellings.get(item_key(items[code], ignore_case))
        if twin is not None and twin not in taken:
            items[code] = twin
            taken.add(twin)
    return Labels(items)


def item_key(item: Hashable, ignore_case: bool | None) -> str:
    """What an item's spellings share. Each side of column=value is a name of its own."""
    return "=".join(spelling_key(part, ignore_case) for part in str(item).split("="))


def refuse_other_cuts(other: ReadSpec, like: ReadSpec) -> None:
    def described(ranges: Ranges | None) -> str:
        return "not cut" if ranges is None else f"cut into {listed(ranges.names, 4)}"

    theirs = {name_key(name): other.cuts.get(name) for name in other.items + other.extras}
    for name in like.items + like.extras if like.cuts or other.cuts else ():
        ranges = like.cuts.get(name)
        if (there := theirs.get(name_key(name), ranges)) != ranges:
            raise AssocError(
                f"Column {name!r} is {described(ranges)} in these baskets, but "
                f"{described(there)} in the other ones: pass their frame or file itself, and it "
                "is cut the same way."
            )
