from types import SimpleNamespace

from manual import ROOT, run_examples


def test_the_pages_examples_run(cluster, shell, tmp_path):
    lines = [(1, "tea"), (1, "jam"), (2, "tea"), (2, "jam"), (3, "tea")]
    cluster.createDataFrame(lines, ["order_id", "product"]).write.parquet(f"{tmp_path}/order_lines")
    # The JVM keeps the working folder that it started in.
    reader = SimpleNamespace(parquet=lambda name: cluster.read.parquet(f"{tmp_path}/{name}"))
    shell.user_ns["spark"] = SimpleNamespace(read=reader)
    run_examples(ROOT / "docs/spark.md", shell)
    assert shell.user_ns["panel"].result.rules.equals(shell.user_ns["result"].rules)
    assert shell.user_ns["result"].n_rules == 2
    shell.user_ns["panel"].close()
