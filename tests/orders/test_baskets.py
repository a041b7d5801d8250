"""``take``, ``mapped`` and the totals behind itemsets, against plain Python."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assoc_magic.data.baskets import LocalBaskets
from assoc_magic.data.groups import Groups, period_groups
from assoc_magic.data.ragged import Ragged, offsets_of
from assoc_magic.mining import totals_scan
from assoc_magic.mining.totals import count_by_group, itemset_customers, itemset_values

pytestmark = pytest.mark.usefixtures("either_engine")

lines = st.lists(st.tuples(st.sampled_from("abcde"), st.integers(-2, 9)), max_size=6)
# A row is its lines, its weight, its customer and its group.
rows = st.lists(
    st.tuples(lines, st.integers(1, 3), st.integers(-1, 2), st.integers(-1, 1)), max_size=8
).filter(lambda rows: any(row[0] for row in rows))


def build(rows, items="abcde"):
    lines, weights, customers, groups = zip(*rows, strict=True)
    flat = [line for row in lines for line in row]
    return LocalBaskets.from_codes(
        items,
        offsets_of(list(map(len, lines))),
        np.array([items.index(item) for item, _ in flat]),
        np.array(weights),
        np.array([value for _, value in flat], float),
        ids=[f"order {k}" for k in range(len(rows))],
        customers=np.array(customers),
        groups={"shop": Groups.of(["east", "west"], np.array(groups), np.array(weights))},
    )


def merged(lines):
    return {item: sum(value for other, value in lines if other == item) for item, _ in lines}


def check(baskets, rows):
    values = np.split(baskets.values, baskets.rows.offsets[1:-1])
    held = [dict(zip(*both, strict=True)) for both in zip(baskets.to_lists(), values, strict=True)]
    assert held == [merged(lines) for lines, *_ in rows]
    counts = Counter(item for lines, weight, *_ in rows for item in [*merged(lines)] * weight)
    assert +Counter(dict(zip(baskets.items, baskets.item_counts, strict=True))) == counts
    sizes = Counter(len(merged(lines)) for lines, weight, *_ in rows for _ in range(weight))
    assert +Counter(dict(enumerate(baskets.size_counts))) == sizes
    assert baskets.customers.tolist() == [row[2] for row in rows]
    in_groups = [sum(row[1] for row in rows if row[3] == group) for group in (0, 1)]
    assert baskets.groups["shop"].sizes.tolist() == in_groups


@settings(max_examples=30)
@given(rows, st.data())
def test_take_keeps_all_that_describes_a_row(rows, data):
    chosen = data.draw(st.lists(st.integers(0, len(rows) - 1), min_size=1, max_size=9))
    baskets = build(rows)
    taken = baskets.take(np.array(chosen))
    check(taken, [rows[k] for k in chosen])
    assert taken.items == baskets.items
    assert taken.basket_table.basket.tolist() == [f"order {k}" for k in chosen]
    check(baskets, rows)


def test_take_nothing():
    taken = build([([("a", 1)], 1, 0, 0)]).take(np.array([], int))
    assert len(taken) == 0
    assert taken.basket_table.empty


@settings(max_examples=30)
@given(rows, st.lists(st.integers(-1, 2), min_size=5, max_size=5))
def test_mapped_merges_items_and_adds_their_values(rows, targets):
    baskets = build(rows)
    target = dict(zip("abcde", targets, strict=True))
    mapped = baskets.mapped("xyz", np.array([target[item] for item in baskets.items]))
    renamed = [
        ([("xyz"[target[item]], value) for item, value in lines if target[item] >= 0], *rest)
        for lines, *rest in rows
    ]
    check(mapped, renamed)
    assert len(mapped) == len(baskets)
    check(baskets, rows)


@pytest.mark.parametrize("task_steps", [500, 10**9], ids=["many tasks", "one task"])
def test_totals_over_several_words_of_rows(monkeypatch, task_steps):
    monkeypatch.setattr(totals_scan, "_TASK_STEPS", task_steps)
    rng = np.random.default_rng(0)
    rows = [
        (
            [(item, int(rng.integers(9))) for item in rng.choice(list("abcde"), rng.integers(9))],
            *rng.integers([1, -1, -1], [4, 20, 2]).tolist(),
        )
        for _ in range(300)
    ]
    baskets = build(rows)
    sets = [chosen for size in (3, 1, 2, 5) for chosen in combinations("abcde", size)]
    codes = np.array(["abcde".index(item) for chosen in sets for item in chosen], np.uint32)
    itemsets = Ragged(offsets_of(list(map(len, sets))), codes)
    values, customers = itemset_values(baskets, itemsets), itemset_customers(baskets, itemsets)
    in_groups = count_by_group(baskets, itemsets, "shop")
    for k, chosen in enumerate(sets):
        held = [row for row in rows for _ in range(row[1]) if set(chosen) <= set(merged(row[0]))]
        assert values[k] == sum(merged(row[0])[item] for row in held for item in chosen)
        owners = Counter(row[2] for row in held if row[2] >= 0)
        assert (customers.distinct[k], customers.largest[k]) == (len(owners), max(owners.values()))
        assert in_groups[k].tolist() == [sum(row[3] == group for row in held) for group in (0, 1)]


@pytest.mark.parametrize(
    ("period", "form"),
    [
        ("hour", "%H"),
        ("weekday", "%A"),
        ("day", "%Y-%m-%d"),
        ("week", "%G-W%V"),
        ("month", "%Y-%m"),
        ("year", "%Y"),
    ],
)
def test_periods_are_the_calendars(period, form):
    times = np.random.default_rng(0).integers(-(10**8), 2 * 10**9, 500).astype("datetime64[s]")
    groups = period_groups(times, period, np.ones(500))
    names = [str(groups.names[number]).zfill(2) for number in groups.of_row]
    assert names == [time.strftime(form) for time in times.tolist()]
    assert groups.names == sorted(groups.names) or groups.names[::6] == ["Monday", "Sunday"]
