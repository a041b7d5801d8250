"""Keeping a run within its limits, or refusing it with a setting that was tried and fits both."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..data.baskets import Baskets
from ..data.itemsets import Itemsets, TooMany
from ..errors import LimitError, counted
from ..mining.engine import mines_directly
from ..mining.search import Search
from ..rules.constraints import Constraints
from ..rules.generation import RuleMaker
from ..rules.ruleset import Rules
from ..runtime.kernels import Array
from .hints import share_hint
from .miner import Miner

# Advice is tried out under these limits, so that a failed try is quick.
_TRIAL_ITEMSETS, _TRIAL_EFFORT = 1_000_000, 0.03
# Past this many at a support that we chose, itemsets that make no wanted rule are left out.
_UNASKED_ITEMSETS = 20_000


class Found(NamedTuple):
    search: Search  # it has a focus if the itemsets outside that were too many
    listed: Itemsets
    frequent: Itemsets | None  # what the rules need, if that was found on the way


def find_itemsets(miner: Miner, search: Search, constraints: Constraints) -> Found:
    """All the itemsets of a search or, failing that, those that its rules need."""
    attempts = [search]
    if constraints.focus and not search.focus:
        attempts.append(replace(search, focus=constraints.focus))
        if constraints.options.min_support is None:
            attempts[0] = replace(
                search, limit=min(search.limit, _UNASKED_ITEMSETS), effort=_TRIAL_EFFORT
            )
    for attempt in attempts:
        try:
            found = miner.find(attempt)
        except TooMany as error:
            problem = str(error)
        else:
            listed = found.where(listable(found, attempt, constraints))
            frequent = found if search.target == "frequent" else None
            return Found(replace(search, focus=attempt.focus), listed, frequent)
    raise _refusal(miner.baskets, attempt, constraints, problem)


def listable(found: Itemsets, search: Search, constraints: Constraints) -> Array:
    """A mask of the itemsets that a result shows."""
    return constraints.eligible(found) if search.focus else found.lengths >= search.min_len


def make_rules(
    frequent: Itemsets, n_baskets: int, search: Search, constraints: Constraints
) -> Rules:
    """The rules, or a refusal that names a support that fits or, if that leaves none, a length."""
    maker, options = RuleMaker(frequent, n_baskets, constraints), constraints.options
    try:
        return maker.rules()
    except TooMany as error:
        problem = str(error)
    count, n_rules = maker.fitting_support()
    length = f" --max-len {search.max_len}" if search.max_len != options.max_len else ""
    fix = f"--min-support {count}{length}"
    if not n_rules and (shorter := maker.fitting_length())[0] >= options.min_len:
        fix, n_rules = f"{_pinned(search, constraints)}--max-len {shorter[0]}", shorter[1]
    raise LimitError(
        f"{problem}. {fix} fits ({counted(n_rules, 'rule')}); or raise --min-confidence, "
        f"fix a side with --rhs, or raise --max-rules.{share_hint(options, n_baskets)}"
    )


def refusal_of_length(baskets: Baskets, search: Search, constraints: Constraints) -> LimitError:
    """The error where constraints call for a support at which the itemsets are too many."""
    problem = f"which these constraints call for, there are more than {search.limit:,} itemsets"
    return _refusal(baskets, search, constraints, problem, keep_support=True)


def _refusal(
    baskets: Baskets,
    search: Search,
    constraints: Constraints,
    problem: str,
    keep_support: bool = False,
) -> LimitError:
    is_direct = mines_directly(baskets, search)
    what = f"{search.target} itemsets" if is_direct else "itemsets"
    problem = problem or f"there are more than {search.limit:,} {what}"
    fix = _by_length(Miner(baskets), search, constraints) if keep_support else None
    if not fix:
        fix, has_pairs = _by_support(Miner(baskets), search, constraints)
        if not has_pairs:
            fix = _by_length(Miner(baskets), search, constraints) or fix
    return LimitError(
        f"At a support of {counted(search.min_count, 'basket')}, {problem}. {fix}; or raise "
        f"--max-itemsets.{_without_rules(baskets, search) if is_direct else ''}"
        f"{share_hint(constraints.options, len(baskets))}"
    )


def _by_support(miner: Miner, search: Search, constraints: Constraints) -> tuple[str, bool]:
    """A higher support that fits, and whether it leaves any itemset of two or more items."""
    # Picking the closed or maximal ones takes the itemsets one longer too.
    longer = search.max_len and search.max_len + (search.target in ("closed", "maximal"))
    count = _fitting_count(miner, replace(search, target="frequent", max_len=longer))
    frequent = miner.find(replace(search, target="frequent", min_count=count))
    least, n_rules = RuleMaker(frequent, len(miner.baskets), constraints).fitting_support()
    fitting = replace(search, min_count=max(count, least))
    fix = f"--min-support {fitting.min_count} fits ({_sizes(miner, fitting, constraints, n_rules)})"
    return fix, bool((frequent.lengths[frequent.counts >= least] > 1).any())


def _without_rules(baskets: Baskets, search: Search) -> str:
    count = _fitting_count(Miner(baskets), replace(search, limit=search.limit // 3 + 1), 20)
    return f" For the {search.target} itemsets alone, a support of {count} is enough."


def _fitting_count(miner: Miner, search: Search, precision: int = 200) -> int:
    """A support whose itemsets fit: the lowest, or one that gives a good share of the limit."""
    trial = replace(search, limit=min(search.limit, _TRIAL_ITEMSETS), effort=_TRIAL_EFFORT)
    too_low, fits, size = search.min_count, int(miner.baskets.item_counts.max()) + 1, 0
    while fits - too_low > 1 + too_low // precision and size < trial.limit / 10:
        count = max(math.isqrt(too_low * fits), too_low + 1)
        try:
            size, fits = len(miner.find(replace(trial, min_count=count))), count
        except TooMany:
            too_low = count
    return fits


def _by_length(miner: Miner, search: Search, constraints: Constraints) -> str | None:
    fix = None
    with suppress(TooMany):
        for length in range(1, min(search.max_len or 9, 9)):
            limit = search.limit if length <= 2 else min(search.limit, _TRIAL_ITEMSETS)
            trial = replace(search, max_len=length, limit=limit, effort=_TRIAL_EFFORT)
            is_too_short = search.min_len > length
            options = constraints.options.updated({"min_len": None} if is_too_short else {})
            asked = replace(constraints, options=options)
            frequent = miner.find(replace(trial, target="frequent"))
            n_rules = len(RuleMaker(frequent, len(miner.baskets), asked).rules())
            condition = "Without --min-len, " * is_too_short + _pinned(search, constraints)
            fix = f"{condition}--max-len {length} fits ({_sizes(miner, trial, asked, n_rules)})"
    return fix


def _pinned(search: Search, constraints: Constraints) -> str:
    """A length is advised for one support, and another would be chosen with it."""
    return "" if constraints.options.min_support else f"--min-support {search.min_count} "


def _sizes(miner: Miner, search: Search, constraints: Constraints, n_rules: int) -> str:
    options, rules = constraints.options, counted(n_rules, "rule")
    n_itemsets = int((miner.find(search).lengths >= options.min_len).sum())
    is_the_listing = search.target == options.target and not search.focus
    return f"{counted(n_itemsets, 'itemset')}, {rules}" if is_the_listing else rules
