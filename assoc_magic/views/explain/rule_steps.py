"""The steps that both algorithms end with: the itemsets found, and each rule's arithmetic."""

from collections.abc import Iterator
from decimal import Context
from fractions import Fraction
from functools import partial
from itertools import accumulate

import numpy as np

from ...data.itemsets import Itemsets
from ...errors import LimitError, counted
from ...mining.ordering import top_itemsets
from ...options import OPTIONS
from ...options.exact import spell
from ...rules.ruleset import Rules
from ...rules.split_trace import Split, trace_splits
from .document import Block, Kept, Out, Step, Table, Text, left_out
from .lesson import SAMPLE_PARTS, Lesson
from .notation import listed

_FEW_SPLITS = 400
_WIDEST_ITEMSET = 24
_LONGEST_SAMPLE = 4  # an itemset of four has 14 splits

_TARGETS = {
    "closed": "closed lists only those with no superset of the same count",
    "maximal": "maximal lists only those with no frequent superset",
    "generators": "generators lists only those with no subset of the same count",
}


def closing_steps(lesson: Lesson) -> Iterator[Step]:
    if len(lesson.order):
        yield Step("The frequent itemsets", partial(_itemsets, lesson))
        yield Step("The rules", partial(_rules, lesson))


def _itemsets(lesson: Lesson) -> Iterator[Block]:
    frequent, listing, options = lesson.frequent, lesson.analysis.itemsets, lesson.options
    if frequent is None:
        yield left_out("Left out: the frequent itemsets, which are more than --max-itemsets.")
    else:
        cap = f", up to --max-len {options.max_len}" if options.max_len else ""
        yield Text(f"In all: {counted(len(frequent), 'frequent itemset')}{cap}.")
        totals = np.bincount(frequent.lengths).tolist()
        rows = [[str(length), f"{total:,}"] for length, total in enumerate(totals) if length]
        if lesson.complete:
            for length, row in enumerate(rows, 1):
                row.append(listed(_spelt(lesson, frequent.where(frequent.lengths == length))))
            yield Table(["length", "how many", "itemsets, with their counts"], rows)
        else:
            yield Table(["length", "itemsets"], rows, n_text=1)
            yield left_out("Left out: the itemsets themselves. See .itemsets on the result.")
    if frequent is not None and len(listing) == len(frequent):
        return
    causes = [f"--target {_TARGETS[options.target]}."] if options.target in _TARGETS else []
    if lesson.analysis.search.focus:
        causes.append("Only those that can make a wanted rule are listed.")
    if options.min_len > 1:
        causes.append(f"--min-len {options.min_len} hides the shorter ones.")
    which = f": {listed(_spelt(lesson, listing))}" if lesson.complete and len(listing) else ""
    yield Text(f"{' '.join(causes)} That leaves {len(listing):,} in the result{which}.")


def _as_written(lesson: Lesson, itemsets: Itemsets) -> list[tuple[list[int], int]]:
    """A few itemsets with their counts, shortest first."""
    ranks = lesson.written_rank
    sets = [(lesson.as_written(itemsets[k]), n) for k, n in enumerate(itemsets.counts.tolist())]
    return sorted(sets, key=lambda pair: (len(pair[0]), [ranks[code] for code in pair[0]]))


def _spelt(lesson: Lesson, itemsets: Itemsets) -> list[str]:
    return [lesson.notation.counted_set(*pair) for pair in _as_written(lesson, itemsets)]


def _rules(lesson: Lesson) -> Iterator[Block]:
    analysis, frequent = lesson.analysis, lesson.frequent
    if frequent is None:
        yield left_out("Left out: the rules, which need every frequent itemset.")
        return
    totals = np.bincount(frequent.lengths).tolist()
    n_splits = sum(total * (2**length - 2) for length, total in enumerate(totals) if length)
    if not n_splits:
        yield Text("No frequent itemset has two or more items, so there are no rules.")
        return
    yield Text(
        "Split each frequent itemset in every way into a left side A and a right side B. "
        "confidence(A → B) is the count of the whole itemset over the count of A, and must be at "
        f"least {_threshold(lesson.options.confidence)}. "
        "Lift is the confidence over the share of all baskets that hold B."
    )
    rules, refusal = None, ""
    try:
        rules = analysis.rules
    except LimitError as error:
        refusal = str(error)
    if lesson.complete:
        wholes = [whole for whole, _ in _as_written(lesson, frequent) if len(whole) > 1]
        so_far = accumulate(2 ** len(whole) - 2 for whole in wholes)
        wholes = wholes[: sum(total <= _FEW_SPLITS for total in so_far)]
        which = "shortest itemsets"
    else:
        wholes, which = _sample(lesson, frequent, rules)
    rows = _split_rows(lesson, frequent, wholes)
    # With long names the first column would squeeze the arithmetic, which repeats them anyway.
    first = int(max(len(row[0]) for row in rows) > _WIDEST_ITEMSET)
    yield Table(["itemset", "confidence", "lift", "outcome"][first:], [row[first:] for row in rows])
    if len(rows) < n_splits:
        yield left_out(
            f"Left out: {n_splits - len(rows):,} of the {n_splits:,} splits. "
            f"Those shown are of the {which}."
        )
    if rules is None:
        yield left_out(refusal)
    else:
        kept = "left by filter()" if analysis.is_filtered else "kept"
        yield Text(f"{counted(len(rules), 'rule')} {kept}, of {n_splits:,} splits", "am-kept")


