"""Running Spark jobs that can be cancelled, and spreading work over their tasks."""

import re
import threading
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import AssocError
from ..runtime.jobs import checkpoint, job
from ..runtime.kernels import Array, Kernel

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame, SparkSession

Batches = Iterable["pa.RecordBatch"]

_POLL_SECONDS = 0.1
_MISSING_MODULE = re.compile(r"No module named '(assoc_magic|numba|numpy|pandas|pyarrow)\b")


@job()
def fetch(label: str, frame: "DataFrame") -> "pa.Table":
    """A small frame's rows. Ctrl-C, or cancelling the job, cancels its work on the cluster."""
    from pyspark import inheritable_thread_target

    session, tag = frame.sparkSession, f"assoc-magic-{uuid.uuid4().hex}"
    add_tag, cancel = _tagging(session)
    collect = inheritable_thread_target(session)(lambda: add_tag(tag) or frame.toArrow())
    outcome: Future[pa.Table] = Future()

    def run() -> None:  # on a thread of its own, since a tag stays with its thread
        try:
            outcome.set_result(collect())
        except BaseException as error:
            outcome.set_exception(error)

    checkpoint(label)
    threading.Thread(target=run, name="assoc-spark", daemon=True).start()
    try:
        while not wait([outcome], _POLL_SECONDS).done:
            checkpoint(label)
    finally:
        while not outcome.done():  # again and again, since a job that has yet to start is missed
            cancel(tag)
            wait([outcome], _POLL_SECONDS)
    if missing := _MISSING_MODULE.search(str(outcome.exception())):
        raise AssocError(
            f"Spark's executors cannot import {missing[1]}. Run `pip install assoc-magic`, at the "
            "notebook's version, in the Python that they use (PYSPARK_PYTHON), or add it to the "
            "cluster's libraries."
        )
    return outcome.result()


def _tagging(session: "SparkSession") -> tuple[Callable[[str], Any], Callable[[str], Any]]:
    """How to tag this thread's jobs, and how to cancel them from another thread."""
    if type(session).__module__.startswith("pyspark.sql.connect"):
        return session.addTag, session.interruptTag
    # A classic session's interruptTag knows only the tags of the thread that calls it.
    return session.sparkContext.addJobTag, session.sparkContext.cancelJobsWithTag


def on_executors(
    frame: "DataFrame", task: Callable[[Batches], Batches], schema: Any
) -> "DataFrame":
    """The frame of what a task yields for each partition."""

    def quietly(batches: Iterator["pa.RecordBatch"]) -> Iterator["pa.RecordBatch"]:
        Kernel.data_is_large = True  # no analysis runs here to say so
        with job(quiet_seconds=inf):
            yield from task(batches)

    with warnings.catch_warnings():  # no task here uses pandas
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
        return frame.mapInArrow(quietly, schema)  # type: ignore[arg-type, unused-ignore]


def grouped(frame: "DataFrame", keys: list[str], *aggregates: str) -> "DataFrame":
    """``GROUP BY``, with the aggregates in SQL."""
    from pyspark.sql.functions import expr

    return frame.groupBy(*keys).agg(*map(expr, aggregates))


def parallelism(session: "SparkSession") -> int:
    """How many tasks the cluster runs at once. Spark cuts a range into that many parts."""
    last = session.range(1 << 16).where("id = 65535").selectExpr("spark_partition_id() + 1")
    return int(fetch("Sizing the cluster", last)[0][0].as_py())


def partition_keys(session: "SparkSession", count: int) -> Array:
    """Keys that ``repartition(count, key)`` sends to different tasks, as 0, 1, 2... are not."""
    trials = session.range(0, 30 * count, 1, 1).selectExpr("id", f"pmod(hash(id), {count}) AS task")
    keys = fetch("Sizing the cluster", grouped(trials, ["task"], "min(id) AS id"))["id"]
    return np.resize(np.sort(keys.to_numpy()), count)
