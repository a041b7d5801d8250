"""Words on a magic line that belong to no flag, and what their writer most likely meant."""

import os
import re
from collections.abc import Mapping
from typing import Any

from ..errors import AssocError
from ..options.convert import one, source, text
from ..options.line import FLAGS, Word, quote

_EXPRESSION = re.compile(r"[${]*(?P<name>\w+)(?:[\[(]|\.(?P<attribute>\w+))")
_BY_FIRST_LETTER = {
    **dict.fromkeys("–—−", "retype its dash as a plain hyphen, or two"),
    "%": "write a percentage with no space, as in 50%",
    "#": "put a space after the # of a comment",
}


def check_loose_words(
    algorithm: str, loose: list[Word], is_cell: bool, variables: Mapping[str, Any]
) -> None:
    """A line magic takes one such word, its source, and a cell magic none."""
    if not is_cell and not loose:
        raise AssocError(
            f"%{algorithm} needs a variable or a file, as in %{algorithm} orders.csv. "
            f"To type baskets below the line, start the cell with %%{algorithm}."
        )
    if not is_cell and _is_expression(loose[0], variables):
        raise AssocError(
            f"%{algorithm} takes a variable's name, not an expression: "
            "assign the data to a variable first."
        )
    strays = list(loose)
    if not is_cell:
        known = (word for word in loose if _names_data(word, variables))
        data = next(known, loose[0])
        if _names_data(data, variables) or not _as_flag(data, []):
            strays.remove(data)
    if not strays:
        return
    if is_cell and _names_data(strays[0], variables):
        advice = f"use %{algorithm} for a file or a variable"
    elif is_cell:
        advice = _advice(strays[0], strays[1:]) or "the baskets go on the lines below"
    else:
        one_source = "give one variable or file, and put quotes round a name with spaces"
        advice = _advice(strays[0], strays[1:]) or one_source
    raise AssocError(f"{strays[0].text} belongs to no flag: {advice}.")


def _names_data(word: Word, variables: Mapping[str, Any]) -> bool:
    return (word.variable or word.text) in variables or os.path.exists(word.text)


def _is_expression(word: Word, variables: Mapping[str, Any]) -> bool:
    """As ``df[df.n > 0]`` or ``df.head()`` is. ``df.csv`` is a file, even a missing one."""
    match = _EXPRESSION.match(word.text)
    if word.quoted or not match or match["name"] not in variables or os.path.exists(word.text):
        return False
    return not match["attribute"] or match["attribute"] in dir(variables[match["name"]])


def _advice(word: Word, later: list[Word]) -> str | None:
    if word.text.endswith(("”", "’")):
        return 'retype its quotes as plain "'
    return _BY_FIRST_LETTER.get(word.text[:1]) or _as_flag(word, later) or _as_value(word, later)


def _as_flag(word: Word, later: list[Word]) -> str | None:
    """For an option written as in Python: ``min_support=0.01``, ``min_support = 0.01``."""
    name, equals, value = word.text.partition("=")
    option, _ = FLAGS.get("--" + name.replace("_", "-"), (None, None))
    # In --rhs top level, the stray word is more likely the rest of a name.
    is_assigned = equals or (later and later[0].text.startswith("="))
    if option is None or word.quoted or not (is_assigned or "_" in name or not word.after):
        return None
    value = (value or "".join(w.text for w in later[:2]).removeprefix("=")).rstrip(",")
    if value == "False" and option.off_flag:
        spelt = option.off_flag
    elif not option.metavar or (value == "True" and option.value_optional):
        spelt = option.flag
    else:
        is_one_word = re.fullmatch(r"""[^"'\[]+|"[^"]*"|'[^']*'""", value)
        spelt = f"{option.flag} {value if is_one_word else option.metavar}"
    return f"on a magic line, write {spelt}"


def _as_value(word: Word, later: list[Word]) -> str | None:
    """For words that run on from a flag's value."""
    if not word.after:
        return None
    flag, first = word.after
    option = FLAGS[flag.replace("_", "-")][0]
    parts = [first, word.text, *(w.text for w in later if w.after == word.after)]
    values = [part.strip(",") for part in parts if part.strip(",")]
    if option.is_list:
        return f"write {flag} {quote(','.join(values))}"
    if not option.repeats and option.convert not in (one, source, text):  # it takes no name
        return f"{flag} takes one value" if word.text[:1].isdigit() else None
    as_one = f"write {flag} {quote(' '.join(parts))} for a name with spaces"
    as_several = " ".join(f"{flag} {quote(value)}" for value in values)
    if option.repeats and option.metavar not in ("ITEM", "COLUMN", "GROUP"):
        return f"write {as_several}"
    return f"{as_one}, or {as_several} for several" if option.repeats else as_one
