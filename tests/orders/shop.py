"""Small shops for property tests, and what is true of them by brute force."""

from collections import Counter
from datetime import datetime
from fractions import Fraction
from math import comb
from typing import NamedTuple

import pandas as pd
from hypothesis import strategies as st

from oracle import Oracle

CODES = "abcdef"


class Line(NamedTuple):
    code: str
    name: str | None
    quantity: int
    price: int
    month: int


class Order(NamedTuple):
    lines: list[Line]
    weight: int
    customer: str | None
    region: str | None


class Product(NamedTuple):
    kind: str | None
    aisle: str | None


def _or_none(*values):
    return st.sampled_from([*values, *values, None])


_lines = st.builds(
    Line,
    st.sampled_from(CODES),
    _or_none("tea", "jam", "rye", "oil"),
    st.sampled_from([1, 1, 1, 2, 3, -1]),
    st.integers(0, 9),
    st.integers(1, 3),
)
_orders = st.builds(
    Order,
    st.lists(_lines, min_size=1, max_size=6),
    st.sampled_from([1, 1, 2, 12]),
    _or_none("ann", "bo", "cy"),
    _or_none("east", "west"),
)
# With one full order, every column has something in it and every item is known.
_FULL = Order([Line(code, None, 1, 1, 1) for code in CODES], 1, "ann", "east")
orders = st.lists(_orders, min_size=2, max_size=9).map(lambda some: [*some, _FULL])
# Kinds may recur between the two aisles, but never gather whole ones.
catalogs = st.fixed_dictionaries(
    {"a": st.just(Product("plain", "left")), "b": st.just(Product("fancy", "left"))}
    | {"c": st.just(Product("plain", "right"))},
    optional=dict.fromkeys(
        "def", st.builds(Product, _or_none("plain", "fancy", "odd"), _or_none("left", "right"))
    ),
)


def frame(orders):
    rows = [
        {"order": 100 + number, **line._asdict(), **order._asdict()}
        | {"amount": line.quantity * line.price, "when": datetime(2024, line.month, 5)}
        for number, order in enumerate(orders)
        for line in order.lines
    ]
    return pd.DataFrame(rows).drop(columns=["lines", "month"])


def catalog_frame(catalog):
    return pd.DataFrame([{"code": code, **product._asdict()} for code, product in catalog.items()])


def bought(orders):
    """An order for each basket, without its returns."""
    kept = (o._replace(lines=[line for line in o.lines if line.quantity > 0]) for o in orders)
    return [order for order in kept if order.lines for _ in range(order.weight)]


def names(orders):
    """Each code's printed name."""
    lines = [line for order in bought(orders) for line in order.lines if line.name]
    times = Counter((line.code, line.name) for line in lines)
    best = dict(sorted(times, key=lambda pair: (-times[pair], pair[1]))[::-1])
    shared = Counter(best.values())
    named = {code: name + f" ({code})" * (shared[name] > 1) for code, name in best.items()}
    return {code: named.get(code, code) for code in CODES}


def kinds(catalog):
    """Each code's item at the level of kinds, where aisles are the categories."""
    pairs = {product for product in catalog.values() if product.kind}
    shared = Counter(kind for kind, _ in pairs)
    return {
        code: kind + f" ({aisle})" * bool(aisle and shared[kind] > 1)
        for code, (kind, aisle) in catalog.items()
        if kind
    }


class ShopOracle(Oracle):
    """``item_of`` names the item of each code, and ``category_of`` gives items' categories."""

    def __init__(self, orders, item_of, category_of=None, **options):
        self.orders, self.item_of, self.category_of = bought(orders), item_of, category_of or {}
        super().__init__([self.held(order) for order in self.orders], **options)

    def held(self, order):
        return {self.item_of[line.code] for line in order.lines if line.code in self.item_of}

    def holding(self, items):
        return [order for order in self.orders if items <= self.held(order)]

    def value(self, items):
        lines = (line for order in self.holding(items) for line in order.lines)
        return sum(x.quantity * x.price for x in lines if self.item_of.get(x.code) in items)

    def customers(self, items):
        return len({order.customer for order in self.holding(items)} - {None})

    def _passes(self, left, right):
        one, other = ({self.category_of.get(k) or k for k in side} for side in (left, right))
        return (
            super()._passes(left, right)
            and not (self.options.get("across") and one & other)
            and self.customers(left | right) >= self.options.get("min_customers", 0)
        )

    def in_group(self, left, right, is_member):
        """The baskets, those with the left side, both and the right side, and the p-value."""
        n, a, ab, b = (
            sum(map(is_member, self.holding(items))) for items in (set(), left, left | right, right)
        )
        tries, hits = self.count[left], self.count[left | right]
        ways = [comb(hits, k) * comb(tries - hits, a - k) for k in range(a + 1)]
        tail = Fraction(min(sum(ways[: ab + 1]), sum(ways[ab:])), comb(tries, a))
        return n, a, ab, b, min(1, 2 * tail)
