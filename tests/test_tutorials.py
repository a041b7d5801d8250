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
    "04": [
        r"68% of baskets with FROSTING also have LAYER CAKE MIX: 1,187 .* about 63 .* 4,140",
        r"FLUID MILK WHITE ONLY is on the right of 26\d of the 27\d rules",
        r" 1\. .* PREMIUM - MEAT also have HOT DOG BUNS",
        "ROLLS - PORK also have REFRIGERATED BISCUITS",
        "STEAK & WORCHESTER SAUCE also have CHOICE BEEF",
        r"customers\nMAINSTREAM +PRIMAL .* 9,292",
        r"\{1 LB\} +\{11 OZ\} +492 .*\n.*\n.* 79 ",
        r"\n0 +730.0 +9 *\n(.*\n){3}4 +88.0 +4\b",
        "6 of the 220 rules differ",
        r"HAMBURGER BUNS +HOT DOG BUNS .*Jul 2017 \(39%\).*Dec 2017 \(17%\)",
        r"rules +0.188 .*\nbest-sellers +0.085",
    ],
    "05": [
        r"100% of rows with bill_length_mm=32.1 to 40.7 also have species=Adelie: 113",
        r"9\d% of rows with flipper_length_mm=210 to 231 also have species=Gentoo",
        "46.8 to 59.6 and island=Dream also have species=Chinstrap",
        "sex=male +species",
        "sex=female +species",
        "Findings: none",
        "held-out rows: 96.8% right, against 44.2% by always guessing Adelie",
        r"\nChinstrap\n",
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
def test_no_panel_is_kept_so_no_later_cell_depends_on_its_sliders(path):
    code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    for line in "\n".join(code).splitlines():
        if "--panel" in line or "Panel(" in line:
            assert not re.search(r" -o |^\w+ = ", line)


@each_tutorial
def test_it_is_saved_with_outputs_and_without_widgets(path):
    notebook = nbformat.read(path, as_version=4)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert "widgets" not in notebook.metadata
    assert "widget-view" not in path.read_text(encoding="utf-8")
