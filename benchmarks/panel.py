"""Time the panel from key press to changed page, in a real JupyterLab.

    python benchmarks/panel.py DATA_FOLDER [groceries] [findings] [interact] [million]

The folder holds files/groceries.csv and fimi/chess.dat. It needs the bench extra and chromium.
"""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))

from lab_driver import LivePanel, missing, running_lab

PRESSES = 6
START = 14  # baskets: the presses go down to 8, and back
PAUSE_MS = 700

# The same table, histograms and map. Half a basket less keeps the itemsets on the threshold.
INTERACT = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd
from ipywidgets import FloatSlider, IntSlider, interact
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

rows = [line.split(",") for line in open(path).read().splitlines()]
encoder = TransactionEncoder()
onehot = pd.DataFrame(encoder.fit_transform(rows), columns=encoder.columns_)

@interact(count=IntSlider(start, 1, 100), confidence=FloatSlider(0.5, min=0, max=1, step=0.01))
def show(count, confidence):
    itemsets = fpgrowth(onehot, (count - 0.5) / len(rows), use_colnames=True)
    rules = association_rules(itemsets, min_threshold=confidence)
    columns = ["antecedents", "consequents", "support", "confidence", "lift"]
    print(f"{len(rules):,} rules {len(itemsets):,} itemsets")
    display(rules.nlargest(10, "lift")[columns])
    _, axes = plt.subplots(1, 3, figsize=(8.8, 2.3))
    axes[0].hist(np.log10(itemsets.support), 28)
    axes[0].axvline(np.log10(count / len(rows)))
    axes[1].hist(rules.confidence, 25)
    axes[1].axvline(confidence)
    cells, xs, ys = np.histogram2d(np.log10(rules.support), rules.confidence, 50)
    axes[2].pcolormesh(xs, ys, cells[::-1, ::-1].cumsum(0).cumsum(1)[::-1, ::-1].T)
    plt.show()
"""

# Each time ends at the frame that shows the change: a new count with its table, then a new image.
WATCH = """(cell, selector) => {
    const counts = () => cell.querySelector(selector)?.textContent
    const picture = () => cell.querySelector('.jp-OutputArea img')
    const [oldCounts, oldPicture] = [counts(), picture().src]
    let pressed
    addEventListener('keydown', event => { pressed = event.timeStamp }, {once: true, capture: true})
    const until = async ready => {
        while (!ready()) await new Promise(requestAnimationFrame)
        return performance.now() - pressed
    }
    window.timing = (async () => [
        await until(() => counts() && counts() !== oldCounts && cell.querySelector('table')
            && !cell.querySelector('.am-stale-tables')),
        await until(() => !cell.querySelector('.am-busy') && picture()?.complete
            && picture().src !== oldPicture),
    ])()
}"""


def presses(cell, counts_selector, key):
    """The milliseconds to the tables and to the plots, for some presses on the support slider."""
    page, times = cell.page, []
    cell.locator(".noUi-handle").first.focus()
    for _ in range(PRESSES):
        page.wait_for_timeout(PAUSE_MS)
        cell.evaluate(WATCH, counts_selector)
        page.keyboard.press(key)
        times.append(page.evaluate("window.timing"))
    return times


def medians(times):
    return tuple(map(median, zip(*times, strict=True)))


def both_ways(open_cell, counts_selector, rounds):
    """Each round has a new cell, so that loosening finds nothing cached."""
    times = {"loosening": [], "tightening": []}
    for _ in range(rounds):
        cell = open_cell()
        times["loosening"] += presses(cell, counts_selector, "ArrowLeft")
        times["tightening"] += presses(cell, counts_selector, "ArrowRight")
    return {direction: medians(each) for direction, each in times.items()}


def open_panel(notebook, line, tab):
    panel = LivePanel(notebook.run(f"%fpgrowth {line} --panel", index=2))
    panel.open(tab)
    return panel


def groceries(notebook, rounds, tab="Rules"):
    return both_ways(
        lambda: open_panel(notebook, "$path -s $start", tab).cell, ".am-counts", rounds
    )


def findings(notebook, rounds):
    return groceries(notebook, rounds, "Findings")


def interact(notebook, rounds):
    def open_cell():
        cell = notebook.run(INTERACT, index=2)
        cell.locator(".jp-OutputArea img").wait_for()
        return cell

    return both_ways(open_cell, ".jp-OutputArea .jp-RenderedText pre", rounds)


def million(notebook, rounds):
    times = []
    for _ in range(rounds):
        panel = open_panel(notebook, "$chess -s 2400", "Rules")
        cached = panel.part(".am-n-rules").inner_text()
        times += presses(panel.cell, ".am-counts", "ArrowRight")
    return {f"tightening {cached} to {panel.part('.am-n-rules').inner_text()}": medians(times)}


CASES = {case.__name__: case for case in (groceries, findings, interact, million)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)}; all if left out")
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    if reason := missing():
        sys.exit(reason)
    data = arguments.data.resolve()
    paths = str(data / "files" / "groceries.csv"), str(data / "fimi" / "chess.dat")
    results = {}
    with TemporaryDirectory() as folder, running_lab(folder) as lab:
        notebook = lab.notebook()
        notebook.run(f"%load_ext assoc_magic\npath, chess = {paths!r}\nstart = {START}")
        for name in arguments.cases or CASES:
            results[name] = CASES[name](notebook, arguments.rounds)
            for what, (tables, plots) in results[name].items():
                print(f"{name}, {what}: tables {tables:.0f} ms, plots {plots:.0f} ms", flush=True)
    for name in results.keys() - {"groceries"} if "groceries" in results else ():
        for what, times in results[name].items():
            base = results["groceries"][what.split()[0]]
            tables, plots = (mine / theirs for mine, theirs in zip(times, base, strict=True))
            print(f"{name} / groceries, {what}: tables {tables:.1f}x, plots {plots:.1f}x")


if __name__ == "__main__":
    main()
