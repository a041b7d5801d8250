"""Tables that were drawn or printed for the eye, rewritten with tabs between their columns."""

import re

from ...errors import AssocError
from ..request import Request
from .text import Text

_CORNERS = r"\s|:+,;┌┐└┘├┤┬┴┼╞╡╪╭╮╰╯│┆"
_RULE = re.compile(rf"[{_CORNERS}]*+(?:[-=─═━]{{2}}|(?<=[|:])-)[-=─═━{_CORNERS}]*+")
_BAR = re.compile(r"(?<!\\)[|│┆┃]")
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
    is_ruled = any(map(_RULE.fullmatch, top))
    barred = [line for line in top if _BAR.search(line)]
    if not (is_ruled or (barred and all(line[0] + line[-1] == "||" for line in barred))):
        return text
    lines = text.whole.split("\n")
    rules = [k for k, line in enumerate(lines) if _RULE.fullmatch(line)]
    if not barred:
        return text.rewritten("\n".join("" if _RULE.fullmatch(line) else line for line in lines))
    _refuse_cut_short("\n".join(line for line in lines if not _BAR.search(line)))
    rows = ["" if _RULE.fullmatch(line) else _cells(line) for line in lines]
    first = next((k for k, row in enumerate(rows) if row), 0)
    under = next((k for k in rules if k > first), 0)
    if lines[under].startswith("╞"):  # Polars lists the types under the names
        rows[first + 1 : under] = [""] * (under - first - 1)
    has_header = bool(under) and not any(rows[first + 1 : under]) and any(rows[under:])
    outside = sum(bool(line.strip()) and not _BAR.search(line) for line in lines)
    request.skipped(
        outside - sum(not _BAR.search(lines[k]) for k in rules), "line", "outside the table"
    )
    _refuse_cut_short(table := "\n".join(rows))
    return text.rewritten(table, sep="\t", header=has_header or None)


def _cells(line: str) -> str:
    cells = _BAR.split(line.strip())
    if len(cells) < 2:
        return ""
    cells = cells[not cells[0] : len(cells) - (not cells[-1])]
    cells = [re.sub(r"^(\*\*|`)(.+)\1$", r"\2", cell.strip()) for cell in cells]
    return "\t".join(cells).replace("\\|", "|")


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
    return text.rewritten(table, sep="\t")


def _refuse_cut_short(text: str) -> None:
    if found := _CUT_SHORT.search(text):
        raise AssocError(
            f"The printed table was cut short ({found[0].strip()!r}): print all of it, or give "
            "the variable's name on the magic line."
        )
