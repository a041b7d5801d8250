"""Limits, cancelling, retries and missing packages, on a real cluster."""

import _thread
import signal
import threading
import time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import assoc_magic as am
from assoc_magic.data.itemsets import TooMany
from assoc_magic.mining.engine import run_search
from assoc_magic.mining.search import Search
from assoc_magic.runtime.jobs import Cancelled, job
from assoc_magic.spark import cluster as spark_jobs
from assoc_magic.spark import matching, shards

# Four separate baskets of four items: 60 itemsets, and far fewer in any one shard.
BASKETS = [list(range(start, start + 4)) for start in range(0, 16, 4)] * 2


def frame_of(session):
    return session.createDataFrame(pa.table({"items": BASKETS})).coalesce(2)


def test_limits_hold_across_the_cluster(cluster, monkeypatch):
    received = []

    def spy(label, frame):
        table = spark_jobs.fetch(label, frame)
        received.append(sum(map(len, table["counts"].to_pylist())) // 8)
        return table

    monkeypatch.setattr(shards, "fetch", spy)
    with job():
        baskets = am.read(frame_of(cluster))
        result = am.fpgrowth(baskets, 2, max_itemsets=60)
        assert result.n_itemsets == 60
        for algorithm, limit in [("fpgrowth", 59), ("apriori", 39)]:
            with pytest.raises(TooMany):
                run_search(baskets, Search(algorithm, 2, limit=limit))
        assert received[0] == 60 > received[1]
        with pytest.raises(am.LimitError, match="--max-len 1 fits"):
            am.fpgrowth(baskets, 2, max_itemsets=16)
        monkeypatch.setattr(matching, "MAX_MATCHES", 1)
        with pytest.raises(am.LimitError, match="name more items"):
            result.matching([0])


def test_every_task_may_fail_once(cluster, monkeypatch, tmp_path):
    frame = frame_of(cluster)
    map_in_arrow = type(frame).mapInArrow

    def flaky(self, function, schema):
        def task(batches):
            from pyspark import TaskContext

            yield from function(batches)
            context = TaskContext.get()
            if context.partitionId() == 0 and context.attemptNumber() == 0:
                (tmp_path / str(context.stageId())).touch()
                raise OSError("the output is written, and then the task is lost")

        return map_in_arrow(self, task, schema)

    monkeypatch.setattr(type(frame), "mapInArrow", flaky)
    with job():
        baskets = am.read(frame)
        found = [am.fpgrowth(baskets, 2), am.apriori(baskets, 2, max_len=2)]
    assert found[0].itemsets.equals(am.fpgrowth(BASKETS, 2).itemsets)
    assert found[1].itemsets.equals(am.apriori(BASKETS, 2, max_len=2).itemsets)
    assert len(list(tmp_path.iterdir())) >= 5


def test_cancelling_stops_the_spark_job(spark, cluster, cached_count, tmp_path):
    stall, started = tmp_path / "stall", tmp_path / "started"

    def slow(batches):
        if stall.exists():
            started.touch()
            time.sleep(30)
        yield from batches

    def once_started(act):
        deadline = time.monotonic() + 60
        while not started.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        act()

    baskets = am.read(frame_of(spark).coalesce(1).mapInArrow(slow, "items array<long>"))
    stall.touch()
    moved_on = threading.Event()
    for act, error in [(moved_on.set, Cancelled), (_thread.interrupt_main, KeyboardInterrupt)]:
        moved_on.clear()
        started.unlink(missing_ok=True)
        threading.Thread(target=once_started, args=[act]).start()
        # Spark's own handler of Ctrl-C would cancel every job, and so hide a fault here.
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with pytest.raises(error), job(cancel=moved_on):
                am.fpgrowth(baskets, 2)
        finally:
            signal.signal(signal.SIGINT, handler)
        context = cluster.sparkContext
        context._jsc.sc().listenerBus().waitUntilEmpty()
        tracker = context.statusTracker()
        assert started.exists()
        assert not tracker.getActiveJobsIds()
        assert not cached_count()
        last = context._jsc.sc().statusStore().jobsList(None).head()
        assert last.status().toString() == "FAILED"


def test_a_call_reads_the_source_once_and_notices_a_change(spark, cached_count, tmp_path):
    def from_file(batches):
        list(batches)
        with (tmp_path / "reads").open("a") as reads:
            reads.write("x")
        yield from pq.read_table(tmp_path / "baskets").to_batches()

    pq.write_table(pa.table({"items": BASKETS}), tmp_path / "baskets")
    baskets = am.read(spark.range(0, 1, 1, 1).mapInArrow(from_file, "items array<long>"))
    (tmp_path / "reads").unlink()
    assert am.apriori(baskets, 2, max_len=2).n_itemsets == 40
    assert (tmp_path / "reads").read_text() == "x"
    pq.write_table(pa.table({"items": BASKETS[1:]}), tmp_path / "baskets")
    with pytest.raises(am.AssocError, match="changed since"):
        am.fpgrowth(baskets, 2)
    assert not cached_count()


def test_executors_without_the_package(cluster, cached_count, monkeypatch, tmp_path):
    (tmp_path / "assoc_magic.py").write_text(
        "raise ModuleNotFoundError(\"No module named 'assoc_magic'\")"
    )
    monkeypatch.setitem(cluster.sparkContext.environment, "PYTHONPATH", str(tmp_path))
    with pytest.raises(am.AssocError, match="pip install assoc-magic"):
        am.read(frame_of(cluster).coalesce(1))
    assert not cached_count()


def test_each_shard_has_a_task_of_its_own(cluster):
    assert spark_jobs.parallelism(cluster) == cluster.sparkContext.defaultParallelism
    keys = pa.table({"part": spark_jobs.partition_keys(cluster, 7)})
    placed = cluster.createDataFrame(keys).repartition(7, "part").selectExpr("spark_partition_id()")
    assert sorted(row[0] for row in placed.collect()) == list(range(7))
