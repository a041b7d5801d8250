"""The report that a ``Result`` displays: what was read, the findings, the tables and the plots."""

from contextlib import suppress
from dataclasses import dataclass, replace

from ..analysis.advice import advice
from ..analysis.findings import has_findings, is_exercise
from ..analysis.pairs import IN_SPARK
from ..analysis.run import Analysis
from ..data.baskets import Offer
from ..data.summary import Aside, first_baskets
from ..errors import LimitError, counted
from ..markup import Html, can_display, page, printable, tag
from ..mining.ordering import top_itemsets
from ..options import ALGORITHMS, Affects
from ..options.line import flags
from ..rules.selection import varied
from ..runtime.jobs import job
from .comparison import comparison_sections
from .findings import findings_section
from .sections import Section
from .tables import WEAK_LEGEND, itemset_rows, rule_rows, shown_measures

_ROWS = 10
_ROWS_BELOW_FINDINGS = 5
_SHOWN_WHOLE = 30
_EXERCISE_SHOWN_WHOLE = 100
_FIRST_BASKETS = "First baskets as read"

_SAID_ELSEWHERE = Affects.THRESHOLDS | Affects.DISPLAY | Affects.SPEED


@dataclass
class Preface:
    """What shows whether the data was read right. An ``Aside`` is folded away."""

    first_baskets: list[str]
    notes: list[str]

    def html(self) -> Html:
        parts = []
        if self.first_baskets:
            baskets = (tag("code", line) for line in self.first_baskets)
            label = tag("span", f"{_FIRST_BASKETS}:", classes="am-muted")
            parts.append(tag("p", label, *(part for code in baskets for part in (" ", code))))
        parts += [tag("p", note, classes="am-note") for note in self._main]
        if asides := self._asides:
            summary = tag("summary", counted(len(asides), "minor note"), classes="am-muted")
            parts.append(tag("details", summary, *(tag("p", note) for note in asides)))
        return tag("div", *parts)

    def lines(self) -> list[str]:
        first = [f"{_FIRST_BASKETS}: {' | '.join(self.first_baskets)}"] * bool(self.first_baskets)
        return [*first, *(f"Note: {note}" for note in self._main)]

    def footnotes(self) -> list[str]:
        """Text cannot fold, so there the minor notes come last."""
        return [f"Note: {note}" for note in self._asides]

    @property
    def _main(self) -> list[str]:
        return [note for note in self.notes if not isinstance(note, Aside)]

    @property
    def _asides(self) -> list[str]:
        return [note for note in self.notes if isinstance(note, Aside)]


@dataclass
class Report:
    title: str
    summary: str
    preface: Preface
    leading: list[Section]  # the comparisons and the findings
    tables: list[Section]

    def html(self, *pictures: Html) -> Html:
        return page(
            tag("p", self.title, classes="am-title"),
            tag("p", self.summary, classes="am-muted"),
            self.preface.html(),
            *(section.html() for section in self.leading + self.tables),
            *pictures,
        )

    def text(self) -> str:
        blocks = [
            "\n".join(map(printable, [self.title, self.summary, *self.preface.lines()])),
            *(section.text() for section in self.leading + self.tables),
            "\n".join(map(printable, self.preface.footnotes())),
        ]
        return "\n\n".join(filter(None, blocks))


@job()
def build_report(analysis: Analysis, show: int | None = None) -> Report:
    findings = findings_section(analysis, show)
    is_led = findings is not None and len(findings.lines) >= _ROWS_BELOW_FINDINGS
    tables = []
    comparisons: list[Section] = []
    with suppress(LimitError):
        tables.append(_rules_section(analysis, show, is_led))
        comparisons = comparison_sections(analysis, show)
    tables.append(_itemsets_section(analysis, show, is_led))
    preface = _preface(analysis)
    preface.notes += advice(analysis)
    if not has_findings(analysis) and not is_exercise(analysis):
        preface.notes.append(IN_SPARK)
    return Report(
        title=_title(analysis),
        summary=_summary(analysis),
        preface=preface,
        leading=[*comparisons, *filter(None, [findings])],
        tables=[section for section in tables if section.table and section.table[1]],
    )


def about(analysis: Analysis) -> list[str]:
    """What a file that is handed over should say of its source and its settings."""
    return [_summary(analysis), _title(analysis), *_preface(analysis, offers=False).notes]


