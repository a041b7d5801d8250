"""What a panel does about each message from its script."""

import numpy as np

from ...errors import counted
from ...options.exact import percent
from ...views.plots.probes import Setting, Spot
from ...views.tables import rule_rows
from .controls import Controls
from .explorer import Explorer
from .saved import StillOutput
from .script import Script
from .style import picture_width

_HINTED_RULES = 3


def listen(script: Script, explorer: Explorer, controls: Controls, still: StillOutput) -> None:
    def fit(width: int) -> None:
        if picture_width(width) != explorer.view.width:
            explorer.look(width=picture_width(width))

    def follow() -> None:
        if still.follow_by_script():
            explorer.look()

    def hover(picture: str, x: float, y: float) -> None:
        script.tell("hint", text=_hint(explorer, _found_at(explorer, picture, x, y)))

    def point(picture: str, x: float, y: float) -> None:
        found = _found_at(explorer, picture, x, y)
        if isinstance(found, Setting):
            explorer.change(min_support=found.baskets, min_confidence=found.confidence)
        elif found is not None:
            explorer.browse(spot=found)

    shown = explorer.pages.grid.shown
    script.serve(
        ping=lambda: script.tell("pong"),
        choose=lambda rule, on: explorer.choose(shown[rule], on),
        star=lambda rule, on: explorer.star(shown[rule], on),
        pick=lambda option, name, on: controls.pickers[option].pick(name, on),
        fit=fit,
        follow=follow,
        hover=hover,
        point=point,
    )


def _found_at(explorer: Explorer, picture: str, x: float, y: float) -> Spot | Setting | None:
    """A picture of earlier settings has no rules to show."""
    screen = explorer.screen
    shown = screen.strip if picture == "strip" else screen.plot
    found = shown.probe(x, y) if shown and shown.probe else None
    outdated = isinstance(found, Spot) and screen.stale_pictures
    return None if outdated else found


def _hint(explorer: Explorer, found: Spot | Setting | None) -> str:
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
