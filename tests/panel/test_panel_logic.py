"""The panel's state, with no widgets."""

import threading
from itertools import pairwise

import pytest

import assoc_magic as am
from assoc_magic.analysis import miner, threshold_map
from assoc_magic.notebook.panel.explorer import Explorer
from assoc_magic.notebook.panel.pictures import Pictures
from assoc_magic.notebook.panel.scales import support_range, support_stops
from assoc_magic.notebook.panel.state import ITEMSETS, View
from assoc_magic.runtime.jobs import checkpoint

PATIENCE = 60


@pytest.fixture
def explorer(shop):
    explorer = Explorer(am.fpgrowth(shop, 6).analysis, View(), rows=10)
    explorer.look()
    explorer.wait()
    yield explorer
    explorer.close()


class SlowSearches:
    """Each search reports progress until it is released or cancelled."""

    def __init__(self, monkeypatch):
        self.started, self.finished = [], []
        self.running, self.release = threading.Event(), threading.Event()
        self._run = miner.anchored_itemsets
        monkeypatch.setattr(miner, "anchored_itemsets", self)

    def __call__(self, baskets, search):
        self.started.append(search.min_count)
        self.running.set()
        while not self.release.wait(0.005):
            checkpoint("Mining", 0.25)
        checkpoint()
        self.finished.append(search.min_count)
        return self._run(baskets, search)


def test_tightening_mines_nothing(explorer, shop, monkeypatch):
    expected = am.fpgrowth(shop, 9, 0.7).n_rules
    searches = SlowSearches(monkeypatch)
    explorer.change(min_support=9, min_confidence=0.7)
    assert explorer.wait(PATIENCE)
    assert (explorer.screen.n_rules, searches.started) == (expected, [])


def test_loosening_shows_progress_and_the_latest_request_wins(explorer, shop, monkeypatch):
    expected = am.fpgrowth(shop, 4).n_rules
    searches, reported = SlowSearches(monkeypatch), threading.Event()
    explorer.on_screen = lambda: explorer.screen.progress == ("Mining", 0.25) and reported.set()
    explorer.change(min_support=2)
    assert explorer.screen.stale_tables
    assert reported.wait(PATIENCE)
    explorer.change(min_support=4)
    searches.release.set()
    screen = explorer.wait(PATIENCE) and explorer.screen
    assert (searches.started, searches.finished, screen.n_rules) == ([2, 4], [4], expected)
    assert (screen.stale_tables, screen.stale_pictures, screen.progress) == (False, False, None)


def test_changing_the_view_does_not_restart_the_mining(explorer, monkeypatch):
    searches = SlowSearches(monkeypatch)
    explorer.change(min_support=2)
    assert searches.running.wait(PATIENCE)
    explorer.look(tab=ITEMSETS)
    searches.release.set()
    assert explorer.wait(PATIENCE)
    assert searches.started == [2]
    assert "am-itemsets" in explorer.screen.page.html


def test_closing_cancels_the_mining(explorer, monkeypatch):
    searches = SlowSearches(monkeypatch)
    explorer.change(min_support=2)
    assert searches.running.wait(PATIENCE)
    explorer.close()
    assert searches.finished == []


def test_a_screen_is_right_or_marked_stale(explorer, shop):
    fresh = {count: am.fpgrowth(shop, count).n_rules for count in range(2, 14)}
    seen = []
    explorer.on_screen = lambda: seen.append((explorer.settings, explorer.screen))
    for turn in range(120):
        explorer.change(min_support=2 + turn * 5 % 12)
        explorer.wait(turn % 4 * 0.004)
    explorer.wait()
    settled = [(settings, screen) for settings, screen in seen if not screen.stale_tables]
    assert settled
    assert all(screen.n_rules == fresh[s.options.min_support.amount] for s, screen in settled)


@pytest.mark.parametrize(
    ("owner", "name", "tables_survive"),
    [(miner, "anchored_itemsets", False), (Pictures, "strip", True)],
)
def test_a_fault_is_shown_and_survived(explorer, monkeypatch, owner, name, tables_survive):
    def fail(*args):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(owner, name, fail)
        explorer.change(min_support=2)
        explorer.wait()
    assert "MemoryError" in explorer.screen.problem
    assert (explorer.screen.n_rules is not None) == tables_survive
    explorer.change(min_support=3)
    explorer.wait()
    assert (explorer.screen.problem, explorer.screen.strip is None) == ("", False)


def test_the_worker_outlives_a_screen_that_cannot_be_sent(explorer, shop):
    def fail_on_the_worker():
        if threading.current_thread().name == "assoc-panel":
            raise RuntimeError("the connection is gone")

    explorer.on_screen = fail_on_the_worker
    explorer.change(min_support=9)
    assert explorer.wait(PATIENCE)
    explorer.on_screen = lambda: None
    explorer.change(min_support=7)
    assert explorer.wait(PATIENCE)
    assert explorer.screen.n_rules == am.fpgrowth(shop, 7).n_rules


def test_idle_time_fills_in_the_map(explorer, monkeypatch):
    monkeypatch.setattr(threshold_map, "_SECONDS", PATIENCE)
    before, redrawn = explorer.screen.strip, threading.Event()
    explorer.exploring = True
    explorer.on_screen = lambda: explorer.screen.strip != before and redrawn.set()
    explorer.look()
    assert redrawn.wait(PATIENCE)


@pytest.mark.parametrize(("lowest", "highest"), [(1, 2), (1, 2513), (1300, 3195), (90, 9 * 10**6)])
def test_stops_are_distinct_whole_and_evenly_spread(lowest, highest):
    stops = support_stops(lowest, highest)
    assert (stops[0], stops[-1]) == (lowest, highest)
    widest = (highest / lowest) ** (1 / 50)
    assert all(a < b <= max(a + 1, a * widest) for a, b in pairwise(stops))


def test_the_range_suits_sparse_and_dense_data(shop):
    assert support_range(shop, 6) == (1, shop.item_counts.max())
    dense = am.read([[item for item in range(40) if (item + row) % 10] for row in range(1000)])
    lowest, highest = support_range(dense, 800)
    assert (300 < lowest < 600, highest) == (True, 900)
    assert support_range(dense, 100)[0] < 100
