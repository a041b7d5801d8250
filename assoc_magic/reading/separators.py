"""Choosing what separates the cells of some text, and splitting on it."""

import re
from collections import Counter
from unicodedata import normalize

from .leftovers import MOST_TYPED_LINES, check_line_ends, refuse_cut_lists
from .python_values import rows_of_lists
from .request import Request, listed
from .rows import Rows
from .tokenizer import Dialect, tokenize

# In order of preference: a tab is seldom part of a name, and a comma often is.
_FAMILIES = {
    "tab": ("\t",),
    ";": (";", "；"),
    "|": ("|", "｜"),
    ",": (",", "，", "、", "،"),
}
_SPACES = (" ", "\t", "\u00a0", "\u3000")
_SPELLINGS = {"\t": "tab", "\\t": "tab", " ": "space", "comma": ",", "semicolon": ";", "pipe": "|"}
_NAMES = {"tab": "tabs", ";": "semicolons", "|": "bars", ",": "commas", "space": "spaces"}
_TO_ASCII = str.maketrans({mark: marks[0] for marks in _FAMILIES.values() for mark in marks})
# Between words, these separate items only where nothing above does.
_LOOSE = re.compile(r" (?:[+/&•·→]|->?|and) ")

ANY_SEPARATOR = re.compile(r"[\t;；|｜，、،\n]|,(?!(?<=\d,)\d+(?:%| ?[a-zA-Z]+\b))")
_QUOTED = re.compile(r"""(?<![^,;\t| \n])"(?:[^"]|"")*+"(?![^,;\t| \n])""")
_SINGLE_QUOTED = re.compile(r"(?<![^,;\t| \n])'[^'\n]*+'(?![^,;\t| \n])")
_OPENING_APOSTROPHE = re.compile(r"(?<![^,;\t| \n])'")
_SAMPLE_BYTES = 4096


def canonical(sep: str) -> str:
    """One spelling of each separator.

    >>> canonical("\\\\t"), canonical(", "), canonical(" - ")
    ('tab', ',', ' - ')
    """
    return sep.strip() if sep.strip() in _FAMILIES else _SPELLINGS.get(sep, sep)


def is_delimiter(sep: str) -> bool:
    """Whether this is one of the usual marks between a file's columns."""
    return canonical(sep) in _FAMILIES


def marks_of(sep: str) -> tuple[str, ...]:
    """The texts that a separator stands for, the usual one first."""
    sep = canonical(sep)
    return _SPACES if sep in ("space", "chars") else _FAMILIES.get(sep, (sep,))


def head_of(data: bytes) -> str:
    """The first lines of some text, with plain line ends."""
    head = data[:_SAMPLE_BYTES]
    if len(data) > _SAMPLE_BYTES:
        if len(head.split(b"\n", 8)) < 9:
            head = data[: 16 * _SAMPLE_BYTES]
        head = head[: max(head.rfind(b"\n"), head.rfind(b"\r"), 0) or None]
    return plain_line_ends(head.decode(errors="ignore"))


def plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def choose_separator(data: bytes, request: Request) -> str:
    sample = head_of(data)
    if not any(mark in sample for mark in ",;\t|") and len(data) > _SAMPLE_BYTES:
        for start in (len(data) // 2, len(data) - _SAMPLE_BYTES):
            sample += "\n" + head_of(data[start : start + _SAMPLE_BYTES]).partition("\n")[2]
    if '"' in sample:
        sample = _QUOTED.sub("q", sample)
    if _uses_single_quotes(sample):
        sample = _SINGLE_QUOTED.sub("q", sample)
    if not sample.isascii():
        sample = sample.translate(_TO_ASCII)
    if "\t" in sample and "," in sample:  # a tab after a comma only lines things up
        sample = re.sub(
            r"(?m), *\t[ \t]*(?=[^\s])|^\t+(?=.*,)|\t+$", lambda m: m[0].strip(), sample
        )
    present = [sep for sep, marks in _FAMILIES.items() if marks[0] in sample]
    if not present:
        return _loose_separator(sample)
    if present == ["tab"] and _tabs_are_spaces(sample):
        return "space"
    if len(present) == 1:
        return present[0]
    return _among(present, [line for line in sample.split("\n") if line.strip()], request)


def _loose_separator(sample: str) -> str:
    likely = any(sign in sample for sign in (*"-+/&•·→", " and "))
    marks = set(_LOOSE.findall(sample)) if likely else set()
    if len(marks) == 1 and 2 * sample.count(mark := marks.pop()) > sample.strip().count("\n"):
        return str(mark)
    return "space"


def _tabs_are_spaces(sample: str) -> bool:
    """Tabs mixed with spaces between numbers or letters, other than one tab after an id."""
    short = all(word.isdecimal() or len(word) == 1 for word in sample.split())
    lines = sample.strip().split("\n")
    return short and " " in sample and any(line.strip().count("\t") != 1 for line in lines)


def _among(present: list[str], lines: list[str], request: Request) -> str:
    counts = {sep: [line.count(_FAMILIES[sep][0]) for line in lines] for sep in present}
    reach = {sep: sum(map(bool, counts[sep])) for sep in present}
    if present[-1] == "," and not re.search(r"(?<!\d),|,(?!\d)|,\d+,", "\n".join(lines)):
        present = present[:-1]  # they are decimal commas
    if len(present) == 1:
        return present[0]
    for sep in present:  # a table has as many on every line, bar a title
        times, agreeing = Counter(counts[sep]).most_common(1)[0]
        if times and (agreeing == len(lines) > 1 or agreeing >= max(0.7 * len(lines), 3)):
            return sep
    first, second, *_ = sorted(present, key=lambda sep: -reach[sep])
    if reach[first] >= 3 * reach[second] or (first == present[0] and reach[first] > reach[second]):
        return first
    raise request.ambiguous(
        f"The text holds both {_NAMES[first]} and {_NAMES[second]}. If one of them separates "
        "baskets, put each basket on a line of its own instead.",
        *((f"{_NAMES[sep]} separate the items", {"sep": sep}) for sep in (first, second)),
    )


def _uses_single_quotes(sample: str) -> bool:
    return (
        "'" in sample
        and bool(_SINGLE_QUOTED.search(sample))
        and not _OPENING_APOSTROPHE.search(_SINGLE_QUOTED.sub("", sample))
    )


def split(data: bytes, sep: str) -> Rows:
    """One row for each line that is not blank."""
    sep = canonical(sep)
    if sep == "chars":
        lines = filter(str.strip, re.split("[\r\n]", normalize("NFC", data.decode())))
        return rows_of_lists([re.findall(r"[^\s,;，、]", line) for line in lines])
    # A search for one byte is far quicker than one for several, and usually settles it.
    marks = tuple(
        m for m in marks_of(sep) if len(b := m.encode()) == 1 or (b[:1] in data and b in data)
    )
    single = b"'" in data[:_SAMPLE_BYTES] and _uses_single_quotes(head_of(data))
    return tokenize(data, Dialect(marks, "\"'" if single else '"'))


def split_how(rows: Rows, sep: str, request: Request) -> str:
    """How text was split, for the summary line. A doubtful choice is noted or refused."""
    sep = canonical(sep)
    if request.options.sep is None and len(rows):
        refuse_cut_lists(rows)
        if rows.widths.max() > 1:
            check_line_ends(rows, request)
            _check_leftovers(rows, sep, request)
        elif all(str(value).isalnum() for value in rows.values[:100]):
            request.note("Every basket is one word. If each letter is an item, add --sep chars.")
            return "one item a line"
        else:
            request.note("Every basket is one item. If something separates items, give --sep.")
            return "one item a line"
    return "split into characters" if sep == "chars" else f"split on {_NAMES.get(sep, repr(sep))}"


def _check_leftovers(rows: Rows, sep: str, request: Request) -> None:
    """Items made of other items show that some lines use another separator."""
    for other, marks in (_FAMILIES | {"space": (" ",)}).items():
        if other == sep or marks[0] not in rows.text:
            continue
        if other == "space" and len(rows) > MOST_TYPED_LINES:
            continue
        known = set(rows.values)
        whole = [value for value in rows.values if marks[0] in value]
        made = [v for v in whole if known.issuperset(map(str.strip, v.split(marks[0])))]
        if len(made) > len(whole) / 2 and (other != "space" or _stand_alone(rows, made)):
            place = rows.place_of(rows.values.index(made[0]))
            raise request.ambiguous(
                f"Some items are separated by {_NAMES.get(sep, repr(sep))} and others by "
                f"{_NAMES[other]}, such as {made[0]!r} on {place}"
                ": use one separator throughout.",
                *((f"split only on {_NAMES.get(s, s)}", {"sep": s}) for s in (sep, other)),
            )
        if other != "space" and (made or sep == "space"):
            request.note(f"Items such as {listed(made or whole, 2)} were not split: check --sep.")


def _stand_alone(rows: Rows, values: list[str]) -> bool:
    """Whether these values only ever fill whole lines, as "tea jam" does among "tea, jam"."""
    shared = set(rows.codes[(rows.sizes > 1).repeat(rows.widths)].tolist())
    return not set(values) & {rows.values[code] for code in shared if code >= 0}
