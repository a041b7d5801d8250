import gzip
import re
import runpy
from pathlib import Path

import pytest

from manual import ROOT, examples, run_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


# The Spark page's examples run with the Spark tests, which have a session.
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if examples(page) and page.stem not in ("spark", "recipes")],
    ids=lambda page: page.name,
)
def test_examples_run(page, shell):
    run_examples(page, shell)


@pytest.fixture
def orders_file(shell, data_folder):
    """Online Retail, under the name that the recipes and the README give it."""
    packed = data_folder / "files/online_retail.csv.gz"
    Path("orders.csv").write_bytes(gzip.decompress(packed.read_bytes()))


def test_recipes_run(shell, orders_file):
    run_examples(ROOT / "docs/recipes.md", shell)


def test_the_readme_quotes_real_findings(shell, orders_file):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    report = repr(shell.run_line_magic("fpgrowth", re.search(r"%fpgrowth (orders.*)", readme)[1]))
    quotes = re.findall(r"(?:^> .*\n)+", readme, re.M)
    assert quotes
    for quote in quotes:
        assert " ".join(quote.replace(">", "").split()) in report


@each_page
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert runpy.run_path(ROOT / "docs/update_tables.py")["updated"](text) == text


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
