"""Mining in Spark: time against MLlib's FPGrowth, and the driver's memory as the baskets grow.

    python benchmarks/spark.py speed DATA/fimi/retail.dat [--no-mllib]
    python benchmarks/spark.py memory DATA/fimi/retail.dat --copies 10

Spark binds to loopback alone. MLlib takes minutes.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
from pyspark.sql import SparkSession

import assoc_magic as am

SUPPORT_PER_COPY = 88


def start(master, folder):
    home = folder / "home"  # a cluster's workers write under SPARK_HOME
    home.mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    os.environ.update(
        SPARK_HOME=str(home),
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_SCALA_VERSION="2.13",
    )
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    spark = SparkSession.builder.master(master).config(map=settings).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    return spark


def write_copies(source, folder, copies):
    """Parquet files of an array column, and the same baskets in long form."""
    baskets = [list(map(int, line.split())) for line in source.read_text().splitlines()]
    items = pa.array(baskets, pa.list_(pa.int32()))
    for form in ("arrays", "long"):
        (folder / form).mkdir()
    for copy in range(copies):
        orders = items.value_parent_indices().to_numpy() + copy * len(items)
        lines = pa.table({"order_id": orders, "product": items.values})
        pq.write_table(pa.table({"items": items}), folder / "arrays" / f"{copy}.parquet")
        pq.write_table(lines, folder / "long" / f"{copy}.parquet")


def timed(label, mine):
    started = time.perf_counter()
    table = mine()
    seconds = time.perf_counter() - started
    print(f"{label:34}{seconds:7.1f} s{len(table):10,} itemsets", flush=True)
    items, counts = (table[name].to_pylist() for name in ("itemsets", "count"))
    return seconds, dict(zip(map(frozenset, items), counts, strict=True))


def speed(folder, support, with_mllib):
    """Each time runs from the Parquet files to an Arrow table of itemsets on the driver."""
    from pyspark.ml.fpm import FPGrowth

    spark = start("local[2]", folder)
    arrays, long = (spark.read.parquet(str(folder / form)) for form in ("arrays", "long"))
    n_baskets = arrays.count()
    print(f"{n_baskets:,} baskets, support {support:,}, Spark {spark.version} on local[2]")

    def ours(algorithm, frame):
        return lambda: algorithm(frame, support).to_arrow("itemsets")

    def mllib():
        model = FPGrowth(minSupport=(support - 0.5) / n_baskets).fit(arrays)
        return model.freqItemsets.toDF("itemsets", "count").toArrow()

    first, expected = timed("FP-growth, the session's first", ours(am.fpgrowth, arrays))
    runs = {
        "FP-growth": ours(am.fpgrowth, arrays),
        "FP-growth, long form": ours(am.fpgrowth, long),
        "Apriori": ours(am.apriori, arrays),
    } | ({"MLlib": mllib} if with_mllib else {})
    times = {}
    for label, mine in runs.items():
        times[label], found = timed(label, mine)
        assert found == expected, f"{label} found other itemsets"
    if with_mllib:
        ratios = times["MLlib"] / first, times["MLlib"] / times["FP-growth"]
        print("MLlib takes {:.1f} times the first run, and {:.1f} times the next".format(*ratios))


def memory(folder, support):
    """With separate executors, so that the driver's JVM holds none of their work."""
    os.environ["PYSPARK_PYTHON"] = sys.executable  # a cluster chooses its executors' Python
    spark = start("local-cluster[2,1,1536]", folder)
    result = am.fpgrowth(spark.read.parquet(str(folder / "arrays")), support)
    python_peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    status = Path(f"/proc/{spark.sparkContext._gateway.proc.pid}/status").read_text()
    jvm_peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    print(
        f"{len(result.baskets):,} baskets, {result.n_itemsets:,} itemsets: the driver's peak "
        f"resident memory is {python_peak:.0f} MiB in Python and {jvm_peak:.0f} MiB in the JVM"
    )
    spark.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["speed", "memory"])
    parser.add_argument("retail", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--no-mllib", action="store_true")
    args = parser.parse_args()
    support = SUPPORT_PER_COPY * args.copies
    with tempfile.TemporaryDirectory() as name:
        # Another process writes the files, so that they count towards no peak here.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_copies, args.retail, Path(name), args.copies).result()
        if args.what == "speed":
            speed(Path(name), support, not args.no_mllib)
        else:
            memory(Path(name), support)


if __name__ == "__main__":
    main()
