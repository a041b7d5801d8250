"""Tab on a magic line: flags, or one flag's values, and none of Python's own names."""

import glob
import math
import os
import re
from collections.abc import Iterable, Mapping, Sized
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from IPython.core import completer
from IPython.core.interactiveshell import InteractiveShell

from ..errors import AssocError
from ..options import ALGORITHMS, OPTIONS, Affects, MiningOptions, Option, ReadOptions
from ..options.line import FLAGS, Origin, Word, parse_words, quote, split
from ..options.reading import PERIODS
from ..runtime.jobs import job
from .source import Data

if TYPE_CHECKING:
    from ..data.baskets import Baskets

_NAMES = "|".join(ALGORITHMS)
_START = re.compile(rf"\s*(?:%%|(?:[^#%=]+=\s*)?%)(?:{_NAMES})\s")
_WORDS = re.compile(r"""--?[\w-]+=|"(?:[^"]|"")*"?|'(?:[^']|'')*'?|\S+""")
_MOST_ITEMS = 200
# Tab reads a source to find its names, if that takes only a moment.
_MOST_BYTES, _MOST_ROWS = 60_000_000, 2_000_000


def add_completion(shell: InteractiveShell) -> None:
    if not hasattr(completer, "context_matcher"):  # before IPython 8.6, as in Colab
        shell.set_hook("complete_command", _complete_flag, re_key=_START.pattern)
        return

    def matcher(context: Any) -> Any:
        line = context.text_until_cursor
        start = _START.match(line)
        if not start:
            return {"completions": []}
        rest = line[start.end() :]
        last = [*_WORDS.finditer(rest)][-1:]
        typed = "".join(w[0] for w in last if w.end() == len(rest) and w[0][-1] != "=")
        body = context.full_text.split("\n")[context.cursor_line + 1 :]
        site = _Site(
            rest.removesuffix(typed).rstrip("="),
            "\n".join(body) if "%%" in start[0] else None,
            {k: v for k, v in shell.user_ns.items() if k not in shell.user_ns_hidden},
        )
        # Only a matcher with an answer can silence the others, so the word may answer for itself.
        offers = site.offers(typed) or {typed: "text"}
        return {
            "completions": [completer.SimpleCompletion(text, type=k) for text, k in offers.items()],
            "matched_fragment": typed,
            "ordered": True,
            "suppress": True,
        }

    completer.context_matcher(identifier=__name__, priority=100)(matcher)  # marks it in place
    matchers: Any = shell.Completer.custom_matchers
    matchers[:] = [m for m in matchers if getattr(m, "__module__", "") != __name__] + [matcher]


def _complete_flag(shell: InteractiveShell, event: Any) -> list[str]:
    return _flags() if event.symbol.startswith("-") else []


