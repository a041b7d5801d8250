"""One real Spark, with separate executor processes, reached directly and over Spark Connect.

As on a real cluster, the executors' Python lacks this package, and has only what the manual lists.
"""

import os
import shutil
import socket
import venv
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from assoc_magic.spark.executors import ISOLATION

LOOPBACK = "127.0.0.1"
# Short runs are over before optimised code pays for itself.
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="package")
def python_with(tmp_path_factory):
    """A function that makes an environment with only some packages, and gives its Python."""

    def make(*packages):
        folder = tmp_path_factory.mktemp("environment")
        venv.create(folder, symlinks=True)
        (site,) = folder.glob("lib/*/site-packages")
        for name in packages:
            (site / name).symlink_to(Path(find_spec(name).origin).parent)
        return str(folder / "bin/python")

    return make


@pytest.fixture(scope="package")
def cluster(unavailable, tmp_path_factory, python_with):
    """The classic session of a local cluster. From Spark 4 on, its driver also serves Connect."""
    if find_spec("pyspark") is None:
        unavailable("needs pyspark: install the spark extra")
    if shutil.which("java") is None:
        unavailable("needs Java 17 or newer")
    import pyspark
    from pyspark.sql import SparkSession

    # Workers write under SPARK_HOME, so it is a temporary copy made of links.
    home = tmp_path_factory.mktemp("spark")
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    (core,) = home.glob("jars/spark-core_*")
    settings = {
        "spark.driver.host": LOOPBACK,
        "spark.driver.bindAddress": LOOPBACK,
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.sql.warehouse.dir": str(home / "warehouse"),
        "spark.sql.shuffle.partitions": 3,
        "spark.sql.session.timeZone": "Asia/Tokyo",
        "spark.locality.wait": 0,
        "spark.sql.codegen.wholeStage": False,
        "spark.driver.extraJavaOptions": QUICK_JAVA,
        "spark.executor.extraJavaOptions": QUICK_JAVA,
    }
    if not pyspark.__version__.startswith("3."):
        with socket.create_server((LOOPBACK, 0)) as free:
            settings["spark.connect.grpc.binding.port"] = free.getsockname()[1]
        settings["spark.connect.grpc.binding.address"] = LOOPBACK
        settings["spark.plugins"] = "org.apache.spark.sql.connect.SparkConnectPlugin"
        settings[ISOLATION] = True  # as Spark's own script starts a Connect server
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", LOOPBACK)
        patch.setenv("SPARK_SCALA_VERSION", core.name.partition("_")[2][:4])
        # The machines of a cluster have a Python of their own, as `python3`.
        theirs = Path(python_with("llvmlite", "numba", "numpy", "pyarrow")).parent
        patch.setenv("PATH", str(theirs), prepend=os.pathsep)
        for name in ("PYSPARK_PYTHON", "PYSPARK_DRIVER_PYTHON", "PYTHONPATH", "SPARK_REMOTE"):
            patch.delenv(name, raising=False)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        session = builder.getOrCreate()
        session.conf.set(ISOLATION, False)  # as in any classic session
    yield session
    session.stop()


@pytest.fixture(scope="package")
def connect(cluster, unavailable):
    port = cluster.sparkContext.getConf().get("spark.connect.grpc.binding.port")
    if port is None:
        pytest.skip("PySpark 3.5 comes without the Connect server")
    if find_spec("grpc") is None:
        unavailable("needs Spark Connect: install the spark-connect extra")
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SPARK_CONNECT_MODE_ENABLED", raising=False)
        session = SparkSession.builder.remote(f"sc://{LOOPBACK}:{port}").create()
        os.environ.pop("SPARK_CONNECT_MODE_ENABLED", None)
    yield session
    session.stop()


@pytest.fixture(params=["cluster", "connect"])
def spark(request, monkeypatch):
    session = request.getfixturevalue(request.param)
    if request.param == "connect":
        monkeypatch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")  # as starting a client does
    return session


@pytest.fixture
def frame_of(tmp_path):
    """A function that gives a session's frame of an Arrow table, by way of a Parquet file."""
    numbers = count()

    def frame(session, table):
        path = tmp_path / f"{next(numbers)}.parquet"
        pq.write_table(table, path)
        return session.read.parquet(str(path))

    return frame


@pytest.fixture
def cached_count(cluster):
    """A function that counts the frames which Spark has cached."""
    return lambda: cluster.sparkContext._jsc.getPersistentRDDs().size()
