"""Limits, cancelling, retries and changing sources, on a real cluster."""

import _thread
import signal
import threading
import time
from dataclasses import replace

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
TABLE = pa.table({"items": BASKETS})


def test_limits_and_retries(cluster, frame_of, monkeypatch, tmp_path):
    frame, received, lost = frame_of(cluster, TABLE), [], tmp_path / "lost"
    map_in_arrow = type(frame).mapInArrow
    lost.mkdir()

    def spy(label, frame):
        table = spark_jobs.fetch(label, frame)
        rows = [row for row in table.to_pylist() if row["part"] >= 0]
        received.append(sum(len(row["counts"]) for row in rows) // 8)
        return table

    def flaky(self, function, schema):
        def task(batches):
            from pyspark import TaskContext

            yield from function(batches)
            context = TaskContext.get()
            if context.partitionId() == 0 and context.attemptNumber() == 0:
                (lost / str(context.stageId())).touch()
                raise OSError("the output is written, and then the task is lost")

        return map_in_arrow(self, task, schema)

    monkeypatch.setattr(shards, "fetch", spy)
    with job():
        baskets = am.read(frame)
        with monkeypatch.context() as patch:
            patch.setattr(type(frame), "mapInArrow", flaky)
            result = am.fpgrowth(baskets, 2, max_itemsets=60)
        assert result.itemsets.equals(am.fpgrowth(BASKETS, 2).itemsets)
        assert len(list(lost.iterdir())) == 3
        for algorithm, limit in [("fpgrowth", 59), ("apriori", 39)]:
            with pytest.raises(TooMany):
                run_search(baskets, Search(algorithm, 2, limit=limit))
        assert received[0] == 60 > received[1]
        monkeypatch.setattr(matching, "MAX_MATCHES", 1)
        with pytest.raises(am.LimitError, match="name more items"):
            result.matching([0])


def test_shards_are_split_to_fit_a_task(cluster, frame_of, monkeypatch):
    groups, run = [], shards.Shards.run
    monkeypatch.setattr(
        shards.Shards, "run", lambda self, blocks: groups.append(self.n_groups) or run(self, blocks)
    )
    expected = am.fpgrowth(BASKETS, 2, max_len=3).itemsets
    with job():
        baskets = am.read(frame_of(cluster, TABLE))
        for room in (15, 5):  # the last item of a basket needs 6
            cramped = replace(baskets, blocks=replace(baskets.blocks, room=room))
            assert am.fpgrowth(cramped, 2, max_len=3).itemsets.equals(expected)
    assert len(groups) == 1
    assert groups[0] > 4


@pytest.mark.spark35
def test_cancelling_stops_the_spark_job(spark, frame_of, cluster, cached_count, tmp_path):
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

    baskets = am.read(frame_of(spark, TABLE).mapInArrow(slow, "items array<long>"))
    stall.touch()
    moved_on = threading.Event()
    act, error = moved_on.set, Cancelled
    if spark is cluster:
        act, error = _thread.interrupt_main, KeyboardInterrupt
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
    assert started.exists()
    assert not context.statusTracker().getActiveJobsIds()
    assert not cached_count()
    assert context._jsc.sc().statusStore().jobsList(None).head().status().toString() == "FAILED"


@pytest.mark.parametrize(
    ("spark", "cache"), [("cluster", True), ("connect", False)], indirect=["spark"]
)
def test_a_source_that_changes_is_noticed(spark, cache, cached_count, monkeypatch, tmp_path):
    def from_file(batches):
        list(batches)
        with (tmp_path / "reads").open("a") as reads:
            reads.write("x")
        yield from pq.ParquetFile(tmp_path / "baskets").iter_batches()

    def refuse(*_):
        from pyspark.errors import AnalysisException

        raise AnalysisException("[NOT_SUPPORTED_WITH_SERVERLESS] PERSIST TABLE is not supported")

    frame = spark.range(0, 1, 1, 1).mapInArrow(from_file, "items array<long>")
    for method in [] if cache else ["persist", "cache", "unpersist"]:
        monkeypatch.setattr(type(frame), method, refuse)
    pq.write_table(TABLE, tmp_path / "baskets")
    baskets = am.read(frame)
    (tmp_path / "reads").unlink()
    assert am.apriori(baskets, 2, max_len=3).n_itemsets == 56
    assert (tmp_path / "reads").read_text() == ("x" if cache else "xx")
    pq.write_table(TABLE[1:], tmp_path / "baskets")
    with pytest.raises(am.AssocError, match="changed since"):
        (am.fpgrowth if cache else am.apriori)(baskets, 2)
    assert not cached_count()


def test_each_shard_has_a_task_of_its_own(cluster, frame_of):
    assert spark_jobs.parallelism(cluster) == cluster.sparkContext.defaultParallelism
    keys = frame_of(cluster, pa.table({"part": spark_jobs.partition_keys(cluster, 7)}))
    placed = keys.repartition(7, "part").selectExpr("spark_partition_id()")
    assert sorted(row[0] for row in placed.collect()) == list(range(7))
