"""The few baskets that come back: the first ones, and those that hold some items."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..data.labels import Labels
from ..errors import LimitError
from ..mining.engine import baskets_holding
from ..reading.load.arrow import arrow_column
from ..runtime.kernels import Array
from .blocks import Block
from .cluster import fetch, grouped, on_executors
from .coding import earliest, holding
from .passes import changed
from .survey import Survey
from .values import READING

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from pyspark.sql import DataFrame

MAX_MATCHES = 1_000_000
_LABEL = "Finding baskets in Spark"
_OFFSET_BITS = 33  # monotonically_increasing_id puts the partition above these


class Head(NamedTuple):
    block: Block
    ids: list[Any]


def first_baskets(survey: Survey, coded: "DataFrame") -> Head:
    import pyarrow as pa

    firsts = fetch(READING, coded.select("first"))["first"].to_pylist()
    rows = earliest(pa.concat_tables(pa.ipc.open_stream(first).read_all() for first in firsts))
    return Head(survey.coder.block(rows)[0], _own_ids(survey, rows) or [None] * len(rows))


def matching(
    survey: Survey,
    adapt: Callable[[Block], Block],
    labels: Labels,
    codes: Sequence[int],
    limit: int | None,
) -> "pd.DataFrame":
    """As ``baskets_holding``. Only the baskets that match come back."""
    baskets = survey.baskets(in_order=True)
    wanted = np.isin(np.arange(len(labels)), codes)
    found = on_executors(baskets, partial(holding, survey.coder, adapt, wanted), baskets.schema)
    few = limit is not None and limit <= MAX_MATCHES
    found = found.orderBy("row").limit(limit or 0) if few else found.limit(MAX_MATCHES + 1)
    rows = fetch(_LABEL, found)
    if len(rows) > MAX_MATCHES:
        raise LimitError(
            f"Over {MAX_MATCHES:,} baskets hold {', '.join(labels.spell(codes))}, too many to "
            "bring to the driver: name more items, or filter the Spark frame itself."
        )
    rows = rows.sort_by("row")
    block, n_new = survey.coder.block(rows)
    if n_new:
        raise changed()
    ids: Any = _own_ids(survey, rows)
    ids = _positions(survey, rows) if ids is None else ids
    frame = baskets_holding(adapt(block).baskets(labels, ids=ids), codes)
    return frame.assign(weight=block.counts) if survey.lines.spec.weight else frame


def _own_ids(survey: Survey, rows: "pa.Table") -> list[Any] | None:
    def cleaned(ids: "pa.ChunkedArray") -> list[Any]:
        return arrow_column("id", ids).head(len(ids))

    spec = survey.lines.spec
    if len(spec.key) > 1:
        return list(zip(*map(cleaned, rows["id"].flatten()), strict=True))
    return cleaned(rows["id"]) if spec.key or spec.id else None


def _positions(survey: Survey, rows: "pa.Table") -> Array:
    """With no id, a basket is known by its position in the frame."""
    parts = survey.lines.frame.selectExpr(f"shiftright(row, {_OFFSET_BITS}) AS part")
    sizes = fetch(_LABEL, grouped(parts, ["part"], "count(*) AS n")).sort_by("part")
    before = np.append(0, np.cumsum(sizes["n"].to_numpy()))
    part, offset = np.divmod(rows["row"].to_numpy(), 1 << _OFFSET_BITS)
    positions: Array = before[np.searchsorted(sizes["part"].to_numpy(), part)] + offset
    return positions
