"""The magic lines that would read an ambiguous frame, with its real column names."""

from typing import Any

from ..errors import AssocError
from .columns import Column, Frame
from .identifiers import is_date_column
from .lists import holds_separators, pieces_recur
from .numerals import numbers
from .plan import Plan
from .request import AS_TABLE, Request, Way, listed
from .words import are_flags, is_slot, role


def refusal(frame: Frame, plan: Plan, request: Request) -> AssocError:
    columns = plan.columns
    ways = _long_ways(frame, plan)
    if plan.layout == "long" or (plan.chosen and len(columns) == 1):
        ways += [] if plan.layout else [("each row is a basket", {"layout": "baskets"})]
        if not ways:
            return AssocError("--layout long needs two columns: one for --basket, one for --item.")
        return request.ambiguous("It is not clear which columns give baskets and items.", *ways)
    named_long = any(role(column.name) in ("item", "code") for column in columns)
    others = _wide_ways(plan, request) if not (named_long and ways) else []
    keyed = any(role(column.name) in ("key", "party") for column in columns)
    likely_long = plan.keys or len(columns) == 2 or (keyed and not plan.id_column)
    onehot = bool(others) and others[0][1].get("layout") == "onehot"
    ways = ways + others if likely_long and not onehot else others + ways[:1]
    if frame.guessed_header:
        ways.append(("every line is a basket", {"header": False, "layout": "baskets"}))
    names = listed((column.name for column in frame.columns), 8)
    return request.ambiguous(f"The columns {names} can be read in more than one way.", *ways)


def _long_ways(frame: Frame, plan: Plan) -> list[Way]:
    def first(columns: list[Column], *roles: str) -> list[Column]:
        return [column for wanted in roles for column in columns if role(column.name) == wanted]

    candidates = [c for c in plan.columns if c.values]
    texts = [c for c in candidates if numbers(c.values[:20]) is None and not is_date_column(c)]
    items = first(candidates, "item", "code") or texts[::-1] or candidates[::-1]
    if not items:
        return []
    item = items[0]
    if plan.keys:
        return [(f"items from {c.name}", {"item": c.name}) for c in items[:3]]
    rest = [
        c
        for c in frame.columns + [level for level in frame.spare if not level.is_unique]
        if c not in (item, plan.quantity, plan.weight) and not c.load_lists and c.values
    ]
    parties = first(rest, "party")
    dates = [c for c in rest if role(c.name) == "date" or is_date_column(c)]
    keys = [[key] for key in first(rest, "key") if not key.is_unique][:2]
    keys += [[parties[0], dates[0]]] if parties and dates and not keys else []
    keys += [[party] for party in parties[:1]]
    keys = keys or [[column] for column in rest if not column.is_unique][:2] or [rest[:1]]
    ways: list[Way] = [
        (
            f"one basket for each {' and '.join(str(c.name) for c in key)}",
            {"basket": [column.name for column in key], "item": item.name},
        )
        for key in keys
        if key
    ]
    if holds_separators(item) and pieces_recur(item.values[:200]) and not plan.layout:
        ways.insert(0, ("each row lists a basket", {"layout": "baskets", "item": item.name}))
    return ways


def _wide_ways(plan: Plan, request: Request) -> list[Way]:
    columns = plan.columns

    def reading(layout: str, fit: list[Column]) -> dict[str, Any]:
        unfit = [column.name for column in columns if column not in fit]
        return {"layout": layout} | ({"drop": [*request.options.drop, *unfit]} if unfit else {})

    plain = [c for c in columns if not role(c.name) and not is_date_column(c)]
    flags = [c for c in plain if are_flags(c.values)]
    amounts = [c for c in plain if c in flags or c.numbers is not None]
    slots = [c for c in columns if is_slot(c.name)]
    ways: list[Way] = []
    if len(flags) > max(len(columns) / 2, 1):
        ways.append(("each column is an item", reading("onehot", flags)))
    elif len(amounts) > max(len(columns) * 0.75, 1):
        ways.append(("each column is an item, present above 0", reading("onehot", amounts)))
    ways.append(AS_TABLE)
    if plain and (len(slots) > 1 or len(amounts) in (0, len(plain))):
        ways.append(("each cell is an item", reading("baskets", plain)))
    return ways
