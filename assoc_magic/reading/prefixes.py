"""The kinds of id that a typed line may start with. Each pattern takes the mark after it too."""

import re

_MARK = r"\s*(?:[:：]|=>?|-+>|→|[-–—](?=\s))"
PREFIXES = {
    "time": re.compile(
        r"\s*(?P<id>(?:\d{1,4}[-/.]\d\d?[-/.]\d{2,4} )?\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?"
        r"|\d{1,4}[-/.]\d\d?[-/.]\d{2,4})(?P<mark>) +(?=[^\W\d])"
    ),
    "number": re.compile(
        rf"\s*[(\[]?(?P<id>(?:[^\W\d]+[ _-]?)?#?\d+)"
        rf"(?P<mark>{_MARK}|[)\]]|[.、](?!\d)|-(?=[^\W\d])|(?= +[^\s,;|]))"
    ),
    "letter": re.compile(r"\s*\(?(?P<id>[A-Za-z]|[ivxl]+|[IVXL]+)(?P<mark>\)|\. )"),
    "label": re.compile(
        rf"""\s*(?P<id>[^,;|\t"，]{{1,40}}?)(?P<mark>\s*[:：](?!//|\d\d\b)|\s{_MARK})"""
    ),
}
