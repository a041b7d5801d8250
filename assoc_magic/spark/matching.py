"""The baskets that hold some items, found on the cluster."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.labels import Labels
from ..errors import LimitError
from ..mining.engine import baskets_holding
from ..runtime.kernels import Array
from .cluster import Batches, fetch, grouped, on_executors
from .coding import Coder, full_tables
from .lines import local_column
from .passes import changed
from .survey import Survey

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

MAX_MATCHES = 1_000_000
_LABEL = "Finding baskets in Spark"
_OFFSET_BITS = 33  # monotonically_increasing_id puts the partition above these


def matching(
    survey: Survey, labels: Labels, codes: Sequence[int], limit: int | None
) -> "pd.DataFrame":
    """As ``baskets_holding``. Only the baskets that match come back."""
    baskets = survey.baskets(with_ids=True)
    task = partial(_holding, survey.coder, sorted(set(codes)))
    found = on_executors(baskets, task, baskets.schema)
    few = limit is not None and limit <= MAX_MATCHES
    found = found.orderBy("row").limit(limit or 0) if few else found.limit(MAX_MATCHES + 1)
    rows = fetch(_LABEL, found)
    if len(rows) > MAX_MATCHES:
        raise LimitError(
            f"Over {MAX_MATCHES:,} baskets hold {', '.join(labels.spell(codes))}, too many to "
            "bring to the driver: name more items, or filter the Spark frame itself."
        )
    rows = rows.sort_by("row")
    block, n_unknown = survey.coder.block(rows)
    if n_unknown:
        raise changed()
    frame = baskets_holding(block.baskets(labels, ids=_ids(survey, rows)), codes)
    return frame.assign(weight=block.counts) if survey.lines.plan.weight else frame


def _holding(coder: Coder, codes: list[int], batches: Batches) -> Batches:
    wanted = np.isin(np.arange(coder.n_items), codes)
    for rows in full_tables(batches):
        block, _ = coder.block(rows)
        hits = np.append(0, np.cumsum(wanted[block.codes]))
        yield from rows.filter(np.diff(hits[block.offsets]) == len(codes)).to_batches()


def _cleaned(ids: "pa.ChunkedArray") -> list[Any]:
    column = local_column("id", ids)
    return [None if code < 0 else column.values[code] for code in column.codes.tolist()]


def _ids(survey: Survey, rows: "pa.Table") -> list[Any] | Array:
    plan = survey.lines.plan
    if len(plan.keys) > 1:
        return list(zip(*map(_cleaned, rows["id"].flatten()), strict=True))
    if plan.keys or plan.id_column:
        return _cleaned(rows["id"])
    # With no id, a basket is known by its position in the frame.
    parts = survey.lines.frame.selectExpr(f"shiftright(row, {_OFFSET_BITS}) AS part")
    sizes = fetch(_LABEL, grouped(parts, ["part"], "count(*) AS n")).sort_by("part")
    before = np.append(0, np.cumsum(sizes["n"].to_numpy()))
    part, offset = np.divmod(rows["row"].to_numpy(), 1 << _OFFSET_BITS)
    positions: Array = before[np.searchsorted(sizes["part"].to_numpy(), part)] + offset
    return positions
