"""How a fitted classifier displays: its rules and, if it was tried on held-out rows, how it did."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..errors import counted
from ..markup import html_table, page, printable, tag, text_table
from ..runtime.kernels import Array
from .rule_list import RuleList

_MOST_CLASSES = 15  # in the confusion matrix


class Trial(NamedTuple):
    confusion: Array  # rows by true class and then by predicted class
    method: str
    notes: list[str]


class _Section(NamedTuple):
    heading: str
    remark: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    n_text: int


def summary_text(listed: RuleList, trial: Trial | None) -> str:
    blocks = ["\n".join(map(printable, [_title(listed), *_notes(listed, trial)]))]
    for heading, remark, header, rows, n_text in _sections(listed, trial):
        blocks.append("\n".join([printable(heading), remark, text_table(header, rows, n_text)]))
    return "\n\n".join(blocks)


def summary_html(listed: RuleList, trial: Trial | None) -> str:
    parts = [tag("p", _title(listed), classes="am-title")]
    parts += [tag("p", note, classes="am-note") for note in _notes(listed, trial)]
    for heading, remark, header, rows, n_text in _sections(listed, trial):
        parts += [tag("p", heading, classes="am-heading"), tag("p", remark, classes="am-muted")]
        parts.append(tag("div", html_table(header, rows, n_text), classes="am-scroll"))
    return page(*parts)


def _title(listed: RuleList) -> str:
    rules, rows = counted(len(listed.rules), "rule"), counted(int(listed.counts.sum()), "row")
    return f"Predicting {listed.target or 'the class'} with {rules}, from {rows}"


def _notes(listed: RuleList, trial: Trial | None) -> list[str]:
    notes = list(trial.notes) if trial else []
    if listed.left_out:
        notes.append(f"Left out as ids, names, dates or empty: {', '.join(listed.left_out)}.")
    if not listed.rules:
        notes.append("No rule does better than always guessing the commonest class.")
    return notes


def _sections(listed: RuleList, trial: Trial | None) -> list[_Section]:
    return [_rules(listed), *([_held_out(listed, trial)] if trial else [])]


def _rules(listed: RuleList) -> _Section:
    numbers = [*map(str, range(1, len(listed.rules) + 1)), ""]
    rows = [
        [number, rule, str(prediction), f"{count:,}", _share(coverage), _share(accuracy)]
        for number, (rule, prediction, count, coverage, accuracy) in zip(
            numbers, listed.frame().itertuples(index=False), strict=True
        )
    ]
    header = ["", "if", f"then {listed.target or 'class'}", "rows", "coverage", "accuracy"]
    remark = (
        "The first rule that applies decides. Each is counted on the fitted rows that reach it."
    )
    return _Section("Rules", remark, header, rows, 3)


def _held_out(listed: RuleList, trial: Trial) -> _Section:
    confusion, names = trial.confusion, list(map(str, listed.classes.tolist()))
    totals, commonest = confusion.sum(axis=1), int(listed.counts.sum(axis=0).argmax())
    heading = (
        f"On held-out rows: {_share(confusion.trace() / totals.sum())} right, against "
        f"{_share(totals[commonest] / totals.sum())} by always guessing {names[commonest]}"
    )
    shown = np.sort(np.argsort(-totals, kind="stable")[:_MOST_CLASSES]).tolist()
    cut = f" The table shows the {_MOST_CLASSES} commonest classes." * (len(shown) < len(names))
    header = [f"true {listed.target}", *(f"predicted {names[k]}" for k in shown), "right"]
    rows = [
        [names[k], *(f"{n:,}" for n in confusion[k, shown]), _share(confusion[k, k] / totals[k])]
        for k in shown
        if totals[k]
    ]
    return _Section(heading, trial.method + cut, header, rows, 1)


def _share(share: float) -> str:
    """Only a perfect share prints as 100%."""
    return "–" if np.isnan(share) else "100%" if share == 1 else f"{min(share, 0.999):.1%}"
