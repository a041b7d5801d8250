"""Moved."""

from .apriori.pairs import count_pairs

__all__ = ["count_pairs"]
