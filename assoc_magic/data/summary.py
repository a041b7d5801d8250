"""What ``Baskets`` show of themselves: enough to see at a glance whether they were read right."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..errors import counted
from ..markup import html_table, page, printable, tag, text_table

if TYPE_CHECKING:
    from .baskets import Baskets

_TOP_ITEMS = 10
_FIRST = "First baskets as read"
_HEADER = ("most frequent items", "baskets", "support")


class Aside(str):
    """A note that the user need not act on: the report folds it away."""


def note_on(text: str, part: float, whole: float) -> str:
    """A note about part of the data. Under a hundredth of the whole, it is an aside."""
    return Aside(text) if 100 * part < whole else text


def first_baskets(baskets: "Baskets", n: int = 3) -> list[str]:
    """The first baskets as they were read, so that a misread can be seen."""
    return [
        ("" if name is None else f"{_id_text(name)}: ") + basket_text(items)
        for name, items in baskets.head(n)
    ]


def basket_text(items: Sequence[Hashable], width: int = 70) -> str:
    """The items that fit on a line. One that holds a comma is quoted.

    >>> basket_text(["tea", "beans, baked", "jam"], 20)
    'tea, "beans, baked" and 1 more'
    """
    shown: list[str] = []
    for name in (" ".join(_shortened(item).split("\n")) for item in items):
        if shown and len(", ".join([*shown, name])) > width:
            return f"{', '.join(shown)} and {len(items) - len(shown):,} more"
        shown.append(f'"{name}"' if "," in name else name)
    return ", ".join(shown) or "(empty)"


def _id_text(name: object) -> str:
    return " / ".join(map(_shortened, name if isinstance(name, tuple) else [name]))


def _shortened(value: object) -> str:
    text = str(value)
    return text[:77] + "…" * (len(text) > 77)


def summary_text(baskets: "Baskets") -> str:
    first = [f"  {line}" for line in first_baskets(baskets)]
    lines = [baskets.describe(), _sizes(baskets), *([f"{_FIRST}:", *first] if first else [])]
    lines += [f"Note: {note}" for note in baskets.notes]
    table = ["", text_table(_HEADER, top)] if (top := _top_items(baskets)) else []
    return "\n".join([*map(printable, lines), *table])


def summary_html(baskets: "Baskets") -> str:
    top, first = _top_items(baskets), first_baskets(baskets)
    return page(
        tag("p", baskets.describe(), classes="am-title"),
        tag("p", _sizes(baskets), classes="am-muted"),
        html_table((_FIRST,), [(line,) for line in first]) if first else "",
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
    names = [_shortened(baskets.labels.items[code]) for code in top]
    return [
        (
            name,
            f"{counts[code]:,}",
            f"{100 * counts[code] / total:.3g}%",
        )
        for code, name in zip(top, names, strict=True)
    ]
