"""Items, sets and lists as a textbook writes them."""

from collections.abc import Iterable, Sequence

from ...data.labels import Labels

_AMBIGUOUS = frozenset(",{}")
_LONGEST_LIST = 40


class Notation:
    """Sets of short names are written tight, as {2,3}, and others spaced, as {bread, milk}."""

    def __init__(self, labels: Labels, in_play: Iterable[int]) -> None:
        self.labels = labels
        self.comma = "," if all(len(labels.names[code]) <= 2 for code in in_play) else ", "

    def name(self, code: int) -> str:
        """An item's name, in quotes where it could pass for several items or for none."""
        name = self.labels.names[code]
        return name if name.strip() and _AMBIGUOUS.isdisjoint(name) else f'"{name}"'

    def names(self, codes: Sequence[int], most: int = _LONGEST_LIST) -> str:
        return listed([self.name(code) for code in codes[:most]], len(codes))

    def set(self, codes: Sequence[int]) -> str:
        names = [self.name(code) for code in codes[:_LONGEST_LIST]]
        rest = f" and {len(codes) - len(names):,} more" if len(codes) > len(names) else ""
        return "{" + self.comma.join(names) + rest + "}"

    def tally(self, code: int, count: int) -> str:
        return f"{self.name(code)}:{count}"

    def tallies(self, counts: dict[int, int], most: int = _LONGEST_LIST) -> str:
        return listed([self.tally(*pair) for pair in list(counts.items())[:most]], len(counts))

    def counted_set(self, codes: Sequence[int], count: int) -> str:
        return f"{self.set(codes)}:{count}"


def listed(first: Sequence[str], total: int | None = None) -> str:
    """A list, or the start of one.

    >>> listed(["a", "b"]), listed(["a", "b"], 1002), listed([])
    ('a, b', 'a, b and 1,000 more', 'none')
    """
    rest = (total or len(first)) - len(first)
    return (", ".join(first) or "none") + (f" and {rest:,} more" if rest else "")
