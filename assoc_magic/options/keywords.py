"""The options as keywords, for editors. Written by tests/notebook/test_keywords.py."""

from typing import Any, Literal, TypedDict


class ReadKeywords(TypedDict, total=False):
    """Of read and parse."""

    layout: Literal["baskets", "long", "onehot", "table"] | None
    sep: Any
    header: bool | None
    skip: Any
    basket: Any
    item: Any
    quantity: Any
    weight: Any
    columns: Any
    drop: Any
    bins: Any
    sheet: Any
    encoding: Any
    ignore_case: bool | None
    label: Any
    category: Any
    catalog: Any
    value: Any
    price: Any
    customer: Any
    time: Any
    by: Any
    day_first: bool | None


class _Choices(TypedDict, total=False):
    """The mining options that need their names."""

    auto_itemsets: Any
    min_lift: Any
    min_len: Any
    max_len: Any
    max_lhs: Any
    max_rhs: Any
    lhs: Any
    lhs_only: Any
    rhs: Any
    exclude: Any
    level: Any
    across: bool | None
    min_customers: Any
    target: Literal["frequent", "closed", "maximal", "generators"] | None
    non_redundant: bool | None
    significant: Any
    measures: Any
    sort: Any
    max_itemsets: Any
    max_rules: Any
    threads: Any


class MiningKeywords(_Choices, total=False):
    """Of refine."""

    min_support: Any
    min_confidence: Any


class RunKeywords(_Choices, ReadKeywords, total=False):
    """Of fpgrowth and apriori."""
