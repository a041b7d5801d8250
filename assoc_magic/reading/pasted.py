"""Taking off what surrounds pasted data: fences, prompts, comments and drawn tables.

Every line keeps its number, so that messages point at the user's text.
"""

import re
from typing import NamedTuple

from ..errors import AssocError
from .request import Request
from .separators import head_of, plain_line_ends
from .stacked import beside_their_ids
from .words import role

_WRAPPING = re.compile(
    r"^[ \t]*(?:(?:```|~~~)\w*[ \t]*$"
    r"""|(?:\w+ *= *)?(?:"{3}|'{3})\\?[ \t]*$"""
    r"|(?:>>>|#>|\.\.\.:?|In ?\[\d*\]:|Out ?\[\d*\]:)(?: |$)"
    r"|> (?=[\w.]+ <-|inspect\()(?:inspect\(.*)?)",
    re.MULTILINE,
)
_IMPORT = re.compile(r"^(?:import [\w.]+(?: as \w+)?|from [\w.]+ import .+|library\(\w+\))$", re.M)
_ASSIGNMENT = re.compile(r"^[\w.]+ *(?:=|<-) *[\w.]*[\[({]", re.MULTILINE)
_BULLET = re.compile(r"^[ \t]*(?:[-*+–>] +|[•·▪◦]\s*)", re.MULTILINE)
_CURLY = re.compile(r"(?<![^\s,;|，、])[“„‘]([^“”\"\n]*?)[”“’](?![^\s,;|，、])")
_COMMENT = re.compile(rb"#+(?: [^\r\n]*|(?![^\r\n]))")
_TRAILING_COMMENT = re.compile(rb"(?<=\S)[ \t]+# +[^\d\s\"'][^\r\n\"'\]}]*(?![^\r\n])")
_TIGHT_COMMENT = re.compile(r"^[ \t]*(?:// .*|#[^\W\d]+ [^#,;\t\n]+)$", re.MULTILINE)
_RULE = re.compile(r"[\s|:+┌┐└┘├┤┬┴┼╞╡╪╭╮╰╯│┆]*+[-=─═━][-=─═━\s|:+┌┐└┘├┤┬┴┼╞╡╪╭╮╰╯│┆]*+")
_BAR = re.compile(r"(?<!\\)[|│┆┃]")
_LATEX = re.compile(r"\\(?:begin|end)\{.*|\\(?:hline|\w+rule|centering)|\\\\|\$")
_GAP = re.compile(r"(?<=[^\s,;]) {2,}(?=\S)")
_CUT_SHORT = re.compile(
    r"only showing top \d+|^\[\d+ rows x \d+ columns\]|(?:\.\.\.|…)\]?(?:\t|$)", re.MULTILINE
)
_FULL_STOP = re.compile(r"(?<=[^.])[.。][ \t]*$", re.MULTILINE)
_ANGLED = re.compile(r"[<⟨〈]([^<>⟨⟩〈〉\n]*)[>⟩〉]")
_ANGLED_LINE = re.compile(rf"[\w\s#.:=)|]*+(?:{_ANGLED.pattern}[\s,;]*+)+")
_KNITTED = re.compile(r"^## ", re.MULTILINE)
_MARKUP = re.compile(r"(?<![\w*`])(\*\*|`)(\w[^*`\n]*)\1|\\(?=[{}])")
_THRESHOLD = re.compile(
    r"^\W*min(?:imum)?[ _.]*(?:(sup)|conf)[a-z]*(?:[ _]count)? *[=:] *(\d[\d./]*%?)", re.I | re.M
)
_FOOTER = re.compile(r"^(?:Name: .*, )?dtype: \S+$", re.MULTILINE)


class Pasted(NamedTuple):
    data: bytes
    sep: str | None = None  # what separates the columns, where the text itself says so
    has_header: bool = False


