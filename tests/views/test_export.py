import csv
import json
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

import assoc_magic as am
from assoc_magic.views.export import SUFFIXES, sheets, spreadsheets

NAMES = ["=1+1", "<b>", "beans, baked", "茶", "@x\x01"]
GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"


@pytest.fixture
def result(monkeypatch):
    monkeypatch.setattr(sheets, "_BATCH_ROWS", 7)
    return am.fpgrowth([NAMES, NAMES, NAMES[:2]], 2)


def as_set(cell):
    return frozenset(next(csv.reader([cell[1:-1]], skipinitialspace=True)))


def assert_same_rules(table, result, to_set):
    for side in ("antecedents", "consequents"):
        assert [to_set(cell) for cell in table[side]] == result.rules[side].tolist()
    assert table.confidence.tolist() == pytest.approx(result.rules.confidence.tolist())


def test_csv(result, tmp_path):
    result.export(tmp_path / "rules.csv")
    table = pd.read_csv(tmp_path / "rules.csv")
    assert_same_rules(table, result, as_set)
    assert "{=1+1}" in table.antecedents.tolist()
    result.export(tmp_path / "sets.CSV", "itemsets")
    assert pd.read_csv(tmp_path / "sets.CSV")["count"].tolist() == result.itemsets["count"].tolist()


def test_parquet_and_json(result, tmp_path):
    result.export(tmp_path / "r.parquet")
    assert_same_rules(pd.read_parquet(tmp_path / "r.parquet"), result, frozenset)
    result.export(tmp_path / "r.json")
    document = json.loads((tmp_path / "r.json").read_bytes(), parse_constant=pytest.fail)
    assert_same_rules(pd.DataFrame(document["rules"]), result, frozenset)
    assert len(document["itemsets"]) == result.n_itemsets


def test_excel_holds_no_formula_and_spills_onto_more_sheets(result, tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "_EXCEL_ROWS", 101)
    result.export(tmp_path / "r.xlsx")
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    assert book.sheetnames == ["rules", "rules 2", "itemsets", "about"]
    assert book["rules"].max_row + book["rules 2"].max_row - 2 == result.n_rules
    cells = [cell for page in book for row in page.rows for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert "{=1+1}" in [cell.value for cell in cells]


def test_graphml(result, tmp_path):
    result.export(tmp_path / "r.graphml")
    graph = ElementTree.parse(tmp_path / "r.graphml").find(GRAPHML + "graph")
    labels = [node[0].text for node in graph.iter(GRAPHML + "node")]
    assert len(labels) == result.n_rules + 5
    assert set(NAMES[:4]) < set(labels)
    sizes = result.rules.antecedents.map(len) + result.rules.consequents.map(len)
    assert len(graph.findall(GRAPHML + "edge")) == sizes.sum()


def test_html_has_every_row_and_needs_nothing_else(result, tmp_path):
    result.export(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert page.split("<details", 1)[1].count("<tr>") == result.n_rules + result.n_itemsets + 2
    assert "<b>" not in page
    assert "data:image/png" in page
    assert "http://" not in page


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_empty_result_exports(suffix, tmp_path):
    am.fpgrowth([["tea"]], 5).export(tmp_path / f"r{suffix}")
    assert [path.name for path in tmp_path.iterdir()] == [f"r{suffix}"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_failed_export_leaves_the_old_file(suffix, result, tmp_path, monkeypatch):
    def disk_fills(label, done):
        if done:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(sheets, "checkpoint", disk_fills)
    path = tmp_path / f"r{suffix}"
    path.write_text("last month")
    with pytest.raises(am.AssocError, match="No space left"):
        result.export(path)
    assert path.read_text() == "last month"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "message"), [("r.doc", "end the name in"), ("no/r.csv", "Cannot")]
)
def test_bad_paths(name, message, result, tmp_path):
    with pytest.raises(am.AssocError, match=message):
        result.export(tmp_path / name)
