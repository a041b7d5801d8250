"""What is kept beside the items: names, categories, money, customers, times and groups."""

from typing import Any

from ...data.baskets import LocalBaskets
from ..request import Request


def with_context(baskets: LocalBaskets, lines: Any, request: Request) -> LocalBaskets:
    return baskets
