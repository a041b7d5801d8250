"""``%fpgrowth`` and ``%apriori``, in their line and cell forms."""

from collections import ChainMap
from collections.abc import Mapping
from typing import Any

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
from ..options import ALGORITHMS, OPTIONS, Affects, MagicOptions, MiningOptions, Option, ReadOptions
from ..options.line import Origin, Word, flags, parse_words, split
from ..runtime.jobs import job
from .completion import add_completion
from .slips import check_loose_words
from .source import Data
from .usage import measures_help, usage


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
        check_loose_words(algorithm, loose, cell is not None, variables)
        configured = {
            name: value
            for name, option in OPTIONS.items()
            if name not in given and option.check(value := getattr(self, name)) != option.default
        }
        settings = configured | given
        mining, output = MiningOptions.among(settings), MagicOptions.among(settings)
        others = flags({name: v for name, v in given.items() if name not in ReadOptions.table()})
        origin = Origin(None, ReadOptions.among(settings), algorithm, others=others)
        data = Data.of(origin, cell, loose, variables)
        try:
            _check_output(output, given)
            shown = _outcome(data, given, mining, output)
        except AssocError as error:
            raise AssocError(f"{error}{_blame(configured, str(error))}") from None
        if output.output:
            self.shell.user_ns[output.output] = shown
        return shown


def _check_output(output: MagicOptions, given: Mapping[str, Any]) -> None:
    if "order" in given and not output.explain:
        raise AssocError("--order sets the order of the items in the steps: add --explain.")
    if output.predict is not None and (output.panel or output.explain):
        other = "--panel" if output.panel else "--explain"
        raise AssocError(f"--predict shows a list of rules of its own: leave out {other}.")


def _outcome(
    data: Data, given: Mapping[str, Any], mining: MiningOptions, output: MagicOptions
) -> Any:
    """What the magic returns."""
    if output.predict is not None:
        return _classifier(data, output.predict, mining)
    with job():
        from ..analysis.run import Analysis
        from ..result import Result

        analysis = Analysis(data.baskets(given), data.origin.algorithm, mining)
        result = Result(analysis, output.show, output.plot, output.order)
        if output.output and not output.panel:
            repr(result)  # the report's slow parts come now, so that a stop stores nothing
    if output.panel:
        from .panel import Panel

        return Panel(result, explain=output.explain, order=output.order)
    if output.explain:
        display(result.explain())
    return result


@job()
def _classifier(data: Data, column: Any, mining: MiningOptions) -> Any:
    from ..models.prediction import fit_column

    return fit_column(data.value, column, data.origin, mining, typed=data.is_typed)


def _blame(configured: Mapping[str, Any], message: str) -> str:
    """A sentence on the ``%config`` defaults that an error names or, if none, may come from."""
    named = [name for name in configured if OPTIONS[name].flag in message]
    names = named or [name for name in configured if OPTIONS[name].affects != Affects.DISPLAY]
    if not names:
        return ""
    return (
        f" %config adds {flags({name: configured[name] for name in names})} to this line. "
        f"To undo that, run %config AssocMagics.{names[0]} = None"
    )


def register(shell: InteractiveShell) -> None:
    for name, title in ALGORITHMS.items():
        getattr(AssocMagics, name).__doc__ = usage(name, title)
    shell.register_magics(AssocMagics)
    add_completion(shell)
