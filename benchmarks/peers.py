"""Each job against PyFIM, mlxtend and rusket, with a check that the results agree."""

import statistics
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any

import fim
import numpy as np
from timing import ms, print_header, print_row, race
from workloads import Workload

import assoc_magic as am

Contest = tuple[Callable[[], Any], list[Callable[[], Any]]]


def _profile(result: am.Result, found: list[Any]) -> tuple[Counter[Any], Counter[Any]]:
    """Both sides' itemsets by length and count. PyFIM omits those that are in every basket."""
    table = result.to_arrow("itemsets")
    ours = zip(table["length"].to_pylist(), table["count"].to_pylist(), strict=True)
    theirs = ((len(items), count) for items, count in found)
    total = len(result.baskets)
    return tuple(Counter(key for key in side if key[1] < total) for side in (ours, theirs))


def _itemsets(
    load: Workload, mine: Any, peers: list[Any], lists: bool = False, target: str = "frequent"
) -> Contest:
    rows = load.lists() if lists else None
    code = {"frequent": "s", "closed": "c", "maximal": "m"}[target]

    def ours() -> am.Result:
        return mine(rows or load.path, load.support, target=target)

    def theirs(peer: Any) -> Callable[[], Any]:
        return lambda: peer(rows or load.lists(), target=code, supp=-load.support)

    mined, wanted = _profile(ours(), theirs(fim.eclat)())
    assert mined == wanted, f"{load.name}: the itemsets differ from PyFIM's"
    return lambda: ours().to_arrow("itemsets"), [theirs(peer) for peer in peers]


def _rules(load: Workload) -> Contest:
    def ours() -> Any:
        return am.fpgrowth(load.path, load.support, load.confidence, max_rhs=1).to_arrow("rules")

    def theirs(peer: Any) -> Callable[[], Any]:
        # Mode "o" is the usual support of a rule: that of both its sides.
        settings = {"supp": -load.support, "conf": 100 * load.confidence - 1e-9, "mode": "o"}
        return lambda: peer(load.lists(), target="r", zmin=2, report="aC", **settings)

    mined, wanted = ours()["count"].to_numpy(), [rule[2] for rule in theirs(fim.eclat)()]
    assert np.array_equal(np.sort(mined), np.sort(wanted)), f"{load.name}: the rules differ"
    return ours, [theirs(fim.fpgrowth), theirs(fim.eclat)]


_AGAINST_PYFIM: dict[str, Callable[[Workload], Contest]] = {
    "itemsets": lambda load: _itemsets(load, am.fpgrowth, [fim.fpgrowth, fim.eclat]),
    "lists": lambda load: _itemsets(load, am.fpgrowth, [fim.fpgrowth, fim.eclat], lists=True),
    "apriori": lambda load: _itemsets(load, am.apriori, [fim.apriori]),
    "rules": _rules,
    "closed": lambda load: _itemsets(load, am.fpgrowth, [fim.fpgrowth, fim.eclat], target="closed"),
    "maximal": lambda load: _itemsets(
        load, am.fpgrowth, [fim.fpgrowth, fim.eclat], target="maximal"
    ),
}
PYFIM_JOBS = list(_AGAINST_PYFIM)


def against_pyfim(loads: list[Workload], jobs: list[str]) -> None:
    print_header("Times as fast as PyFIM (our time in brackets)", "workload", *jobs)
    ratios: dict[str, list[float]] = {job: [] for job in jobs}
    for load in loads:
        cells = []
        for job in jobs:
            ours, peers = _AGAINST_PYFIM[job](load)
            our_time, *peer_times = race(ours, *peers)
            ratios[job].append(min(peer_times) / our_time)
            cells.append(f"{ratios[job][-1]:.1f}× ({ms(our_time)})")
        print_row([load.name, *cells])
    print_row(
        ["geometric mean", *(f"{statistics.geometric_mean(r):.1f}×" for r in ratios.values())]
    )


def _mlxtend_frames(load: Workload) -> Any:
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    rows = load.lists()
    encoder = TransactionEncoder()
    table = pd.DataFrame(encoder.fit_transform(rows), columns=encoder.columns_)
    # Half a basket lower, so that mlxtend keeps the itemsets that sit on the threshold.
    itemsets = fpgrowth(table, (load.support - 0.5) / len(rows), use_colnames=True)
    return itemsets, association_rules(itemsets, len(rows), min_threshold=load.confidence - 1e-12)


def _rusket_frames(load: Workload) -> Any:
    import rusket

    rows = load.lists()
    itemsets = rusket.fpgrowth(rusket.from_transactions(rows), (load.support - 0.5) / len(rows))
    rules = rusket.association_rules(itemsets, len(rows), min_threshold=load.confidence - 1e-12)
    return itemsets, rules


def _our_frames(load: Workload) -> Any:
    result = am.fpgrowth(load.path, load.support, load.confidence)
    return result.itemsets, result.rules


def against_frames(loads: list[Workload], peers: list[str]) -> None:
    warnings.simplefilter("ignore", DeprecationWarning)
    makers = [
        _our_frames,
        *({"mlxtend": _mlxtend_frames, "rusket": _rusket_frames}[p] for p in peers),
    ]
    print_header("File to both pandas frames", "workload", "ours", *peers)
    for load in filter(lambda load: load.sparse, loads):
        sizes = set()

        def timed(make: Any, load: Workload = load, sizes: set[Any] = sizes) -> Any:
            frames = make(load)
            sizes.add(tuple(map(len, frames)))
            return frames

        timed(_our_frames)
        ours, *others = race(*(lambda make=make, timed=timed: timed(make) for make in makers))
        assert len(sizes) == 1, f"{load.name}: the frames' sizes differ: {sizes}"
        print_row([load.name, ms(ours), *(f"{other / ours:.1f}×" for other in others)])
