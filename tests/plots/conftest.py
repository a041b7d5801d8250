import math
import random

import pytest

import assoc_magic as am
from assoc_magic.analysis import threshold_map


@pytest.fixture(autouse=True)
def _no_deadline(monkeypatch):
    """How much of a map is explored must not depend on the machine, or on a first compile."""
    monkeypatch.setattr(threshold_map, "_SECONDS", math.inf)


@pytest.fixture(autouse=True)
def _headless():
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


@pytest.fixture(scope="session")
def typed():
    """The textbook's five baskets: 17 itemsets and 27 rules."""
    baskets = [
        ["bread", "milk"],
        ["bread", "diapers", "beer", "eggs"],
        ["milk", "diapers", "beer", "cola"],
        ["bread", "milk", "diapers", "beer"],
        ["bread", "milk", "diapers", "cola"],
    ]
    return am.fpgrowth(baskets, 2, 0.6)


@pytest.fixture(scope="session")
def shop():
    """More rules than any plot shows one by one."""
    draw = random.Random(1)
    baskets = [[f"item {k}" for k in range(24) if draw.random() < 2 / (k + 3)] for _ in range(1000)]
    return am.fpgrowth(baskets, 5, 0.1)
