"""Where users' data comes in: ``read`` and ``parse``."""

from .reading import parse, parse_from, read, read_alike, read_from

__all__ = ["parse", "parse_from", "read", "read_alike", "read_from"]