@dataclass
class _Site:
    """The place of the word that is being typed."""

    before: str
    body: str | None
    variables: Mapping[str, Any]

    def offers(self, typed: str) -> dict[str, str]:
        """Each completion, with its kind."""
        try:
            words = split(self.before)
        except AssocError:
            return {}
        option, takes_value = FLAGS.get(words[-1].text, (None, False)) if words else (None, False)
        if typed.startswith("$"):
            return _starting(typed, ("$" + name for name in self._names()), "instance")
        if typed.startswith("-"):
            return _starting(typed, _flags(), "keyword")
        if option and takes_value and option.metavar and not option.value_optional:
            with suppress(AssocError, OSError), job(quiet_seconds=math.inf):
                return self._values(option, words[:-1], typed)
            return {}
        if self.body is None and not words:
            return self._sources(typed)
        return _starting("--" + typed, _flags(), "keyword")

    def _values(self, option: Option, words: list[Word], typed: str) -> dict[str, str]:
        if option.choices:
            return _starting(typed, option.choices, "value")
        if option.metavar == "SOURCE":
            return self._sources(typed)
        if option.metavar == "MEASURE":
            from ..rules.measures import MEASURES

            names = [name.replace(" ", "_") for name in MEASURES]
            return _starting(typed, ["all"] * option.repeats + names, "value")
        if option.metavar in ("COLUMN", "GROUP"):
            periods = PERIODS if option.metavar == "GROUP" else ()
            return _starting(typed, [*self._columns(option, words), *periods], "column", quote)
        if option.metavar == "ITEM" and (baskets := self._baskets(words)) is not None:
            codes = baskets.labels.search(typed.strip("\"'"))
            commonest = sorted(codes, key=lambda code: -baskets.item_counts[code])[:_MOST_ITEMS]
            return {quote(baskets.labels.names[code]): "item" for code in commonest}
        return {}

    def _names(self) -> list[str]:
        return [name for name in self.variables if not name.startswith("_")]

    def _sources(self, typed: str) -> dict[str, str]:
        data = [name for name in self._names() if _may_be_data(self.variables[name])]
        paths = sorted(glob.glob(glob.escape(typed.strip("\"'")) + "*"))
        files = {quote(path + os.sep * os.path.isdir(path)): "path" for path in paths}
        return _starting(typed, data, "instance") | files

    def _parsed(self, words: list[Word]) -> tuple[Data | None, dict[str, Any]]:
        loose, given = parse_words(words, self.variables)
        if self.body is None and not loose:
            return None, given
        origin = Origin(None, ReadOptions.among(given))
        return Data.of(origin, self.body, loose, self.variables), given

    def _columns(self, option: Option, words: list[Word]) -> list[str]:
        data, _ = self._parsed(words)
        if data is None:
            return []
        if option.name == "level":
            baskets = self._baskets(words)
            return [] if baskets is None else list(map(str, baskets.levels))
        sources = _with_catalog(data) if option.name in ("label", "category", "price") else [data]
        return [name for source in sources for name in _column_names(source)]

    def _baskets(self, words: list[Word]) -> "Baskets | None":
        from ..analysis.levels import at_level

        data, given = self._parsed(words)
        if data is None or not all(map(_is_quick, _with_catalog(data))):
            return None
        return at_level(data.baskets(given), MiningOptions.among(given).level)


def _flags() -> list[str]:
    """One spelling of each, thresholds first. A switch that starts on is offered as --no-."""
    options = sorted(OPTIONS.values(), key=lambda option: option.affects != Affects.THRESHOLDS)
    on = [option.flag for option in options if option.default is not True]
    off = [o.off_flag for o in options if o.default is not False and not o.value_optional]
    return on + list(filter(None, off))


def _starting(typed: str, names: Iterable[str], kind: str, spell: Any = str) -> dict[str, str]:
    start = typed.lstrip("\"'").casefold()
    return {spell(name): kind for name in names if name.casefold().startswith(start)}


def _may_be_data(value: object) -> bool:
    kind = type(value)
    return issubclass(kind, Iterable | Sized | os.PathLike) or hasattr(kind, "__getitem__")


def _with_catalog(data: Data) -> list[Data]:
    catalog = data.origin.options.catalog
    return [data, Data(catalog.data, Origin(catalog.name))] if catalog else [data]


def _column_names(data: Data) -> list[str]:
    from ..sources import read_table

    for attribute in ("column_names", "columns"):  # a frame of any size knows its own
        if hasattr(data.value, attribute):
            return list(map(str, getattr(data.value, attribute)))
    if not _is_quick(data):
        return []
    return [column.title for column in read_table(data.value, data.origin, data.is_typed).columns]


def _is_quick(data: Data) -> bool:
    """An iterator or a cursor would be used up, and a URL or a cluster could take minutes."""
    value = data.value
    if isinstance(value, str | os.PathLike) and not data.is_typed:
        return os.path.isfile(value) and os.path.getsize(value) <= _MOST_BYTES
    return isinstance(value, Sized) and len(value) <= _MOST_ROWS
