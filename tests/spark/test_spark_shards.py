"""The tasks of parallel FP-growth, run without Spark."""

import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import assoc_magic as am
from assoc_magic.data.itemsets import Itemsets
from assoc_magic.mining.engine import run_search
from assoc_magic.mining.search import Search
from assoc_magic.spark.blocks import joined, pieces, size, unpack
from assoc_magic.spark.shards import Shards, deal, likely_loads, loads_in


def sharded(baskets, search, n_groups, block_entries):
    order = search.item_order(baskets)
    parts = deal(likely_loads(baskets.item_counts[order] / len(baskets)), n_groups)
    shards = Shards(order, parts, n_groups, len(baskets.labels), search)
    blocks = pieces(
        Itemsets(baskets.rows.offsets, baskets.rows.codes, baskets.weights), block_entries
    )
    return shards, [batch for block in blocks for batch in shards.project([block])]


def listed(itemsets):
    return sorted((sorted(itemsets[k]), itemsets.counts[k]) for k in range(len(itemsets)))


@given(
    st.lists(st.lists(st.integers(0, 8), max_size=7), max_size=25),
    st.integers(1, 3),
    st.sampled_from([None, 2, 3]),
    st.integers(1, 6),
    st.integers(1, 60),
)
def test_shards_find_each_itemset_once(lists, min_count, max_len, n_groups, block_entries):
    baskets = am.read([*lists, *[[0, 1]] * 3], layout="baskets")
    search = Search("fpgrowth", min_count, max_len)
    shards, batches = sharded(baskets, search, n_groups, block_entries)
    found = joined([block for _, block in unpack(shards.mine(batches))])
    assert listed(found) == listed(run_search(baskets, search))


def test_a_popular_item_does_not_pull_the_data_into_one_shard():
    random = np.random.default_rng(0)
    baskets = am.read([[0, *row] for row in (random.zipf(1.2, (4000, 4)) % 300 + 1).tolist()])
    _, batches = sharded(baskets, Search("fpgrowth", 2), 16, 10**6)
    sizes = np.zeros(16)
    for part, block in unpack(batches):
        sizes[part] += len(block.codes)
    assert sizes.max() < len(baskets.rows.codes) / 4
    assert sizes.max() < 2 * sizes.mean()


@given(st.lists(st.lists(st.integers(0, 8), max_size=7), max_size=25), st.integers(0, 40))
def test_no_group_receives_more_than_its_room(lists, spare):
    baskets = am.read([*lists, [0, 1]], layout="baskets")
    search, n_items = Search("fpgrowth", 1), len(baskets.labels)
    order = search.item_order(baskets)
    blocks = list(pieces(Itemsets(baskets.rows.offsets, baskets.rows.codes, baskets.weights), 20))
    loads = sum(loads_in(order, n_items, block) for block in blocks)
    room = loads.max() + spare
    parts = deal(loads, 1, room)
    received = np.zeros(n_items)
    for part, block in unpack(Shards(order, parts, n_items, n_items, search).project(blocks)):
        received[part] += size(block)
    assert 0 < received.max() <= room


def test_only_a_spark_frame_imports_pyspark():
    script = "import sys, assoc_magic.spark.baskets; sys.exit('pyspark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
