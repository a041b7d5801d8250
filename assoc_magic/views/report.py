"""The report that a ``Result`` displays: what was read, the rules to look at first, and plots."""

from contextlib import suppress
from dataclasses import dataclass

from ..analysis.advice import advice
from ..analysis.run import Analysis
from ..errors import LimitError, counted
from ..markup import Html, can_display, html_table, page, printable, tag, text_table
from ..mining.ordering import top_itemsets
from ..options import ALGORITHMS, Affects
from ..options.exact import percent
from ..options.line import flags
from ..rules.ruleset import Rules
from ..rules.selection import near_misses, varied
from ..runtime.jobs import job
from .tables import HEADLINE_MEASURES, WEAK_LEGEND, Table, itemset_rows, rule_rows

_ROWS = 10
_SHOWN_WHOLE = 30  # a hand calculation fits

_SAID_ELSEWHERE = Affects.THRESHOLDS | Affects.DISPLAY | Affects.SPEED


@dataclass
class Section:
    heading: str
    remark: str
    table: Table
    n_text: int
    legend: str = ""


@dataclass
class Report:
    title: str
    summary: str
    notes: list[str]
    sections: list[Section]

    def html(self, *pictures: Html) -> Html:
        parts = [
            tag("p", self.title, classes="am-title"),
            tag("p", self.summary, classes="am-muted"),
            *(tag("p", note, classes="am-note") for note in self.notes),
        ]
        for section in self.sections:
            remark = tag("span", f" · {section.remark}", classes="am-muted")
            parts += [
                tag("p", section.heading, remark, classes="am-heading"),
                html_table(*section.table, section.n_text),
                *([tag("p", section.legend, classes="am-muted")] if section.legend else []),
            ]
        return page(*parts, *pictures)

    def text(self) -> str:
        lines = [self.title, self.summary, *(f"Note: {printable(note)}" for note in self.notes)]
        for section in self.sections:
            lines += ["", f"{section.heading}: {section.remark}"]
            lines += filter(None, [text_table(*section.table, section.n_text), section.legend])
        return "\n".join(lines)


@job()
def build_report(analysis: Analysis, show: int | None) -> Report:
    kind = (
        "" if analysis.options.target == "frequent" else analysis.options.target.rstrip("s") + " "
    )
    found = counted(len(analysis.itemsets), kind + "itemset")
    sections = []
    with suppress(LimitError):
        found = f"{counted(len(analysis.rules), 'rule')} and {found}"
        sections += [_rules_section(analysis, show), _near_miss_section(analysis, show)]
    sections.append(_itemsets_section(analysis, show))
    others = analysis.options.changed(~_SAID_ELSEWHERE)
    return Report(
        title=f"{ALGORITHMS[analysis.algorithm]}: {found}",
        summary="; ".join(filter(None, [analysis.describe(), flags(others)])),
        notes=[*analysis.baskets.notes, *advice(analysis)],
        sections=[section for section in sections if section.table[1]],
    )


def report_text(analysis: Analysis, show: int | None = None) -> str:
    return build_report(analysis, show).text()


def report_html(analysis: Analysis, show: int | None = None, plots: bool = False) -> Html:
    if not plots:
        return build_report(analysis, show).html()
    from .plots import distributions

    picture = distributions(analysis).html("Histograms of support and confidence")
    return build_report(analysis, show).html(picture)


def display_report(analysis: Analysis, show: int | None, plots: bool) -> None:
    """Tables first, then the plots as an image of their own, which every viewer can show."""
    from IPython.display import display

    report = build_report(analysis, show)
    display({"text/plain": report.text(), "text/html": str(report.html())}, raw=True)
    if plots and len(analysis.itemsets) and can_display("image/png"):
        from .plots import distributions

        distributions(analysis).display()


def _n_rows(show: int | None, total: int) -> int:
    if show is not None:
        return min(show, total)
    return total if total <= _SHOWN_WHOLE else _ROWS


def _rule_section(analysis: Analysis, heading: str, remark: str, rules: Rules) -> Section:
    asked = analysis.measures[8:] if len(analysis.measures) <= 14 else []
    measures = list(dict.fromkeys([*HEADLINE_MEASURES, *asked, analysis.sort]))
    legend = WEAK_LEGEND if rules.weak().any() else ""
    return Section(heading, remark, rule_rows(rules, analysis.labels, measures), 2, legend)


def _rules_section(analysis: Analysis, show: int | None) -> Section:
    total = len(analysis.rules)
    shown = varied(analysis.rules, analysis.labels, analysis.sort, _n_rows(show, total))
    remark = f"all, by {analysis.sort}"
    if len(shown) < total:
        remark = (
            f"a varied selection of {len(shown):,} by {analysis.sort}, passing over mirrors and "
            f"variants; .rules has all {total:,}"
        )
    return _rule_section(analysis, "Rules", remark, shown)


def _near_miss_section(analysis: Analysis, show: int | None) -> Section:
    pairs = near_misses(analysis.frequent, analysis.n_baskets, analysis.constraints)
    size = _ROWS if show is None else show
    threshold = percent(analysis.options.confidence)
    remark = f"significant, but below {threshold} confidence; highest lift first"
    return _rule_section(
        analysis, "Strong pairs", remark, varied(pairs, analysis.labels, "lift", size)
    )


def _itemsets_section(analysis: Analysis, show: int | None) -> Section:
    itemsets = analysis.itemsets
    size = _n_rows(show, len(itemsets))
    remark, among = "all, by count", None
    if size < len(itemsets):
        longer = (itemsets.lengths > 1).nonzero()[0]
        among = longer if len(longer) >= size else None
        which = "" if among is None else " with two or more items"
        remark = f"the {size:,} most frequent{which}; .itemsets has all {len(itemsets):,}"
    shown = itemsets.take(top_itemsets(itemsets, analysis.labels, size, among))
    return Section("Itemsets", remark, itemset_rows(shown, analysis.labels, analysis.n_baskets), 1)
