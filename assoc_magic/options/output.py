"""The options that say what a magic does with its result."""

from dataclasses import dataclass
from typing import Any, ClassVar

from .convert import one, switch, variable, whole
from .option import Affects, Options, option

DISPLAY = Affects.DISPLAY


@dataclass(frozen=True)
class MagicOptions(Options):
    """What a magic shows and stores."""

    belongs: ClassVar[str] = "It is an option of the magics alone."

    panel: bool = option(False, DISPLAY, switch, "show live sliders")
    explain: bool = option(False, DISPLAY, switch, "show the algorithm's steps")
    order: Any = option(
        None, DISPLAY, lambda order: order, "the item order of the FP-tree", "A,B,C"
    )
    predict: Any = option(
        None, DISPLAY, one, "fit a list of rules that predicts this column", "COLUMN"
    )
    show: int | None = option(None, DISPLAY, whole(0), "rows in each table of the report", "N")
    plot: bool = option(True, DISPLAY, switch, "leave the plots out of the report")
    output: str | None = option(
        None, DISPLAY, variable, "store the result in this variable", "NAME", aliases=("-o",)
    )
