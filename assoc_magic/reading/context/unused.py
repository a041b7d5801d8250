"""A note that offers the columns which, by their names, hold context that is not being used."""

import re
from collections.abc import Iterable
from typing import Any

from ...data.baskets import Offer
from ...data.spec import ReadSpec
from ...options import Affects
from ..request import Request

# For each option, patterns for a name's letters, the likelier first.
_NAMES = {
    "label": [
        "(product|item|article|sku|goods)(name|description|desc|title)|description",
        "(artikel)?bezeichnung|商品名称?",
    ],
    "value": [
        "(line|net|gross|item|extended)?(amount|revenue|sales|turnover)(value|amount)?",
        "line(total|value|price)|(extended|total)price|subtotal",
        "betrag|umsatz|montant|importe|金额|金額",
    ],
    "price": [
        "(unit|item|product|sales?|selling|lineitem)?price(each|perunit|usd|eur|gbp)?",
        "(einzel|stück)?preis|prix(unitaire)?|pre(cio|ço)(unit[aá]rio)?|单价|単価",
    ],
    "customer": [
        "(customer|cust|client|household|member|user|shopper)(id|key|no|number|code)?",
        "kunden?(nr|nummer)?|(id)?cliente?(id)?|(顾客|客户|顧客|用户)(id|编号|番号)?",
    ],
    "time": [
        "(invoice|order|transaction|purchase|sales?)?(date(time)?|timestamp)|(created|ordered)at",
        "(bestell|rechnungs)?datum|fecha|日期|日付",
    ],
}
_MEANINGS = {
    "label": "names",
    "value": "money",
    "price": "money",
    "customer": "customers",
    "time": "dates",
}


def note_unused(
    titles: Iterable[str], spec: ReadSpec, request: Request, never: Iterable[str] = ()
) -> None:
    """``never`` names options that are not to be offered."""
    given = request.options.changed(Affects.CONTEXT)
    used = {*spec.columns, *map(str, [*given.values(), *request.options.drop, *request.options.by])}
    free = {title: _letters(title) for title in titles if title not in used}
    covered = {_MEANINGS[name] for name in [*given, *never] if name in _MEANINGS}
    if any(re.fullmatch(_NAMES["label"][0], _letters(title)) for title in spec.items):
        covered.add("names")
    offer: dict[str, Any] = {}
    for name, patterns in _NAMES.items():
        fitting = (t for p in patterns for t, letters in free.items() if re.fullmatch(p, letters))
        if _MEANINGS[name] not in covered and (title := next(fitting, None)) is not None:
            offer[name] = title
            covered.add(_MEANINGS[name])
    if not offer or request.origin.is_read:
        return
    *others, last = (_MEANINGS[name] for name in offer)
    if "time" in offer:
        offer["by"] = (*request.options.by, "month")
    meanings = " and ".join(filter(None, [", ".join(others), last]))
    request.note(Offer(f"To use the {meanings} too: {request.origin.line(**offer)}"))


def _letters(title: str) -> str:
    return "".join(filter(str.isalpha, title)).lower()
