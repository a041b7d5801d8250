"""Findings, families and substitutes: in plain words, and as frames."""

from typing import TYPE_CHECKING

import numpy as np

from ..analysis.families import families
from ..analysis.findings import findings, has_findings
from ..analysis.pairs import evidence
from ..analysis.run import Analysis
from ..analysis.substitutes import substitutes
from ..data.frames import frame
from ..errors import counted
from ..markup import money
from ..options.exact import percent
from ..rules.context import known_totals
from ..runtime.kernels import Array
from .frames import FrozenSets, ItemSet
from .sections import Section, Sentence
from .tables import listed_name

if TYPE_CHECKING:
    import pandas as pd

_FAMILIES_NAMED = 3


def finding_columns(analysis: Analysis) -> dict[str, Array]:
    """The findings' numbers."""
    found = findings(analysis)
    names = ["confidence", "lift", *known_totals(analysis.baskets)]
    counts = {"count": found.rules.measure("count"), "expected": found.expected}
    return counts | {name: found.rules.measure(name) for name in names}


def findings_frame(analysis: Analysis) -> "pd.DataFrame":
    rules = findings(analysis).rules
    sets = FrozenSets(rules.itemsets, analysis.labels)
    sides = {"antecedents": sets[rules.left], "consequents": sets[rules.right]}
    return frame(sides | finding_columns(analysis))


def families_frame(analysis: Analysis) -> "pd.DataFrame":
    found = families(analysis)
    members = map(ItemSet, found.members.to_lists(analysis.labels.objects))
    return frame(
        {
            "name": np.array(found.names, object),
            "itemsets": np.fromiter(members, object, len(found)),
            "count": found.counts.copy(),
        }
    )


def substitutes_frame(analysis: Analysis) -> "pd.DataFrame":
    pairs, p_values = substitutes(analysis)
    items = analysis.labels.objects
    names = {"item": items[pairs.first], "other": items[pairs.second]}
    return frame(names | {"count": pairs.count, "expected": pairs.expected, "p_value": p_values})


def sentences(analysis: Analysis) -> list[str]:
    """Each finding in plain words."""
    return ["".join(pieces) for pieces in _sentences(analysis)]


def findings_section(analysis: Analysis, show: int | None = None) -> Section | None:
    if not has_findings(analysis) or show == 0:
        return None
    lines = _sentences(analysis)[:show]
    remark = "best first" if lines else _why_none(analysis)
    return Section(
        "Findings", f"{remark}; {_thresholds(analysis)}", legend=_families(analysis), lines=lines
    )


def _sentences(analysis: Analysis) -> list[Sentence]:
    rules, numbers = findings(analysis).rules, finding_columns(analysis)
    noun = "row" if evidence(analysis).census.is_table else "basket"

    def names(side: int) -> list[str]:
        spelt = analysis.labels.spell(rules.itemsets[side])
        return [piece for name in spelt for piece in (" and ", listed_name(name))][1:]

    def sentence(k: int) -> Sentence:
        row = {name: column[k] for name, column in numbers.items()}
        chance = f"about {row['expected']:,.0f}" if row["expected"] >= 1 else "less than 1"
        facts = f": {counted(row['count'], noun)}, against {chance} by chance."
        extras = [f"worth {money(row['value'])}"] if "value" in row else []
        extras += [f"from {counted(row['customers'], 'customer')}"] if row.get("customers") else []
        facts += f" {', '.join(extras).capitalize()}." if extras else ""
        start = f"{_rounded(row['confidence'])} of {noun}s with "
        return [start, *names(rules.left[k]), " also have ", *names(rules.right[k]), facts]

    return [sentence(k) for k in range(len(rules))]


def _rounded(share: float) -> str:
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else percent(share)


def _why_none(analysis: Analysis) -> str:
    unlike = " between different products" * bool(len(families(analysis)))
    many = " and to have many customers" * analysis.baskets.has_customers
    return f"none, as no rule{unlike} was found to beat chance by a fifth{many}"


def _thresholds(analysis: Analysis) -> str:
    if analysis.is_filtered:
        return "only rules that the filter kept are considered"
    options = analysis.options
    given = {"support": options.min_support, "confidence": options.min_confidence}
    held = [name for name, value in given.items() if value]
    if len(held) == len(given):
        return "your support and confidence limit them"
    if not held:
        return "you set no support or confidence, so none limits them"
    (left_out,) = given.keys() - held
    return f"your {held[0]} limits them, but the default {left_out} does not"


def _families(analysis: Analysis) -> str:
    found = families(analysis)
    if not len(found):
        return ""
    named, others = "; ".join(found.first_names(_FAMILIES_NAMED)), len(found) - _FAMILIES_NAMED
    more = f"; and {others:,} more" if others > 0 else ""
    return f"Left out as variants that sell as a set (see .families): {named}{more}."
