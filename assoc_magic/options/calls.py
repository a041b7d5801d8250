"""Options as the keywords of Python calls, where ``help`` and editors can see them.

A call declares ``**options: Unpack[ReadKeywords]``, which type checkers read, and ``lists_options``
spells that out in its signature and docstring. Jedi reads neither from source, but it does follow
``**options`` into a dataclass, so the functions below show it which one that is.
"""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from . import OPTIONS, MiningOptions, Option, ReadOptions

Call = TypeVar("Call", bound=Callable[..., Any])


def read_options(**given: Any) -> ReadOptions:
    """The keywords of a call that reads, checked."""
    if TYPE_CHECKING:
        ReadOptions(**given)
    return ReadOptions().updated(given)


def mining_options(earlier: MiningOptions, /, **given: Any) -> MiningOptions:
    """Some mining options, changed by the keywords of a call."""
    if TYPE_CHECKING:
        MiningOptions(**given)
    return earlier.updated(given)


def run_options(**given: Any) -> tuple[dict[str, Any], MiningOptions]:
    """The keywords of a call that reads and mines: those for ``read``, and the rest, checked."""
    if TYPE_CHECKING:
        read_options(**given)
    MiningOptions.check_names(given, ReadOptions.table() | MiningOptions.table())
    reading = {name: given.pop(name) for name in ReadOptions.table() if name in given}
    return reading, mining_options(MiningOptions(), **given)


def lists_options(call: Call) -> Call:
    """Put each option of a function, a method or a class in its signature and its docstring."""
    function: Any = call.__init__ if isinstance(call, type) else call  # type: ignore[misc]
    signature = inspect.signature(function)
    *named, rest = signature.parameters.values()
    (keywords,) = get_args(rest.annotation)
    named += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=OPTIONS[name].default)
        for name in keywords.__annotations__
    ]
    function.__signature__ = signature.replace(parameters=named)
    entries = [_entry(OPTIONS[each.name]) for each in named if each.name in OPTIONS]
    introduction = inspect.cleandoc(call.__doc__ or "")
    call.__doc__ = "\n".join([introduction, "", "Options", "-------", *entries])
    return call


def _entry(option: Option) -> str:
    meaning = re.sub(r"--no-[\w-]+", "False", option.meaning)
    kind = " : one, or a list" if option.repeats else "" if option.metavar else " : bool"
    return f"{option.name}{kind}\n{textwrap.indent(textwrap.fill(meaning, 88), '    ')}"
