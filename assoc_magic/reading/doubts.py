"""Notes on baskets that were read as asked, but look as if something else was meant."""

import re

from ..data.baskets import Baskets
from .request import Request

_JOINED = re.compile(r"\s*[,;|，、]\s*| and | & ")


def note_doubts(baskets: Baskets, request: Request) -> None:
    spec, names = baskets.spec, baskets.labels.items[:300]
    texts = [name for name in names if isinstance(name, str)]
    if len(baskets.size_counts) == 2 and len(baskets) > 1 and not spec.item_sep:
        are_letters = all(name.isalnum() and len(name) < 27 for name in texts)
        hint = " If each letter is an item, add --sep chars" if texts and are_letters else ""
        request.note(f"No basket holds more than one item, so there can be no rule.{hint}")
    if spec.layout != "baskets" or spec.verbatim or request.options.sep or len(names) == 300:
        return
    known = set(texts)
    for name in texts:
        pieces = list(filter(None, _JOINED.split(name)))
        if pieces != [name] and known.issuperset(pieces) and len(baskets) < 1000:
            request.note(f"{name!r} is one item. To split it, use one separator throughout.")
            return
