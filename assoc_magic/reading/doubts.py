"""Notes on baskets that were read as asked, but look as if something else was meant."""

import re

from ..data.baskets import Baskets
from .request import Request

_JOINED = re.compile(r"\s*[,;|，、]\s*| and | & ")
_TYPED = 300  # items or baskets, beyond which nobody types them


def note_doubts(baskets: Baskets, request: Request) -> None:
    texts = [name for name in baskets.labels.items[:_TYPED] if isinstance(name, str)]
    if len(baskets.size_counts) == 2 and len(baskets) > 1:
        are_letters = texts and all(name.isalnum() for name in texts) and max(map(len, texts)) > 1
        hint = " If each letter is an item, add --sep chars" if are_letters else ""
        request.note(f"No basket holds more than one item, so there can be no rule.{hint}")
    is_inferred = baskets.spec.sep and not (baskets.spec.items or request.options.sep)
    if is_inferred and len(baskets) < _TYPED and (doubt := _of_separator(baskets, set(texts))):
        request.note(doubt)


def _of_separator(baskets: Baskets, names: set[str]) -> str | None:
    for name in sorted(names):
        pieces = list(filter(None, _JOINED.split(name)))
        if pieces[1:] and len(names.intersection(pieces)) >= len(pieces) / 2:
            return f"{name!r} is one item. To split it, use one separator throughout."
    if len(baskets) == 1 and baskets.spec.sep == ";" and " " in "".join(names):
        return "This is one basket. If it is several, give each a line of its own."
    if baskets.spec.sep == " " and len(baskets.size_counts) > 2 and baskets.item_counts.max() == 1:
        return (
            'No word recurs. If each line is one item, add --sep ","' if len(baskets) > 1 else None
        )
    return None