def unwrap(data: bytes, request: Request) -> bytes:
    """The text without code fences, prompts, imports, bullets, comments and angle brackets."""
    head = head_of(data)
    if any(mark in head for mark in ("```", "~~~", '"""', "'''", ">", "]:")):
        data = _edit(data, _WRAPPING, "") if _WRAPPING.search(head) else data
    if ("import " in head or "library(" in head) and _ASSIGNMENT.search(head):
        data = _edit(data, _IMPORT, "")
    if "## [1] " in head:
        data = _edit(data, _KNITTED, "")
    data = _without_comments(data, request)
    lines = list(filter(str.strip, head_of(data).split("\n", 10)[:10]))
    listed = [line for line in lines if not line.rstrip().endswith(":")]
    if listed and all(map(_BULLET.match, listed)):
        data = _edit(data, _BULLET, "")
    if listed and _ANGLED_LINE.fullmatch(listed[-1]):
        return _without_angles(data, listed, request)
    return beside_their_ids(data, lines)


def _without_angles(data: bytes, lines: list[str], request: Request) -> bytes:
    """Baskets written <a, b> become {a, b}. Items such as <b> and <5 stay as they are."""
    inside = "".join(_ANGLED.findall("\n".join(lines)))
    listing = request.options.sep == "chars" or re.search(r"[\s,，]", inside)
    if not listing or not all(map(_ANGLED_LINE.fullmatch, lines[1:])) or "=" in inside:
        return data
    if re.search(r"[({\[]", inside):
        raise AssocError(
            "These are sequences of itemsets, such as <(a b) c>, and not baskets: write each "
            "basket on a line of its own, such as a, b."
        )
    request.note("Took each <...> for a basket, so the order of its items does not count.")
    return _edit(data, _ANGLED, r"{\1}")


def _text(data: bytes) -> str:
    return plain_line_ends(data.decode())


def _edit(data: bytes, pattern: re.Pattern[str], replacement: str) -> bytes:
    return pattern.sub(replacement, _text(data)).encode()


def _without_comments(data: bytes, request: Request) -> bytes:
    if b"#" not in data:
        return data
    kept, start = [], 0
    for comment in _COMMENT.finditer(data):
        before = data[max(comment.start() - 40, 0) : comment.start()].rstrip(b" \t")
        is_header = role(comment[0][1:].decode().strip(" |,")) == "item" and b"  " in comment[0]
        if (not before or before[-1] in b"\r\n") and not is_header:
            kept.append(data[start : comment.start()])
            start = comment.end()
    if request.origin.source is not None:
        request.skipped(len(kept), "comment line", "starting with #")
    return b"".join([*kept, data[start:]]) if kept else data


def as_plain_text(data: bytes, request: Request) -> Pasted:
    """The text with straight quotes, and with tabs between the columns of a drawn table."""
    head = head_of(data)
    if request.origin.source is None:
        data = _without_remarks(data, head, request)
    if not head.isascii() and _CURLY.search(head):
        data = _edit(data, _CURLY, r'"\1"')
    if declared := re.match(r'"?sep=(.)"?[,;]*\n', head):
        return Pasted(data[len(declared[0].encode()) - 1 :], declared[1])
    if "\\\\" in head and "&" in head:
        data = _from_latex(data)
        return Pasted(data, "tab")
    lines = list(filter(str.strip, head.split("\n", 12)[:12]))
    ruled = any(len(line) > 2 and _RULE.fullmatch(line) for line in lines)
    barred = [line.strip() for line in lines if _BAR.search(line)]
    if barred and (ruled or all(line[0] + line[-1] == "||" for line in barred)):
        return _from_drawn_table(_text(data), request)
    if ruled:
        rest = ("" if _RULE.fullmatch(line) else line for line in _text(data).split("\n"))
        data = "\n".join(rest).encode()
        lines = [line for line in lines if not _RULE.fullmatch(line)]
    if "dtype: " in head:
        data = _edit(data, _FOOTER, "")
    if "[1] " in head and "{" in head:
        return Pasted(data)  # R's inspect, whose ids are on both sides
    if _is_aligned(lines):
        text = _GAP.sub("\t", _text(data))
        _refuse_cut_short(text)
        return Pasted(text.encode(), "tab")
    return Pasted(data)