def _split_rows(lesson: Lesson, frequent: Itemsets, wholes: list[list[int]]) -> list[list[str]]:
    analysis, ranks = lesson.analysis, lesson.written_rank
    traced = trace_splits(
        frequent, wholes, analysis.n_baskets, lesson.options, analysis.constraints_for
    )
    rows = []
    for whole, splits in zip(wholes, traced, strict=True):
        splits.sort(key=lambda split: (-len(split.left), sorted(ranks[c] for c in split.left)))
        name = lesson.notation.set(lesson.as_written(whole))
        rows += [["" if k else name, *_arithmetic(lesson, s)] for k, s in enumerate(splits)]
    return rows


def _sample(lesson: Lesson, frequent: Itemsets, rules: Rules | None) -> tuple[list[list[int]], str]:
    """A few itemsets with few splits, and how they were chosen."""
    if rules and len(short := rules.take(rules.itemsets.lengths[rules.whole] <= _LONGEST_SAMPLE)):
        best = short.top(lesson.labels, lesson.analysis.sort, 14 * SAMPLE_PARTS)
        wholes = list(dict.fromkeys(short.whole[best].tolist()))
        which = f"itemsets behind the best short rules by {lesson.analysis.sort}"
        return [rules.itemsets[whole] for whole in wholes[:SAMPLE_PARTS]], which
    pairs = top_itemsets(
        frequent, lesson.labels, SAMPLE_PARTS, np.flatnonzero(frequent.lengths == 2)
    )
    return [frequent[pair] for pair in pairs.tolist()], "commonest pairs"


def _arithmetic(lesson: Lesson, split: Split) -> list[str]:
    left, right = (
        lesson.notation.set(lesson.as_written(side)) for side in (split.left, split.right)
    )
    n_baskets = lesson.analysis.n_baskets
    confidence = Fraction(split.count, split.left_count)
    lift = confidence / Fraction(split.right_count, n_baskets)
    ratio = f"{split.count}/{split.left_count}"
    least_confidence, least_lift = lesson.options.confidence, lesson.options.min_lift
    cells = [
        f"confidence({left} → {right}) = {ratio} {_equals(confidence, least_confidence)}",
        f"({ratio}) / ({split.right_count}/{n_baskets}) {_equals(lift, least_lift)}",
    ]
    if not split.rejected_by:
        return [*cells, Kept("✓ rule")]
    reasons = "; ".join(_reason(lesson, name) for name in split.rejected_by)
    return list(map(Out, [*cells, f"✗ rejected: {reasons}"]))


def _reason(lesson: Lesson, name: str) -> str:
    option, is_confidence = OPTIONS[name], name == "min_confidence"
    value = lesson.options.confidence if is_confidence else getattr(lesson.options, name)
    words = option.rejects.format(_threshold(value) if isinstance(value, Fraction) else value)
    return words if is_confidence else f"{words} ({option.flag})"


def _threshold(value: Fraction) -> str:
    return spell(value).removesuffix(".0")


def _equals(value: Fraction, threshold: Fraction | None) -> str:
    """A value in decimals: three digits, or enough to tell it from 1 and from a threshold.

    >>> [_equals(Fraction(text), Fraction("0.667")) for text in ("3/4", "1/3", "2/3", "3184/3185")]
    ['= 0.75', '≈ 0.333', '≈ 0.6667', '≈ 0.9997']
    """
    for digits in range(max(3, len(str(int(value)))), 40):
        decimal = Context(digits).divide(*value.as_integer_ratio())
        shown = Fraction(decimal)
        marks = {Fraction(1), threshold or Fraction(1)} - {value}
        if all((shown - mark) * (value - mark) > 0 for mark in marks):
            break
    return f"{'=' if shown == value else '≈'} {decimal:,f}"
