"""All that a recommender knows: how it is fitted, and how it is stored."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..data.baskets import LocalBaskets
from ..data.labels import Labels
from ..data.ragged import Ragged, offsets_of
from ..data.spec import ReadSpec
from ..errors import AssocError
from ..rules.recommendation import slots_of, warn
from ..runtime.kernels import Array
from . import file
from .pairs import Sample, choose_pairs
from .ranking import Ranker
from .weights import fit_weights

if TYPE_CHECKING:
    import pyarrow as pa

# The other fields of a spec describe one file, and are found afresh for the next.
_SPEC_FIELDS = (
    *("layout", "sep", "header", "key", "carry_key", "id", "items", "drop", "extras"),
    *("quantity", "weight", "item_sep", "verbatim", "cuts", "ignore_case"),
)
_COLUMNS = {"antecedent": np.int32, "item": np.int32, "count": np.int64, "weight": np.float64}


@dataclass(frozen=True)
class PairModel:
    labels: Labels
    spec: ReadSpec
    n_baskets: int
    ranker: Ranker

    @classmethod
    def fitted(cls, baskets: LocalBaskets, exclude: tuple[Any, ...]) -> Self:
        order, n_offered = _best_sellers_first(baskets, exclude)
        items, keys = (
            [file.plain(each[code]) for code in order.tolist()]
            for each in (baskets.labels.items, baskets.labels.keys)
        )
        labels = Labels(items, None if keys == items else keys)
        spec = ReadSpec.from_plain(_stored_spec(baskets.spec))
        codes = np.argsort(order).astype(np.uint32)[baskets.rows.codes]
        kept = codes < n_offered
        rows = Ragged(offsets_of(kept)[baskets.rows.offsets], codes[kept])
        sample = Sample.of(rows, baskets.weights, len(order))
        pairs = choose_pairs(sample)
        weights, bases = fit_weights(sample, pairs)
        by_item = baskets.item_counts[order], bases, slots_of(labels, spec)
        ranker = Ranker(
            Ragged(pairs.offsets, pairs.codes), pairs.counts, weights, *by_item, n_offered
        )
        return cls(labels, spec, len(baskets), ranker)

    def stored(self) -> tuple[file.Header, "pa.Table"]:
        import pyarrow as pa

        ranker, labels, n = self.ranker, self.labels, len(self.labels)
        by_item = np.full(n, -1), np.arange(n), ranker.item_counts, ranker.bases
        by_rule = ranker.rules.row_numbers(), ranker.rules.codes, ranker.counts, ranker.weights
        columns = {
            name: np.append(first, rest).astype(kind)
            for (name, kind), first, rest in zip(_COLUMNS.items(), by_item, by_rule, strict=True)
        }
        header = {
            "baskets": self.n_baskets,
            "items": labels.items,
            "codes": None if labels.keys is labels.items else labels.keys,
            "excluded": n - ranker.n_offered,
            "spec": _stored_spec(self.spec),
        }
        return header, pa.table(columns)

    @classmethod
    def restored(cls, header: file.Header, table: "pa.Table") -> Self:
        labels, spec = Labels(header["items"], header["codes"]), ReadSpec.from_plain(header["spec"])
        n, n_offered = len(labels), len(labels) - header["excluded"]
        lefts, rights, counts, weights = (
            table[name].to_numpy().astype(kind, casting="safe") for name, kind in _COLUMNS.items()
        )
        file.check(np.array_equal(rights[:n], np.arange(n)) and (lefts[:n] == -1).all())
        file.check(rights.min() >= 0 and max(lefts.max(), rights.max()) < n)
        file.check((np.diff(lefts) >= 0).all() and 0 < n_offered <= n)
        rules = Ragged(offsets_of(np.bincount(lefts[n:], minlength=n)), rights[n:].view(np.uint32))
        by_item = counts[:n], weights[:n], slots_of(labels, spec)
        ranker = Ranker(rules, counts[n:], weights[n:], *by_item, n_offered)
        return cls(labels, spec, header["baskets"], ranker)


def _stored_spec(spec: ReadSpec) -> dict[str, Any]:
    plain = spec.to_plain()
    return {name: plain[name] for name in _SPEC_FIELDS}


def _best_sellers_first(baskets: LocalBaskets, exclude: tuple[Any, ...]) -> tuple[Array, int]:
    """The items' codes in a recommender's order, and how many of them are not excluded."""
    labels, left_out = baskets.labels, baskets.item_counts == 0
    for word in exclude:
        if not (codes := labels.matching(word)):
            warn(f"exclude: {labels.why_not_found(word)}")
        left_out[codes] = True
    if left_out.all():
        raise AssocError("exclude leaves no item to recommend: name fewer.")
    by_name = np.array(sorted(range(len(labels)), key=labels.names.__getitem__))
    order = by_name[np.lexsort((-baskets.item_counts[by_name], left_out[by_name]))]
    return order, int(np.count_nonzero(~left_out))
