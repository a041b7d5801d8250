"""What the plots say when they show nothing, or only the top rows."""

import textwrap

from ...analysis.run import Analysis
from ...errors import LimitError, counted
from ...rules.ruleset import Rules
from .chart import Chart

NO_ITEMSETS = "No itemsets.\nTry a lower support."
NO_RULES = "No rules.\nTry a lower support or confidence."


def rules_or_excuse(chart: Chart, analysis: Analysis, *title: str) -> Rules | None:
    """The rules or, where there are none to draw, None and a message on the chart."""
    try:
        if len(analysis.rules):
            return analysis.rules
        message = NO_RULES
    except LimitError as error:
        columns = min(max(int(chart.inches[0] * 120 / chart.size), 20), 60)
        sentences = str(error).replace(". ", ".\n", 1).splitlines()
        message = "\n".join(textwrap.fill(s, columns, break_on_hyphens=False) for s in sentences)
    chart.title(*title)
    chart.say(message)
    return None


def rules_or_blank(chart: Chart, analysis: Analysis, title: str) -> Rules | None:
    """The same, for a plot whose axes mean nothing without rules."""
    rules = rules_or_excuse(chart, analysis, title)
    if rules is None:
        chart.ax.set_axis_off()
    return rules


def some_of(shown: int, total: int, noun: str, by: str) -> str:
    """A title that says when a plot shows only the top rows.

    >>> some_of(20, 5829, "rule", "lift"), some_of(1, 1, "rule", "lift")
    ('Top 20 of 5,829 rules by lift', '1 rule')
    """
    everything = counted(total, noun)
    return everything if shown == total else f"Top {shown:,} of {everything} by {by}"
