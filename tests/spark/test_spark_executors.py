"""What is said when a cluster cannot run the package, and what is read from its settings."""

import tomllib
from types import SimpleNamespace

import pytest

import assoc_magic as am
from assoc_magic.spark.cluster import NEEDS, WORKER_PYTHON
from assoc_magic.spark.executors import ISOLATION, task_room
from manual import ROOT

ONE_BASKET = "SELECT array(1, 2) AS items"


def refusal(session):
    with pytest.raises(am.AssocError) as caught:
        am.read(session.sql(ONE_BASKET))
    assert len(str(caught.value).splitlines()) <= 2
    assert "assoc-magic" not in str(caught.value)
    return str(caught.value)


@pytest.mark.spark35
def test_executors_that_lack_numba_and_pyarrow(cluster, python_with):
    session, python = cluster.newSession(), python_with("numpy")
    session.conf.set(WORKER_PYTHON, python)
    assert f"({python}) lacks numba 0.61 or newer and pyarrow 18 or newer" in refusal(session)
    context = cluster.sparkContext._jsc.sc()
    context.listenerBus().waitUntilEmpty()
    last = context.statusStore().jobsList(None).head()
    assert last.numFailedTasks() == 0, "a failed task logs its traceback in the notebook"


def test_executors_whose_python_is_not_there(cluster, tmp_path):
    session = cluster.newSession()
    session.conf.set(WORKER_PYTHON, str(tmp_path / "python"))
    assert f"({tmp_path}/python) cannot be started" in refusal(session)


def test_nothing_is_added_to_a_connect_server_that_shares_files(connect, cluster, monkeypatch):
    def added():
        return cluster.sparkContext._jsc.sc().allAddedFiles().size()

    monkeypatch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
    port = cluster.sparkContext.getConf().get("spark.connect.grpc.binding.port")
    session, before = connect.builder.remote(f"sc://127.0.0.1:{port}").create(), added()
    monkeypatch.setattr(
        type(session.conf), "get", lambda _, name, __: "false" * (name == ISOLATION)
    )
    assert f"{ISOLATION}=true" in refusal(session)
    assert added() <= before


def test_an_old_spark(cluster, monkeypatch):
    session = cluster.newSession()
    monkeypatch.setattr(type(session), "version", "3.4.1-amzn-2")
    assert "Spark 3.4.1-amzn-2, and mining in Spark needs 3.5" in refusal(session)


def test_executors_need_the_releases_that_the_package_does():
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for name, release in NEEDS.items():
        assert f"{name}>={'.'.join(map(str, release))}" in required


@pytest.mark.parametrize(
    ("master", "executor", "millions"),
    [
        ("local[2]", {}, 16),
        ("spark://head", {"pyspark.memory": "8g", "memoryOverhead": "1g", "cores": "4"}, 37),
        ("yarn", {"memoryOverhead": "4096", "cores": "2"}, 37),
        ("yarn", {"memory": "20g"}, 37),
        ("k8s://head", {"memory": "4g", "cores": "4"}, 4),
    ],
)
def test_a_tasks_room_follows_the_executors_memory(master, executor, millions):
    conf = {f"spark.executor.{name}": value for name, value in executor.items()}
    assert task_room(SimpleNamespace(conf=conf | {"spark.master": master})) // 10**6 == millions
