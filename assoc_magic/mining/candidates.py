"""Moved."""

from .apriori.candidates import Level

__all__ = ["Level"]
