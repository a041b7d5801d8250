"""When kernels are compiled, and that no fault in the cache stops a job. Each run is a process."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import assoc_magic as am
from assoc_magic.data.ragged import Ragged
from waiting import assert_soon

PACKAGE = Path(am.__file__).parent
MODULE = """
from assoc_magic.runtime.kernels import Kernel, helper
FACTOR = {factor}

@helper
def scaled(number):
    return FACTOR * number

@Kernel
def total(n):
    result = 0
    for number in range(n):
        result += scaled(number)
    return result
"""
START = """
import os, sys, time
from assoc_magic.runtime.compiler import background
from sums import total

def build():
    return next(iter(total._builds.values()))

def until(condition):
    while not condition():
        time.sleep(0.02)
"""
LONG_JOB = """
result = total.sized(1e12)(10)
print(result, total.loaded and ("disk" if build().dispatcher.stats.cache_hits else "compiled"))
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


@pytest.fixture
def python(tmp_path):
    """Run code that has a small kernel and a cache of its own, and return the words it prints."""
    (tmp_path / "sums.py").write_text(MODULE.format(factor=2))
    ours = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "ASSOC_MAGIC_KERNELS": ""}

    def run(code, status=0, **variables):
        done = subprocess.run(
            [sys.executable, "-B", "-c", START + code],
            cwd=tmp_path,
            env=os.environ | ours | variables,
            capture_output=True,
            text=True,
            timeout=200,
        )
        assert (done.returncode, done.stderr) == (status, "")
        return done.stdout.split()

    return run


def test_a_build_is_loaded_from_disk_until_what_it_depends_on_changes(python, tmp_path):
    assert [python(LONG_JOB) for _ in range(2)] == [["90", "compiled"], ["90", "disk"]]
    (tmp_path / "sums.py").write_text(MODULE.format(factor=3))
    assert python(LONG_JOB) == ["135", "compiled"]


def test_a_damaged_cache_is_rebuilt(python, tmp_path):
    python(LONG_JOB)
    for pattern, damage in [
        ("*.nbi", lambda data: b""),
        ("*.nbc", lambda data: data[:999] + bytes(200) + data[1199:]),
        ("seal", lambda data: b"\xff"),
    ]:
        (file,) = tmp_path.rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        assert python(LONG_JOB) == ["90", "compiled"]
    assert python(LONG_JOB) == ["90", "disk"]


@posix_only
def test_it_compiles_on_a_full_disk(python):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))\n"
    assert python(full + LONG_JOB) == ["90", "compiled"]


def test_it_compiles_where_the_cache_cannot_be_made(python, tmp_path):
    (tmp_path / "cache").touch()  # a file in a folder's place stops even root
    assert python(LONG_JOB) == ["90", "compiled"]


@posix_only
def test_without_a_home_the_cache_is_a_private_temporary_folder(python, tmp_path):
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "sums.py"))
    python(LONG_JOB, NUMBA_CACHE_DIR="", TMPDIR=str(tmp_path), **homes)
    (seal,) = tmp_path.glob("assoc_magic-*/total-*/seal")
    assert seal.parents[1].stat().st_mode & 0o077 == 0


def test_it_runs_with_numba_switched_off(python):
    assert python(LONG_JOB, NUMBA_DISABLE_JIT="1") == ["90", "False"]


def test_a_zipped_package_compiles_and_shares_the_cache(python, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for file in PACKAGE.rglob("*.py"):
            archive.write(file, file.relative_to(PACKAGE.parent))
        archive.write(tmp_path / "sums.py", "sums.py")
    shutil.move(tmp_path / "sums.py", tmp_path / "aside")
    zipped = "import assoc_magic; assert '.zip' in assoc_magic.__file__\n"
    assert python(zipped + LONG_JOB, PYTHONPATH=str(tmp_path / "all.zip")) == ["90", "compiled"]
    shutil.move(tmp_path / "aside", tmp_path / "sums.py")
    assert python(LONG_JOB) == ["90", "disk"]


def test_a_job_that_pauses_starts_in_python_and_switches(python):
    code = """
print(total.sized(1e12, pauses=True)(10), total.loaded)
until(build().is_on_disk)
print("numba" in sys.modules)
print(total.sized(1e12, pauses=True)(10), bool(build().dispatcher.stats.cache_hits))
until(lambda: not background(os.getpid())._is_running)
"""
    assert python(code) == ["90", "False", "False", "90", "True"]


def test_a_job_that_python_does_sooner_does_not_wait(python):
    assert python('total.sized(3e6)(10); print("numba" in sys.modules)') == ["False"]


def test_a_job_gives_up_on_a_background_that_does_not_deliver(python):
    code = """
sys.executable = "no such program"
total.sized(1e12, pauses=True)(10)
build().seconds_in_python = 60
print(total.sized(1e12, pauses=True)(10), total.loaded)
"""
    assert python(code) == ["90", "True"]


@posix_only
def test_the_compiler_ends_with_a_process_that_is_killed(python, tmp_path):
    psutil = pytest.importorskip("psutil")
    code = """
import psutil
total.sized(3e6)(10)
until(lambda: background(os.getpid())._current)
(child,) = psutil.Process().children()
print(child.pid, child.nice() - os.nice(0), flush=True)
os.kill(os.getpid(), 9)
"""
    child, niceness = map(int, python(code, status=-9))
    assert niceness > 0

    def has_ended():
        try:
            return psutil.Process(child).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert_soon(has_ended)


def test_short_scripts_come_to_finish_a_build_that_they_keep_missing(python, tmp_path):
    code = "total.sized(3e6)(10); build().compile_seconds = 60; build().seconds_in_python = 40"
    python(code)
    assert not list(tmp_path.rglob("seal"))
    python(code)
    assert list(tmp_path.rglob("seal"))


def test_a_mistyped_form_is_refused(monkeypatch):
    monkeypatch.setenv("ASSOC_MAGIC_KERNELS", "fast")
    with pytest.raises(am.AssocError, match="must be python or compiled"):
        Ragged.from_lists([[1]]).take([0])
