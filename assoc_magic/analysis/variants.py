"""Telling variants of one product from different products: by name, category and how they sell."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.baskets import Baskets
from ..runtime.kernels import Array

# A run of letters that touches no digit or, in a script without spaces, each two from the end.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(
    rf"(?<![^\W_{_UNSPACED}])[^\W\d_{_UNSPACED}]{{3,}}(?![^\W_{_UNSPACED}])"
    rf"|[{_UNSPACED}]{{2}}(?=(?:[{_UNSPACED}]{{2}})*(?![{_UNSPACED}]))"
)
_SAMPLED_NAMES = 400
_NAMESAKES = 4
# Counts over their expected values.
AS_A_SET = 2.0
_WITHIN_CATEGORY = 3.0
_TIGHT = 5.0


def words(name: str) -> list[str]:
    """The words of a name, in small letters and without a plural's s.

    >>> words("Children's CUPS 250ml"), words("全脂牛奶"), words("85123A")
    (['children', 'cup'], ['全脂', '牛奶'], [])
    """
    return [word.removesuffix("s") for word in WORD.findall(name.casefold())]


@dataclass(frozen=True, eq=False)
class Likeness:
    """Masks over some pairs."""

    variants: Array  # one product in two colours, sizes or flavours
    related: Array  # they share a word or a category
    suspects: Array  # nothing is known of the items, but they sell as variants do


class Kinship:
    def __init__(self, baskets: Baskets, is_table: bool, is_level: bool) -> None:
        self.baskets, self.is_table, self.is_level = baskets, is_table, is_level
        self._words: dict[int, frozenset[str]] = {}

    def name_of(self, item: int) -> str:
        """Without the category that sets it apart from a namesake."""
        name, categories = str(self.baskets.labels.items[item]), self.baskets.categories
        return name if categories is None else name.removesuffix(f" ({categories[item]})")

    def words_of(self, item: int) -> frozenset[str]:
        if item not in self._words:
            found = frozenset(words(self.name_of(item)))
            self._words[item] = found - self._fillers
        return self._words[item]

    def shared_words(self, group: list[int]) -> set[str]:
        """Those that most of some items have."""
        uses = Counter(word for item in group for word in self.words_of(item))
        return {word for word, times in uses.items() if 3 * times > 2 * len(group)}

    def is_one_product(self, group: list[int]) -> bool:
        """Whether more joins some items than one word that many others have too, such as "red"."""
        shared = self.shared_words(group)
        if len(shared) != 1 or self._same_category(np.array(group[:1]), np.array(group[1:])).all():
            return True
        return self._common_names.count(shared.pop()) <= _NAMESAKES * len(group)

    @cached_property
    def _common_names(self) -> str:
        commonest = np.argsort(-self.baskets.item_counts)[: 10 * _SAMPLED_NAMES]
        return " ".join(str(self.baskets.labels.items[item]) for item in commonest).casefold()

    def likeness(self, first: Array, second: Array, ratio: Array) -> Likeness:
        """``ratio`` is each pair's count over its expected value."""
        if self.is_table:
            return Likeness(*np.zeros((3, len(first)), bool))
        names = {item: self.words_of(item) for item in np.union1d(first, second).tolist()}
        pairs = zip(first.tolist(), second.tolist(), strict=True)
        shared = np.array([len(names[a] & names[b]) for a, b in pairs], int)
        n_words = np.zeros(len(self.baskets.labels), int)
        n_words[list(names)] = list(map(len, names.values()))
        total = n_words[first] + n_words[second]
        variants = (shared >= 2) | ((shared > 0) & (4 * shared >= total))
        together = self._same_category(first, second)
        if not self.is_level:  # a level's items are whole kinds of product already
            least = np.where(self._in_broad_category[first], 2 * _TIGHT, _WITHIN_CATEGORY)
            variants |= together & (ratio >= least)
        suspects = (total == 0) & (ratio >= _TIGHT)
        if (categories := self.baskets.categories) is not None:
            suspects &= np.array([category is None for category in categories[first]], bool)
        return Likeness(variants, together | (shared > 0), suspects)

    def may_crowd(self, first: Array, second: Array, ratio: Array) -> Array:
        """A mask of the pairs that could well be variants, quick enough for millions."""
        if self.baskets.categories is None:
            return ratio >= 2 * _TIGHT
        return self._same_category(first, second)

    def _same_category(self, first: Array, second: Array) -> Array:
        if self.baskets.categories is None:
            return np.zeros(len(first), bool)
        numbers = self.baskets.category_numbers
        return np.asarray(numbers[first] == numbers[second])

    @cached_property
    def _in_broad_category(self) -> Array:
        """Whether an item's category is a whole department, which says little of what it is."""
        if self.baskets.categories is None:
            return np.zeros(len(self.baskets.labels), bool)
        numbers = self.baskets.category_numbers
        return np.asarray(np.bincount(numbers)[numbers] > max(len(numbers) / 20, 20))

    @cached_property
    def _fillers(self) -> frozenset[str]:
        """Words that are in too many names to tell anything, such as "item"."""
        items = self.baskets.labels.items
        sample = items[:: len(items) // _SAMPLED_NAMES + 1]
        uses = Counter(word for item in sample for word in set(words(str(item))))
        most = min(max(len(sample) / 4, 12), len(sample) - 1)
        return frozenset(word for word, times in uses.items() if times > most)
