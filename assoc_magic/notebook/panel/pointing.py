"""What hovering over a picture says, and what a click on it does."""

import numpy as np

from ...errors import counted
from ...options.exact import percent
from ...views.plots.probes import Setting, Spot
from ...views.tables import rule_rows
from .explorer import Explorer

_HINTED_RULES = 3


def found_at(explorer: Explorer, picture: str, x: float, y: float) -> Spot | Setting | None:
    """Nothing, while the picture is of other settings than the current ones."""
    screen = explorer.screen
    shown = screen.strip if picture == "strip" else screen.plot
    found = shown.probe(x, y) if shown and shown.probe else None
    outdated = isinstance(found, Spot) and screen.stale_pictures
    return None if outdated else found


def hint(explorer: Explorer, found: Spot | Setting | None) -> str:
    if found is None:
        return ""
    if isinstance(found, Setting):
        support = counted(found.baskets, "basket")
        return f"Click for a support of {support} and a confidence of {percent(found.confidence)}"
    first = found.rules.take(np.arange(min(len(found.rules), _HINTED_RULES)))
    _, rows = rule_rows(first, explorer.analysis.labels, ["lift"])
    lines = [f"{left} → {right}  (lift {lift})" for left, right, lift in rows]
    more = len(found.rules) - len(rows)
    return "\n".join([found.title, *lines, *[f"Click for {more:,} more"] * bool(more)])
