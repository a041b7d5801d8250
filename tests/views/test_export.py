import csv
import json
import zipfile
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.escape import unescape

import assoc_magic as am
from assoc_magic.runtime import jobs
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
    monkeypatch.setattr(spreadsheets, "_EXCEL_ROWS", 100)
    result.export(tmp_path / "r.xlsx")
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    assert book.sheetnames == ["rules", "rules 2", "itemsets", "about"]
    assert book["rules"].max_row + book["rules 2"].max_row - 2 == result.n_rules
    cells = [cell for page in book for row in page.rows for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert "{=1+1}" in [cell.value for cell in cells]


def test_excel_holds_the_frames(result, tmp_path):
    result = result.refine(exclude=NAMES[-1], measures="all")
    result.export(tmp_path / "r.xlsx")
    book = pd.read_excel(tmp_path / "r.xlsx", sheet_name=None, engine="openpyxl")
    assert_same_rules(book["rules"], result, as_set)
    assert book["itemsets"].itemsets.map(as_set).tolist() == result.itemsets.itemsets.tolist()
    numbers = [table.iloc[:, 2:].astype(float) for table in (book["rules"], result.rules)]
    pd.testing.assert_frame_equal(*numbers)
    page = openpyxl.load_workbook(tmp_path / "r.xlsx", read_only=True)["rules"]
    assert (page.max_row - 1, page.max_column) == result.rules.shape
    page.parent.close()


@pytest.mark.parametrize("name", ["a\x01b", "a\rb", "a\nb", "_x0041_", "&amp;]]>", "a  b"])
def test_excel_keeps_odd_names(name, tmp_path):
    am.fpgrowth([[name]], 1).export(tmp_path / "r.xlsx", "itemsets")
    cell = openpyxl.load_workbook(tmp_path / "r.xlsx")["itemsets"]["A2"].value
    assert unescape(cell) == "{" + name + "}"


@pytest.mark.parametrize(
    ("module", "limit", "size"),
    [(spreadsheets, "_EXCEL_LETTERS", 20), (zipfile, "ZIP64_LIMIT", 9999)],
)
def test_what_excel_cannot_hold_is_refused(module, limit, size, result, tmp_path, monkeypatch):
    monkeypatch.setattr(module, limit, size)
    with pytest.raises(am.AssocError, match=r"export to \.csv"):
        result.export(tmp_path / "r.xlsx")
    assert list(tmp_path.iterdir()) == []


def test_graphml(result, tmp_path):
    result.export(tmp_path / "r.graphml")
    graph = ElementTree.parse(tmp_path / "r.graphml").find(GRAPHML + "graph")
    labels = [node[0].text for node in graph.iter(GRAPHML + "node")]
    assert len(labels) == result.n_rules + 5
    assert set(NAMES[:4]) < set(labels)
    sizes = result.rules.antecedents.map(len) + result.rules.consequents.map(len)
    assert len(graph.findall(GRAPHML + "edge")) == sizes.sum()
    assert "Infinity" in [data.text for data in graph.iter(GRAPHML + "data")]


def test_html_has_every_row_and_needs_nothing_else(result, tmp_path):
    result.export(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert page.split("<details", 1)[1].count("<tr>") == result.n_rules + result.n_itemsets + 2
    assert "<b>" not in page
    assert "<tr><td>{&lt;b&gt;, =1+1}</td><td>100%</td><td>3</td><td>2</td></tr>" in page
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


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_export_reports_progress_and_stops_when_interrupted(
    suffix, result, tmp_path, monkeypatch
):
    class ImpatientUser:
        def show(self, label, done):
            if label == "Writing the rules" and done > 0.5:
                raise KeyboardInterrupt

        def close(self):
            pass

    monkeypatch.setattr(jobs, "_REFRESH_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt), jobs.job(ImpatientUser(), quiet_seconds=0):
        result.export(tmp_path / f"r{suffix}")
    assert list(tmp_path.iterdir()) == []


def test_a_name_may_start_with_a_tilde(result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result.export("~draft.csv")
    assert len(pd.read_csv(tmp_path / "~draft.csv")) == result.n_rules


@pytest.mark.parametrize(
    ("name", "message"), [("r.doc", "end the name in"), ("no/r.csv", "Cannot")]
)
def test_bad_paths(name, message, result, tmp_path):
    with pytest.raises(am.AssocError, match=message):
        result.export(tmp_path / name)
