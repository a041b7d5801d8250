"""How much each pair rule adds to the chance of its right side.

Confidences cannot be added up: ten items that sell together would cast one vote ten times. So the
rules that end in one item are weighed together, by a ridge regression of that item on their left
sides. The regression sees baskets as a shopper's are: one item short. A basket that holds the right
side lacks that, and any other lacks each of its items in turn. Every item's regression is solved at
once, with a few steps of conjugate gradients.
"""

import math

import numpy as np

from ..runtime.jobs import run_tasks, spans, thread_count
from ..runtime.kernels import Array, Kernel, span
from .pairs import Pairs, Sample

_ROUNDS = 3
_RIDGE_BASKETS = 20  # a rule counts for half when its left side has this many
_DOUBT = 3  # how hard rules are shrunk that chance could explain
_BASKETS_PER_DOUBT = 100  # a few typed baskets can prove nothing, and are taken at their word
_GRID = 2.0**-24  # multiples of this add up to the same in any order
_STEPS_PER_TASK = 30_000_000
_MOST_TASKS = 16


def fit_weights(sample: Sample, pairs: Pairs) -> tuple[Array, Array]:
    """Each rule's weight, and each item's chance before any rule has been added to it."""
    if not len(pairs.codes):
        return np.zeros(0), np.zeros(len(pairs))
    right, total = pairs.codes.astype(np.intp), sample.masses.sum()
    left_mass = np.repeat(sample.item_masses, pairs.lengths) - pairs.hidden
    ridge = min(_RIDGE_BASKETS, total / _RIDGE_BASKETS) + left_mass * _doubt(sample, pairs)

    def by_right(values: Array) -> Array:
        return np.bincount(right, values, len(pairs))

    def ratio(above: Array, below: Array) -> Array:
        return np.divide(above, below, out=np.zeros_like(above), where=below > 1e-12)[right]

    scale = 1 / (left_mass * (1 - left_mass / total) + ridge)
    weights, residual = np.zeros(len(right)), pairs.masses - left_mass * sample.shares[right]
    direction = scale * residual
    error = by_right(residual * direction)
    for _ in range(_ROUNDS):
        mean = by_right(left_mass * direction) / total
        effect = _overlaps(sample, pairs, direction) - left_mass * mean[right]
        effect += (pairs.hidden + ridge) * direction
        step = ratio(error, by_right(direction * effect))
        weights += step * direction
        residual -= step * effect
        earlier, error = error, by_right(scale * residual**2)
        direction = scale * residual + ratio(error, earlier) * direction
    bases = sample.shares - by_right(left_mass * weights) / total
    return np.round(weights / _GRID) * _GRID, np.round(bases / _GRID) * _GRID


def _doubt(sample: Sample, pairs: Pairs) -> Array:
    """Near 0 for a rule that stands out from chance, and for all rules where most of them do.

    Where items are bought independently it is large, and the best-sellers keep their lead.
    """
    company = sample.by_item(sample.masses * (np.diff(sample.offsets) - 1))
    expected = np.repeat(company / company.sum(), pairs.lengths) * company[pairs.codes]
    seen = pairs.masses
    deviance = 2 * (seen * np.log(np.maximum(seen, 1e-9) / expected) - (seen - expected))
    in_general = max(np.average(deviance, weights=expected) - 1, 0.01)  # chance gives 1
    most = sample.masses.sum() / _BASKETS_PER_DOUBT
    alone = np.maximum(deviance - 2 * math.log(len(seen)), 0)
    return np.asarray(np.minimum(_DOUBT / (in_general + alone) ** 2, most))


def _overlaps(sample: Sample, pairs: Pairs, weights: Array) -> Array:
    """For each rule, the score of its right side, summed over the baskets with its left side."""
    steps = 3 * int(pairs.lengths[sample.codes].sum())
    kernel, weights = _add_scores.sized(_ROUNDS * steps), weights.astype(np.float32)

    def work(bounds: tuple[int, int]) -> Array:
        sums, scores = np.zeros(len(weights), np.float32), np.zeros(len(pairs), np.float32)
        kernel(sample, *bounds, pairs.offsets.view(np.uint64), pairs.codes, weights, scores, sums)
        return sums

    tasks = spans(len(sample.masses), min(steps // _STEPS_PER_TASK, _MOST_TASKS))
    return np.asarray(sum(run_tasks("Weighing the rules", tasks, work, thread_count())))


@Kernel
def _add_scores(
    sample: Sample,
    first: int,
    stop: int,
    offsets: Array,
    rights: Array,
    weights: Array,
    scores: Array,
    sums: Array,
) -> None:
    for row in range(first, stop):
        basket, mass = sample.codes[span(sample.offsets, row)], sample.masses[row]
        for item in basket:
            for rule in range(offsets[item], offsets[item + 1]):
                scores[rights[rule]] += weights[rule]
        both_shown = max(1 - 2 / len(basket), 1e-6)  # the chance that neither of two is hidden
        mass *= both_shown
        for item in basket:
            scores[item] /= both_shown
        for item in basket:
            for rule in range(offsets[item], offsets[item + 1]):
                sums[rule] += mass * scores[rights[rule]]
        for item in basket:
            for rule in range(offsets[item], offsets[item + 1]):
                scores[rights[rule]] = 0
