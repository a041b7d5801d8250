"""``%fpgrowth`` and ``%apriori``, in their line and cell forms."""

import os
import re
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import (
    Magics,
    line_cell_magic,
    magics_class,
    needs_local_scope,
    no_var_expand,
)
from IPython.display import display
from traitlets import TraitError, TraitType

from ..errors import AssocError
from ..options import ALGORITHMS, OPTIONS, MagicOptions, MiningOptions, Option, ReadOptions
from ..options.line import Origin, Word, parse_words, quote, split
from .usage import complete, measures_help, usage

if TYPE_CHECKING:
    from ..data.baskets import Baskets


_EXPRESSION = re.compile(r"[${]*(?P<name>\w+)(?:[\[(]|\.(?P<attribute>\w+))")
_STRAY_HINTS = {
    **dict.fromkeys("–—−", "retype its dash as a plain hyphen, or two"),
    "%": "write a percentage with no space, as in 50%",
    "#": "put a space after the # of a comment",
}


class _Default(TraitType):  # type: ignore[type-arg, unused-ignore]
    """An option's default, which ``%config`` can set."""

    def __init__(self, option: Option) -> None:
        super().__init__(option.default, allow_none=True, help=option.meaning, config=True)
        self.option = option

    def validate(self, obj: object, value: Any) -> Any:
        try:
            checked = self.option.check(value)
        except AssocError as error:
            raise TraitError(str(error)) from None
        return checked if self.option.repeats else value


_Configured: Any = type("_Configured", (Magics,), {n: _Default(o) for n, o in OPTIONS.items()})


@magics_class
class AssocMagics(_Configured):  # type: ignore[misc]
    @no_var_expand
    @needs_local_scope
    @line_cell_magic  # type: ignore[untyped-decorator, unused-ignore]
    def fpgrowth(self, line: str, cell: str | None = None, local_ns: Any = None) -> Any:
        return self._run("fpgrowth", line, cell, local_ns)

    @no_var_expand
    @needs_local_scope
    @line_cell_magic  # type: ignore[untyped-decorator, unused-ignore]
    def apriori(self, line: str, cell: str | None = None, local_ns: Any = None) -> Any:
        return self._run("apriori", line, cell, local_ns)

    def _run(self, algorithm: str, line: str, cell: str | None, local_ns: Any) -> Any:
        try:
            words = split(line)
            if Word("--help") in words or Word("-h") in words:
                print(getattr(self, algorithm).__doc__, measures_help(), sep="\n\n")
                return None
            return self._mine(algorithm, words, cell, ChainMap(local_ns or {}, self.shell.user_ns))
        except AssocError as error:
            raise UsageError(str(error)) from None

    def _mine(
        self, algorithm: str, words: list[Word], cell: str | None, variables: Mapping[str, Any]
    ) -> Any:
        loose, given = parse_words(words, variables)
        if loose and cell is None and _is_expression(loose[0], variables):
            raise AssocError(
                f"%{algorithm} takes a variable's name, not an expression: "
                "assign the data to a variable first."
            )
        _check_source(algorithm, loose, cell)
        settings = {name: getattr(self, name) for name in OPTIONS} | given
        origin = Origin(None, ReadOptions.among(settings), algorithm)
        mining, output = MiningOptions.among(settings), MagicOptions.among(settings)
        if "order" in given and not output.explain:
            raise AssocError("--order sets the order of the items in the steps: add --explain.")

        from ..analysis.run import Analysis
        from ..result import Result
        from ..runtime.jobs import job

        with job():
            baskets = _read(origin, cell, loose, variables, given)
            result = Result(Analysis(baskets, algorithm, mining), output.show, output.plot)
        shown: Any = result
        if output.panel:
            from .panel import Panel

            shown = Panel(result, explain=output.explain, order=output.order)
        elif output.explain:
            display(result.explain(output.order))
        if output.output:
            self.shell.user_ns[output.output] = shown
        return shown


def _is_expression(word: Word, variables: Mapping[str, Any]) -> bool:
    """As ``df[df.n > 0]`` or ``df.head()`` is. ``df.csv`` is a file, even a missing one."""
    match = _EXPRESSION.match(word.text)
    if word.quoted or not match or match["name"] not in variables or os.path.exists(word.text):
        return False
    return not match["attribute"] or match["attribute"] in dir(variables[match["name"]])


def _check_source(algorithm: str, loose: list[Word], cell: str | None) -> None:
    if cell is None and not loose:
        raise AssocError(
            f"%{algorithm} needs a variable or a file, as in %{algorithm} orders.csv. "
            f"To type baskets below the line, start the cell with %%{algorithm}."
        )
    if extra := loose[cell is None :]:
        if hint := _STRAY_HINTS.get(extra[0].text[:1]):
            raise AssocError(f"{extra[0].text} belongs to no flag: {hint}.")
        if extra[0].text.endswith(("”", "’")):
            raise AssocError(f'{extra[0].text} belongs to no flag: retype its quotes as plain ".')
        other_form = "" if cell is None else f", and use %{algorithm} for a file or a variable"
        raise AssocError(
            f"{quote(extra[0].text)} belongs to no flag: put quotes round a name with spaces, "
            f"repeat a flag for each of its values{other_form}."
        )


def _read(
    origin: Origin,
    cell: str | None,
    loose: list[Word],
    variables: Mapping[str, Any],
    given: Mapping[str, Any],
) -> "Baskets":
    from ..data.baskets import Baskets
    from ..sources import parse_from, read_from

    if cell is not None:
        return parse_from(cell, origin)
    named = loose[0].source(variables)
    source, origin = named.data, replace(origin, source=named.name)
    if isinstance(source, Baskets) and not given.keys() & ReadOptions.table():
        return replace(source, origin=replace(origin, options=source.origin.options, is_read=True))
    if isinstance(source, str) and "\n" in source:
        return parse_from(source, origin)
    return read_from(source, origin)


def register(shell: InteractiveShell) -> None:
    for name, title in ALGORITHMS.items():
        getattr(AssocMagics, name).__doc__ = usage(name, title)
        for prefix in ("%", "%%"):
            shell.set_hook("complete_command", complete, str_key=prefix + name)
    shell.register_magics(AssocMagics)
