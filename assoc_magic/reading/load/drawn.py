"""Tables that were drawn or printed for the eye, rewritten with tabs between their columns."""

import re

from ...errors import AssocError
from ..request import Request
from .text import Text

_CORNERS = r"\s|:+,;┌┐└┘├┤┬┴┼╞╡╪╭╮╰╯│┆"
_RULE = re.compile(rf"[{_CORNERS}]*+(?:[-=─═━]{{2}}|(?<=[|:])-)[-=─═━{_CORNERS}]*+")
_BAR = re.compile(r"(?<!\\)[|│┆┃]")
_TYPES = re.compile(r"│ --- .*\n.*\n|│ +(?:varchar|u?int\d+|double|date|timestamp)\b.*\n(?=├)")
_LATEX = re.compile(r"\\(?:begin|end)\{.*|\\(?:hline|\w+rule|centering)|\\\\|\$")
_GAP = re.compile(r"(?<=[^\s,;|]) {2,}(?=[^\s,;|])")
_CUT_SHORT = re.compile(
    r"only showing top \d+|^\[\d+ rows x \d+ columns\]|(?:\.\.\.|…)\]?(?:\t|$)", re.MULTILINE
)


def from_latex(text: Text, _: Request) -> Text:
    if "\\\\" not in text.top or "&" not in text.top:
        return text
    plain = re.sub(r"\\text\w+\{([^{}]*)\}", r"\1", _LATEX.sub("", text.whole))
    plain = re.sub(r"\\(?=[{}&_%#])", "", re.sub(r"(?<!\\)&", "\t", plain))
    return text.rewritten(plain, sep="\t")


def from_drawn(text: Text, request: Request) -> Text:
    """Markdown, and the boxes and rules that Spark, Polars and SQL shells print."""
    top = [line.strip() for line in text.lines[:12]]
    barred = [line for line in top if _BAR.search(line)]
    is_boxed = barred and all(line[0] + line[-1] == "||" for line in barred)
    if not is_boxed and not any(map(_RULE.fullmatch, top)):
        return text
    lines = _TYPES.sub(lambda found: "\n" * found[0].count("\n"), text.whole).split("\n")
    kept = ["" if _RULE.fullmatch(line) else line for line in lines]
    if not barred:
        return text.rewritten("\n".join(kept))
    outside = [line for line in kept if line.strip() and not _BAR.search(line)]
    request.skipped(len(outside), "line", "outside the table")
    rows = list(map(_cells, kept))
    _refuse_cut_short("\n".join(outside + rows))
    return text.rewritten("\n".join(rows), sep="\t", header=_is_ruled_off(rows, lines) or None)


def _is_ruled_off(rows: list[str], lines: list[str]) -> bool:
    """Whether a rule stands between the first row and the second."""
    first, second, *_ = [k for k, row in enumerate(rows) if row] + [0, 0]
    return any(map(_RULE.fullmatch, lines[first:second]))


def _cells(line: str) -> str:
    cells = _BAR.split(line.strip())
    if len(cells) < 2:
        return ""
    cells = cells[not cells[0] : len(cells) - (not cells[-1])]
    cells = [re.sub(r"^(\*\*|`)(.+)\1$", r"\2", cell.strip()) for cell in cells]
    return "\t".join(cells).replace("\\|", "|")


def with_index_name(text: Text, _: Request) -> Text:
    """pandas prints the name of the index on a line of its own, under the columns' names."""
    found = re.match(r"\s*?\S*( .*)\n(\S+)  +\n", text.head)
    if not found or len(set(map(len, text.lines[:3]))) > 1:
        return text
    return text.rewritten(f"\n{found[2]}  {found[1]}\n{text.whole[found.end() :]}")


def from_aligned(text: Text, _: Request) -> Text:
    """Columns lined up with spaces, as a printed data frame's are. The index has no name."""
    if text.sep or "  " not in text.top or "\t" in text.top or len(text.lines) < 2:
        return text
    first, *rest = (len(_GAP.split(line.strip())) for line in text.lines)
    if re.search(r"^\[\d+ rows x|^\.\. ", text.head, re.MULTILINE):
        _refuse_cut_short(text.head)
    if len(set(rest)) > 1 or rest[0] < 2 or first not in (rest[0], rest[0] - 1):
        return text
    if "," in _GAP.split(text.lines[-1].strip())[0]:  # a doubled space inside an item
        return text
    _refuse_cut_short(table := _GAP.sub("\t", text.whole))
    return text.rewritten(re.sub(r"(?=\S)", "\t" * (first < rest[0]), table, count=1), sep="\t")


def _refuse_cut_short(text: str) -> None:
    if found := _CUT_SHORT.search(text):
        raise AssocError(
            f"The printed table was cut short ({found[0].strip()!r}): print all of it, or give "
            "the variable's name on the magic line."
        )
