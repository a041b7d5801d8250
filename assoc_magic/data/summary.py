"""What ``Baskets`` show of themselves: enough to see at a glance whether they were read right."""

from typing import TYPE_CHECKING

import numpy as np

from ..errors import counted
from ..markup import html_table, page, printable, tag, text_table

if TYPE_CHECKING:
    from .baskets import Baskets

_TOP_ITEMS = 10
_HEADER = ("most frequent items", "baskets", "support")


def summary_text(baskets: "Baskets") -> str:
    lines = [baskets.describe(), _sizes(baskets), *(f"Note: {note}" for note in baskets.notes)]
    table = ["", text_table(_HEADER, top)] if (top := _top_items(baskets)) else []
    return "\n".join([*map(printable, lines), *table])


def summary_html(baskets: "Baskets") -> str:
    top = _top_items(baskets)
    return page(
        tag("p", baskets.describe(), classes="am-title"),
        tag("p", _sizes(baskets), classes="am-muted"),
        *(tag("p", note, classes="am-note") for note in baskets.notes),
        html_table(_HEADER, top) if top else "",
    )


def _sizes(baskets: "Baskets") -> str:
    counts, total = baskets.size_counts, len(baskets)
    if not total:
        return "There are no baskets."
    sizes = np.flatnonzero(counts)
    if len(sizes) == 1:
        return f"Every basket holds {counted(int(sizes[0]), 'item')}."
    median = np.searchsorted(np.cumsum(counts), [(total + 1) // 2, total // 2 + 1]).mean()
    mean = np.average(sizes, weights=counts[sizes].astype(float))
    empty = f" {counted(int(counts[0]), 'empty basket')}." if counts[0] else ""
    spread = f"{sizes[0]:,} to {sizes[-1]:,} items"
    return f"Basket sizes: {spread}, median {median:g}, mean {mean:,.1f}.{empty}"


def _top_items(baskets: "Baskets") -> list[tuple[str, str, str]]:
    counts, total = baskets.item_counts, len(baskets)
    top = np.argsort(-counts, kind="stable")[:_TOP_ITEMS].tolist()
    names = [str(baskets.labels.items[code]) for code in top]
    return [
        (
            name[:77] + "…" * (len(name) > 77),
            f"{counts[code]:,}",
            f"{100 * counts[code] / total:.3g}%",
        )
        for code, name in zip(top, names, strict=True)
    ]
