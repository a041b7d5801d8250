"""Databases, several files, and formats as their own definitions have them."""

import datetime
import sqlite3
import uuid
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import assoc_magic as am

LINES = pd.DataFrame({"order": [1, 1, 2], "item": ["tea", "jam", "tea"]})
SHOP = [["tea", "jam"], ["tea"]]


def test_a_cursor_keeps_its_column_names():
    connection = sqlite3.connect(":memory:")
    LINES.to_sql("lines", connection, index=False)
    cursor = connection.execute("SELECT * FROM lines")
    assert am.read(cursor, basket="order", item="item").to_lists() == SHOP
    with pytest.raises(am.AssocError, match="no rows left"):
        am.read(cursor)
    connection.close()


def test_anything_with_an_arrow_stream():
    class Stream:
        def __arrow_c_stream__(self, schema=None):
            return pa.table(LINES).__arrow_c_stream__(schema)

    assert am.read(Stream()).to_lists() == am.read(pa.table(LINES).to_reader()).to_lists() == SHOP


def test_duckdb():
    duckdb = pytest.importorskip("duckdb")
    assert am.read(duckdb.from_df(LINES)).to_lists() == SHOP
    assert (
        am.read(duckdb.sql("SELECT * FROM (VALUES (['tea', 'jam']), (['tea']))")).to_lists() == SHOP
    )


@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx", "json"])
def test_a_folder_a_pattern_or_a_list_of_files(tmp_path, kind):
    paths = [tmp_path / f"{name}.{kind}" for name in "ab"]
    for path, part in zip(paths, (LINES[:2], LINES[2:]), strict=True):
        details = {"orient": "records"} if kind == "json" else {"index": False}
        getattr(part.astype({"item": "category"}), "to_" + kind.replace("xlsx", "excel"))(
            path, **details
        )
    (tmp_path / ".hidden").touch()
    for source in (
        tmp_path,
        str(tmp_path / f"*.{kind}"),
        paths,
        iter(paths),
        list(map(str, paths)),
    ):
        baskets = am.read(source)
        assert (baskets.to_lists(), baskets.files) == (SHOP, tuple(paths))


def test_files_with_other_columns_are_not_joined(tmp_path):
    LINES.to_csv(tmp_path / "a.csv", index=False)
    LINES[["item", "order"]].to_csv(tmp_path / "b.csv", index=False)
    with pytest.raises(am.AssocError, match=r"b\.csv has other columns"):
        am.read(tmp_path)


def test_partition_folders_are_text(tmp_path):
    for store in ("007", "7"):
        (tmp_path / f"store={store}").mkdir()
        LINES[:2].to_parquet(tmp_path / f"store={store}" / "part.parquet")
    assert am.read(tmp_path, basket=["store", "order"], item="item").ids == [("007", 1), ("7", 1)]


@pytest.mark.parametrize(
    "keys",
    [
        pa.array([uuid.UUID(int=k).bytes for k in (1, 1, 2)], pa.uuid()),
        pa.array([b"\xff\x00", b"\xff\x00", b"\xff"]),
        pa.array([1, 1, 2], pa.timestamp("ns")),
        pc.run_end_encode(pa.array([5, 5, 6])),
        pa.chunked_array([pa.array(part).dictionary_encode() for part in (["b"], ["b", "a"])]),
        pa.array(["b", "b", "a"], pa.string_view()),
    ],
    ids=lambda keys: str(keys.type),
)
def test_any_type_of_key(keys):
    assert am.read(pa.table({"order": keys, "item": LINES.item})).to_lists() == SHOP


def test_big_endian_numbers_and_nanoseconds():
    assert am.read(np.array([[1.0, 0, 1], [0, 1, 1]], ">f8")).to_lists() == [[0, 2], [1, 2]]
    assert am.read(LINES.assign(order=pd.to_datetime(LINES.order))).to_lists() == SHOP


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_a_date_is_the_same_item_from_any_library(tmp_path, zone):
    frame = pd.DataFrame({"day": pd.to_datetime(["2024-01-02", "2024-01-03"]).tz_localize(zone)})
    frame.to_parquet(tmp_path / "days.parquet")
    days = [{"day": day.to_pydatetime() if zone else day.date()} for day in frame.day]
    found = [
        am.read(s, layout="table", columns="day").items
        for s in (frame, tmp_path / "days.parquet", days)
    ]
    assert found[0] == found[1] == found[2]
    assert found[0][0].startswith(f"day={datetime.date(2024, 1, 2)}")


def test_a_format_is_known_by_its_first_bytes(tmp_path):
    LINES.to_excel(tmp_path / "a.xlsx", index=False)
    pq.write_table(pa.table(LINES), tmp_path / "b.dat")
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        archive.write(tmp_path / "b.dat", "b.parquet")
    for path in (
        (tmp_path / "a.xlsx").rename(tmp_path / "a.csv"),
        tmp_path / "b.dat",
        tmp_path / "c.zip",
    ):
        assert am.read(path).to_lists() == SHOP
    connection = sqlite3.connect(tmp_path / "d.csv")
    LINES.to_sql("lines", connection)
    connection.close()
    with pytest.raises(am.AssocError, match="SQLite database"):
        am.read(tmp_path / "d.csv")


def test_a_workbook_s_errors_are_noted(tmp_path):
    with pytest.importorskip("xlsxwriter").Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["tea", "jam"], [1, 1], [1]]):
            sheet.write_row(row, 0, cells)
        sheet.write_formula("B3", "=NA()", None, "#N/A")
    baskets = am.read(tmp_path / "a.xlsx")
    assert baskets.to_lists() == SHOP
    assert "'#N/A' count as not bought, in 'jam'" in baskets.notes[0]


ARFF = "@relation r\n@attribute 'Jo\\'s' {a,'b c'}\n@attribute\tn\tnumeric % many\n@data\n"


@pytest.mark.parametrize(
    "rows", ["a\t2 % one\n'b c',0\n'b c' , 0", "{1 2}\n{0 'b c'}, {2}", "a,2,{1}\n'b c',0,{2}"]
)
def test_arff(rows):
    baskets = am.parse(ARFF + rows)
    assert baskets.to_lists()[:2] == [["Jo's=a", "n=2"], ["Jo's=b c", "n=0"]]
    assert len(baskets) == 3


@pytest.mark.parametrize(
    "text",
    [
        "1:10:10\n2 3:7:-3 10",
        "% a shop\n# of two\n1\n% more\n2 3",
        "#a b\n1\n%c\n2 3",
        "# x\n1:-1:-1\n2 3:2:1 1",
    ],
)
def test_spmf(text):
    assert am.parse(text).to_lists() == [["1"], ["2", "3"]]


def test_skip(tmp_path):
    (tmp_path / "a.csv").write_text('tea, of course\n"exported\norder,item\n1,tea\n1,jam\n2,tea')
    assert am.read(tmp_path / "a.csv", skip=2).to_lists() == SHOP
    assert am.parse("tea,rye\ntea,jam\ntea", skip=1).to_lists() == SHOP
