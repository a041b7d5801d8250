"""What column names and cell values look like: the evidence that inference weighs."""

import datetime
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal

Role = Literal["key", "party", "item", "code", "quantity", "measure", "date"]

_ID = r"(?:id|ids|no|nr|num|number|#|key|code|ref|编号|号)"
_KEY = (
    r"tx|txn|trx|trans|transaction|transactions|order|invoice|basket|receipt|bill|cart|session|"
    r"visit|ticket|sale|purchase|bon|beleg|bestellung|rechnung|commande|facture|pedido|factura|"
    r"transaksi|transaccion|transacción|订单|交易|事务|购物篮"
)
_PARTY = (
    r"customer|cust|client|member|user|household|person|student|patient|shopper|buyer|kunde|"
    r"cliente|用户|顾客"
)
_ITEM = (
    r"item|product|prod|good|article|artikel|produkt|produit|producto|produto|produk|barang|"
    r"movie|title|tag|商品|产品|项目|项|物品|品名"
)
_ROLES: dict[Role, str] = {
    "key": rf"(?:{_KEY}){_ID}?|tid|id|no|nr|sno|srno|slno|#|index|row|rowid|rowlabels|编号|序号",
    "party": rf"(?:{_PARTY})(?:{_ID}|name)?",
    "item": (
        rf"(?:listof|setof|ordered|purchased|bought)?(?:{_ITEM})s?"
        r"(?:name|names|description|desc|bought|purchased|ordered|list|set|sets|名称|列表|集)?"
        r"|description|listofitemids|itemids|purchases|baskets|transactionlist|listoftransactions|商品id列表"
    ),
    "code": rf"(?:{_ITEM}|stock){_ID}|sku|upc|ean|barcode",
    "quantity": r"(?:order|item)?(?:quantity|qty)(?:ordered|sold)?|units|menge|cantidad|数量",
    "measure": r"(?:unit|total|sales|line)?(?:price|amount|value|cost|total)|count|weight|freq",
    "date": rf"(?:{_KEY})?(?:date|time|datetime|timestamp)|datum|fecha|日期|时间",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{words})" for role, words in _ROLES.items()))
_ATTRIBUTE = re.compile(
    r"(?:.*[ _])?(?:name|age|sex|gender|income|class|label|type|category|status|colou?r|size|shape|"
    r"city|country|region|outlook|weather|day|who|what|level|group)"
)
_NUMBERED = re.compile(r"(\D{0,40}?)[\s_.:#-]{0,4}(\d{1,18})")
_SLOT = re.compile(rf"(?:{_ITEM})s?|v|x|c|_c|col|column|field|unnamed|var|")
_ID_STEM = re.compile(rf"(?:{_KEY}|{_PARTY}|t|tid|tr|id|inv|ord|row){_ID}?")
_DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|\d\d?[ -][A-Z][a-z]{2,8}[ -]\d{2,4})(?:[ T]\d\d?:\d\d.*)?|\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?"
)
_CODE = re.compile(r"[^\s\d]*\d\S*")
_NUMERAL = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")

MISSING = frozenset({"nan", "na", "n/a", "#n/a", "<na>", "none", "null", "nat", "\\n", "?", "-"})
_YES = "1 1.0 true t yes y x ✓ ✔ √ ✅ + ja wahr oui vrai sí sim verdadero ya да 是"
_NO = "0 0.0 false f no n ✗ ✘ × ❌ nein falsch non faux não falso tidak нет 否"
FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys([*_NO.split(), *MISSING], False)


@lru_cache(maxsize=4096, typed=True)
def role(name: Any) -> Role | None:
    """What a column with this name usually holds.

    >>> role("InvoiceNo"), role("Items Bought"), role("milk")
    ('key', 'item', None)
    """
    found = _ROLE.fullmatch(re.sub(r"[\s_.():*-]", "", str(name).casefold()))
    return found and found.lastgroup  # type: ignore[return-value]


def is_attribute(name: Any) -> bool:
    """Whether this word names a table's column far more often than an item."""
    return bool(role(name) or _ATTRIBUTE.fullmatch(str(name).casefold()))


