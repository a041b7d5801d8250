"""Baskets in brackets: Python, JSON, R, or sets as a textbook prints them. Nothing is executed."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field
from typing import Any

from ..errors import AssocError, LimitError
from ..runtime.jobs import checkpoint

MAX_DEPTH = 32
MAX_CHARACTERS = 20_000_000

_WRAPPERS = r"list|set|tuple|frozenset|dict|(?:np\.|numpy\.)?(?:array|str_|int\d\d|float\d\d)"
_WRAPPERS += r"|(?:pd\.|pandas\.)?(?:DataFrame|Series)"
_VECTORS = r"c|Array|List|Seq|Set|WrappedArray"
_OPEN = rf"(?:(?P<wrapper>{_WRAPPERS})|(?P<vector>{_VECTORS}))\(|[\[{{(]"
_WORD = r"""[^\s,，、;；\[\]{}()'"“”‘’]"""
_TOKEN = re.compile(
    rf"""\s*+(?:(?P<comma>[,，、;；])|(?P<close>[\]}})])|(?P<open>{_OPEN})
    |(?P<string>u?(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"))(?P<colon>\s*[:=：])?
    |[“”‘’](?P<curly>[^\n“]*?)[“”‘’"'](?=\s*(?:[,，、;；:\]}})]|$))(?P<curly_colon>\s*:)?
    |(?P<comment>(?:\#|//)(?:\s|$|(?=[^\n\[\]{{}}]*+(?:[\[{{][^\n]*[\]}}][^\n\[\]{{}}]*)?$)))
    |(?P<key>[\w.][\w .-]{{0,60}}?)\s*
        (?:(?:[:=：]|<-|->)(?=\s*(?:[\[{{('"“‘]|(?:{_WRAPPERS}|{_VECTORS})\())
        |:(?=\s+(?:[-\d.]+|[Tt]rue|[Ff]alse)\s*[,}}]))
    |(?P<bare>{_WORD}(?:{_WORD}|['’]|(?<=\d)"|[^\S\n]++(?!\#\s)(?:\([^()\n'"]*\)|(?={_WORD})))*+)
    |(?P<other>\S))""",
    re.VERBOSE | re.MULTILINE,
)
_DECLARATION = re.compile(r"\A(\s*)(?:(?:const|let|va[rl]) +\w+|\w+ *: *[Ll]ist\b[^=\n]*) *=")
_START = re.compile(rf"\s*(?:[\w.]+\s*(?:=|<-)\s*)?(?:{_OPEN})")
_ONLY_A_PREFIX = re.compile(r"""\s*[\[(][^\[\](){}'"\n]*[\])][ \t]*,?[ \t]*[^\s,;\[(#\])]""")
_INTEGER = re.compile(r"-?(?:0|[1-9]\d{0,99})", re.ASCII)
_FLOAT = re.compile(r"-?\d+\.\d+(?:e[-+]?\d+)?", re.ASCII)
_CODE = re.compile(r"\bfor \w+ in \w|^\*|^lambda\b|^\.\.\.$|^…$")
_CONSTANTS = {"True": True, "true": True, "TRUE": True, "False": False, "false": False}
_CONSTANTS |= {"FALSE": False}
_NOTHING = {"None", "null", "NULL", "nan", "NaN", "np.nan"}
_CLOSERS = {"[": "]", "{": "}", "(": ")"}


class _Bare(str):
    """An unquoted word, whose meaning waits until the whole text has been seen."""


@dataclass
class _Group:
    opener: str = ""
    start: int = 0
    wraps: bool = False
    r_list: bool = False
    values: list[Any] = field(default_factory=list)
    keys: list[Any] = field(default_factory=list)


def looks_like_literal(head: str) -> bool:
    """
    >>> looks_like_literal("data = [[1], [2]]"), looks_like_literal("(1) tea, jam")
    (True, False)
    """
    head = _plain(head)
    return bool(_START.match(head)) and not _ONLY_A_PREFIX.match(head)


def _plain(text: str) -> str:
    """The text without a declaration, and with ASCII brackets if it opens with a wide one."""
    if text.lstrip()[:1] in ("｛", "［", "【", "（"):
        text = text.translate(str.maketrans("｛｝［］【】（）", "{}[][]()"))
    return _DECLARATION.sub(r"\1", text, count=1)


def parse_literal(text: str, sep: str | None = None) -> Any:
    """The baskets in some text, as a list or a dict.

    >>> parse_literal("{tea, jam}  # first\\n{jam}"), parse_literal("x = [[1, 2], []]")
    ([['tea', 'jam'], ['jam']], [[1, 2], []])
    """
    top = _Parser(_plain(text), sep).parse()
    if len(top.values) == 1:
        value = top.values[0]
        flat = not isinstance(value, dict) and not any(map(_is_group, value))
        lines = flat and len(value) > 1 and any(isinstance(v, str) and "," in v for v in value)
        return [value] if flat and value and not lines else value
    if len(top.keys) == len(top.values):
        named = _dictionary(top, text)
        gathers = len(named) > 2 and top.values[-1] == top.keys[:-1] and "=" in text
        return dict(list(named.items())[:-1]) if gathers else named  # data = [t1, t2]
    if len(top.keys) > 1:
        raise AssocError("Some baskets have a name and some have none: name all of them, or none.")
    return top.values


def parse_cells(cells: list[str], sep: str | None) -> list[Any]:
    """The list in each cell."""
    found: list[Any] = []
    for start in range(0, len(cells), 10_000):
        batch = [cell.replace("\n", " ") or "[]" for cell in cells[start : start + 10_000]]
        try:
            values = _Parser("\n".join(batch), sep).parse().values
        except AssocError as error:
            raise AssocError(f"A list in brackets cannot be read. {error}") from None
        if len(values) != len(batch) or any(isinstance(value, dict) for value in values):
            raise AssocError("Each cell must hold one list of items, such as [tea, jam].")
        found += values
    return found


def _is_group(value: object) -> bool:
    return isinstance(value, list | tuple | dict)


def _fault(text: str, position: int, problem: str) -> AssocError:
    position = len(text) - len(text[position:].lstrip())
    near = text[position : position + 30].partition("\n")[0]
    line = text.count("\n", 0, position) + 1
    return AssocError(f"On line {line:,}, at {near!r}: {problem}.")


def _dictionary(group: _Group, text: str) -> dict[Any, Any]:
    named = dict(zip(group.keys, group.values, strict=True))
    if len(named) < len(group.keys):
        seen: set[Any] = set()
        twice = next(key for key in group.keys if key in seen or seen.add(key))  # type: ignore[func-returns-value]
        raise _fault(text, group.start, f"two baskets are named {twice!r}, so rename one")
    return named


class _Parser:
    def __init__(self, text: str, sep: str | None) -> None:
        if len(text) > MAX_CHARACTERS:
            raise LimitError(
                f"A literal may hold {MAX_CHARACTERS:,} characters: save larger data as a .json "
                "or .csv file, or keep it in a variable."
            )
        self.text, self.sep = text, sep
        self.stack = [_Group()]
        self.bare: set[str] = set()
        self.commas_between_items = self.commas = False
        self.missing_comma: int | None = None

    def parse(self) -> _Group:
        text, position, after_item, steps = self.text, 0, False, 0
        while token := _TOKEN.match(text, position):
            kind, group, position = token.lastgroup, self.stack[-1], token.end()
            if (steps := steps + 1) % 50_000 == 0:
                checkpoint("Reading", position / len(text))
            if kind == "comment":
                position = (text.find("\n", token.start(kind)) + 1) or len(text)
                continue
            if kind == "comma":
                self.commas = True
                self.commas_between_items |= after_item
            elif kind == "open":
                self._open(token, after_item)
            elif kind == "close":
                self._close(token)
            elif kind in ("key", "colon", "curly_colon"):
                group.keys.append(_typed(token["key"]) if kind == "key" else self._item(token))
            elif kind == "other" or len(self.stack) == 1:
                quote = token[0].strip() in "'\"“‘"
                problem = "the quote is not closed" if quote else "only baskets can go here"
                raise _fault(text, token.start(), f"{problem}, as in [['tea', 'jam'], ['jam']]")
            else:
                if after_item and self.missing_comma is None:
                    self.missing_comma = token.start()
                group.values.append(self._item(token))
            after_item = kind in ("string", "curly", "bare")
        return self._finish()

    def _item(self, token: re.Match[str]) -> Any:
        if token["bare"]:
            self.bare.add(word := token["bare"])
            if _CODE.search(word):
                raise _fault(self.text, token.start(), "write out the items, as code is never run")
            return _Bare(word)
        if token["string"] is None:
            return token["curly"]
        written = token["string"].removeprefix("u")
        if "\\" not in written:
            return written[1:-1]
        try:
            return json.loads(written)
        except ValueError:
            pass
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.literal_eval(written)
        except (SyntaxError, ValueError):
            raise _fault(self.text, token.start(), "double the backslash") from None

    def _open(self, token: re.Match[str], after_item: bool) -> None:
        if after_item:
            raise _fault(
                self.text, token.start(), "code is never run, so quote any item that has brackets"
            )
        if len(self.stack) > MAX_DEPTH:
            fault = _fault(self.text, token.start(), f"brackets may nest only {MAX_DEPTH} deep")
            raise LimitError(*fault.args)
        opener = "[" if token["wrapper"] or token["vector"] else token["open"]
        r_list = token["wrapper"] == "list" and "c(" in self.text[token.end() : token.end() + 200]
        wraps = bool(token["wrapper"]) and not r_list
        self.stack.append(_Group(token["open"][-1] + opener, token.start(), wraps, r_list))

    def _close(self, token: re.Match[str]) -> None:
        group = self.stack.pop()
        if not self.stack or _CLOSERS[group.opener[0]] != token["close"]:
            raise _fault(
                self.text, token.start(), "this bracket closes nothing, so check the pairs"
            )
        if group.r_list:  # R writes a basket of one item without c()
            group.values = [each if _is_group(each) else [each] for each in group.values]
        value: Any = group.values
        if group.wraps:
            value = [v for v in value if not (type(v) is _Bare and v.startswith("dtype="))]
        if group.keys:
            if len(group.keys) != len(value):
                raise _fault(self.text, group.start, "give every entry a name and a value, or none")
            value = _dictionary(group, self.text)
        elif group.wraps and len(value) == 1:
            scalar = re.match(r"\s*\S*?(str_|\d\d)\(", self.text[group.start : group.start + 200])
            value = value[0] if scalar or _is_group(value[0]) else value
        elif group.opener[1] == "(":
            value = tuple(value)
        self.stack[-1].values.append(value)

    def _finish(self) -> _Group:
        top = self.stack[-1]
        if len(self.stack) > 1:
            closer = _CLOSERS[top.opener[0]]
            raise _fault(self.text, top.start, f"this bracket is not closed, so add {closer}")
        if self.missing_comma is not None and self.commas_between_items:
            raise _fault(self.text, self.missing_comma, "a comma or a quote is missing before this")
        if self.bare:
            pieces = {word: self._pieces(word) for word in self.bare}
            typed = all(type(_typed(p)) is not str for each in pieces.values() for p in each)
            meaning = {w: list(map(_typed, p)) if typed else p for w, p in pieces.items()}
            top.values = _resolved(top.values, meaning)
        return top

    def _pieces(self, word: str) -> list[str]:
        if self.sep == "chars":
            return list("".join(word.split()))
        if self.sep not in (None, " ", "space"):
            return word.split(self.sep)
        short = all(len(piece) <= 2 or piece.isdecimal() for piece in word.split())
        spaced = not self.commas or (short and not self.commas_between_items)
        return word.split() if self.sep or spaced else [word]


def _typed(word: str) -> Any:
    if _INTEGER.fullmatch(word):
        return int(word)
    if _FLOAT.fullmatch(word):
        return float(word)
    return None if word in _NOTHING else _CONSTANTS.get(word, word)


def _resolved(value: Any, meaning: dict[str, list[Any]]) -> Any:
    """The value with each unquoted word replaced by its items."""
    if isinstance(value, dict):
        return {
            key: _typed(str(each)) if type(each) is _Bare else _resolved(each, meaning)
            for key, each in value.items()
        }
    if not _is_group(value):
        return value
    items = []
    for each in value:
        items += meaning[each] if type(each) is _Bare else [_resolved(each, meaning)]
    return type(value)(items)
