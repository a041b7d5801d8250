"""Exact, fast association rules for notebooks. Start with ``%load_ext assoc_magic``."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import AssocError, LimitError

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from .data.baskets import Baskets
    from .notebook.panel import Panel
    from .result import Result, apriori, fpgrowth
    from .sources import parse, read

__all__ = [
    "AssocError",
    "Baskets",
    "LimitError",
    "Panel",
    "Result",
    "apriori",
    "fpgrowth",
    "parse",
    "read",
]

# Imported on first use, so that loading the extension is quick.
_HOMES = {
    "Baskets": "data.baskets",
    "Panel": "notebook.panel",
    "Result": "result",
    "apriori": "result",
    "fpgrowth": "result",
    "parse": "sources",
    "read": "sources",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Register ``%fpgrowth`` and ``%apriori``, in their line and cell forms."""
    from .notebook.magics import register

    register(shell)
