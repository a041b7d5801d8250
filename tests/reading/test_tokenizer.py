"""The tokenizer against the csv module, with blocks and threads small enough to cut anywhere."""

import csv
import io
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import assoc_magic as am
from assoc_magic import baskets
from assoc_magic.reading import python_values, tokenizer
from assoc_magic.reading.tokenizer import Dialect, tokenize
from assoc_magic.runtime.jobs import Cancelled, job

CELLS = st.text('ab ,"\né茶', max_size=6) | st.text("ab", min_size=6, max_size=30)
TABLES = st.lists(st.lists(CELLS, min_size=2, max_size=5), max_size=30)


@pytest.fixture
def tiny_blocks(monkeypatch, either_engine):
    monkeypatch.setattr(tokenizer, "BLOCK_BYTES", 5)
    monkeypatch.setattr(tokenizer, "THREAD_BYTES", 20)
    monkeypatch.setattr(baskets, "_THREAD_ENTRIES", 2)
    monkeypatch.setattr(python_values, "_FEW", 0)
    for module in (tokenizer, baskets):
        monkeypatch.setattr(module, "thread_count", lambda: 3)


@given(TABLES, st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_cells_match_the_csv_module(tiny_blocks, table, line_end, final_line_end):
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(table)
    written = text.getvalue().removesuffix("" if final_line_end else line_end)
    rows = tokenize(written.encode(), Dialect((",",)))
    assert rows.head(len(rows)) == [[cell.strip() or None for cell in row] for row in table]


def test_the_table_grows_and_tells_long_labels_apart(tiny_blocks):
    words = [f"product-{k:0{k % 200}d}-standard" for k in range(600)] + list(map(str, range(600)))
    rows = tokenize(" ".join(words * 2).encode(), Dialect((" ",)))
    assert rows.values == words
    assert rows.codes.tolist() == list(range(1200)) * 2


@given(
    st.lists(st.lists(st.text("ab \1", max_size=2), max_size=9), min_size=1, max_size=40)
    | st.lists(st.lists(st.integers(-1, 5) | st.just(2**40), max_size=9), min_size=1, max_size=40)
)
def test_lists_come_back_trimmed_and_without_repeats(tiny_blocks, lists):
    trimmed = [[i.strip() if isinstance(i, str) else i for i in row] for row in lists]
    wanted = [[item for item in dict.fromkeys(row) if item != ""] for row in trimmed]
    found = am.read(lists, layout="baskets")
    assert found.to_lists() == wanted
    assert found.item_counts.tolist() == [sum(i in row for row in wanted) for i in found.items]
    sizes = list(map(len, wanted))
    assert found.size_counts.tolist() == [sizes.count(size) for size in range(max(sizes) + 1)]


@pytest.mark.parametrize("odd", [True, "1"])
def test_long_lists_of_numbers_are_checked_for_other_types(odd):
    with pytest.raises(am.AssocError, match="holds both"):
        am.read([[1, 2, 3]] * 1000 + [[odd]])


def test_a_cancelled_job_stops_reading():
    cancel = threading.Event()
    cancel.set()
    with job(cancel=cancel), pytest.raises(Cancelled):
        am.parse("tea, jam")
