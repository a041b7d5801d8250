import random

import pytest

import assoc_magic as am


@pytest.fixture(scope="session")
def shop():
    """Sixty baskets with a few hundred rules, some of whose names need quotes or escapes."""
    draw = random.Random(6)
    items = ["tea", "jam", "milk", "$5_off_$20", "<script>", "beans, baked", "茶", '12" pizza']
    rows = [
        [item for k, item in enumerate(items) if draw.random() < 0.7 - 0.05 * k] for _ in range(60)
    ]
    return am.read(rows)


@pytest.fixture
def make_panel(shop):
    """A panel that is closed after the test. It draws no pictures unless asked to."""
    panels = []

    def make(data=shop, plots=False, panel=None, **options):
        result = am.fpgrowth(data, **{"min_support": 6} | options)
        result.plots = plots
        panels.append(am.Panel(result, **panel or {}))
        return panels[-1]

    yield make
    for panel in panels:
        panel.close()