def _without_remarks(data: bytes, head: str, request: Request) -> bytes:
    """Typed lines without markup, comments and full stops, which in a file are part of items."""
    if found := _THRESHOLD.search(head):
        line = head.count("\n", 0, found.end()) + 1
        raise AssocError(
            f"The threshold on line {line} is no basket: move it to the magic line, as "
            f"{'-s' if found[1] else '-c'} {found[2]}."
        )
    if _MARKUP.search(head):
        data = _edit(data, _MARKUP, r"\2")
    if b" # " in data.replace(b"\t", b" "):
        data, count = _TRAILING_COMMENT.subn(b"", data)
        request.skipped(count, "comment", "after # at the end of a line")
    if "," in head and _TIGHT_COMMENT.search(head):
        text, count = _TIGHT_COMMENT.subn("", _text(data))
        data = text.encode()
        request.skipped(count, "comment line", "starting with # or //")
    lines = head.strip().split("\n")
    if len(lines) > 1 and all(line.rstrip()[-1:] in ".。" for line in lines):
        return _edit(data, _FULL_STOP, "")
    return data


def _is_aligned(lines: list[str]) -> bool:
    """Whether named columns are lined up with spaces, as a printed data frame's are."""
    if len(lines) < 2 or "  " not in lines[0] or any("\t" in line for line in lines):
        return False
    names = _GAP.split(lines[0].strip())
    indexed = lines[0][0] == " " and not any(line[0] == " " or "," in line for line in lines[1:])
    if indexed and all(len(line.split()) == len(names) + 1 for line in lines[1:]):
        return False  # each word is a cell, however narrow the gaps
    widths = {len(_GAP.split(line.strip())) for line in lines[1:]}
    return max(widths) - len(names) in (0, 1) and min(widths) > 1 and any(map(role, names))


def _from_latex(data: bytes) -> bytes:
    text = re.sub(r"\\text\w+\{([^{}]*)\}", r"\1", _LATEX.sub("", _text(data)))
    return re.sub(r"\\(?=[{}&_%#])", "", re.sub(r"(?<!\\)&", "\t", text)).encode()


def _from_drawn_table(text: str, request: Request) -> Pasted:
    """Markdown, and the boxes that Spark, Polars and SQL shells print."""
    lines: list[str] = []
    above_rule: list[int] = []
    has_header = False
    for line in map(str.strip, text.split("\n")):
        is_rule = bool(_RULE.fullmatch(line)) and bool(re.search("--|[=─═━]|:-|-:|\\|-", line))
        if is_rule and above_rule and not any(lines[above_rule[0] + 1 :]):
            has_header = bool(lines[above_rule[0]].strip())
        if is_rule and line.startswith("╞") and len(above_rule) > 1:  # Polars lists the types
            lines[above_rule[1] :] = [""] * (len(lines) - above_rule[1])
        if is_rule or not _BAR.search(line):
            if line and not is_rule:
                _refuse_cut_short(line)
                request.note(f"Skipped line {len(lines) + 1:,}, which is outside the table.")
            lines.append("")
            continue
        cells = _BAR.split(line)
        cells = cells[not cells[0] : len(cells) - (not cells[-1])]
        cells = [re.sub(r"^(\*\*|`)(.+)\1$", r"\2", cell.strip()) for cell in cells]
        above_rule.append(len(lines))
        lines.append("\t".join(cells).replace("\\|", "|"))
    _refuse_cut_short(table := "\n".join(lines))
    return Pasted(table.encode(), "tab", has_header)


def _refuse_cut_short(text: str) -> None:
    if found := _CUT_SHORT.search(text):
        raise AssocError(
            f"The printed table was cut short ({found[0].strip()!r}): print all of it, or give "
            "the variable's name on the magic line."
        )
