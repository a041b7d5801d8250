from datetime import date
from types import SimpleNamespace

import pyarrow as pa

from manual import ROOT, run_examples


def test_the_pages_examples_run(cluster, frame_of, shell):
    lines = {
        "order_id": [1, 1, 2, 2, 3],
        "product": ["tea", "jam", "tea", "jam", "tea"],
        "amount": [2.5, 3, 2.5, 3, 5],
        "sold": [date(2024, month, 1) for month in (1, 1, 2, 2, 2)],
    }
    # The JVM keeps the working folder that it started in.
    reader = SimpleNamespace(parquet=lambda _: frame_of(cluster, pa.table(lines)))
    shell.user_ns["spark"] = SimpleNamespace(read=reader)
    run_examples(ROOT / "docs/spark.md", shell)
    assert shell.user_ns["panel"].result.rules.equals(shell.user_ns["result"].rules)
    assert shell.user_ns["result"].n_rules == 2
    shell.user_ns["panel"].close()
