import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from assoc_magic.mining import ordering

KINDS = [np.float64, np.float32, np.int64, np.int32, np.uint32, bool]


@given(st.integers(1, 40), st.data())
def test_rows_are_sorted_as_lexsort_sorts_them(monkeypatch, size, data):
    monkeypatch.setattr(ordering, "_FEW_ROWS", 0)
    monkeypatch.setattr(ordering, "_PIECE_ROWS", 6)
    columns = data.draw(st.lists(arrays(st.sampled_from(KINDS), size), min_size=1, max_size=5))
    order = ordering.first_rows([column.take for column in columns], np.arange(size))
    assert order.tolist() == np.lexsort(columns[::-1]).tolist()
