"""``Recommender``: what to offer with a basket, and why."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np

from ..data.baskets import LocalBaskets, Offer
from ..data.frames import frame
from ..errors import counted
from ..markup import printable
from ..options import MiningOptions
from ..options.calls import lists_options
from ..options.keywords import ReadKeywords
from ..reading.one import BasketReader
from ..rules.recommendation import (
    Picked,
    Runs,
    in_memory,
    known_rows,
    list_length,
    warn_of_unknown,
)
from ..runtime.files import PathName
from ..runtime.jobs import job
from ..runtime.kernels import Array
from ..sources import read, read_alike
from . import file
from .pair_model import PairModel
from .scoring import hit_rates

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


@lists_options
class Recommender:
    """Learns from baskets what to offer with each item. It needs no thresholds.

    ``data`` is ``Baskets`` or whatever ``read`` takes.

    >>> model = Recommender([["tea", "jam"], ["tea", "jam"], ["rye"], ["rye"], ["rye", "egg"]])
    >>> model.recommend(["tea"], top=2)[["item", "reason"]].values.tolist()
    [['jam', 'bought with tea'], ['rye', 'best-seller']]
    """

    def __init__(self, data: Any, exclude: Any = (), **reading: Unpack[ReadKeywords]) -> None:
        exclude = MiningOptions().updated({"exclude": exclude}).exclude
        with job():
            baskets = in_memory(read(data, **reading), "Recommender")
            self._fit = PairModel.fitted(baskets, exclude)
        self._files = baskets.files
        self._notes = [note for note in baskets.notes if not isinstance(note, Offer)]

    def recommend(self, basket: Any, top: int | None = 5) -> "pd.DataFrame":
        """The ``top`` items to offer with one basket, best first, each with its reason."""
        codes, unknown = self._reader.read(basket)
        warn_of_unknown(unknown)
        return frame(
            self._columns(self._fit.ranker.one(np.array(codes, np.int64), self._width(top)))
        )

    @job()
    def recommend_many(self, baskets: Any, top: int | None = 5) -> "pd.DataFrame":
        """The same for each of many baskets: ``Baskets`` or whatever ``read`` takes."""
        others, rows = self._read(baskets, "recommend_many")
        found = self._fit.ranker.many(rows, self._width(top))
        whose = {"basket": others.ids_of(found.row), "rank": found.place + 1}
        return frame(whose | self._columns(found))

    @job()
    def score(self, data: Any, top: int = 5, seed: int = 0) -> "pd.DataFrame":
        """Hide one item in each basket of other data, and see how often it is recommended.

        ``hit_rate`` is the share of baskets where it is, and ``coverage`` the share whose list is
        full. The row ``rules`` is this model, and ``best-sellers`` always offers those alone.
        """
        import pandas as pd

        others, rows = self._read(data, "score")
        rates = hit_rates(self._fit.ranker, others, rows, self._width(top), seed)
        return pd.DataFrame(rates, ["rules", "best-sellers"], ["hit_rate", "coverage"])

    @cached_property
    def table(self) -> "pd.DataFrame":
        """The whole model as plain values: a row for each item's base, then one for each rule."""
        ranker, offered = self._fit.ranker, np.arange(self._fit.ranker.n_offered)
        items = np.concatenate([offered, ranker.rules.codes])
        rules = np.concatenate([np.full(len(offered), -1), np.arange(len(ranker.counts))])
        lefts, measures = self._described(items, rules)
        columns = {"antecedent": self._items[lefts], "item": self._items[items]}
        if self._codes is not None:
            columns |= {"antecedent_code": self._codes[lefts], "code": self._codes[items]}
        weights = np.concatenate([ranker.bases[offered], ranker.weights])
        return frame(columns | measures | {"weight": weights})

    def save(self, path: PathName) -> None:
        """Write one Parquet file for ``am.load``. It holds no basket and no customer."""
        header, table = self._fit.stored()
        file.write(path, {"kind": "Recommender"} | header, table, self._files)

    @classmethod
    def _restored(cls, header: file.Header, table: "pa.Table") -> Self:
        self = cls.__new__(cls)
        self._fit, self._files, self._notes = PairModel.restored(header, table), (), []
        return self

    def __repr__(self) -> str:
        ranker, baskets = self._fit.ranker, counted(self._fit.n_baskets, "basket")
        rules, items = counted(len(ranker.counts), "rule"), counted(ranker.n_offered, "item")
        title = f"Recommender: {rules} for {items}, from {baskets}"
        return "\n".join([title, *map(printable, self._notes)])

    def _width(self, top: int | None) -> int:
        return list_length(top, self._fit.ranker.n_offered)

    def _read(self, data: Any, caller: str) -> tuple[LocalBaskets, Runs]:
        others = in_memory(read_alike(data, self._fit.spec, self._fit.labels), caller)
        return others, known_rows(others, self._fit.labels, self._fit.spec)

    def _columns(self, found: Picked) -> dict[str, Array]:
        lefts, measures = self._described(found.item, found.rule)
        columns = {"item": self._items[found.item]}
        if self._codes is not None:
            columns["code"] = self._codes[found.item]
        columns |= {"reason": self._reasons[lefts], "antecedent": self._items[lefts]}
        return columns | measures | {"score": np.maximum(found.score, 0)}

    def _described(self, items: Array, rules: Array) -> tuple[Array, dict[str, Array]]:
        """The left sides and measures of some rules. A best-seller's left side, -1, is empty."""
        ranker, lefts = self._fit.ranker, self._lefts[rules]
        counts = ranker.item_counts[items]
        shares, is_rule = counts / self._fit.n_baskets, rules >= 0
        counts[is_rule] = ranker.counts[rules[is_rule]]
        confidence = counts / np.where(is_rule, ranker.item_counts[lefts], self._fit.n_baskets)
        return lefts, {"count": counts, "confidence": confidence, "lift": confidence / shares}

    @cached_property
    def _reader(self) -> BasketReader:
        return BasketReader(self._fit.spec, self._fit.labels)

    # Each of these has a spare last element, for -1.

    @cached_property
    def _lefts(self) -> Array:
        return np.append(self._fit.ranker.rules.row_numbers(), np.int32(-1))

    @cached_property
    def _items(self) -> Array:
        return np.array([*self._fit.labels.items, None], object)

    @cached_property
    def _codes(self) -> Array | None:
        labels = self._fit.labels
        return None if labels.keys is labels.items else np.array([*labels.keys, None], object)

    @cached_property
    def _reasons(self) -> Array:
        reasons = [f"bought with {name}" for name in self._fit.labels.names]
        return np.array([*reasons, "best-seller"], object)