def report_for_file(analysis: Analysis) -> Report:
    """Without the short tables, and without advice or magic lines, which are for the analyst."""
    return replace(build_report(analysis), preface=_preface(analysis, offers=False), tables=[])


def notes_html(analysis: Analysis) -> Html:
    """The first baskets and the notes on reading them."""
    return _preface(analysis).html()


def report_text(analysis: Analysis, show: int | None = None) -> str:
    return build_report(analysis, show).text()


def report_html(analysis: Analysis, show: int | None = None, plots: bool = False) -> Html:
    return build_report(analysis, show).html(*([histograms_html(analysis)] if plots else []))


def histograms_html(analysis: Analysis) -> Html:
    from .plots import distributions

    return distributions(analysis).html("Histograms of support and confidence")


def display_report(analysis: Analysis, show: int | None, plots: bool) -> None:
    """Tables first, then the plots as an image of their own, which every viewer can show."""
    from IPython.display import display

    report = build_report(analysis, show)
    display({"text/plain": report.text(), "text/html": str(report.html())}, raw=True)
    if plots and len(analysis.itemsets) and can_display("image/png"):
        from .plots import distributions

        distributions(analysis).display()


def _title(analysis: Analysis) -> str:
    target = analysis.options.target
    kind = "" if target == "frequent" else target.rstrip("s") + " "
    found = counted(len(analysis.itemsets), kind + "itemset")
    with suppress(LimitError):
        kept = " kept by a filter" * analysis.is_filtered
        found = f"{counted(len(analysis.rules), 'rule')}{kept} and {found}"
    return f"{ALGORITHMS[analysis.algorithm]}: {found}"


def _summary(analysis: Analysis) -> str:
    others = analysis.options.changed(~_SAID_ELSEWHERE)
    return "; ".join(filter(None, [analysis.describe(), flags(others)]))


def _preface(analysis: Analysis, offers: bool = True) -> Preface:
    """A note that ends by offering an ``--exclude`` goes once that item is excluded."""
    items = analysis.labels.items
    taken = tuple(flags({"exclude": [items[code]]}) for code in analysis.constraints.excluded)
    plain = [note for note in analysis.baskets.notes if not isinstance(note, Offer)]
    notes = [n for n in (analysis.reading_notes if offers else plain) if not n.endswith(taken)]
    notes += analysis.notes
    return Preface(first_baskets(analysis.baskets), notes)


def _n_rows(analysis: Analysis, show: int | None, total: int, is_led: bool) -> int:
    if show is not None:
        return min(show, total)
    if is_led:
        return min(total, _ROWS_BELOW_FINDINGS)
    whole = _EXERCISE_SHOWN_WHOLE if is_exercise(analysis) else _SHOWN_WHOLE
    return total if total <= whole else _ROWS


def _rules_section(analysis: Analysis, show: int | None, is_led: bool) -> Section:
    """The best rules. With few findings above them, they should not all say the same."""
    rules, labels, sort = analysis.rules, analysis.labels, analysis.sort
    size = _n_rows(analysis, show, len(rules), is_led)
    if is_led or is_exercise(analysis):
        shown, which = rules.take(rules.top(labels, sort, size)), f"the first {size:,}"
    else:
        shown, which = varied(rules, labels, sort, size), f"a varied {size:,}"
    remark = f"all, by {sort}"
    if size < len(rules):
        remark = f"{which} by {sort}; .rules has all {len(rules):,}"
    table = rule_rows(shown, labels, shown_measures(analysis))
    return Section("Rules", remark, table, 2, WEAK_LEGEND if shown.weak().any() else "")


def _itemsets_section(analysis: Analysis, show: int | None, is_led: bool) -> Section:
    itemsets = analysis.itemsets
    size = _n_rows(analysis, show, len(itemsets), is_led)
    remark, among = "all, by count", None
    if size < len(itemsets):
        longer = (itemsets.lengths > 1).nonzero()[0]
        among = longer if len(longer) >= size else None
        which = "" if among is None else " with two or more items"
        remark = f"the {size:,} most frequent{which}; .itemsets has all {len(itemsets):,}"
    shown = itemsets.take(top_itemsets(itemsets, analysis.labels, size, among))
    return Section("Itemsets", remark, itemset_rows(shown, analysis.labels, analysis.n_baskets), 1)
