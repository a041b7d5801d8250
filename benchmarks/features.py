"""The magics and each analysis feature, on a small and a large input."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython import InteractiveShell
from IPython.utils.capture import capture_output
from timing import ms, print_header, print_row, race
from workloads import sparse_baskets, write

import assoc_magic as am

_SIZES = [(1_000, 10), (100_000, 6)]  # baskets and support


def features(scratch: Path) -> None:
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "assoc_magic")
    columns = [_jobs(shell, scratch, *size) for size in _SIZES]
    print_header("Features", "job", *(title for title, _ in columns))
    for name in columns[0][1]:
        calls = [jobs[name] for _, jobs in columns]
        for call in calls if "export" not in name else ():
            call()  # loads the compiled code
        print_row([name, *map(ms, race(*calls))])
    title, jobs = _jobs(shell, scratch, 100_000, 4)
    print_header("The report on millions of rules", "job", title)
    names = list(jobs)[:3]
    for name, seconds in zip(names, race(*(jobs[name] for name in names)), strict=True):
        print_row([name, ms(seconds)])
    _recommending()


def _jobs(
    shell: InteractiveShell, scratch: Path, n_baskets: int, support: int
) -> tuple[str, dict[str, Callable[[], Any]]]:
    path = write(scratch / f"features{n_baskets}.txt", sparse_baskets(n_baskets))
    baskets, others = am.read(path), am.read(write(scratch / "o.txt", sparse_baskets(n_baskets)))
    result = am.fpgrowth(baskets, support)
    rule = result.refine(min_support=10).rules.iloc[0]

    def magic(flags: str) -> Callable[[], Any]:
        def run() -> None:
            with capture_output():
                assert shell.run_cell(f'%fpgrowth "{path}" -s {support} {flags}').success

        return run

    def rules(**options: Any) -> Callable[[], Any]:
        return lambda: am.fpgrowth(path, support, **options).to_arrow("rules")

    jobs = {
        'file to `to_arrow("rules")`': rules(),
        "the magic, with its report": magic(""),
        "the magic, with `--no-plot`": magic("--no-plot"),
        "file to the `rules` frame": lambda: am.fpgrowth(path, support).rules,
        "support chosen for the user": lambda: am.fpgrowth(path).to_arrow("rules"),
        "`rhs`": rules(rhs=rule.consequents),
        "`min_lift`": rules(min_lift=5),
        "`non_redundant`": rules(non_redundant=True),
        "`significant`": rules(significant=True),
        '`target="generators"`': rules(target="generators"),
        '`measures="all"`': rules(measures="all"),
        "`refine`, tighter": lambda: result.refine(min_support=support + 1).n_rules,
        "`recommend`": lambda: result.recommend(rule.antecedents),
        "`matching`": lambda: result.matching(rule),
        "`evaluate`": lambda: result.evaluate(others),
    }
    for suffix in (".parquet", ".csv", ".json", ".html", ".graphml", ".xlsx"):
        jobs[f"`export` {suffix}"] = lambda suffix=suffix: result.export(scratch / f"out{suffix}")
    return f"{n_baskets:,} baskets, {result.n_rules:,} rules", jobs


def _recommending() -> None:
    baskets = am.read(list(sparse_baskets(100_000)))
    result = am.fpgrowth(baskets, 11)
    result.recommend_many(baskets)
    (seconds,) = race(lambda: result.recommend_many(baskets))
    print(f"\n`recommend_many`, 100,000 baskets against {result.n_rules:,} rules: {ms(seconds)}")
