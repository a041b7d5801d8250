import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=["interpreted", "compiled"])
def either_engine(request, monkeypatch):
    """Run a test twice: with every kernel run by Python, and with every kernel compiled."""
    form = {"interpreted": "python", "compiled": "compiled"}[request.param]
    monkeypatch.setenv("ASSOC_MAGIC_KERNELS", form)


@pytest.fixture(scope="session")
def data_folder():
    folder = os.environ.get("ASSOC_MAGIC_DATA")
    if not folder:
        pytest.skip("set ASSOC_MAGIC_DATA to the folder of real data sets")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def unavailable():
    """Skip a test whose program is missing or, where CI has promised the program, fail it."""
    return pytest.fail if os.environ.get("ASSOC_MAGIC_REQUIRE_ALL") else pytest.skip


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """A new IPython shell in an empty folder, with the extension loaded."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    InteractiveShell.clear_instance()
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path / ".ipython"))
    shell.run_line_magic("load_ext", "assoc_magic")
    yield shell
    InteractiveShell.clear_instance()


def pytest_make_parametrize_id(val, argname):
    """A packed file holds its time, and parallel workers must agree on each test's name."""
    return argname if isinstance(val, bytes) else None
