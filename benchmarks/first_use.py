"""From ``%load_ext`` to the first report in a new process, beside the usual mlxtend recipe."""

import compileall
import gzip
import os
import re
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import ms, print_header, print_row

import assoc_magic as am

_ROUNDS = 3
_TYPED = "bread,milk\nbread,beer,eggs\nmilk,beer,cola\nbread,milk,beer\nbread,milk,cola\n"
_SHELL = """
import sys, time
from IPython import InteractiveShell
from IPython.display import display
shell = InteractiveShell.instance()
shell.display_formatter.active_types = shell.display_formatter.format_types  # as in a notebook
started = time.perf_counter()
{}
print(time.perf_counter() - started, file=sys.stderr)
"""
_OURS = """
shell.run_line_magic("load_ext", "assoc_magic")
display(shell.run_line_magic("fpgrowth", '"{path}" -s {share} {flags}'))
"""
_MLXTEND = """
import io
import matplotlib.pyplot as plt
import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder
path = "{path}"
rows = {rows}
encoder = TransactionEncoder()
table = pd.DataFrame(encoder.fit_transform(rows), columns=encoder.columns_)
itemsets = fpgrowth(table, {share}, use_colnames=True)
rules = association_rules(itemsets, len(rows), min_threshold=0.5)
display(itemsets, rules)
figure, axes = plt.subplots(1, 2)
axes[0].hist(itemsets.support), axes[1].hist(rules.confidence)
figure.savefig(io.BytesIO(), format="png")
"""
_LINES = '[line.rstrip().split(",") for line in open(path)]'
_ORDERS = (
    "pd.read_csv(path).query('Quantity > 0').dropna(subset='Description')"
    ".groupby('InvoiceNo').Description.agg(list).tolist()"
)


def _seconds(cell: str, cache: str, form: str = "") -> float:
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "ASSOC_MAGIC_KERNELS": form}
    command = [sys.executable, "-c", _SHELL.format(cell)]
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    return float(done.stderr.split()[-1])


def _cases(data: Path | None, scratch: Path) -> list[tuple[str, Path, float, str, str]]:
    (typed := scratch / "typed.csv").write_text(_TYPED)
    cases = [("five baskets", typed, 0.5, "", _LINES)]
    if data:
        retail = scratch / "online_retail.csv"
        retail.write_bytes(gzip.decompress((data / "files/online_retail.csv.gz").read_bytes()))
        cases += [
            ("Groceries at 0.5%", data / "files/groceries.csv", 0.005, "", _LINES),
            ("Online Retail at 1%", retail, 0.01, "--basket InvoiceNo --item Description", _ORDERS),
        ]
    return cases


def first_use(data: Path | None, scratch: Path, only: str) -> None:
    compileall.compile_dir(Path(am.__file__).parent, quiet=1)  # as pip does
    print_header("The first report", "input", "mlxtend", "new install", "warm cache")
    warm = str(scratch / "warm")
    for name, path, share, flags, rows in _cases(data, scratch):
        if not re.search(only, name):
            continue
        ours = _OURS.format(path=path.as_posix(), share=share, flags=flags)
        theirs = _MLXTEND.format(path=path.as_posix(), share=share, rows=rows)
        _seconds(ours, warm, "compiled")
        rounds = []
        for _ in range(_ROUNDS):
            with TemporaryDirectory(ignore_cleanup_errors=True) as empty:
                rounds.append(
                    [_seconds(theirs, empty), _seconds(ours, empty), _seconds(ours, warm)]
                )
        peer, *times = map(statistics.median, zip(*rounds, strict=True))
        print_row([name, ms(peer), *(f"{peer / time:.1f}× ({ms(time)})" for time in times)])
