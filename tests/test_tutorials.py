import re
import runpy
from pathlib import Path

import nbformat
import pytest

REFRESH = runpy.run_path(Path(__file__).parents[1] / "notebooks/refresh.py")
each_tutorial = pytest.mark.parametrize("path", REFRESH["TUTORIALS"], ids=lambda path: path.stem)

# What the prose says in words, or of one row in particular, as patterns in the outputs.
CLAIMS = {
    "01": [r"scone +jam +3 +30% +75% +1.88", r"cake +coffee +3 +30% +75% +▽ 0.938", r"jam +4 +40%"],
    "02": [r"2 +6 +0 +6 +4\n +3 +1 +0 +1 +1", "5 rules", r"\{bread, jam, soup\}.*pruned"],
    "03": ["18 itemsets", r"\('z', 'x', 'y', 's'\): 2", "啤酒 +尿布"],
    "04": ["231 of 269 hold", "FLUID MILK WHITE ONLY is on the right", r"HOT DOG BUNS.* 0.27"],
    "05": [
        r"32.1 to 40.7 +species=Adelie +113 .* 100%",
        "sex=male +species",
        "sex=female +species",
    ],
    "06": ["fits", "The same rules as above: True|Spark is not installed"],
}


def figures(text):
    return set(re.findall(r"\d+(?:[,.]\d+)*%?", text))


def printed(cell):
    outputs = cell.get("outputs", [])
    return "\n".join(o.get("text") or o.data.get("text/plain", "") for o in outputs)


@each_tutorial
def test_it_runs_and_its_prose_quotes_its_outputs(path, monkeypatch, unavailable):
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    cells = REFRESH["executed"](path).cells
    for claim in CLAIMS[path.name[:2]]:
        assert re.search(claim, "\n".join(map(printed, cells)))
    for place, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            prose = re.sub(r"\]\(.*?\)|^\d\. |84\.51°|CC0", "", cell.source, flags=re.M)
            code = [c for c in cells[max(place - 1, 0) : place + 3] if c.cell_type == "code"]
            assert figures(prose) <= figures(" ".join(c.source + printed(c) for c in code))
    if "Spark is not installed" in printed(cells[-2]):
        unavailable("its Spark cell needs pyspark and Java")


@each_tutorial
def test_it_is_saved_with_outputs_and_without_widgets(path):
    notebook = nbformat.read(path, as_version=4)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert "widgets" not in notebook.metadata
    assert "widget-view" not in path.read_text(encoding="utf-8")
