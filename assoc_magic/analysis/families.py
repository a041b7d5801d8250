"""Families: variants of one product that are bought as a set."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.ragged import Ragged, offsets_of
from ..runtime.jobs import job
from ..runtime.kernels import Array
from .pairs import Evidence, evidence, remembered
from .run import Analysis
from .variants import AS_A_SET, WORD, Kinship, words

_LEAST_LINKED = 0.5  # two groups join if this share of the pairs between them are links


@dataclass(frozen=True, eq=False)
class Families:
    """They are numbered by count, highest first."""

    members: Ragged  # each family's items, commonest first
    counts: Array  # the baskets that hold two or more of them
    of_item: Array  # by item code: a family's number, or -1
    kinship: Kinship

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def names(self) -> list[str]:
        return self.first_names(len(self))

    def first_names(self, how_many: int) -> list[str]:
        """Where a name is taken already, the commonest item follows it in brackets."""
        groups, items = self.members.to_lists()[:how_many], self.kinship.baskets.labels.items
        names: dict[str, None] = {}
        for group in groups:
            name = _name(self.kinship, group)
            names[f"{name} ({items[group[0]]})" if name in names else name] = None
        return list(names)


@job()
def families(analysis: Analysis) -> Families:
    known = evidence(analysis)
    return remembered(analysis, "families", known, lambda: _families(known))


def _families(known: Evidence) -> Families:
    tested, totals = known.tested(), known.census.baskets.item_counts
    likeness = tested.likeness
    links = tested.pairs.take(likeness.variants & (tested.pairs.ratio >= AS_A_SET))
    groups = list(filter(known.kinship.is_one_product, _groups(links.first, links.second)))
    # With only their sales to go by, two items may as well be complements, but three are a set.
    guesses = tested.pairs.take(likeness.suspects)
    grouped = {item for group in groups for item in group}
    groups += [
        group
        for group in _groups(guesses.first, guesses.second)
        if len(group) > 2 and grouped.isdisjoint(group)
    ]
    counts = np.array([tested.bitsets.count_two_or_more(group) for group in groups], np.int64)
    order = np.argsort(-counts, kind="stable")
    groups = [sorted(groups[k], key=lambda item: (-totals[item], item)) for k in order]
    codes = np.array([item for group in groups for item in group], np.uint32)
    members = Ragged(offsets_of(list(map(len, groups))), codes)
    of_item = np.full(len(totals), -1)
    of_item[codes] = members.row_numbers()
    return Families(members, counts[order], of_item, known.kinship)


def _groups(first: Array, second: Array) -> list[list[int]]:
    """Join linked items, strongest link first, but never along a thin chain.

    >>> _groups(np.array([1, 2, 1, 3, 4]), np.array([2, 3, 3, 4, 5]))
    [[1, 2, 3], [4, 5]]
    """
    links = list(zip(first.tolist(), second.tolist(), strict=True))
    linked: dict[int, set[int]] = {item: set() for link in links for item in link}
    for a, b in links:
        linked[a].add(b)
        linked[b].add(a)
    group_of = {item: [item] for item in linked}
    for a, b in links:
        ours, theirs = group_of[a], group_of[b]
        if ours is theirs:
            continue
        between = sum(len(linked[item].intersection(ours)) for item in theirs)
        if between > _LEAST_LINKED * len(ours) * len(theirs):
            ours += theirs
            group_of.update(dict.fromkeys(theirs, ours))
    return [group for item, group in group_of.items() if len(group) > 1 and group[0] == item]


def _name(kinship: Kinship, group: list[int]) -> str:
    """The words that most of the items share, or else their category, or else the commonest."""
    items, categories = kinship.baskets.labels.items, kinship.baskets.categories
    shared = kinship.shared_words(group)
    fullest = max(group, key=lambda item: len(shared & kinship.words_of(item)))
    parts = WORD.findall(kinship.name_of(fullest))
    if name := " ".join(dict.fromkeys(part for part in parts if shared.intersection(words(part)))):
        return name
    if categories is not None and categories[group[0]] is not None:
        return str(categories[group[0]])
    return f"{items[group[0]]} and {len(group) - 1} more"
