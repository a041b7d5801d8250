"""The kinds of id that a typed line may start with. Each pattern takes the mark after it too."""

import re

_MARK = r"\s*(?:[:：]|=>?|-+>|→|[-–—](?=\s))"
PREFIXES = {
    "number": re.compile(
        rf"\s*[(\[]?(?P<id>(?:[^\W\d]+[ _-]?)?#?\d+)"
        rf"(?P<mark>{_MARK}|[)\]]|[.、](?!\d)|-(?=[^\W\d])|(?= +[^\s,;|]))"
    ),
    "letter": re.compile(r"\s*\(?(?P<id>[A-Za-z]|[ivxl]+|[IVXL]+)(?P<mark>\)|\. )"),
    "label": re.compile(
        rf"""\s*(?P<id>[^,;|\t"，]{{1,40}}?)(?P<mark>\s*[:：](?!//|\d\d\b)|\s{_MARK})"""
    ),
}
