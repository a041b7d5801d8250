import datetime
import json
import os
import re
import subprocess
import sys
import zlib

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import assoc_magic as am
from manual import ROOT

ORDERS = [["tea", "jam"]] * 3 + [["bread", "butter"]] * 5 + [["tea", "bread"]] * 2
LINES = pd.DataFrame(
    [
        (f"order-{k}", item.upper()[:2] + "7", item, f"person-{k % 4}")
        for k, basket in enumerate([*ORDERS, ["egg", "fig", "tea"]])
        for item in basket
    ],
    columns=["order", "sku", "name", "who"],
)
PLANTS = pd.DataFrame(
    3 * [(tall, leaf) for tall in (5, 12.5, 30, 80, None) for leaf in ("round", "long", "lobed")],
    columns=["height", "leaf"],
)
KINDS = pd.Series("herb", PLANTS.index, name="kind").case_when(
    [(PLANTS.height.isna(), "seed"), ((PLANTS.height > 20) & (PLANTS.leaf != "long"), "shrub")]
)


def recommender():
    return am.Recommender(
        LINES, basket="order", item="sku", label="name", customer="who", exclude="fig"
    )


def rewrite(path, change=None, table=None):
    """Change a saved file's header or rows, and keep its checksum right."""
    header = json.loads(pq.read_metadata(path).metadata[b"assoc_magic"]) | (change or {})
    text = json.dumps(header).encode()
    metadata = {"assoc_magic": text, "assoc_magic.crc32": str(zlib.crc32(text))}
    pq.write_table((table or pq.read_table(path)).replace_schema_metadata(metadata), path)


@pytest.fixture
def saved(tmp_path):
    recommender().save(tmp_path / "model.parquet")
    return tmp_path / "model.parquet"


def test_a_loaded_recommender_gives_equal_answers(saved):
    model, loaded = recommender(), am.load(saved)
    pd.testing.assert_frame_equal(loaded.table, model.table)
    pd.testing.assert_frame_equal(loaded.recommend_many(LINES), model.recommend_many(LINES))
    pd.testing.assert_frame_equal(loaded.score(LINES, 1), model.score(LINES, 1))


@pytest.mark.parametrize("item", [7, 2**70, 2.5, "007", "茶", datetime.date(2024, 1, 31)])
def test_items_keep_their_types(item, tmp_path):
    model = am.Recommender([[item, "tea"]] * 2)
    model.save(tmp_path / "m")
    found = [each.recommend(["tea"])["item"][0] for each in (model, am.load(tmp_path / "m"))]
    assert found == [str(item) if isinstance(item, datetime.date) else item] * 2
    assert am.load(tmp_path / "m").recommend([item])["item"].tolist() == ["tea"]


@pytest.mark.parametrize("y", [KINDS, KINDS == "herb", KINDS.str.len()])
def test_a_loaded_classifier_gives_equal_answers(y, tmp_path):
    model = am.RuleClassifier(max_rules=4).fit(PLANTS, y)
    model.save(tmp_path / "m")
    loaded = am.load(tmp_path / "m")
    assert (str(loaded), loaded.get_params()) == (str(model), model.get_params())
    assert loaded.predict(PLANTS).dtype == model.predict(PLANTS).dtype
    assert (loaded.predict_proba(PLANTS) == model.predict_proba(PLANTS)).all()
    assert loaded.score(PLANTS, y) == 1


def test_a_file_holds_no_basket_and_no_customer(saved):
    assert not re.search(rb"order-|person-", saved.read_bytes())
    assert "egg" not in set(am.load(saved).table.antecedent)  # one basket held it


def test_a_new_process_needs_no_notebook_and_no_compile(saved, tmp_path):
    program = (
        "import sys, assoc_magic as am\n"
        f"model = am.load({str(saved)!r})\n"
        "print(*model.recommend(['tea'], 1)['item'], *model.recommend_many([['JA7']], 1)['item'],\n"
        "      *{'IPython', 'matplotlib', 'numba', 'sklearn'} & set(sys.modules))"
    )
    fresh = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "ASSOC_MAGIC_KERNELS": ""}
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, env=fresh)
    assert said.stdout.split() == [b"jam", b"tea"], said.stderr


def test_a_failed_save_leaves_the_old_file(saved, monkeypatch):
    def fill_the_disk(*_):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(pq.ParquetWriter, "write_table", fill_the_disk)
    with pytest.raises(am.AssocError, match="No space left"):
        am.Recommender(ORDERS).save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_it_does_not_save_over_its_own_data(tmp_path):
    LINES.to_parquet(path := tmp_path / "lines.parquet")
    with pytest.raises(am.AssocError, match="the data was read from it"):
        am.Recommender(path, basket="order", item="sku").save(path)


def test_damage_never_changes_the_answers(saved):
    whole, wanted, messages = saved.read_bytes(), recommender().table, set()
    flipped = [whole[:k] + bytes([whole[k] ^ 4]) + whole[k + 1 :] for k in range(0, len(whole), 5)]
    for content in [whole[:-9], whole[:40], *flipped]:
        saved.write_bytes(content)
        try:
            assert am.load(saved).table.equals(wanted)
        except am.AssocError as error:
            messages.add(str(error).removeprefix(str(saved)).split(":")[0])
    assert " is damaged" in messages


def test_rules_that_name_no_item_are_refused(saved):
    table = pq.read_table(saved)
    rewrite(saved, table=table.set_column(1, "item", pa.array([*table[1].to_pylist()[:-1], 99])))
    with pytest.raises(am.AssocError, match="is damaged"):
        am.load(saved)


@pytest.mark.parametrize("change", [{"format": 2}, {"kind": "Forecaster"}])
def test_a_newer_file_asks_for_an_upgrade(saved, change):
    rewrite(saved, {"a later key": 1})
    assert am.load(saved).recommend("tea", 1)["item"].tolist() == ["jam"]
    rewrite(saved, change)
    with pytest.raises(am.AssocError, match="newer assoc_magic"):
        am.load(saved)


def test_foreign_files_are_refused(tmp_path):
    LINES.to_parquet(tmp_path / "a")
    LINES.to_pickle(tmp_path / "b")
    (tmp_path / "c").touch()
    for name in "abc":
        with pytest.raises(am.AssocError, match="is not a saved model"):
            am.load(tmp_path / name)
    for path in (tmp_path, tmp_path / "missing"):
        with pytest.raises(am.AssocError, match="Cannot read"):
            am.load(path)


def test_the_page_describes_every_field(saved):
    am.RuleClassifier().fit(PLANTS, KINDS).save(other := saved.with_name("other"))
    page = (ROOT / "docs/model-file.md").read_text("utf-8")
    for path in (saved, other):
        header = json.loads(pq.read_metadata(path).metadata[b"assoc_magic"])
        names = [*header, *header["spec"], *pq.read_schema(path).names]
        assert [name for name in names if f"| `{name}` |" not in page] == []
