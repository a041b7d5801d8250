"""The magics' help, made from the table of options."""

import textwrap

from ..options import MagicOptions, MiningOptions, Option, Options, ReadOptions

_INTRODUCTION = """\
Find frequent itemsets and association rules with {title}.

Type the baskets into a cell, one to a line:

    %%{name} -s 50% -c 0.7
    bread, milk
    bread, beer, eggs
    milk, beer, cola

Or name a variable or a file:

    %{name} baskets -s $threshold --panel
    %{name} orders.csv --basket InvoiceNo --item Description --rhs "TEA CUP" -o result

A flag marked ... can be repeated. $name is a variable's value, and "$name" is text.
%config AssocMagics.min_confidence = 0.8 changes a default. --help also lists the measures."""

_GROUPS: dict[str, type[Options]] = {
    "Mining": MiningOptions,
    "Reading": ReadOptions,
    "Output": MagicOptions,
}
_HELP_COLUMN = 30


def usage(name: str, title: str) -> str:
    sections = [_INTRODUCTION.format(name=name, title=title)]
    for heading, group in _GROUPS.items():
        entries = (_entry(spelling(option), option.meaning) for option in group.table().values())
        sections.append("\n".join([f"{heading}:", *entries]))
    return "\n\n".join(sections)


def measures_help() -> str:
    from ..rules.measures import MEASURES

    entries = (_entry(measure.name, measure.meaning) for measure in MEASURES.values())
    return "\n".join(["Measures of a rule A → B, for --measures and --sort:", *entries])


def spelling(option: Option) -> str:
    flag = "--no-" + option.flag[2:] if option.default is True else option.flag
    value = f"[{option.metavar}]" if option.value_optional else option.metavar
    names = ", ".join([*option.aliases[:1], flag, *option.aliases[1:]])
    return f"{names} {value}{' ...' if option.repeats else ''}".rstrip()


def _entry(term: str, meaning: str) -> str:
    lines = textwrap.wrap(meaning, 100 - _HELP_COLUMN)
    term = f"  {term}  "
    start = term.ljust(_HELP_COLUMN) if len(term) <= _HELP_COLUMN else term.rstrip() + "\n"
    indent = " " * _HELP_COLUMN
    return start + (indent if start.endswith("\n") else "") + f"\n{indent}".join(lines)
