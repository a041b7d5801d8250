"""What rules take from the baskets' context: money, customers and categories."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..data.baskets import Baskets
from ..data.itemsets import Itemsets
from ..data.ragged import Ragged
from ..errors import AssocError
from ..mining.totals import itemset_customers, itemset_values
from ..options import MiningOptions
from ..runtime.kernels import Array

if TYPE_CHECKING:
    from .ruleset import Rules

_QUESTIONS: dict[str, Callable[[Baskets, Ragged], Array]] = {
    "value": itemset_values,
    "customers": lambda baskets, itemsets: itemset_customers(baskets, itemsets).distinct,
}
_REMEDIES = {
    "value": "the money of each line: add --value COLUMN or --price COLUMN",
    "customers": "the customer of each basket: add --customer COLUMN",
}


def known_totals(baskets: Baskets) -> list[str]:
    """Which of "value" and "customers" these baskets have."""
    return ["value"] * baskets.has_values + ["customers"] * baskets.has_customers


def lacking(total: str, what: str) -> AssocError:
    return AssocError(f"{what} needs {_REMEDIES[total]}.")


def itemset_measures(baskets: Baskets, itemsets: Itemsets) -> dict[str, Array]:
    """The value and the customers of each itemset, where the baskets have them."""
    return {name: _QUESTIONS[name](baskets, itemsets) for name in known_totals(baskets)}


class Totals:
    """The value and the customers of some itemsets, each counted when it is first asked for."""

    def __init__(self, baskets: Baskets, itemsets: Itemsets, code_there: Array | None) -> None:
        self.baskets, self.itemsets, self.code_there = baskets, itemsets, code_there
        self._known: dict[str, Array] = {}  # NaN until counted

    def __call__(self, numbers: Array, name: str) -> Array:
        if name not in self._known:
            self._known[name] = np.where(self.itemsets.counts > 0, np.nan, 0)
        known = self._known[name]
        wanted = np.zeros(len(known), bool)
        wanted[numbers] = True
        if len(missing := np.flatnonzero(wanted & np.isnan(known))):
            sets: Ragged = self.itemsets.take(missing)
            if self.code_there is not None:
                sets = Ragged(sets.offsets, self.code_there[sets.codes].astype(np.uint32))
            known[missing] = _QUESTIONS[name](self.baskets, sets)
        return known.take(numbers)


@dataclass(frozen=True, eq=False)
class Context:
    """The options that choose rules by their categories and their customers."""

    baskets: Baskets
    across: bool = False
    min_customers: int | None = None

    @classmethod
    def resolve(cls, options: MiningOptions, baskets: Baskets) -> "Context":
        if options.across and baskets.categories is None:
            raise AssocError("--across needs the category of each item: add --category COLUMN.")
        if options.min_customers and not baskets.has_customers:
            raise lacking("customers", "--min-customers")
        return cls(baskets, options.across, options.min_customers)

    @property
    def narrows(self) -> bool:
        return self.across or self.min_customers is not None

    def eligible(self, itemsets: Itemsets, among: Array | None = None) -> Array:
        """A mask of the itemsets that could make a rule, among those of an earlier mask."""
        mask = np.ones(len(itemsets), bool) if among is None else among.copy()
        if self.across and len(itemsets):
            categories = self.baskets.category_numbers[itemsets.codes]
            lowest, highest = (
                extreme.reduceat(categories, itemsets.offsets[:-1])
                for extreme in (np.minimum, np.maximum)
            )
            mask &= lowest < highest
        if self.min_customers:
            mask &= itemsets.counts >= self.min_customers
            customers = itemset_customers(self.baskets, itemsets.where(mask)).distinct
            mask[mask] = customers >= self.min_customers
        return mask

    def passing(self, rules: "Rules") -> "Rules":
        """Those whose sides share no category, if asked. Their itemsets must be eligible."""
        if not self.across:
            return rules
        # The sides share none exactly when the whole has as many as the two have between them.
        used, places = np.unique([rules.left, rules.right, rules.whole], return_inverse=True)
        spread = self._n_categories(rules.itemsets.take(used))
        left, right, whole = spread[places.reshape(3, -1)]
        return rules.take(left + right == whole)

    def _n_categories(self, itemsets: Itemsets) -> Array:
        spread = np.empty(len(itemsets), np.int64)
        for numbers, codes in itemsets.levels():
            categories = np.sort(self.baskets.category_numbers[codes], axis=1)
            spread[numbers] = 1 + np.count_nonzero(np.diff(categories, axis=1), axis=1)
        return spread
