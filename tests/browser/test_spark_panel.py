"""The panel on a Spark frame, in a session that the last tutorial's own cell starts."""

import shutil
from importlib.util import find_spec

import nbformat
from lab_driver import LivePanel

from manual import ROOT
from waiting import assert_soon

# As after the README's start, where the environment is never activated.
BEFORE = """
import os, sys, time
import pandas as pd
import assoc_magic as am

assert "PYSPARK_PYTHON" not in os.environ
folders = os.environ["PATH"].split(os.pathsep)
os.environ["PATH"] = os.pathsep.join(f for f in folders if f != os.path.dirname(sys.executable))

lines = [(n, f"type {k}") for n in range(600) for k in range(2, 8) if n % k == 0]
pd.DataFrame(lines, columns=["basket_id", "product_type"]).to_parquet("order-lines.parquet")
baskets = am.read("order-lines.parquet", basket="basket_id", item="product_type")
result = am.fpgrowth(baskets, 100)
"""

# A frame that takes for ever to read while a file exists.
STALLING = """
stall, stalled = map(os.path.abspath, ["stall", "stalled"])

def slowly(batches):
    while os.path.exists(stall):
        open(stalled, "w").close()
        time.sleep(0.1)
    yield from batches

slow = orders.mapInArrow(slowly, orders.schema)
%fpgrowth slow --basket basket_id --item product_type -s 100 --panel -o panel
"""


def tutorial_cell():
    cells = nbformat.read(ROOT / "notebooks/06-scaling-up.ipynb", as_version=4).cells
    (source,) = [cell.source for cell in cells if "SparkSession" in cell.source]
    return source.replace("spark.stop()", "")


def test_the_panel_tunes_and_cancels(lab, notebook, unavailable):
    if not (find_spec("pyspark") and shutil.which("java")):
        unavailable("needs pyspark and Java")

    def shows(support):
        expected = f"am.fpgrowth(baskets, {support}).itemsets"
        return notebook.printed(f"print(panel.result.itemsets.equals({expected}))") == "True"

    def running_jobs():
        return notebook.printed("print(len(spark.sparkContext.statusTracker().getActiveJobsIds()))")

    notebook.printed(BEFORE)
    notebook.page.set_default_timeout(120_000)
    notebook.run(tutorial_cell()).get_by_text("The same rules as above: True").wait_for()
    panel = LivePanel(notebook.run(STALLING))
    assert "in Spark" in panel.root.inner_text()
    panel.type("support", "40")
    assert_soon(lambda: shows(40))

    (lab.folder / "stall").touch()
    panel.type("support", "10")
    assert_soon((lab.folder / "stalled").exists)
    panel.part(".am-busy").wait_for()
    assert running_jobs() != "0"
    panel.type("support", "60")
    assert_soon(lambda: shows(60))
    assert_soon(lambda: running_jobs() == "0")
    notebook.printed("spark.stop()")
    assert not notebook.errors
