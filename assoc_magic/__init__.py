"""Exact, fast association rules for notebooks. Start with ``%load_ext assoc_magic``."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import AssocError, LimitError

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from .data.baskets import Baskets
    from .models.estimator import RuleClassifier
    from .models.file import load
    from .models.recommender import Recommender
    from .notebook.panel import Panel
    from .result import Result, apriori, fpgrowth
    from .sources import parse, read

__all__ = [
    "AssocError",
    "Baskets",
    "LimitError",
    "Panel",
    "Recommender",
    "Result",
    "RuleClassifier",
    "apriori",
    "fpgrowth",
    "load",
    "parse",
    "read",
]

# Imported on first use, so that loading the extension is quick.
_HOMES = {
    "Baskets": "data.baskets",
    "Panel": "notebook.panel",
    "Recommender": "models.recommender",
    "Result": "result",
    "RuleClassifier": "models.classifier",
    "apriori": "result",
    "fpgrowth": "result",
    "load": "models.file",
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