def split_heading(line: str) -> list[str] | None:
    """The names in a heading for ids and items, whatever stands between them.

    >>> split_heading("Transaction ID  Items bought")
    ['Transaction ID', 'Items bought']
    """
    if role(line) == "item":
        return [line]
    for gap in re.finditer(r"[\s,;:|，：-]+", line):
        key, items = line[: gap.start()], line[gap.end() :]
        if role(key) in ("key", "party") and (role(items) == "item" or is_list_name(items)):
            return [key, items]
    return None


def is_list_name(name: Any) -> bool:
    """Whether a column with this name holds whole baskets."""
    word = str(name).casefold()
    plural = role(name) == "item" and bool(re.search(r"s\b|s_|list|set", word))
    return plural or word in ("transaction", "transactions", "basket")


def is_item_name(name: Any) -> bool:
    """Whether a column with this name holds one item in each cell."""
    return role(name) in ("item", "code") and not is_list_name(name)


def is_id_name(name: Any) -> bool:
    """
    >>> is_id_name("PassengerId"), is_id_name("trip_id"), is_id_name("paid")
    (True, True, False)
    """
    return role(name) in ("key", "party") or bool(re.search(r"(?:[\W_]id|I[dD])$", str(name)))


def is_total(name: Any) -> bool:
    return str(name).casefold() in ("total", "totals", "grand total", "sum", "all", "总计", "合计")


def is_weight(name: Any) -> bool:
    return str(name).casefold() in ("count", "weight", "freq", "frequency")


def is_unnamed(name: Any) -> bool:
    """Whether this is what pandas, Polars, R or Spark calls a saved index."""
    return name in (None, "", "Unnamed: 0", "...1", "__index_level_0__", "level_0")


def numbered(value: Any) -> tuple[str, int] | None:
    """A value's stem and its number.

    >>> numbered("Item 12"), numbered(7), numbered("tea")
    (('item', 12), ('', 7), None)
    """
    found = _NUMBERED.fullmatch(str(value))
    return found and (found[1].casefold(), int(found[2]))


def has_stem(cell: Any, stem: str) -> bool:
    parts = numbered(cell)
    return parts is not None and parts[0] == stem


def is_slot(name: Any) -> bool:
    """Whether a column name only gives a position, as "Item 3" and "V3" do."""
    parts = numbered(name)
    return bool(parts and _SLOT.fullmatch(parts[0]))


def common_stem(values: Sequence[Any]) -> str | None:
    """The stem that numbered values share: empty for plain numbers, None if there is none."""
    stem = None
    for parts in map(numbered, values):
        if parts is None or stem not in (None, parts[0]):
            return None
        stem = parts[0]
    return stem


def is_id_stem(stem: str) -> bool:
    return bool(_ID_STEM.fullmatch(stem.replace(" ", "").replace("_", "")))


def counts_up(values: Sequence[Any]) -> bool:
    """Whether values go 1, 2, 3 or T100, T200, T300."""
    if common_stem(values) is None:
        return False
    numbers = [parts[1] for parts in map(numbered, values) if parts]
    return {later - earlier for earlier, later in pairwise(numbers)} in ({1}, {10}, {100})


def are_codes(values: Collection[Any]) -> bool:
    """Whether each value is one word with a digit in it, as "SO-17" and "3f9a" are."""
    return all(_CODE.fullmatch(str(value)) for value in values)


def is_number(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_NUMERAL.fullmatch(value))
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_date(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_DATE.fullmatch(value))
    return isinstance(value, datetime.date | datetime.time)


def is_missing(value: Any) -> bool:
    return isinstance(value, str) and value.casefold() in MISSING


def flag(value: Any) -> bool | None:
    """Whether a one-hot cell says present or absent, if it says either."""
    return FLAGS.get(str(value).casefold())


def is_sole_mark(values: Collection[Any]) -> bool:
    """Whether the only value among a table's blanks says present, as a cross or "bought" does."""
    mark = next(iter(values), None)
    if len(values) != 1 or not isinstance(mark, str) or is_number(mark) or is_missing(mark):
        return False
    return flag(mark) is not False or not mark.isalpha()


def are_flags(values: Collection[Any]) -> bool:
    """Whether values are yes and no in one spelling, rather than letters that are items."""
    if not 0 < len(values) <= 12 or any(flag(value) is None for value in values):
        return False
    letters = {text for v in values if len(text := str(v).casefold()) == 1 and text.isalpha()}
    return len(letters) < 2 or letters in ({"t", "f"}, {"y", "n"}, {"是", "否"})
