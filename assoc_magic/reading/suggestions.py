"""The magic lines that would read an ambiguous frame, with its real column names."""

from typing import Any

from ..errors import AssocError
from .columns import Column, Frame
from .identifiers import is_date_column
from .lists import holds_brackets, holds_separators, pieces_recur
from .numerals import numbers
from .plan import Plan
from .request import AS_TABLE, Request, Way, listed
from .words import are_flags, is_slot, role

_EACH_COLUMN = "each column is an item"


def refusal(frame: Frame, plan: Plan, request: Request) -> AssocError:
    columns = plan.columns
    ways = _long_ways(frame, plan)
    if plan.layout == "long" or len(columns) == 1:
        ways += [] if plan.layout else [("each row is a basket", {"layout": "baskets"})]
        if not ways:
            return AssocError("--layout long needs two columns: one for --basket, one for --item.")
        return request.ambiguous("It is not clear which columns give baskets and items.", *ways)
    named_long = any(role(column.name) in ("item", "code") for column in columns)
    others = _wide_ways(plan, request) if not (named_long and ways) else []
    keyed = any(role(column.name) in ("key", "party") for column in columns)
    likely_long = plan.keys or len(columns) == 2 or (keyed and not plan.id_column)
    onehot = bool(others) and others[0][1].get("layout") == "onehot"
    if onehot and not named_long and others[0][0].startswith(_EACH_COLUMN):
        ways = []
    ways = ways + others if likely_long and not onehot else others + ways[:1]
    if frame.guessed_header:
        ways.append(("every line is a basket", {"header": False, "layout": "baskets"}))
    names = listed((column.name for column in frame.columns), 8)
    return request.ambiguous(f"The columns {names} can be read in more than one way.", *ways)


def _long_ways(frame: Frame, plan: Plan) -> list[Way]:
    def first(columns: list[Column], *roles: str) -> list[Column]:
        return [column for wanted in roles for column in columns if role(column.name) == wanted]

    candidates = [c for c in plan.columns if not c.load_lists and c.values]
    texts = [c for c in candidates if numbers(c.values[:20]) is None and not is_date_column(c)]
    if first(candidates, "key", "party"):  # the items vary more than what describes a basket
        texts = sorted((c for c in texts if not role(c.name)), key=lambda c: len(c.values))
    items = first(candidates, "item", "code") or texts[::-1] or candidates[::-1]
    if not items:
        return []
    item = items[0]
    lists = [c for c in plan.columns if _holds_lists(c) and not plan.layout][:2]
    if plan.keys:
        return [
            (f"items from {c.name}", {"item": c.name}) for c in dict.fromkeys(items[:3] + lists)
        ]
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
    by_row: list[Way] = [
        (f"each {c.name} cell lists a basket", {"layout": "baskets", "item": c.name}) for c in lists
    ]
    return by_row + ways if item in lists or plan.id_column else ways + by_row


def _holds_lists(column: Column) -> bool:
    if column.load_lists or holds_brackets(column):
        return True
    return holds_separators(column) and pieces_recur(column.values[:200])


def _wide_ways(plan: Plan, request: Request) -> list[Way]:
    columns = plan.columns

    def reading(layout: str, fit: list[Column]) -> dict[str, Any]:
        unfit = [column.name for column in columns if column not in fit]
        return {"layout": layout} | ({"drop": [*request.options.drop, *unfit]} if unfit else {})

    plain = [c for c in columns if not c.load_lists and not role(c.name) and not is_date_column(c)]
    flags = [c for c in plain if are_flags(c.values)]
    amounts = [c for c in plain if c in flags or c.numbers is not None]
    slots = [c for c in columns if is_slot(c.name)]
    ways: list[Way] = []
    if len(flags) > max(len(columns) / 2, 1):
        for key in [c for c in columns if role(c.name) in ("key", "party") and not c.is_unique][:1]:
            by_key = reading("onehot", [*flags, key]) | {
                "basket": [*request.options.basket, key.name]
            }
            ways.append((f"{_EACH_COLUMN}, with one basket for each {key.name}", by_key))
        return [*ways, (_EACH_COLUMN, reading("onehot", flags)), AS_TABLE]
    if len(amounts) > max(len(columns) * 0.75, 1):
        ways.append(("each column holds an item's quantities", reading("onehot", amounts)))
    ways.append(AS_TABLE)
    if plain and (len(slots) > 1 or len(amounts) in (0, len(plain))):
        ways.append(("each cell is an item", reading("baskets", plain)))
    return ways
