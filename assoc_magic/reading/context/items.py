"""Items' names, categories and other attributes, from the lines or from a catalogue."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ...data.baskets import Baskets, LocalBaskets
from ...data.groups import numbered
from ...data.labels import Labels
from ...errors import AssocError, counted, nearest
from ...runtime.kernels import Array
from ..lines import Lines
from ..request import Request
from ..table import Column
from .catalog import Catalog
from .cells import cells, own_lines, spelt_alike

B = TypeVar("B", bound=Baskets)


def describe_items(
    baskets: B, request: Request, catalog: Catalog | None, from_lines: Mapping[str, Array]
) -> B:
    """``from_lines`` has, for some columns of the lines, each item's value, or None."""
    columns = dict(from_lines)
    for name, values in catalog.columns.items() if catalog else ():
        filled = numbered(values)[1] >= 0 if name in columns else True
        columns[name] = np.where(filled, values, columns.get(name, values))
    options = request.options
    names = _attribute(columns, options.label, "--label", catalog)
    return replace(
        baskets,
        labels=baskets.labels if names is None else _named(baskets.labels, names),
        categories=_attribute(columns, options.category, "--category", catalog),
        item_columns=columns,
    )


def _attribute(
    columns: Mapping[str, Array], name: Any, flag: str, catalog: Catalog | None
) -> Array | None:
    if name is None:
        return None
    by_folded = {title.casefold(): values for title, values in columns.items()}
    if (values := columns.get(str(name), by_folded.get(str(name).casefold()))) is not None:
        return values
    if catalog is None:
        raise AssocError(f"{flag} {name} needs a table that describes the items: add --catalog.")
    hint = nearest(str(name), columns) or f" The catalogue has {', '.join(catalog.columns)}."
    raise AssocError(f"{flag}: there is no column {str(name)!r}.{hint}")


def _named(labels: Labels, names: Array) -> Labels:
    """An item with no name keeps its code. Those that share a name show their codes too.

    >>> _named(Labels([1, 2, 3, 4]), np.array(["tea", "jam", "tea", None])).items
    ['tea (1)', 'jam', 'tea (3)', 4]
    """
    texts = [None if name is None else str(name) for name in names.tolist()]
    times = Counter(text or code for text, code in zip(texts, labels.names, strict=True))
    items = [
        code if text is None else text if times[text] == 1 else f"{text} ({code})"
        for text, code in zip(texts, labels.items, strict=True)
    ]
    return Labels(items, labels.items)


def item_attributes(baskets: LocalBaskets, lines: Lines, request: Request) -> dict[str, Array]:
    """The name and the category that the lines give each item most often.

    Lines that hold categories may hold other levels, so any text that never varies is kept too.
    """
    table, options = lines.table, request.options
    if table is None or (options.label is None and options.category is None):
        return {}
    label, category = (
        None if name is None else table.get(name) if options.catalog else table.find(name, flag)
        for name, flag in ((options.label, "--label"), (options.category, "--category"))
    )
    own = own_lines(baskets, lines)
    rows, items, weights = lines.rows[own], lines.items[own], baskets.weights[lines.baskets[own]]
    taken = {*baskets.spec.columns, *map(str, [*options.drop, options.customer, *options.by])}
    found = {}
    for column in table.columns:
        if column is label or column is category:
            codes = spelt_alike(column, request)[rows]
            best, n_varying = commonest(column, codes, items, weights, len(baskets.labels))
            found[column.title] = cells(column.values, best)
            if n_varying and column is category:
                some = counted(n_varying, "item")
                request.note(f"Took the commonest {column.title} for {some} with several.")
        elif category is not None and column.title not in taken and column.kind == "text":
            codes, last = spelt_alike(column, request)[rows], np.full(len(baskets.labels), -1)
            last[items[codes >= 0]] = codes[codes >= 0]
            if ((last[items] == codes) | (codes < 0)).all():
                found[column.title] = cells(column.values, last)
    return found


def commonest(
    column: Column, codes: Array, items: Array, weights: Array, n_items: int
) -> tuple[Array, int]:
    """Each item's commonest code, or the first as text among equals, and how many had several."""
    filled = codes >= 0
    pairs, which = np.unique(
        items[filled].astype(np.int64) << 32 | codes[filled], return_inverse=True
    )
    item, code = np.divmod(pairs, 1 << 32)
    by_text = sorted(range(len(column.values)), key=lambda k: str(column.values[k]))
    order = np.lexsort([np.argsort(by_text)[code], -np.bincount(which, weights[filled]), item])
    described, first, n_values = np.unique(item[order], return_index=True, return_counts=True)
    best = np.full(n_items, -1)
    best[described] = code[order[first]]
    return best, int((n_values > 1).sum())
