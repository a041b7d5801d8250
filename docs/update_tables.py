"""Rewrite the tables of options and measures from the package's own. Run it after changing one."""

import re
from pathlib import Path

from assoc_magic.notebook.usage import spelling
from assoc_magic.options import MagicOptions, MiningOptions, Options, ReadOptions
from assoc_magic.rules.measures import MEASURES


def _options(group: type[Options]) -> list[str]:
    rows = [f"| `{spelling(o)}` | {o.meaning} |" for o in group.table().values()]
    return ["| flag | meaning |", "|---|---|", *(row.replace("*", r"\*") for row in rows)]


def _measures() -> list[str]:
    rows = [
        f"| `{m.name}` | {m.meaning} | {'lowest' if m.lower_is_better else 'highest'} |"
        for m in MEASURES.values()
    ]
    return ["| measure | meaning | sorts first |", "|---|---|---|", *rows]


_TABLES = {
    "mining": _options(MiningOptions),
    "reading": _options(ReadOptions),
    "output": _options(MagicOptions),
    "measures": _measures(),
}


def updated(page: str) -> str:
    def table(marker: re.Match[str]) -> str:
        return "\n".join([f"<!-- table: {marker[1]} -->", *_TABLES[marker[1]], ""])

    return re.sub(r"<!-- table: (\w+) -->\n(?:\|.*\n)*", table, page)


if __name__ == "__main__":
    for path in Path(__file__).parent.glob("*.md"):
        path.write_text(updated(path.read_text(encoding="utf-8")), encoding="utf-8")
