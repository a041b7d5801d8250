"""One real Spark, with separate executor processes, reached directly and over Spark Connect."""

import shutil
import socket
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="package")
def cluster(unavailable, tmp_path_factory):
    """The classic session of a local cluster, whose driver also serves Spark Connect."""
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
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "spark.driver.host": LOOPBACK,
        "spark.driver.bindAddress": LOOPBACK,
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": LOOPBACK,
        "spark.connect.grpc.binding.port": port,
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.sql.warehouse.dir": str(home / "warehouse"),
        "spark.sql.shuffle.partitions": 3,
        "spark.locality.wait": 0,
        # Short runs are over before optimised code pays for itself.
        "spark.sql.codegen.wholeStage": False,
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", LOOPBACK)
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.delenv("SPARK_REMOTE", raising=False)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        session = builder.getOrCreate()
        yield session
        session.stop()


@pytest.fixture
def connect(cluster, unavailable, monkeypatch):
    if find_spec("grpc") is None:
        unavailable("needs Spark Connect: install the spark-connect extra")
    from pyspark.sql import SparkSession

    port = cluster.sparkContext.getConf().get("spark.connect.grpc.binding.port")
    monkeypatch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
    session = SparkSession.builder.remote(f"sc://{LOOPBACK}:{port}").create()
    yield session
    session.stop()


@pytest.fixture(params=["cluster", "connect"])
def spark(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def cached_count(cluster):
    """A function that counts the frames which Spark has cached."""
    return lambda: cluster.sparkContext._jsc.getPersistentRDDs().size()
