"""What is kept beside the items: names, categories, money, customers, times and groups."""

from dataclasses import replace

from ...data.baskets import LocalBaskets
from ...options import Affects
from ..lines import Lines
from ..request import Request
from .unused import note_unused


def with_context(baskets: LocalBaskets, lines: Lines, request: Request) -> LocalBaskets:
    """The baskets with all that the context options ask for."""
    if request.options.changed(Affects.CONTEXT):
        baskets = _described(baskets, lines, request)
    if lines.table is not None and baskets.spec.key:
        note_unused([column.title for column in lines.table.columns], baskets.spec, request)
    baskets.notes = request.notes
    return baskets


def _described(baskets: LocalBaskets, lines: Lines, request: Request) -> LocalBaskets:
    from .baskets import describe_baskets
    from .catalog import read_catalog
    from .items import describe_items, item_attributes
    from .money import line_values

    catalog = read_catalog(baskets, request)
    baskets = replace(baskets, values=line_values(baskets, lines, catalog, request))
    baskets = describe_baskets(baskets, lines, request)
    return describe_items(baskets, request, catalog, item_attributes(baskets, lines, request))
