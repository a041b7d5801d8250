"""Every option, once. Python calls, magic lines, ``%config`` and the help all read these tables."""

from .mining import ALGORITHMS, TARGETS, MiningOptions
from .option import Affects, Option, Options
from .output import MagicOptions
from .reading import ReadOptions
from .support import Support

__all__ = [
    "ALGORITHMS",
    "OPTIONS",
    "TARGETS",
    "Affects",
    "MagicOptions",
    "MiningOptions",
    "Option",
    "Options",
    "ReadOptions",
    "Support",
]

OPTIONS = ReadOptions.table() | MiningOptions.table() | MagicOptions.table()
