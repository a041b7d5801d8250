"""The panel's style sheets and sizes."""

import re
from importlib.resources import files

from ... import markup
from ...views import rule_detail

PLOT_HEIGHT = 420  # in CSS pixels


def picture_width(room: int) -> int:
    """In steps, so that a scroll bar's coming and going seldom redraws anything."""
    return min(max(int(room) // 20 * 20, 340), 880)


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _sheet(name: str) -> str:
    """With what both forms of the panel share, and without comments or line breaks."""
    own = re.sub(r"(?s)(/\*.*?\*/|\s)+", " ", asset("shared.css") + asset(name))
    return markup.STYLE + rule_detail.STYLE + own


LIVE_STYLE, STILL_STYLE = _sheet("live.css"), _sheet("still.css")
